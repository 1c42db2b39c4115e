// Counters at their limits, frames that come late, and a close that is lost.

import assert from 'node:assert/strict';
import test from 'node:test';

import { Client } from '../../src/core/client.js';
import { Session } from '../../src/net/session.js';
import { decode, encode } from '../../src/wire/codec.js';
import { FrameReceiver } from '../../src/wire/frames.js';
import { Welcome } from '../../src/wire/messages.js';
import { bytes, fromJson, goldens, movement } from './vectors.js';

const TICK_LIMITS = [2 ** 16, 2 ** 31, 2 ** 32, 2 ** 40];
const RIGHT = { x: 1, y: 0 };

/** A golden view, `by` ticks later. */
const later = (view, by) =>
  JSON.parse(JSON.stringify(view), (key, value) => (['tick', 'start', 'end'].includes(key) ? value + by : value));

test('frames are read as the tick passes each limit, and an old one undoes nothing', () => {
  // The golden frames pass 2^16. Up to the keyframe they hold only the low bits of ticks, and differences.
  const frames = goldens.frames.slice(0, goldens.frames.findIndex((frame) => frame.frames_lost_before));
  for (const by of TICK_LIMITS.map((limit) => limit - 2 ** 16)) {
    const receiver = new FrameReceiver(later(fromJson(goldens.welcomes[0].value).view, by));
    const old = [];
    for (const frame of frames) {
      frame.datagrams.forEach((datagram) => receiver.receive(bytes(datagram)));
      for (const datagram of old) assert.deepEqual(receiver.receive(bytes(datagram)), []);
      const { view } = frames.find(({ view }) => view.tick === frame.gives.tick);
      assert.deepEqual(receiver.view, later(fromJson(view), by), frame.about);
      old.push(...frame.datagrams);
    }
  }
});

test('a player with the last id and epoch swings on as ticks, swings and actions wrap', () => {
  const welcome = fromJson(movement.welcome);
  const [id, epoch, start] = [2 ** 32 - 1, 2 ** 32 - 1, 2 ** 32 - 1000];
  const view = { ...welcome.view, tick: start, players: [{ ...welcome.view.players[0], id }] };
  const sent = encode(Welcome, { ...welcome, view, you: [id, { ...welcome.you[1], epoch }] });
  const client = new Client(decode(Welcome, sent), 0);

  for (let swing = 0; swing < 2 ** 16 + 2; swing++) {
    client.advance(500 * swing);
    assert.ok(client.pilot.strike(RIGHT));
    if (swing < 300 || swing >= 2 ** 16 - 2) {
      const { first_action, actions } = client.packet(500 * swing);
      const [{ pose, action }] = actions;
      assert.deepEqual([first_action, actions.length, action.swing_id], [swing % 256, 1, swing % 2 ** 16]);
      assert.deepEqual([pose.stamp, pose.epoch], [start + 50 * swing, epoch]);
    }
    client.outbox.acknowledge((swing + 1) % 256);
  }
});

test('a host that answers and falls silent is asked again, and one that never answers is not', async (t) => {
  const idle = () => ({ readable: new ReadableStream(), writable: new WritableStream() });
  const never = new Promise(() => {});
  const transport = (ready, close) => ({
    ready,
    closed: new Promise((resolve) => setImmediate(resolve, close)),
    datagrams: idle(),
    createBidirectionalStream: idle,
  });
  const endingAfter = async (...attempts) => {
    globalThis.WebTransport = function () {
      return transport(...attempts.shift());
    };
    let status;
    const credentials = { introduce: () => ({ identity: new Uint8Array(32), name: 'Cy', watch: false }) };
    await new Session(credentials, new Uint8Array(16), (now) => (status = now)).join();
    return status.ending.name;
  };
  t.mock.method(globalThis, 'fetch', async () => Response.json({ url: '', pin: '07'.repeat(32), certificateHashes: [] }));

  assert.equal(await endingAfter([null, null], [null, { closeCode: 11 }]), 'Kicked');
  assert.equal(await endingAfter([never, null]), 'NoAnswer');
});
