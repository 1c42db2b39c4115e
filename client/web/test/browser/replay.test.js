import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { BINARY, launch, tidehost, until, visit } from './harness.js';

const folder = mkdtempSync(join(tmpdir(), 'tidehost-replay-'));
const file = join(folder, 'demo.tide');
const faults = [];
let browser, viewer, views;

before(async () => {
  execFileSync(BINARY, ['demo', '--virtual-clock', '--duration', '11s', '--record', file]);
  views = viewsOf(file);
  [browser, viewer] = await Promise.all([launch(), tidehost('replay', 'watch', file)]);
});
after(async () => {
  await Promise.all([browser?.close(), viewer?.stop()]);
  rmSync(folder, { recursive: true });
});

const places = ({ players, enemies }) => [...players, ...enemies].map(({ id, pos }) => [id, pos.x, pos.y]);

function viewsOf(recording) {
  const lines = execFileSync(BINARY, ['replay', 'export', recording], { encoding: 'utf8', maxBuffer: 64 << 20 });
  return lines.trim().split('\n').map((line) => JSON.parse(line)).filter(({ event }) => event === 'view');
}

async function assertShows(page, tick, among = views) {
  const view = await until(page, ({ tick, client }, goal) => tick === goal && client.replica.view, tick);
  assert.deepEqual(places(view), places(among.findLast((recorded) => recorded.tick <= tick + 4)));
}

test('a recording plays, pauses and seeks, and shows the views that were recorded', async () => {
  const page = await visit(browser, viewer.page, faults);
  await until(page, ({ party }) => party.length === 4);
  await page.click('#pause');
  const frames = (count) => page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, count);
  await frames(2);
  const paused = await until(page, ({ tick }) => tick);
  await frames(5);
  assert.equal(await until(page, ({ tick }) => tick), paused);

  await page.fill('#seek', '733');
  await assertShows(page, 733);
  assert.match(await page.innerText('#time'), /^0:07\.33 /);
  assert.equal(await until(page, ({ party, nameOf }) => party.every(({ id }) => nameOf(id) !== 'Someone')), true);
  await page.keyboard.press('Comma');
  await assertShows(page, 233);

  // Through two keyframes to the end.
  await page.selectOption('#speed', '8');
  await page.keyboard.press('KeyP');
  await assertShows(page, await until(page, ({ client }) => client.recording.end));
  assert.equal(await page.innerText('#pause'), 'Play');
  assert.deepEqual(faults, []);
});

test('the recordings of the first release play to their ends', async (t) => {
  for (const name of ['real-time', 'turn-based', 'crowd']) {
    const released = fileURLToPath(new URL(`../../../../server/tests/fixtures/ed98b8d/${name}.tide`, import.meta.url));
    const served = await tidehost('replay', 'watch', released);
    t.after(() => served.stop());
    const page = await visit(browser, served.page, faults);
    await page.selectOption('#speed', '8');
    await assertShows(page, await until(page, ({ client }) => client.recording.end), viewsOf(released));
    await page.close();
  }
  assert.deepEqual(faults, []);
});

test('without its key the page gets nothing of the recording', async () => {
  const page = await visit(browser, viewer.page.replace(/=.*/, '=0'), faults);
  await page.getByText('Open the whole link').waitFor();
});

test('the timeline marks each fall, and a mark or a miss in the report leads to its moment', async () => {
  const lines = execFileSync(BINARY, ['replay', 'export', '--no-views', file], { encoding: 'utf8', maxBuffer: 64 << 20 }).trim().split('\n');
  const falls = lines.map((line) => JSON.parse(line)).filter(({ event, what }) => event === 'happened' && (what.Downed ?? what.Died));
  assert.ok(falls.length > 0, 'the demo has a fall');
  const page = await visit(browser, viewer.page, faults);
  await page.click('#pause');
  await page.locator('.marks button').first().dispatchEvent('click');
  assert.equal(await page.locator('.marks button').count(), falls.length);
  const [{ tick, what }] = falls;
  await until(page, ({ tick, focus }, [at, id]) => tick === at && focus.player?.id === id, [tick - 200, (what.Downed ?? what.Died).player]);

  await page.click('#replay a');
  const miss = page.locator('details tr', { hasText: /[a-z] \d+/ }).locator('a').last();
  const query = new URL(await miss.evaluate((link) => link.href)).searchParams;
  await miss.dispatchEvent('click');
  await page.waitForURL(/at=/);
  await until(page, ({ tick, focus }, [at, id]) => tick >= at - 200 && tick < at && focus.player?.id === id, ['at', 'follow'].map((name) => Number(query.get(name))));
  assert.deepEqual(faults, []);
});
