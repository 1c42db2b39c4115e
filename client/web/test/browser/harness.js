// A real host and a real browser: Chromium, or Firefox with TEST_BROWSER=firefox. Everything waits on a
// condition, so a slow machine only takes longer.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, afterEach, before } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { chromium, firefox } from 'playwright-core';

export const BINARY = fileURLToPath(new URL('../../../../target/debug/tidehost', import.meta.url));
export const WORLD = fileURLToPath(new URL('world.toml', import.meta.url));
const BROWSER = process.env.TEST_BROWSER ?? 'chromium';
const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 60_000);

/** Runs `tidehost` with a data folder of its own unless it is given one, until its ready line. */
export async function tidehost(...args) {
  const folder = mkdtempSync(join(tmpdir(), 'tidehost-web-'));
  const data = args[0] === 'replay' || args.includes('--data-dir') ? [] : ['--data-dir', folder];
  const child = spawn(BINARY, [...args, '--no-open', '--json', ...data], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const ready = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => JSON.parse(line).page && resolve(JSON.parse(line)));
    exited.then(([code]) => reject(new Error(`tidehost ended with ${code}`)), reject);
  });
  return {
    ...ready,
    folder,
    exited,
    command: (line) => child.stdin.write(`${line}\n`),
    async stop() {
      child.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export function launch() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, BROWSER));
  const executablePath = places.find((place) => existsSync(place));
  if (!executablePath) throw new Error(`these tests need ${BROWSER} on the PATH`);
  if (BROWSER === 'firefox') return firefox.launch({ executablePath, channel: 'moz-firefox' });
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}

/** Opens `url` in a browser profile of its own. Errors, alerts and CSP reports go to `faults`. */
export async function visit(browser, url, faults, prepare, options) {
  const profile = await browser.newContext({ viewport: { width: 640, height: 480 }, ignoreHTTPSErrors: true, ...options });
  profile.setDefaultTimeout(PATIENCE_MS);
  const page = await profile.newPage();
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => (faults.push(`a dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

/** Closes `page`, and opens what its address bar showed in a new tab. */
export async function bookmark(page) {
  const [url, tab] = [page.url(), await page.context().newPage()];
  await page.close();
  await tab.goto(url);
  return tab;
}

/** A link with these fields changed. Null takes one out. */
export function link(page, fields) {
  const url = new URL(page);
  const merged = { ...Object.fromEntries(new URLSearchParams(url.hash.slice(1))), ...fields };
  url.hash = new URLSearchParams(Object.entries(merged).filter(([, value]) => value !== null));
  return url.href;
}

/** One browser for a file's tests. After each, its pages and programs are closed and must have had no fault. */
export function useBrowser() {
  const [faults, programs] = [[], []];
  const lab = {
    run: async (...args) => programs[programs.push(await tidehost(...args)) - 1],
    host: (...args) => lab.run('host', '--bind', '127.0.0.1:0', '--config', WORLD, '--guest-link', ...args),
    open: (url, prepare, options) => visit(lab.browser, url, faults, prepare, options),
    /** A new player, through the guest link. */
    async guest(host, fields, prepare, options) {
      const page = await lab.open(link(host.guest_link, fields), prepare, options);
      await until(page, () => true);
      return page;
    },
  };
  before(async () => (lab.browser = await launch()));
  afterEach(async () => {
    await Promise.all(lab.browser.contexts().map((context) => context.close()));
    await Promise.all(programs.splice(0).map((program) => program.stop()));
    assert.deepEqual(faults.splice(0), []);
  });
  after(() => lab.browser?.close());
  return lab;
}

export const idOf = async (page) => (await until(page, ({ me }) => me)).id;
export const notice = (page, words) => page.locator('#notice[open]').getByText(words).waitFor();
export const frames = (page, count) => page.evaluate(async (left) => {
  while (left--) await new Promise(requestAnimationFrame);
}, count);

/** Holds `key` until the player is on `land`. */
export async function walkTo(page, key, land) {
  await page.keyboard.down(key);
  await until(page, ({ me }, goal) => me.status.land === goal, land);
  await page.keyboard.up(key);
}

/** Waits until `look`, run in the page on a live game, gives something truthy, and returns that. */
export async function until(page, look, argument) {
  const probe = `import('./main.js').then(({ game, session }) => game.source && game.scene?.encounters === game.source.replica.encounters &&
    (${look})({ ...game.scene, client: game.source, game, session }, ${JSON.stringify(argument)}))`;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await pause(30)) {
    const seen = await page.evaluate(probe);
    if (seen) return seen;
  }
  throw new Error(`never saw ${look}; the page says: ${await page.innerText('body')}`);
}
