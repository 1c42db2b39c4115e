import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import test from 'node:test';

import { Credentials, identityInCode, recoveryCode, toHex } from '../../src/net/credentials.js';
import { Link } from '../../src/net/link.js';

const storage = (items = new Map()) => ({
  items,
  getItem: (key) => items.get(key) ?? null,
  setItem: (key, value) => items.set(key, value),
  removeItem: (key) => items.delete(key),
});
const visit = (fragment, tab, browser) => new Credentials(new Link(fragment, tab, browser), browser);
const [pin, otherPin] = [1, 2].map((byte) => new Uint8Array(32).fill(byte));
const SECRET = `secret=${'ab'.repeat(16)}`;

test("the identity is the HMAC of the pin under the link's player, also after a reload", async () => {
  const tab = storage();
  visit(`${SECRET}&player=${'07'.repeat(32)}&name=Zo%C3%AB`, tab, storage());
  const { identity, name } = await visit('', tab, storage()).introduce(pin);
  assert.equal(toHex(identity), createHmac('sha256', Buffer.alloc(32, 7)).update(pin).digest('hex'));
  assert.deepEqual([toHex(new Link('', tab, storage()).secret), name], ['ab'.repeat(16), 'Zoë']);
});

test('with no player in the link, a browser is one player in all its tabs', async () => {
  const [browser, another] = [storage(), storage()];
  const identityIn = (kept) => visit(SECRET, storage(), kept).introduce(pin);
  assert.deepEqual(await identityIn(browser), await identityIn(browser));
  assert.notDeepEqual(await identityIn(browser), await identityIn(another));
});

test('a link that was cut short lets nobody in as a stranger', () => {
  for (const fragment of ['', 'secret=abab', `${SECRET}&player=0707`]) {
    assert.equal(new Link(fragment, storage(), storage()).secret, null);
  }
});

test('a recovery code survives retyping, but not a slip or another host', async () => {
  const identity = new Uint8Array(32).fill(0xcd);
  const code = await recoveryCode(identity, pin);
  assert.deepEqual(await identityInCode(` ${code.toUpperCase().replaceAll('-', ' ')}\r\n`, pin), identity);
  assert.equal(await identityInCode(code.replace('c', 'e'), pin), null);
  assert.equal(await identityInCode(code, otherPin), null);
});

test("a bookmark gets a guest's secret back, but a local port's storage holds only the key of its run", () => {
  const [guest, own] = [storage(), storage()];
  new Link(`${SECRET}&name=Ana`, storage(), guest);
  new Link(`${SECRET}&player=${'07'.repeat(32)}&key=k`, storage(), own);
  assert.equal(toHex(new Link('', storage(), guest).secret), 'ab'.repeat(16));
  assert.deepEqual([...own.items.values()], ['key=k']);
  assert.equal(new Link('', storage(), own).key, 'k');
});

test('a recovered player and the earlier one each keep their name', async () => {
  const credentials = visit(`${SECRET}&name=Ana`, storage(), storage());
  const own = await credentials.introduce(pin);
  credentials.recover(pin, new Uint8Array(32));
  credentials.decide('Bo', false);
  assert.deepEqual(await credentials.introduce(pin), { identity: new Uint8Array(32), name: 'Bo', watch: false });
  credentials.recover(pin, null);
  assert.deepEqual(await credentials.introduce(pin), own);
});
