// Plays at LINK in a real browser until a hit is confirmed and the overlay names ROUTE: node play.js LINK ROUTE

import assert from 'node:assert/strict';

import { idOf, launch, link, until, visit } from '../browser/harness.js';

const [url, route] = process.argv.slice(2);
const [browser, faults] = [await launch(), []];
const page = await visit(browser, link(url, { name: 'Ana' }), faults);
await idOf(page);
await page.mouse.move(320, 100);
await page.mouse.down();
await until(page, ({ client }) => client.totals.hits > 0);
await page.keyboard.press('n');
await page.locator('#network li', { hasText: `Path${route}` }).waitFor();
await browser.close();
assert.deepEqual(faults, []);
