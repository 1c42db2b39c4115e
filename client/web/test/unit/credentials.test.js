import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import test from 'node:test';

import { Credentials, identityInCode, recoveryCode, toHex } from '../../src/net/credentials.js';

const storage = (items = new Map()) => ({ getItem: (key) => items.get(key) ?? null, setItem: (k, v) => items.set(k, v) });
const [pin, otherPin] = [1, 2].map((byte) => new Uint8Array(32).fill(byte));
const SECRET = `secret=${'ab'.repeat(16)}`;

test("the identity is the HMAC of the pin under the link's player, also after a reload", async () => {
  const tab = storage();
  new Credentials(`${SECRET}&player=${'07'.repeat(32)}&name=Zo%C3%AB`, tab, storage());
  const reloaded = new Credentials('', tab, storage());
  assert.equal(toHex(await reloaded.identity(pin)), createHmac('sha256', Buffer.alloc(32, 7)).update(pin).digest('hex'));
  assert.deepEqual([toHex(reloaded.secret), reloaded.name], ['ab'.repeat(16), 'Zoë']);
});

test('with no player in the link, a browser is one player in all its tabs', async () => {
  const [browser, another] = [storage(), storage()];
  const identityIn = (kept) => new Credentials(SECRET, storage(), kept).identity(pin);
  assert.deepEqual(await identityIn(browser), await identityIn(browser));
  assert.notDeepEqual(await identityIn(browser), await identityIn(another));
});

test('a link that was cut short lets nobody in as a stranger', () => {
  for (const fragment of ['', 'secret=abab', `${SECRET}&player=0707`]) {
    assert.equal(new Credentials(fragment, storage(), storage()).secret, null);
  }
});

test('a recovery code survives retyping, but not a slip or another host', async () => {
  const identity = new Uint8Array(32).fill(0xcd);
  const code = await recoveryCode(identity, pin);
  assert.deepEqual(await identityInCode(` ${code.toUpperCase().replaceAll('-', ' ')}\r\n`, pin), identity);
  assert.equal(await identityInCode(code.replace('c', 'e'), pin), null);
  assert.equal(await identityInCode(code, otherPin), null);
});
