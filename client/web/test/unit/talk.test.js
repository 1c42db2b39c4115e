import assert from 'node:assert/strict';
import test from 'node:test';

import { talkIn } from '../../src/core/talk.js';

const RULEBOOK = { lands: [{ size: { x: 8, y: 3 } }] };
const heard = (text) => talkIn({ type: 'Relayed', from: 2, payload: [...Buffer.from(text)] }, RULEBOOK);

test('chat is one line that reads one way, and a ping is on a land', () => {
  assert.deepEqual(heard('{"chat":"a\\nb\\u202ec"}'), [{ from: 2, chat: 'a b c' }]);
  assert.deepEqual(heard('{"ping":{"land":0,"x":8,"y":1.5}}'), [{ from: 2, ping: { land: 0, x: 8, y: 1.5 } }]);
});

test("another program's bytes are passed over", () => {
  const pings = ['"land":1,"x":1,"y":1', '"land":"length","x":1,"y":1', '"land":0,"x":9,"y":1', '"land":0,"x":1e999,"y":1', '"land":0'];
  for (const text of ['', '\xff', 'null', '7', '"chat"', '{"chat":{}}', '{"ping":null}', ...pings.map((ping) => `{"ping":{${ping}}}`)]) {
    assert.deepEqual(heard(text), [], text);
  }
});
