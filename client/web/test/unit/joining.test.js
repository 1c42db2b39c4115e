// A welcome that comes from far away, or slowly.

import assert from 'node:assert/strict';
import test from 'node:test';

import { Connection } from '../../src/net/connection.js';
import { encode } from '../../src/wire/codec.js';
import { VERSION, Welcome } from '../../src/wire/messages.js';
import { prefixed } from '../../src/wire/stream.js';
import { fromJson, movement } from './vectors.js';

const HELLO = { version: VERSION, secret: new Uint8Array(16), identity: new Uint8Array(32), name: 'Cy', watch: false, game: null };

/** Joins at a round trip of 300 ms. The welcome's pieces come `gap` ms apart, the first one at once. */
async function join(t, pieces, gap) {
  t.mock.timers.enable({ apis: ['setTimeout', 'setInterval', 'Date'] });
  t.mock.method(performance, 'now', () => Date.now());
  const pass = async (ms) => {
    await new Promise(setImmediate);
    t.mock.timers.tick(ms);
  };
  let stream, open, close;
  const transport = {
    ready: new Promise((resolve) => (open = resolve)),
    closed: new Promise((resolve) => (close = resolve)),
    close: () => close(null),
    datagrams: { readable: new ReadableStream(), writable: new WritableStream() },
    createBidirectionalStream: () => ({
      readable: new ReadableStream({ start: (controller) => (stream = controller) }),
      writable: new WritableStream(),
    }),
  };
  globalThis.WebTransport = function () {
    return transport;
  };
  const connection = new Connection({ url: '', hashes: [] });
  let ending = null;
  connection.run(HELLO, () => {}).then((ended) => (ending = ended.name));
  await pass(600);
  open();
  await pass(300);

  const welcome = fromJson(movement.welcome);
  const bytes = prefixed(encode(Welcome, welcome));
  for (let piece = 0; piece < pieces && !ending; piece++) {
    stream.enqueue(bytes.slice((bytes.length * piece) / pieces, (bytes.length * (piece + 1)) / pieces));
    await pass(piece < pieces - 1 ? gap : 0);
    await pass(0);
  }
  return ending ?? connection.client.advance(performance.now()) - welcome.view.tick;
}

test('the clock starts half a round trip after the welcome', async (t) => {
  assert.equal(await join(t, 1, 0), 15);
});

test('a welcome that keeps coming can take a minute, which the clock allows for', async (t) => {
  assert.equal(await join(t, 13, 5000), 6015);
});

test('a welcome that stops coming is given up', async (t) => {
  assert.equal(await join(t, 2, 21_000), 'NoAnswer');
});
