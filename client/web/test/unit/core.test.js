import assert from 'node:assert/strict';
import test from 'node:test';

import { Client } from '../../src/core/client.js';
import { Clock } from '../../src/core/clock.js';
import { Outbox } from '../../src/core/outbox.js';
import { Playback } from '../../src/core/playback.js';
import { covers } from '../../src/core/shape.js';
import { tideAt } from '../../src/core/tide.js';
import { ZERO, direction } from '../../src/core/vec.js';
import { Bestiary } from '../../src/draw/bestiary.js';
import { Steering } from '../../src/input/steering.js';
import { encode } from '../../src/wire/codec.js';
import { Event } from '../../src/wire/messages.js';
import { fromJson, movement } from './vectors.js';

const welcome = fromJson(movement.welcome);
const RIGHT = { x: 1, y: 0 };
const joined = (view = {}) => new Client({ ...welcome, view: { ...welcome.view, ...view } }, 0);
const actionsOf = (client, now) => client.packet(now).actions.map(({ action }) => action);
const enemy = (x, status) => ({ id: 1, pos: { x, y: 120 }, facing: 0, status: { phase: 'Idle', land: 0, kind: 0, ...status } });

test('the body moves as the Rust client does', () => {
  const client = joined();
  const { pilot } = client;
  let [now, sent] = [0, 0];
  for (const [at, step] of movement.steps.entries()) {
    if (step.walk) pilot.walk(step.walk);
    if (step.face) pilot.face(step.face);
    if (step.event) {
      client.replica.ongoing.take({ tick: pilot.avatar.tick, event: fromJson(step.event) });
      pilot.obey(fromJson(step.event), client.clock.ticks);
    }
    if ('allowed' in step) {
      assert.equal(step.dash ? pilot.dash(step.dash) : pilot.strike(step.strike), step.allowed, `step ${at}`);
      sent += Number(step.allowed);
    }
    client.advance((now += 10 * step.ticks));
    const { pos, facing } = client.packet(now).pose;
    client.outbox.acknowledge(sent % 256);
    assert.deepEqual([facing, client.outbox.due - now], [step.facing, step.next_input_ms], `step ${at}`);
    assert.ok(Math.abs(pos.x - step.pos.x) <= 1 && Math.abs(pos.y - step.pos.y) <= 1, `step ${at}: ${pos.x}, ${pos.y}`);
    assert.equal(pilot.status.state, step.state, `step ${at}`);
  }
});

test('an ally faces its aim, and a telegraph shows ahead of its frame', () => {
  const ally = { ...welcome.view.players[0], id: 1, status: { ...welcome.view.players[0].status, aim: 16384 } };
  const view = { ...welcome.view, players: [welcome.view.players[0], ally], enemies: [enemy(190)] };
  const client = new Client({ ...welcome, rulebook: { ...welcome.rulebook, kinds: [{}] }, view }, 0);
  assert.equal(client.replica.players(1000)[1].facing, Math.PI / 2);

  const area = { origin: { x: 190, y: 120 }, aim: 0, shape: { type: 'Circle', radius: 40 } };
  const event = { type: 'Telegraph', enemy: 1, target: 0, warning_ticks: 40, active_ticks: 10, area, attack: 1 };
  // A receipt of tick 1,001 with one urgent event.
  client.receiveDatagram(Uint8Array.of(0xa3, 0xe9, 0, 1, 1, ...encode(Event, event)), 10);
  const [{ status }] = client.replica.enemies(1001);
  assert.deepEqual([status.phase, status.span, status.area, status.attack], ['Telegraph', { start: 1001, end: 1041 }, area, 1]);
});

test('a watcher tells the host where it looks', () => {
  const client = new Client({ ...welcome, you: null }, 0);
  assert.equal(client.packet(0).pose.epoch, 2 ** 32 - 1);
  client.lookAt({ land: 3, pos: { x: 1.5, y: 200 } });
  assert.deepEqual(client.packet(30).pose, { epoch: 3, stamp: 0, pos: { x: 1500, y: 200000 }, facing: 0 });
});

test('weapons cover what they cover on the host', () => {
  const { weapons, player } = welcome.rulebook;
  for (const { weapon, aim, offset, covers: expected } of movement.blows) {
    assert.equal(covers(weapons[weapon].shape, player.swing.tolerance, direction(aim), offset), expected);
  }
});

test('a strike is for a node only when no living enemy is in the way', () => {
  const rulebook = { ...welcome.rulebook, kinds: [{}], materials: ['ore'] };
  const nodes = [{ id: 7, land: 0, pos: { x: 160, y: 160 }, material: 0, charges: 1 }];
  const target = (enemies) => {
    const client = new Client({ ...welcome, rulebook, view: { ...welcome.view, nodes, enemies } }, 0);
    client.pilot.strike(RIGHT);
    return actionsOf(client, 0)[0].target;
  };
  assert.deepEqual(target([enemy(190)]), { type: 'Enemy' });
  assert.deepEqual(target([enemy(190, { phase: 'Dead' })]), { type: 'Node', node: 7 });
  assert.deepEqual(target([enemy(220)]), { type: 'Node', node: 7 }, 'behind the thin wall');
});

