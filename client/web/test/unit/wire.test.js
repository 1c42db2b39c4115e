import assert from 'node:assert/strict';
import test from 'node:test';

import { Replica } from '../../src/core/replica.js';
import { nameFault } from '../../src/wire/checks.js';
import { CLOSES } from '../../src/wire/closes.js';
import { WireError, concat, decode, encode } from '../../src/wire/codec.js';
import { FrameReceiver } from '../../src/wire/frames.js';
import { encodeInput } from '../../src/wire/input.js';
import { ClientMessage, Control, Event, Hello, VERSION, Welcome } from '../../src/wire/messages.js';
import { MessageSplitter, prefixed } from '../../src/wire/stream.js';
import { bytes, fromJson, goldens } from './vectors.js';

const welcome = fromJson(goldens.welcomes[0].value);
const frames = goldens.frames.map((frame) => ({ ...frame, datagrams: frame.datagrams.map(bytes) }));
const sections = {
  hellos: Hello, welcomes: Welcome, client_messages: ClientMessage, controls: Control, events: Event,
};

function receiverBefore(frame) {
  const receiver = new FrameReceiver(welcome.view);
  frames.slice(0, frames.indexOf(frame)).forEach(({ datagrams }) => datagrams.forEach((d) => receiver.receive(d)));
  return receiver;
}

for (const [section, codec] of Object.entries(sections)) {
  test(`${section} match the goldens, and are refused when short or long`, () => {
    for (const golden of goldens[section]) {
      const [value, raw] = [fromJson(golden.value), bytes(golden.bytes)];
      assert.deepEqual(decode(codec, raw), value, golden.about);
      assert.deepEqual(encode(codec, value), raw, golden.about);
      assert.throws(() => decode(codec, raw.subarray(0, -1)), WireError);
      assert.throws(() => decode(codec, Uint8Array.of(...raw, 0)), WireError);
    }
  });
}

test('the version and every close code are known', () => {
  assert.equal(VERSION, goldens.version);
  assert.deepEqual(goldens.closes.map(({ code }) => CLOSES[code]?.name), goldens.closes.map(({ name }) => name));
});

test('inputs match the goldens', () => {
  for (const { value, bytes: lines, about } of goldens.inputs) assert.deepEqual(encodeInput(fromJson(value)), bytes(lines), about);
});

test('frames give the golden receipts, events, views and acknowledgements', () => {
  for (const frame of frames) {
    const [receiver, gives] = [receiverBefore(frame), fromJson(frame.gives)];
    const news = frame.datagrams.flatMap((datagram) => receiver.receive(datagram));
    assert.deepEqual(news.findLast((one) => one.receipt)?.receipt ?? null, gives.receipt, frame.about);
    assert.deepEqual(news.flatMap((one) => one.events), gives.events.map(([tick, event]) => ({ tick, event })), frame.about);
    assert.deepEqual(receiver.view, fromJson(frames.find(({ view }) => view.tick === gives.tick).view), frame.about);
    assert.deepEqual(receiver.acknowledgement, { ack: gives.ack, nack: gives.nack, rebuilt: gives.rebuilt }, frame.about);
    for (const datagram of frame.datagrams) assert.deepEqual(receiver.receive(datagram), []);
  }
});

test('parts can come in any order', () => {
  const split = frames.find(({ datagrams }) => datagrams[0][0] >> 5 === 1);
  const receiver = receiverBefore(split);
  split.datagrams.toReversed().forEach((datagram) => receiver.receive(datagram));
  assert.deepEqual(receiver.view, fromJson(split.view));
});

test('a damaged frame is read or refused, and nothing else', () => {
  let refused = 0;
  for (const frame of frames.filter(({ datagrams }) => datagrams[0]?.length < 200)) {
    for (const [at, byte] of frame.datagrams[0].entries()) {
      try {
        receiverBefore(frame).receive(frame.datagrams[0].with(at, byte ^ 0x55));
      } catch (error) {
        assert.ok(error instanceof WireError, error);
        refused += 1;
      }
    }
  }
  assert.ok(refused > 50, `${refused}`);
});

test('a packed map gives a land its obstacles, which new rules leave alone', () => {
  for (const { land, walls, water, bytes: lines } of goldens.maps) {
    const replica = new Replica(welcome);
    replica.receiveControl(decode(Control, bytes(lines)));
    replica.receiveControl({ type: 'Rules', rulebook: welcome.rulebook });
    assert.deepEqual(replica.rulebook.lands[land], { ...welcome.rulebook.lands[land], walls, water });
  }
});

test('a control of a later host is passed over', () => {
  assert.deepEqual(decode(Control, Uint8Array.of(9, 1, 2)), { type: 'Unknown' });
});

test('stream messages come out whole however they are cut', () => {
  const hello = bytes(goldens.hellos[0].bytes);
  assert.deepEqual(prefixed(hello).subarray(0, 4), bytes(goldens.hellos[0].prefix));
  const stream = concat([prefixed(hello), prefixed(hello)]);
  for (const size of [1, 3, 7, stream.length]) {
    const [splitter, messages] = [new MessageSplitter(), []];
    for (let at = 0; at < stream.length; at += size) messages.push(...splitter.push(stream.subarray(at, at + size)));
    assert.deepEqual(messages, [hello, hello]);
  }
  assert.throws(() => new MessageSplitter().push(Uint8Array.of(1, 0, 64, 0)), WireError);
});

test('ids must be in the rulebook, and keep their meaning under new rules', () => {
  const rulebook = { ...welcome.rulebook, kinds: [] };
  assert.throws(() => new Replica({ ...welcome, rulebook }), WireError);
  const replica = new Replica(welcome);
  assert.throws(() => replica.receiveControl({ type: 'Rules', rulebook }), WireError);
  replica.receiveControl({ type: 'Rules', rulebook: { ...welcome.rulebook, view_radius: 5 } });
  assert.equal(replica.rulebook.view_radius, 5);
});

test('a name that the host would refuse is caught first', () => {
  for (const name of ['Zoë', '<img src=x onerror=alert(1)>', 'é'.repeat(16)]) assert.equal(nameFault(name), null);
  for (const name of ['', ' ', 'a\nb', 'a\u202eb', 'é'.repeat(17)]) assert.ok(nameFault(name), name);
});
