import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';

import { WORLD, bookmark, idOf, launch, link, notice, tidehost, until, visit } from './harness.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const faults = [];
let browser, host, friend;

before(async () => {
  browser = await launch();
  host = await tidehost('host', '--bind', '127.0.0.1:0', '--config', WORLD, '--bots', '2', '--guest-link');
  friend = await tidehost('play', host.invite);
});
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => Promise.all([browser?.close(), host?.stop(), friend?.stop()]));

const guest = (fields, prepare) => visit(browser, link(friend.page, { player: null, name: null, ...fields }), faults, prepare);

test('the host joins beside bots, hits, moves, and reloads into a telegraph as the same player [main]', async () => {
  const page = await visit(browser, link(host.page, { name: null }), faults);
  await page.fill('#name', 'Ana');
  await page.click('#play');
  const id = await idOf(page);
  assert.equal(new URL(page.url()).hash, '');
  await until(page, ({ party }) => party.length >= 3);

  await page.mouse.move(320, 100);
  await page.mouse.down();
  await until(page, ({ client }) => client.totals.hits > 0);
  await page.mouse.up();

  await until(page, ({ me }) => me.status.state === 'Idle');
  await page.keyboard.down('d');
  await page.keyboard.press('Space');
  await until(page, ({ client, me }) => client.replica.statusOf(me.id).land === 1);
  await page.keyboard.up('d');
  const warned = ({ enemies }) => enemies.find(({ status }) => status.phase === 'Telegraph')?.status;
  const telegraph = await until(page, warned);
  await page.keyboard.press('n');
  await page.locator('#network li', { hasText: /^Corrections0$/ }).waitFor();

  await page.reload();
  assert.equal(await idOf(page), id);
  assert.deepEqual(await until(page, warned), telegraph);
  const redShare = await page.evaluate(() => {
    const canvas = document.querySelector('canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > 250 && data[at + 1] < 90).length;
  });
  assert.ok(redShare > 20, `the telegraph's edge has ${redShare} pixels`);
});

test('a name is only ever text, and a watcher sees it without having a body', async () => {
  const watcher = await guest({ watch: '1' });
  await until(watcher, ({ me, party }) => me === null && party.length >= 2);
  const player = await guest({ name: MARKUP });
  await player.locator('#self').getByText(MARKUP, { exact: true }).waitFor();
  await watcher.locator('#party').getByText(MARKUP, { exact: true }).waitFor();
  for (const page of [player, watcher]) assert.equal(await page.locator('#hud img').count(), 0);

  const followed = await until(watcher, ({ focus }) => focus.player);
  await watcher.keyboard.press('Space');
  await until(watcher, ({ focus }, id) => focus.player?.id !== id, followed.id);
});

test('a recovery code makes another browser the same player, and the first is told', async () => {
  const first = await guest({ name: 'Bo' });
  const id = await idOf(first);
  await first.keyboard.press('Escape');
  await first.click('#recovery summary');
  const code = await first.locator('#own-code:not(:empty)').innerText();

  const second = await guest({});
  await second.fill('#name', 'Bo');
  await second.getByText('I have a recovery code').click();
  await second.fill('#code', code.slice(1));
  await second.click('#play');
  await second.getByText('has a mistake in it').waitFor();
  await second.fill('#code', code);
  await second.click('#play');
  assert.equal(await idOf(second), id);
  await notice(first, 'another tab or browser');
  await second.reload();
  assert.equal(await idOf(second), id);
});

test('a dropped connection comes back by itself', async () => {
  const page = await guest({ name: 'Cy' }, () => {
    window.WebTransport = class extends WebTransport {
      constructor(...args) {
        super(...args);
        window.transport = this;
      }
    };
  });
  const id = await idOf(page);
  await until(page, ({ client }) => ((window.dropped = client), window.transport.close(), true));
  const pilot = await until(page, ({ client }) => client !== window.dropped && client.totals.frames > 0 && { id: client.pilot.id });
  assert.equal(pilot.id, id);
});

test('with its timers and drawing stopped, as in a hidden tab, the player stands still and keeps talking', async () => {
  const page = await guest({ name: 'Di' }, () => (window.setInterval = () => 0));
  await idOf(page);
  await page.keyboard.down('a');
  await until(page, ({ client, me }) => client.replica.view.players.find(({ id }) => id === me.id).pos.x < 80);
  const before = await until(page, ({ client }) => {
    window.requestAnimationFrame = () => 0;
    document.dispatchEvent(new Event('visibilitychange'));
    return client.totals;
  });
  const later = await until(
    page,
    ({ client }, bytesUp) => client.totals.bytesUp > bytesUp + 500 && { ...client.totals, ...client.pilot.avatar.walking },
    before.bytesUp,
  );
  assert.deepEqual([later.corrections, later.x, later.y], [0, 0, 0]);
});

test('a guest joins from the HTTPS link, and is the same player on opening it again or from a bookmark [main]', async () => {
  assert.match(host.guest_link, /^https:/);
  const page = await visit(browser, host.guest_link, faults);
  await page.fill('#name', 'Gus');
  await page.click('#play');
  const id = await idOf(page);
  await page.goto('about:blank');
  await page.goto(host.guest_link);
  await page.click('#play');
  assert.equal(await idOf(page), id);

  const tab = await bookmark(page);
  await tab.click('#play');
  assert.equal(await idOf(tab), id);
});

test('refusals are in plain words', async () => {
  await notice(await guest({ name: 'Ed', secret: '00'.repeat(16) }), 'does not accept this invite');
  await notice(await guest({ secret: 'abc' }), 'not complete');
  await notice(await guest({}, () => delete window.WebTransport), 'no WebTransport');
});
