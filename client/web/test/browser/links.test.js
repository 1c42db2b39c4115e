// Getting in, and being put out: far links, restarts, kicks and revoked links.

import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { test } from 'node:test';

import { WORLD, idOf, link, notice, until, useBrowser } from './harness.js';

const lab = useBrowser();
const buttons = (page) => page.locator('#notice button:visible').allInnerTexts();

/** Carries UDP to `port` and back in 140 ms, and loses every twentieth packet. Returns its own port. */
async function farLink(t, port) {
  const [near, far] = [createSocket('udp4'), new Map()];
  let [count, isOpen] = [0, true];
  const carry = (socket, packet, to) => ++count % 20 && setTimeout(() => isOpen && socket.send(packet, to, '127.0.0.1'), 70);
  near.on('message', (packet, { port: from }) => {
    if (!far.has(from)) far.set(from, createSocket('udp4').on('message', (reply) => carry(near, reply, from)).bind(0, '127.0.0.1'));
    carry(far.get(from), packet, port);
  });
  t.after(() => {
    isOpen = false;
    for (const socket of [near, ...far.values()]) socket.close();
  });
  await once(near.bind(0, '127.0.0.1'), 'listening');
  return near.address().port;
}

test('at 140 ms with 5% loss, swings hit and nothing is corrected [main]', async (t) => {
  const host = await lab.host();
  const port = await farLink(t, Number(host.addr.split(':')[1]));
  const friend = await lab.run('play', host.invite.replace(host.addr, `127.0.0.1:${port}`));
  const page = await lab.open(link(friend.page, { name: 'Far' }));
  await idOf(page);
  await page.mouse.move(320, 100);
  await page.mouse.down();
  await until(page, ({ client }) => client.totals.hits >= 5);
  await page.mouse.up();
  await page.keyboard.down('d');
  const { roundTrip, corrections, lost } = await until(page, ({ client, me }) =>
    me.status.land === 1 && { roundTrip: client.clock.roundTrip, corrections: client.totals.corrections, lost: me.status.actions_lost });
  assert.deepEqual({ corrections, lost }, { corrections: 0, lost: 0 });
  assert.ok(roundTrip > 130, `the round trip was ${roundTrip} ms`);
});

test('a guest whose browser checks certificates is warned once, and rejoins a host that restarts', async () => {
  const host = await lab.host();
  const page = await lab.open('about:blank', null, { ignoreHTTPSErrors: false });
  await assert.rejects(page.goto(link(host.guest_link, { name: 'Gus' })), /ERR_CERT_AUTHORITY_INVALID/);
  await page.click('#details-button');
  await page.click('#proceed-link');
  await page.locator('#self', { hasText: 'Gus' }).waitFor();

  host.command('stop');
  await host.exited;
  await notice(page, 'The host ended the session');
  await lab.run('host', '--bind', host.addr, '--config', WORLD, '--guest-link', '--data-dir', host.folder);
  await idOf(page);
  await page.reload();
  await idOf(page);
});

test('a kick, a ban and a revoked link each say what they are, and rejoining can be stopped', async () => {
  const host = await lab.host();
  const [kicked, banned, dropped] = await Promise.all(['Kay', 'Ben', 'Dee'].map((name) => lab.guest(host, { name })));
  host.command('kick Kay');
  await notice(kicked, 'not a ban');
  assert.deepEqual(await buttons(kicked), ['Join again', 'Join screen']);
  host.command('ban Ben');
  await notice(banned, 'banned you');
  assert.deepEqual(await buttons(banned), []);

  host.command('guest-link --revoke');
  await until(dropped, () => fetch('session.json').then(() => false, () => true));
  await until(dropped, ({ session }) => session.join() && true);
  await notice(dropped, 'may have been revoked');
  assert.deepEqual(await buttons(dropped), []);

  const waiting = await lab.open(link((await lab.run('play', host.invite)).page, { name: 'Wyn' }));
  await idOf(waiting);
  host.command('stop');
  await notice(waiting, 'you will rejoin');
  await waiting.click('#stop');
  await waiting.locator('#join[open]').waitFor();
});
