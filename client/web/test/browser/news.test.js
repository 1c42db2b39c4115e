// What the page says of the world, and whether it is so.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { frames, idOf, until, useBrowser, walkTo } from './harness.js';

const lab = useBrowser();
const ISLES = fileURLToPath(new URL('isles.toml', import.meta.url));
const TACTICS = fileURLToPath(new URL('../../../../config/tactics.toml', import.meta.url));
const [HOME, CRAG, PIT] = [0, 1, 2];
const isles = () => lab.run('host', '--bind', '127.0.0.1:0', '--config', ISLES, '--guest-link');

/** A browser that is driven never hides a tab, so this does to the page what hiding does. */
function hideable() {
  const [request, waiting] = [requestAnimationFrame, []];
  window.requestAnimationFrame = (frame) => (document.hidden ? waiting.push(frame) : request(frame));
  window.hide = (value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
    if (!value) waiting.splice(0).forEach((frame) => request(frame));
  };
}

/** Notes each word that is drawn on the canvas, and each sound. */
function recorded() {
  Object.assign(window, { drawn: new Set(), sounds: 0 });
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    if (x > 0 && x < this.canvas.width) window.drawn.add(text);
    fillText.call(this, text, x, y);
  };
  OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => (window.sounds += 1);
}

async function approachOgre(page) {
  await page.keyboard.down('d');
  await until(page, ({ me }) => me.pos.x > 25);
  await page.keyboard.up('d');
}

test('a tab that is shown again tells of its own death, and of nothing that is over [main]', async () => {
  const host = await isles();
  const page = await lab.guest(host, { name: 'Ana' }, hideable);
  await approachOgre(page);
  await page.evaluate(() => window.hide(true));
  const visitor = await lab.guest(host, { name: 'Bo' });
  await visitor.keyboard.press('Escape');
  await visitor.click('#leave');
  await until(page, ({ client }) => client.pilot.avatar.land === 0 && client.replica.view.players.length === 1);
  const { tick } = await until(page, ({ client }) => client.replica.view);
  await until(page, ({ client }, since) => client.replica.view.tick > since + 30, tick);

  await until(page, ({ game }) => {
    window.fired = [];
    game.panels.push({ update: ({ events }) => window.fired.push(...events) });
    return window.hide(false) ?? true;
  });
  await frames(page, 2);
  assert.deepEqual(await page.evaluate(() => window.fired), []);
  assert.doesNotMatch(await page.innerText('#feed'), /Bo is here/);
  assert.match(await page.innerText('#fate'), /You fell on Pit\s+The ogre struck you down, with no ally standing/);
});

test('a downed player is shown the way to the shore', async () => {
  const host = await isles();
  const [ally, page] = [await lab.guest(host, { name: 'Bo' }), await lab.guest(host, { name: 'Ana' }, recorded)];
  await walkTo(ally, 'd', PIT);
  await approachOgre(page);
  await page.evaluate(() => window.drawn.clear());
  await until(page, ({ me }) => me.status.state === 'Downed' && window.drawn.has('Home'));
});

test('the ground warns when the host does, and a run home stops short of the next gate', async () => {
  const host = await isles();
  const page = await lab.guest(host, { name: 'Ana' });
  await walkTo(page, 'a', CRAG);
  const { flood, left } = await until(page, ({ flood, tick }) => flood > 0 && { flood, left: 4000 - tick });
  assert.ok(Math.abs(flood - (1 - left / 2500)) < 1e-6, `the flood is at ${flood} with ${left} ticks left`);

  await page.keyboard.down('d');
  const { tick } = await until(page, ({ me, tick }) => me.status.land === 0 && { tick });
  assert.equal((await until(page, ({ me, tick }, since) => tick > since + 120 && me.status, tick)).land, HOME);
  await page.keyboard.up('d');
  await walkTo(page, 'd', PIT);
});

test('chat and pings reach everyone, as text [main]', async () => {
  const host = await lab.host();
  const [ana, watcher] = [await lab.guest(host, { name: 'Ana' }), await lab.guest(host, { watch: '1' }, recorded)];
  await ana.keyboard.press('Enter');
  await ana.keyboard.type('<b>wasd</b> é');
  await ana.keyboard.press('Enter');
  for (const page of [ana, watcher]) await page.locator('#said').getByText('Ana <b>wasd</b> é').waitFor();
  assert.deepEqual((await until(ana, ({ me }) => me)).pos, { x: 2, y: 1 });

  await until(watcher, ({ game }) => game.panels.push({ update: ({ talk }) => (window.heard ??= talk[0]) }));
  await ana.mouse.move(639, 240);
  await ana.keyboard.press('g');
  assert.equal((await until(watcher, () => window.heard)).ping.x, 8);
});

test("a watcher hears the fight, sees a watcher's controls, and keeps its player through either's reload", async () => {
  const host = await lab.host();
  await lab.guest(host, { name: 'Ana' });
  const [bo, watcher] = [await lab.guest(host, { name: 'Bo' }), await lab.guest(host, { watch: '1' }, recorded)];
  const id = await idOf(bo);
  const follows = () => until(watcher, ({ focus }, followed) => focus.player?.id === followed, id);
  await watcher.keyboard.press('Space');
  await follows();
  await bo.keyboard.press('Space');
  await until(watcher, () => window.sounds > 0);

  await until(bo, ({ session }) => session.stop() ?? true);
  await until(watcher, ({ party }) => party.length === 1);
  await bo.reload();
  await follows();
  await watcher.reload();
  await follows();

  await watcher.keyboard.press('Escape');
  assert.match(await watcher.innerText('#menu table'), /^Next player[^]*Look around[^\n]*\n?$/);
});

test('on a phone the board shows its actions and its log, a player sees the round of their fall, and dock starts it anew', async () => {
  Object.assign(process.env, { TIDEHOST_TACTICS__MIN_TURN_MS: '100', TIDEHOST_PLAYER__MAX_HP: '4' });
  const host = await lab.run('host', '--bind', '127.0.0.1:0', '--config', TACTICS, '--guest-link');
  for (const name of ['TIDEHOST_TACTICS__MIN_TURN_MS', 'TIDEHOST_PLAYER__MAX_HP']) delete process.env[name];
  const page = await lab.guest(host, { name: 'Ana' }, null, { viewport: { width: 390, height: 720 }, hasTouch: true });
  await walkTo(page, 'd', 1);
  await page.tap('#tactics button[name=Disengage]');
  await page.locator('#tactics .log').getByText('Ana moves to Bridge').waitFor();
  const cut = await page.locator('#tactics :is(.actions .name, .log)').evaluateAll((parts) =>
    parts.filter((part) => part.scrollWidth > part.clientWidth || part.clientWidth < 80).map((part) => part.textContent));
  assert.deepEqual(cut, []);

  await until(page, ({ me }) => document.querySelector('#tactics button[name=Attack]').click() ?? me.status.land === 0);
  await page.locator('#fate .log li:last-child', { hasText: 'Ana falls' }).waitFor();
  host.command('dock fort');
  await until(page, ({ encounters }) => encounters.boards.get(1)?.round === 1);
});
