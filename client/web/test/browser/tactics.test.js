import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { launch, tidehost, until, visit } from './harness.js';

const BINARY = fileURLToPath(new URL('../../../../target/debug/tidehost', import.meta.url));
const EXAMPLE = fileURLToPath(new URL('../../../../config/tactics.toml', import.meta.url));
const NAME = '<b>Ana</b>';
const folder = mkdtempSync(join(tmpdir(), 'tidehost-tactics-'));
const file = join(folder, 'encounter.tide');
const faults = [];
let browser, host, viewer;

before(async () => {
  // Rounds go as fast as everyone declares, and a slow machine misses none.
  Object.assign(process.env, { TIDEHOST_TACTICS__MIN_TURN_MS: '100', TIDEHOST_TACTICS__TURN_MS: '240000' });
  browser = await launch();
  host = await tidehost('host', '--bind', '127.0.0.1:0', '--config', EXAMPLE, '--bots', '2', '--record', file);
});
after(async () => {
  await Promise.all([browser?.close(), host?.stop(), viewer?.stop()]);
  rmSync(folder, { recursive: true });
});

/** The board and the player's row, once the panel shows a round after `round`, or the player has washed up. */
const nextTurn = (page, round) => until(page, ({ encounters, me }, last) => {
  const board = encounters.boards.get(1);
  const row = board?.fighters.find(({ id }) => id === `p${me.id}`);
  if (me.status.land === 0) return { board, isHome: true };
  const isShown = document.querySelector('#tactics h2').textContent === `Round ${board?.round}`;
  return board && (board.phase.type === 'Won' || (row && isShown && board.round > last)) && { board, row };
}, round);

async function goAshore(page) {
  await page.keyboard.down('d');
  await until(page, ({ me }) => me.status.land === 1);
  await page.keyboard.up('d');
}

test('two bots and a browser win the example, whose recording verifies and exports', async () => {
  const page = await visit(browser, host.page.replace(/&name=[^&]*/, ''), faults);
  await page.fill('#name', NAME);
  await page.click('#play');
  await until(page, ({ me }) => me);
  await page.setViewportSize({ width: 1024, height: 720 });
  await goAshore(page);
  await page.locator('#tactics .status', { hasText: 'you sit this round out' }).waitFor();
  await page.reload();
  await page.locator('#tactics .zone.here', { hasText: 'Beach' }).getByText(NAME).waitFor();
  await page.locator('#tactics .zone', { hasText: 'chokepoint' }).getByText('Warden').waitFor();
  await page.locator('#tactics button[name=Guard]', { hasText: 'stops 60% of a hit' }).waitFor();
  assert.equal(await page.isDisabled('#tactics button[name=Attack]'), true);
  assert.match(await page.innerText('#tactics .clock'), /^\d:\d\d$/);
  await page.click('#tactics button[name=Disengage]');
  await page.locator('#tactics .log').getByText(`${NAME} moves to Bridge`).waitFor();
  await page.reload();
  await page.locator('#tactics .log').getByText(`${NAME} moves to Bridge`).waitFor();

  const { tick: begun } = await until(page, ({ client }) => client.replica.view);
  let turn = await nextTurn(page, 1);
  while (turn.board.phase.type !== 'Won') {
    const { board, row, isHome } = turn;
    const isEngaged = board.fighters.some(({ foe, hp, zone }) => foe && hp > 0 && zone === row?.zone);
    if (isHome) {
      await goAshore(page);
      turn = await nextTurn(page, 0);
      continue;
    }
    if (row.sp > 0 && isEngaged) await page.locator('#tactics button[name=Attack]', { hasText: /\d+% for \d+/ }).waitFor();
    if (row.sp > 0) await page.keyboard.press(isEngaged ? '1' : '4');
    turn = await nextTurn(page, board.round);
  }
  await page.locator('#tactics h2', { hasText: 'Victory' }).waitFor();
  // So that the recording has a keyframe after its first round.
  await until(page, ({ tick }, since) => tick > since + 520, begun);
  host.command('stop');
  await host.exited;

  const replay = (...args) => execFileSync(BINARY, ['replay', ...args, file], { encoding: 'utf8', maxBuffer: 64 << 20 });
  assert.match(replay('verify'), /^All \d+ ticks .* match\.\n$/);
  const lines = replay('export').trim().split('\n').map((line) => JSON.parse(line));
  const rounds = lines.filter(({ event, what }) => event === 'encounter' && what.Round);
  const beats = rounds.flatMap(({ what }) => what.Round.beats);
  assert.equal(rounds.length, turn.board.round - 1);
  assert.equal(beats.filter(({ who, what }) => 'Foe' in who && what === 'Fell').length, 4);
  assert.equal(new Set(lines.filter(({ input }) => input?.Declare?.tactic.Attack).map(({ player }) => player)).size, 3);

  await page.close();
  viewer = await tidehost('replay', 'watch', file);
  const { starts } = await (await fetch(`${viewer.page.replace('?replay=', '')}/index.json`)).json();
  const watcher = await visit(browser, viewer.page, faults);
  await watcher.click('#pause');
  await watcher.fill('#seek', String(starts.at(-1)));
  await until(watcher, ({ tick }, goal) => tick === goal, starts.at(-1));
  await until(watcher, ({ encounters }) => encounters.rounds.get(1)?.length > 0);
  assert.deepEqual(faults, []);
});
