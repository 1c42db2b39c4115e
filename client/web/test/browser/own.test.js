// The page of whoever runs `host` or `play`.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { bookmark, idOf, link, notice, until, useBrowser } from './harness.js';

const lab = useBrowser();

test('the host copies the invite, opens a guest link, sees who is in, and kicks', async () => {
  const host = await lab.run('host', '--bind', '127.0.0.1:0', '--name', 'Ana');
  const page = await lab.open(host.page, null, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.click('#open-invite');
  await page.locator('#invite-text:not(:empty)').waitFor();
  await page.click('#copy-invite');
  await page.getByText('Copied').waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), host.invite);

  // The host never hears of this click, so no test calls a public relay.
  const isOnline = (request) => request.postDataJSON().command === 'online';
  const refusal = { status: 409, json: { error: 'no relay answers' } };
  await page.route('**/own/console', (route) => (isOnline(route.request()) ? route.fulfill(refusal) : route.continue()));
  await page.click('#go-online');
  await page.getByText('No relay answers.').waitFor();

  await page.click('#open-guest');
  await page.locator('#qr').waitFor();
  const guest = await lab.guest({ guest_link: await page.innerText('#guest-text') }, { name: '<i>Bo</i>' });
  assert.equal(await guest.isVisible('#open-invite'), false);
  await page.locator('#present li', { hasText: '<i>Bo</i>' }).getByText('Kick').click();
  await notice(guest, 'kicked you');
  await page.locator('#present li:only-child', { hasText: 'you' }).waitFor();
  await page.click('#revoke-guest');
  await page.locator('#open-guest').waitFor();
});

test('the join screen keeps the session going, and the host is asked before leaving ends it', async () => {
  const host = await lab.host('--name', 'Ana');
  const [page, guest] = [await lab.open(host.page), await lab.guest(host, { name: 'Flo' })];
  await idOf(page);
  await page.keyboard.press('Escape');
  await page.click('#change');
  await page.waitForFunction(() => document.getElementById('join').open);
  await until(guest, ({ party }) => party.length === 1);
  const isConnected = () => page.evaluate(async () => !!(await import('./main.js')).session.connection?.client);
  while (!(await isConnected()));

  await page.click('#play');
  await until(page, ({ me, party }) => me && party.length === 2);
  await page.keyboard.press('Escape');
  await page.click('#leave');
  await page.getByText('ends the session for everyone. 1 other player is in it.').waitFor();
  await page.click('#end');
  await notice(guest, 'The host ended the session');
  assert.deepEqual(await host.exited, [0, null]);
});

test('play keeps a recovery, each name and the sound for its next run and for a bookmark', async () => {
  const host = await lab.host();
  const guest = await lab.guest(host, { name: 'Bo' });
  const recovered = await idOf(guest);
  await guest.keyboard.press('Escape');
  await guest.click('#recovery summary');
  const code = await guest.locator('#own-code:not(:empty)').innerText();

  const first = await lab.run('play', host.invite, '--name', 'Cy');
  let page = await lab.open(first.page);
  const own = await idOf(page);
  await page.keyboard.press('m');
  await page.keyboard.press('Escape');
  await page.click('#change');
  await page.fill('#name', 'Bo');
  await page.getByText('I have a recovery code').click();
  await page.fill('#code', code);
  const kept = page.waitForResponse((response) => response.request().postData()?.includes('"Bo"'));
  await page.click('#play');
  await kept;
  assert.equal(await idOf(page), recovered);
  await page.close();

  page = await lab.open((await lab.run('play', host.invite, '--data-dir', first.folder)).page);
  await page.locator('#join[open]').waitFor();
  page = await bookmark(page);
  await page.click('#play');
  assert.equal(await idOf(page), recovered);
  await page.locator('#self', { hasText: 'Bo' }).waitFor();
  await page.keyboard.press('Escape');
  assert.equal(await page.innerText('#sound'), 'Sound is off');

  await page.click('#recovery summary');
  await page.click('#unrecover');
  await page.click('#play');
  assert.equal(await idOf(page), own);
  await page.locator('#self', { hasText: 'Cy' }).waitFor();
  await notice(await lab.open(link(first.page, { key: 'of another run' })), 'Open the link that it printed');
});
