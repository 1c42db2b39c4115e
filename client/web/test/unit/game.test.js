// What a game adds to a session: objects, properties, doors, hazards, and gear and enemies of its own.

import assert from 'node:assert/strict';
import test from 'node:test';

import { Client } from '../../src/core/client.js';
import { sceneOf } from '../../src/core/scene.js';
import { ZERO } from '../../src/core/vec.js';
import { Bestiary } from '../../src/draw/bestiary.js';
import { nameOfObject, pictureOf } from '../../src/draw/objects.js';
import { hazardThreats } from '../../src/draw/telegraphs.js';
import { Steering } from '../../src/input/steering.js';
import { WireError } from '../../src/wire/codec.js';
import { fromJson, movement, swings } from './vectors.js';

const yard = fromJson(movement.welcome);
const [START, RIGHT] = [yard.view.tick, { x: 1, y: 0 }];
const DOOR = { name: 'gate', area: { min: { x: 6, y: 0 }, max: { x: 7, y: 20 } } };
const FIELD = { ...yard.rulebook.lands[0], size: { x: 20, y: 20 }, walls: [], water: [], doors: [DOOR] };
const SHUT = { tick: 0, event: { type: 'Door', land: 0, door: 0, is_shut: true } };
const CIRCLE = { origin: { x: 200, y: 200 }, aim: 0, shape: { type: 'Circle', radius: 40 } };

/** A player at (5, 5), a unit to the left of a door. */
const joined = ({ rulebook, ...rest } = {}) => new Client({
  ...yard, you: [yard.you[0], { ...yard.you[1], pos: { x: 5000, y: 5000 } }], maps: [], ongoing: [],
  rulebook: { ...yard.rulebook, lands: [FIELD], ...rulebook }, ...rest,
}, 0);
const added = (id, x, more) =>
  ({ type: 'Object', id, object: { kind: 'lever', label: '', land: 0, pos: { x, y: 5 }, radius: 0.5, usable: true, ...more } });
const objective = (value) => ({ type: 'Property', holder: { type: 'Session' }, key: 'objective', value });
const text = (value) => ({ type: 'Text', value });
const scene = (client, tick = START) => sceneOf(client, tick);

/** Holds the interact button for a second, and gives the actions that came of it. */
function holdInteract(client) {
  const steering = new Steering();
  steering.press('interact', 0);
  for (let now = 0; now < 1000; now += 10) {
    client.advance(now);
    steering.drive(client.pilot, { walk: ZERO, aim: RIGHT, isHeld: (button) => button === 'interact' }, now);
  }
  return client.packet(1000).actions.map(({ action }) => action);
}

test('objects and the objective come with the welcome, change and go', () => {
  const client = joined({ changes: [added(1, 9), objective(text('Win\u202e\nnow'))] });
  assert.deepEqual([scene(client).objects.map(({ id }) => id), scene(client).objective], [[1], 'Win  now']);
  const others = { ...objective(text('no')), holder: { type: 'Player', id: 0 } };
  client.replica.receiveControl({ type: 'Changes', changes: [{ type: 'Object', id: 1, object: null }, added(2, 9), objective(null), others] });
  assert.deepEqual([scene(client).objects.map(({ id }) => id), scene(client).objective], [[2], '']);
  assert.throws(() => joined({ changes: [added(1, 9, { land: 1 })] }), WireError);
});

test('a session can be as full of properties as a host allows, and no fuller', () => {
  const properties = (count) => Array.from({ length: count }, (_, key) => ({ ...objective(text('')), key: `${key}` }));
  joined({ changes: properties(4096 + 128 * 32) });
  assert.throws(() => joined({ changes: properties(4096 + 128 * 32 + 1) }), WireError);
});

test('only a tell with something to say is told, once', () => {
  const client = joined();
  for (const [name, value] of [['tell', text('Hi\u202e\nall')], ['skin', text('red')], ['tell', null], ['tell', { type: 'Number', value: 0 }]]) {
    client.replica.receiveControl({ type: 'Game', name, value });
  }
  assert.deepEqual([scene(client).told, scene(client).told], [['Hi \nall', '0'], []]);
});

test('a press uses the nearest usable object that is in range and in sight, once', () => {
  const used = (changes, ongoing = []) => holdInteract(joined({ changes, ongoing })).map(({ object }) => object);
  assert.deepEqual(used([added(1, 3.5), added(2, 4), added(3, 5, { usable: false })]), [2]);
  assert.deepEqual([used([added(1, 3)]), used([added(1, 2.99)])], [[1], []]);
  const behind = [added(1, 7.5, { radius: 2 })];
  assert.deepEqual([used(behind), used(behind, [SHUT])], [[1], []]);
});

