import assert from 'node:assert/strict';
import test from 'node:test';

import { Choice } from '../../src/tactics/choice.js';
import { Encounters } from '../../src/tactics/encounters.js';
import { namesOn, told } from '../../src/tactics/words.js';
import { WireError, decode, encode } from '../../src/wire/codec.js';
import { ClientMessage, Control } from '../../src/wire/messages.js';
import { bytes, goldens } from './vectors.js';

const LONE_PARTS = {
  Board: 'board', Round: 'round', Cleared: 'land', Forecast: 'forecast', Declare: 'declaration',
  Attack: 'target', Reposition: 'target', Disengage: 'to', Gained: 'state', Lost: 'state', Remark: 'words',
};

/** The goldens' JSON as this client's values. */
function fromJson(value, key) {
  if (Array.isArray(value)) return value.map((item) => fromJson(item));
  if (typeof value === 'string' && ['phase', 'tactic', 'what'].includes(key)) return { type: value };
  if (value === null || typeof value !== 'object') return value;
  const [[type, inner]] = Object.entries(value);
  if (type === 'Player' || type === 'Foe') return type[0].toLowerCase() + inner;
  if (type === 'Forecast' && key === 'ask') return { type, target: fromJson(inner) };
  if (type in LONE_PARTS) return { type, [LONE_PARTS[type]]: fromJson(inner) };
  if (/^[A-Z]/.test(type)) return { type, ...fromJson(inner) };
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, fromJson(part, name)]));
}

const dispatches = goldens.tactics_dispatches.map(({ value }) => fromJson(value.Tactics));
const [{ board }, , { round }] = dispatches;

for (const [section, codec, key] of [['tactics_asks', ClientMessage, 'ask'], ['tactics_dispatches', Control, 'dispatch']]) {
  test(`${section} match the goldens`, () => {
    for (const golden of goldens[section]) {
      const value = { type: 'Tactics', [key]: fromJson(golden.value.Tactics, key) };
      assert.deepEqual(decode(codec, bytes(golden.bytes)), value, golden.about);
      assert.deepEqual(encode(codec, value), bytes(golden.bytes), golden.about);
    }
  });
}

test('a board that names a zone which it lacks is refused', () => {
  const dispatch = { type: 'Board', board: { ...board, zones: board.zones.slice(0, 1) } };
  assert.throws(() => decode(Control, encode(Control, { type: 'Tactics', dispatch })), WireError);
});

test('a close takes the board and its rounds away', () => {
  const encounters = new Encounters();
  dispatches.slice(0, 3).forEach((dispatch) => encounters.receive(dispatch));
  assert.deepEqual([encounters.boards.get(1).round, encounters.rounds.get(1)], [9, [round]]);
  dispatches.slice(3, 6).forEach((dispatch) => encounters.receive(dispatch));
  assert.deepEqual([encounters.boards.size, encounters.rounds.size, encounters.refusal], [0, 0, 'Late']);
});

test('the buttons follow the target, the zone and the stamina', () => {
  const [me] = board.fighters;
  const choice = new Choice(board, me);
  assert.deepEqual(choice.tactic('Attack'), { type: 'Attack', target: 'f1' });
  assert.deepEqual(choice.tactic('Disengage'), { type: 'Disengage', to: 0 });
  choice.cycleTarget(1);
  assert.deepEqual([choice.tactic('Attack'), choice.tactic('Reposition')], [null, { type: 'Reposition', target: null }]);
  choice.follow({ ...board, round: 4 }, me);
  assert.equal(choice.flanked, 'f1');
  choice.follow(board, { ...me, zone: 0 });
  assert.deepEqual([choice.tactic('Attack'), choice.exit], [null, 1]);
  choice.follow(board, { ...me, sp: 0 });
  assert.equal(choice.tactic('Guard'), null);
});

test('a button is lit only while it stands for what was declared', () => {
  const choice = new Choice(board, { ...board.fighters[0], declared: { type: 'Reposition', target: 'f1' } });
  assert.deepEqual([choice.isDeclared('Reposition'), choice.isDeclared('Attack')], [true, false]);
  choice.cycleTarget(1);
  assert.equal(choice.isDeclared('Reposition'), false);
});

test('a round is told in words', () => {
  const lines = round.beats.map((beat) => told(beat, namesOn(board, () => 'Ana')));
  assert.deepEqual(lines.slice(2, 7), [
    'is cut off by a brace', 'circles Warden', 'braces', 'lands a parting blow on Warden for 260', 'strikes back and misses Ana',
  ]);
});
