// Playing on a phone, with a gamepad, and on a slow computer.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { frames, idOf, link, notice, until, useBrowser } from './harness.js';

const lab = useBrowser();
const NORTH = Math.PI / 2;
const hits = (page, count = 1) => until(page, ({ client }, least) => client.totals.hits >= least && client.totals, count);
const walking = (page) => until(page, ({ client }) => client.pilot.avatar.walking);
const faces = (page, radians) => until(page, ({ me }, way) => Math.abs(me.facing - way) < 0.05, radians);

test('a page that is throttled 20 times still lands its swings', async () => {
  const page = await lab.guest(await lab.host(), { name: 'Slow' }, null, { viewport: { width: 1366, height: 657 } });
  await page.mouse.move(683, 100);
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: 20 });
  await page.mouse.down();
  const seen = await until(page, ({ client, me }) => (client.totals.hits >= 6 || me.status.actions_lost > 2) && me.status);
  assert.ok(seen.actions_lost <= 2, `${seen.actions_lost} actions were lost`);
});

test('a player whose actions come too late is told [main]', async () => {
  const page = await lab.guest(await lab.host(), { name: 'Late' });
  await page.evaluate(() => {
    const { write } = WritableStreamDefaultWriter.prototype;
    WritableStreamDefaultWriter.prototype.write = async function (bytes) {
      setTimeout(() => write.call(this, bytes).catch(() => {}), 600);
    };
  });
  await page.keyboard.down('j');
  await page.locator('#trouble', { hasText: 'Your actions are being lost' }).waitFor();
});

test('two thumbs move, aim, strike, dash and ping', async () => {
  const phone = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
  const page = await lab.guest(await lab.host(), { name: 'Thumbs' }, null, phone);
  const cdp = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => cdp.send('Input.dispatchTouchEvent', { type, touchPoints });
  const on = async (control, id, dx = 0, dy = 0) => {
    const { x, y, width, height } = await page.locator(`#touch-${control}`).boundingBox();
    return { id, x: x + width / 2 + dx, y: y + height / 2 + dy };
  };

  await touch('touchStart', await on('strike', 0));
  await touch('touchMove', await on('strike', 0, 0, -40));
  await hits(page, 2);
  await touch('touchStart', await on('strike', 0, 0, -40), await on('walk', 1));
  await touch('touchMove', await on('strike', 0, 0, -40), await on('walk', 1, -50));
  await until(page, ({ me }) => me.pos.x < 1.5);
  await faces(page, NORTH);
  await touch('touchCancel');
  await until(page, ({ me, client }) => me.status.state === 'Idle' && client.pilot.avatar.walking.x === 0);

  await page.tap('#touch-dash');
  await until(page, ({ client }) => client.pilot.avatar.timeline.dash !== null);
  await touch('touchStart', await on('interact', 0));
  await until(page, ({ game }) => game.devices.isHeld('interact'));
  await touch('touchEnd');

  await until(page, ({ game }) => game.panels.push({ update: ({ talk }) => (window.heard ??= talk[0]) }));
  await Promise.all([0, 1].flatMap(() => [touch('touchStart', { x: 215, y: 360 }), touch('touchEnd')]));
  const { ping, me } = await until(page, ({ me }) => window.heard && { ...window.heard, me });
  assert.ok(ping.x > me.pos.x && ping.x < me.pos.x + 3, JSON.stringify([ping, me.pos]));
});

test('on a phone no part of the HUD covers another', async () => {
  const host = await lab.run('host', '--bind', '127.0.0.1:0', '--guest-link', '--bots', '3');
  const page = await lab.guest(host, { name: 'A name that is as long as can be' }, null, { hasTouch: true, isMobile: true });
  await until(page, ({ party }) => party.length === 4);
  const { x, y } = (await until(page, ({ me }) => me)).pos;
  host.command(`order add_object kind=lever label="Pull the rusty lever that opens the crypt" land=home pos=[${x},${y}] usable=true`);
  host.command('order set key=objective value="Clear the guards in the barrow, and then enter the hall"');
  await page.locator('#objective', { hasText: 'guards' }).waitFor();
  await page.evaluate(() => document.getElementById('feed').append(Object.assign(document.createElement('li'), { textContent: 'The tide takes Marsh in 0:30' })));
  const sizes = [[390, 720], [844, 390], [320, 640], [768, 1024]];
  for (const [at, [width, height]] of [...sizes, ...sizes].entries()) {
    await page.setViewportSize({ width, height });
    if (at >= sizes.length) {
      host.command('order send name=tell value="It takes 6 reed and 2 bog iron to make a tempered sword."');
      await page.locator('#told').getByText('reed').waitFor();
    }
    await frames(page, 2);
    const clashes = await page.evaluate(() => {
      const parts = [...document.querySelectorAll('#hud :is(.card, button, #feed li), #touch-dash, #touch-interact, .stick i')];
      const boxes = parts.filter((part) => part.checkVisibility()).map((part) => [part.id || part.textContent, part.getBoundingClientRect()]);
      const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return boxes.flatMap(([name, box], at) => [
        ...boxes.slice(0, at).filter(([, other]) => meet(box, other)).map(([other]) => `${name} covers ${other}`),
        ...(box.left < 0 || box.right > innerWidth ? [`${name} is cut`] : []),
      ]);
    });
    assert.deepEqual(clashes, [], `at ${width} × ${height}`);
  }
});

test('a gamepad joins, aims, strikes and reaches all of the menu [main]', async () => {
  const page = await lab.open(link((await lab.host()).guest_link, {}), () => {
    window.pad = { mapping: 'standard', axes: [0, 0, 0, 0], buttons: [] };
    navigator.getGamepads = () => [null, window.pad];
  });
  const press = async (button) => {
    for (const pressed of [true, false]) {
      await page.evaluate(([at, state]) => (window.pad.buttons[at] = state), [button, { pressed }]);
      await frames(page, 2);
    }
  };
  const [A, B, X, START, DOWN] = [0, 1, 2, 9, 13];
  await page.locator('#join[open]').waitFor();
  await press(A);
  await idOf(page);
  await page.evaluate(() => (window.pad.axes = [0, 0, 0, -1]));
  await press(X);
  await hits(page);

  await press(START);
  await press(B);
  assert.equal(await page.isVisible('#menu'), false);
  await press(START);
  const reached = [];
  while (reached.at(-1) !== 'resume' && reached.length < 20) {
    await press(DOWN);
    reached.push(await page.evaluate(() => document.activeElement.id || document.activeElement.textContent));
  }
  assert.deepEqual(reached, ['change', 'leave', 'sound', 'show-network', 'Recovery code', 'resume']);
  for (const button of [DOWN, DOWN, A]) await press(button);
  await notice(page, 'You left the session');
});

test("a resting pad leaves the aim to the mouse, J aims the last walk, and the browser's menu lets go of a key [main]", async () => {
  const page = await lab.guest(await lab.host(), { name: 'Keys' }, () => {
    navigator.getGamepads = () => [{ mapping: 'standard', axes: [0.25, 0, 0.25, 0.25], buttons: [] }];
  });
  await page.mouse.move(320, 10);
  await frames(page, 3);
  await faces(page, NORTH);
  assert.deepEqual(await walking(page), { x: 0, y: 0 });

  await page.keyboard.press('a');
  await page.mouse.move(321, 10);
  await page.keyboard.press('j');
  await faces(page, Math.PI);

  await page.keyboard.down('s');
  assert.equal((await walking(page)).y, -1);
  await page.dispatchEvent('#open-menu', 'contextmenu');
  assert.deepEqual(await walking(page), { x: 0, y: 0 });
});
