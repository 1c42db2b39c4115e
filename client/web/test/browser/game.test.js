// A game of someone's own, for which the page has no code.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { BINARY, until, useBrowser, walkTo } from './harness.js';

const lab = useBrowser();
const KEEP = fileURLToPath(new URL('keep.toml', import.meta.url));
const NEW_CAVE = 'set_map land=cave map="{size=[20,3],spawn=[3,1.5],shore=[0,0,1,3],walls=[[7,0,8,3]]}"';
const keep = () => lab.run('host', '--bind', '127.0.0.1:0', '--config', KEEP, '--guest-link');
const land = (page, name) => until(page, ({ rulebook }, sought) => rulebook.lands.findIndex((map) => map.name === sought), name);
/** The body's radius short of `x`. */
const stoppedAt = (page, x) => until(page, ({ me, rulebook }, wall) => Math.abs(me.pos.x + rulebook.player.radius - wall) < 0.001, x);

/** Waits until the host has had time to answer, and finds that it took all that the page predicted. */
async function assertUncorrected(page) {
  const since = await until(page, ({ tick }) => tick);
  const counts = await until(page, ({ client, me }, from) =>
    client.replica.view.tick > from + 30 && [client.totals.corrections, me.status.actions_lost], since);
  assert.deepEqual(counts, [0, 0]);
}

test('a door stops a player until its lever is used, and what the game says stays text', async () => {
  const host = await keep();
  const page = await lab.guest(host, { name: 'Ana' });
  await page.keyboard.down('d');
  await stoppedAt(page, 5);
  await page.locator('#prompt').getByText('Press E: <b>Pull</b>').waitFor();
  await assertUncorrected(page);
  await page.keyboard.press('e');
  await page.locator('#told').getByText('<i>It opens.</i>').waitFor();
  await page.locator('#objective').getByText('<u>Go on</u>').waitFor();
  await until(page, ({ me }) => me.status.land !== 0);
  await assertUncorrected(page);
});

test('a thumb and a gamepad use an object too', async () => {
  const host = await keep();
  const phone = await lab.guest(host, { name: 'Ana' }, null, { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });
  const padded = await lab.guest(host, { name: 'Bo' }, () => {
    window.pad = { mapping: 'standard', axes: [0, 0, 0, 0], buttons: [] };
    navigator.getGamepads = () => [window.pad];
  });
  host.command('order add_object kind=sign land=home pos=[2,1.5] usable=true');
  await phone.locator('#prompt').getByText('Press Use: Sign').waitFor();
  await phone.tap('#touch-interact');
  await phone.locator('#told li').waitFor();

  await until(padded, ({ usable }) => usable && (window.pad.buttons[3] = { pressed: true }));
  await padded.locator('#told li').waitFor();
  await padded.locator('#prompt').getByText('Press Y: Sign').waitFor();
});

test("a weapon's own timing, a gate away from home and a new map are all predicted", async () => {
  const host = await keep();
  const page = await lab.guest(host, { name: 'Ana' });
  await page.keyboard.down('j');
  await until(page, ({ enemies: [ogre] }) => ogre.status.hp <= 100000 - 300);
  await page.keyboard.up('j');

  host.command('order open_door door=portal');
  host.command(`order ${NEW_CAVE}`);
  host.command('dock cave');
  await walkTo(page, 'd', await land(page, 'cave'));
  await page.keyboard.down('d');
  await stoppedAt(page, 7);
  await assertUncorrected(page);
});

test('a late watcher, and a replay after a seek, see the game as it stood', async () => {
  const host = await keep();
  const page = await lab.guest(host, { name: 'Ana' });
  for (const order of [
    'place player=0 land=yard pos=[2,1.5]',
    'add_object kind=chest land=yard pos=[4,1]',
    'hazard land=yard pos=[5,1] radius=1 telegraph_ms=60000 damage=1',
    NEW_CAVE,
    'send player=0 name=tell value=Hi',
    'set key=objective value=Wait',
  ]) host.command(`order ${order}`);
  const assertSees = (viewer) => until(viewer, ({ objects, hazards, objective, client, rulebook }) =>
    objects[0]?.kind === 'chest' && hazards.length === 1 && objective === 'Wait' && client.replica.ongoing.isShut(0, 0) &&
    rulebook.lands.some(({ name, walls }) => name === 'cave' && walls.length === 1));
  await assertSees(page);
  await assertSees(await lab.guest(host, { watch: '1' }));

  // The next keyframe of the recording comes within 5 s.
  const since = await until(page, ({ tick }) => tick);
  await until(page, ({ tick }, from) => tick > from + 530, since);
  host.command('stop');
  await host.exited;
  const file = join(host.folder, 'recordings', readdirSync(join(host.folder, 'recordings'))[0]);
  const exported = execFileSync(BINARY, ['replay', 'export', '--no-views', file], { encoding: 'utf8' });
  assert.match(exported, /"event":"message","tick":\d+,"player":0,"name":"tell","value":\{"Text":"Hi"\}/);
  assert.match(exported, /"event":"changed".*"key":"objective","value":\{"Text":"Wait"\}/);

  const replay = await lab.open((await lab.run('replay', 'watch', file)).page);
  await replay.click('#pause');
  for (const goal of [since + 20, since + 510].map(Math.floor)) {
    await replay.fill('#seek', String(goal));
    await until(replay, ({ tick }, at) => tick === at, goal);
    await assertSees(replay);
  }
});