test('an action goes at once, again soon, and until it is acknowledged', () => {
  const client = joined();
  assert.deepEqual(actionsOf(client, 0), []);
  assert.equal(client.input(1), null);
  client.pilot.dash(RIGHT);
  for (const now of [1, 11, 44]) assert.deepEqual(actionsOf(client, now), [{ type: 'Dash' }]);
  client.outbox.acknowledge(1);
  assert.deepEqual(actionsOf(client, 77), []);
});

test('action numbers wrap, and a stale receipt takes nothing', () => {
  const outbox = new Outbox();
  for (let sent = 1; sent <= 300; sent++) {
    outbox.push(sent);
    outbox.acknowledge((sent - 1) % 256);
  }
  outbox.acknowledge(290 % 256);
  assert.deepEqual(outbox.send(0), { first_action: 299 % 256, actions: [300] });
});

test('a dash pressed a little early still happens, ahead of a held strike', () => {
  const [client, steering] = [joined(), new Steering()];
  for (let now = 0; now < 500; now += 10) {
    client.advance(now);
    if (now === 350) steering.press('dash', now);
    steering.drive(client.pilot, { walk: ZERO, aim: RIGHT, isHeld: (button) => button === 'strike' }, now);
  }
  assert.deepEqual(actionsOf(client, 500).map(({ type }) => type), ['Strike', 'Dash']);
});

test('the clock finds the host across 140 ms and a wrapping probe, and steps back only on a stall', () => {
  // The host's time is the local time less 6,000 ms.
  const clock = new Clock(993, 16_000);
  let last = 0;
  for (let now = 16_030; now < 19_000; now += 30) {
    const late = now % 7 === 0 ? 25 : 0;
    clock.update(now + late);
    clock.observe((now - 6070) / 10, ((now - 140) * 4) & 0xffff);
    assert.ok(clock.ticks >= last);
    last = clock.ticks;
  }
  clock.update(19_100);
  assert.ok(Math.abs(clock.ticks - 1310) < 0.1, `${clock.ticks}`);
  assert.equal(clock.roundTrip, 140);
  clock.restart(1200);
  assert.equal(clock.ticks, 1207);
});

test('others move between frames, with the newest status, and never slide across lands', () => {
  const playback = new Playback({ tick: 0, enemies: [enemy(0)] });
  playback.push({ tick: 4, enemies: [enemy(40, { phase: 'Telegraph' })] }, 4);
  const shown = () => playback.show(8, (view) => view.enemies)[0];
  assert.deepEqual([shown().pos.x, shown().status.phase], [0.5, 'Telegraph']);
  playback.push({ tick: 8, enemies: [enemy(400, { land: 1 })] }, 8);
  assert.equal(shown().pos.x, 10);
});

test('the tide keeps its schedule', () => {
  const land = { tide: { dock_at: 100, window_ticks: 30, period_ticks: 80 } };
  const seen = [99, 100, 129, 130, 180].map((tick) => tideAt(land, tick)).map((t) => [t.isDocked, t.left]);
  assert.deepEqual(seen, [[false, 1], [true, 30], [true, 1], [false, 50], [true, 30]]);
});

test('a custom kind takes its form from its attack and size', () => {
  const formAfter = (radius, ...shapes) => {
    const bestiary = new Bestiary();
    const enemies = shapes.map((shape) => enemy(0, { phase: 'Telegraph', span: { start: 0, end: 40 }, area: { shape } }));
    bestiary.study({ enemies, bolts: [] });
    return bestiary.formOf({ name: 'constructor', radius, active_ticks: 10 }, 0);
  };
  const bite = { type: 'Sector', range: 60, half_arc: 5000 };
  const shot = { type: 'Lane', length: 400, radius: 22 };
  assert.equal(formAfter(0.4), 'stranger');
  assert.deepEqual([formAfter(0.4, bite), formAfter(0.8, bite)], ['rusher', 'bulwark']);
  assert.deepEqual([formAfter(0.4, shot), formAfter(0.8, shot)], ['shooter', 'elite_shooter']);
  assert.equal(formAfter(0.4, { type: 'Circle', radius: 40 }), 'spacer');
  assert.equal(formAfter(0.4, { type: 'Lane', length: 130, radius: 30 }, bite), 'crawler');
});

test('a telegraph fills evenly through its warning and its active ticks', () => {
  const [bestiary, area] = [new Bestiary(), { shape: { type: 'Circle' } }];
  const warning = enemy(0, { phase: 'Telegraph', span: { start: 100, end: 170 }, area });
  const active = enemy(0, { phase: 'Active', span: { start: 170, end: 200 }, area });
  bestiary.study({ enemies: [warning], bolts: [] });
  const share = (body, tick) => bestiary.threatOf(body, { rulebook: { kinds: [{ active_ticks: 30, attacks: [] }] }, tick }).share;
  assert.deepEqual([share(warning, 150), share(warning, 175), share(active, 175), share(active, 200)], [0.5, 0.75, 0.75, 1]);
});