test('an ally who is down comes before an object', () => {
  const [me] = yard.view.players;
  const ally = { ...me, id: 9, pos: { x: 180, y: 200 }, status: { ...me.status, state: 'Downed' } };
  const actions = holdInteract(joined({ changes: [added(1, 5)], view: { ...yard.view, players: [me, ally] } }));
  assert.deepEqual(new Set(actions.map(({ type }) => type)), new Set(['Revive']));
});

test('a shut door is a wall, even one that comes before its map, and lets out whoever it shut on', () => {
  const walked = (client, way, from = 0) => {
    client.pilot.walk({ x: way, y: 0 });
    client.advance(from + 500);
    return Math.round(client.pilot.avatar.pos.x * 100) / 100;
  };
  const { radius, speed } = yard.rulebook.player;
  assert.deepEqual([walked(joined(), 1), walked(joined({ ongoing: [SHUT] }), 1)], [5 + speed / 2, 6 - radius]);

  const early = joined({ rulebook: { lands: [{ ...FIELD, doors: [] }] }, ongoing: [SHUT] });
  early.replica.receiveControl({ type: 'Rules', rulebook: { ...yard.rulebook, lands: [FIELD] } });
  assert.equal(walked(early, 1), 6 - radius);

  for (const way of [-1, 1]) {
    const caught = joined({ ongoing: [SHUT] });
    caught.pilot.avatar.pos = { x: 6.2, y: 5 };
    assert.equal(walked(caught, way), Math.round((6.2 + (way * speed) / 2) * 100) / 100);
  }
});

test('a hazard fills from when it was announced, is named for its hit, and goes with its land', () => {
  const hazard = { tick: START - 30, event: { type: 'Hazard', id: 7, land: 0, area: CIRCLE, warning_ticks: 60 } };
  const client = joined({ ongoing: [hazard] });
  const shares = (tick) => hazardThreats(scene(client, tick)).map(({ share }) => share);
  assert.deepEqual([START, START + 30, START + 31].map(shares), [[0.5], [1], []]);
  assert.equal(scene(client, START + 40).kindOf(7), 'hazard');
  client.replica.ongoing.take({ tick: START, event: { type: 'Closed', land: 0 } });
  assert.deepEqual(shares(START), []);
});

test('swings are timed as the Rust client times them, while the weapon changes', () => {
  const view = structuredClone(yard.view);
  const weapons = yard.rulebook.weapons.map((weapon, at) => ({ ...weapon, swing: swings.swings[at] }));
  const client = joined({ rulebook: { weapons }, view });
  const { pilot } = client;
  let [now, sent] = [0, 0];
  for (const [at, step] of swings.steps.entries()) {
    view.players[0].status.weapon = step.weapon ?? view.players[0].status.weapon;
    if ('allowed' in step) assert.equal(step.dash ? pilot.dash(step.dash) : pilot.strike(step.strike), step.allowed, `step ${at}`);
    client.outbox.acknowledge((sent += Number(step.allowed ?? 0)) % 256);
    client.advance((now += 10 * step.ticks));
    assert.deepEqual([pilot.status.state, pilot.status.span], [step.state, step.span], `step ${at}`);
  }
});

test("each of a kind's attacks has its own timing, and the kind keeps one form", () => {
  const info = { name: 'ogre', radius: 0.5, active_ticks: 10, attacks: [{ active_ticks: 10 }, { active_ticks: 60 }], max_hp: null };
  const shapes = [{ type: 'Sector', range: 60, half_arc: 5000 }, CIRCLE.shape];
  const body = (attack, phase, start, end) => ({ status: { kind: 0, attack, phase, span: { start, end }, area: { shape: shapes[attack] } } });
  const bestiary = new Bestiary();
  bestiary.study({ enemies: [body(0, 'Telegraph', 0, 90), body(1, 'Telegraph', 0, 40)], bolts: [] });
  const share = (enemy, tick) => bestiary.threatOf(enemy, { rulebook: { kinds: [info] }, tick }).share;
  assert.deepEqual([share(body(0, 'Telegraph', 0, 90), 25), share(body(1, 'Telegraph', 0, 40), 25)], [0.25, 0.25]);
  assert.deepEqual([share(body(0, 'Active', 90, 100), 95), share(body(1, 'Active', 40, 100), 95)], [0.95, 0.95]);
  assert.deepEqual([info, { ...info, radius: 1, max_hp: 9 }].map((kind) => bestiary.formOf(kind, 0)), ['rusher', 'tide_warden']);
});

test('an object has a picture and a name, whatever its kind', () => {
  const pictures = [['Old-Workbench2', true], ['chest_key', false], ['monkey', false], ['constructor', true]];
  assert.deepEqual(pictures.map(([kind, usable]) => pictureOf({ kind, usable }).name), ['workbench', 'key', 'gem', 'standingStone']);
  assert.deepEqual([' ', 'Pull\nme'].map((label) => nameOfObject({ kind: 'iron_lever', label })), ['Iron lever', 'Pull me']);
});
