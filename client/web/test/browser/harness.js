// A real host and a real Chromium. Everything waits on a condition, so a slow machine only takes longer.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

export const BINARY = fileURLToPath(new URL('../../../../target/debug/tidehost', import.meta.url));
const PATIENCE_MS = 60_000;

/** Runs `tidehost` with a data folder of its own, until its ready line. */
export async function tidehost(...args) {
  const folder = mkdtempSync(join(tmpdir(), 'tidehost-web-'));
  const data = args[0] === 'replay' ? [] : ['--data-dir', folder];
  const child = spawn(BINARY, [...args, '--no-open', '--json', ...data], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const ready = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => JSON.parse(line).page && resolve(JSON.parse(line)));
    exited.then(([code]) => reject(new Error(`tidehost ended with ${code}`)), reject);
  });
  return {
    ...ready,
    exited,
    command: (line) => child.stdin.write(`${line}\n`),
    async stop() {
      child.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}

export function launch() {
  const places = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = places.find((place) => existsSync(place));
  if (!executablePath) throw new Error('these tests need chromium on the PATH');
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}

/** Opens `url` in a browser profile of its own. Errors, alerts and CSP reports go to `faults`. */
export async function visit(browser, url, faults, prepare) {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 }, ignoreHTTPSErrors: true });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('dialog', (dialog) => (faults.push(`a dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  return page;
}

/** Waits until `look`, run in the page on a live game, gives something truthy, and returns that. */
export async function until(page, look, argument) {
  const probe = `import('./main.js').then(({ game, session }) => game.source && game.scene &&
    (${look})({ ...game.scene, client: game.source, game, session }, ${JSON.stringify(argument)}))`;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await pause(30)) {
    const seen = await page.evaluate(probe);
    if (seen) return seen;
  }
  throw new Error(`never saw ${look}; the page says: ${await page.innerText('body')}`);
}
