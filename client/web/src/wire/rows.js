// How each table's row changes. Rows are never altered, so views share those that stay the same.

import { demand } from './codec.js';
import { ENEMY_PHASES, PLAYER_STATES } from './messages.js';

/** @import { Area, EnemyStatus, PlayerStatus, Span, View } from './messages.js' */
/** @typedef {{ x: number, y: number }} Point */
/**
 * The next number or flag of a field, and the frame's tick.
 * @typedef {{ N(field: number): number, F(field: number): boolean, tick: number }} Changes
 */
/**
 * @template Row
 * @typedef {object} Table
 * @property {number} limit
 * @property {(row: Row) => number} key
 * @property {(key: number) => Row} blank
 * @property {(row: Row, changes: Changes) => Row} change
 */

/** @type {(min: number, end: number) => (value: number) => number} */
const within = (min, end) => (value) => {
  demand(value >= min && value < end, 'a field is out of range');
  return value;
};
const [u8, u16, u32, u64] = [8, 16, 32, 53].map((bits) => within(0, 2 ** bits));
const i32 = within(-(2 ** 31), 2 ** 31);
const ORIGIN = { x: 0, y: 0 };

/** @type {<T>(names: readonly T[], name: T, by: number) => T} */
const stepped = (names, name, by) => names[within(0, names.length)(names.indexOf(name) + by)];

/** @type {(point: Point, changes: Changes, field: number) => Point} */
const moved = ({ x, y }, { N }, field) => ({ x: i32(x + N(field)), y: i32(y + N(field + 1)) });

/** @type {(span: Span | null, changes: Changes) => Span | null} */
const readSpan = (span, { N, F, tick }) => {
  if (!F(5)) return null;
  const start = u64(Math.min(span?.end ?? tick, tick) + N(6));
  return { start, end: u64(start + N(7)) };
};

/** @type {(area: Area, changes: Changes) => Area} */
const readArea = (area, changes) => {
  const { N } = changes;
  const origin = moved(area.origin, changes, 9);
  const aim = (area.aim + N(11)) & 0xffff;
  const was = area.shape;
  const parts =
    was.type === 'Sector' ? [was.range, was.half_arc]
    : was.type === 'Lane' ? [was.length, was.radius]
    : [was.radius, 0];
  const type = stepped(/** @type {const} */ (['Sector', 'Circle', 'Lane']), was.type, N(12));
  const [first, second] = [u16(parts[0] + N(13)), u16(parts[1] + N(14))];
  if (type === 'Sector') return { origin, aim, shape: { type, range: first, half_arc: second } };
  if (type === 'Lane') return { origin, aim, shape: { type, length: first, radius: second } };
  return { origin, aim, shape: { type, radius: first } };
};

/**
 * @template Status
 * @param {number} limit
 * @param {Status} blank
 * @param {(status: Status, changes: Changes, pos: Point, facing: number) => Status} readStatus
 * @returns {Table<{ id: number, pos: Point, facing: number, status: Status }>}
 */
const bodies = (limit, blank, readStatus) => ({
  limit,
  key: (row) => row.id,
  blank: (key) => ({ id: u32(key), pos: ORIGIN, facing: 0, status: blank }),
  change(row, changes) {
    const pos = moved(row.pos, changes, 0);
    const facing = (row.facing + changes.N(2)) & 0xff;
    const status = changes.F(3) ? readStatus(row.status, changes, pos, facing) : row.status;
    return { id: row.id, pos, facing, status };
  },
});

/** @type {PlayerStatus} */
const BLANK_PLAYER = {
  state: 'Idle', span: null, land: 0, hp: 0, weapon: 0, armor: 0, reviving: null, actions_lost: 0,
};
export const players = bodies(128, BLANK_PLAYER, (was, changes) => {
  const { N, F } = changes;
  const status = {
    ...was,
    state: stepped(PLAYER_STATES, was.state, N(4)),
    span: readSpan(was.span, changes),
    hp: u32(was.hp + N(8)),
  };
  if (!F(9)) return status;
  return {
    ...status,
    land: u8(was.land + N(10)),
    weapon: u8(was.weapon + N(11)),
    armor: u8(was.armor + N(12)),
    reviving: F(13) ? u32(N(14)) : null,
    actions_lost: u32(was.actions_lost + N(15)),
  };
});

/** @type {EnemyStatus} */
const BLANK_ENEMY = { phase: 'Idle', span: null, area: null, land: 0, kind: 0 };
/** @type {Area['shape']} */
const BLANK_SHAPE = { type: 'Sector', range: 0, half_arc: 0 };
export const enemies = bodies(8192, BLANK_ENEMY, (was, changes, origin, facing) => ({
  phase: stepped(ENEMY_PHASES, was.phase, changes.N(4)),
  span: readSpan(was.span, changes),
  area: changes.F(8)
    ? readArea(was.area ?? { origin, aim: facing * 256, shape: BLANK_SHAPE }, changes)
    : null,
  land: u8(was.land + changes.N(15)),
  kind: u8(was.kind + changes.N(16)),
}));

export const bolts = bodies(8192, { land: 0, kind: 0 }, (was, { N }) => ({
  land: u8(was.land + N(4)),
  kind: u8(was.kind + N(5)),
}));

/** @type {Table<View['nodes'][number]>} */
export const nodes = {
  limit: 4096,
  key: (row) => row.id,
  blank: (key) => ({ id: u32(key), land: 0, pos: ORIGIN, material: 0, charges: 0 }),
  change: (row, changes) => ({
    id: row.id,
    pos: moved(row.pos, changes, 0),
    land: u8(row.land + changes.N(2)),
    material: u8(row.material + changes.N(3)),
    charges: u32(row.charges + changes.N(4)),
  }),
};

/** @type {Table<View['stocks'][number]>} */
export const stocks = {
  limit: 8192,
  key: (row) => row.player * 256 + row.material,
  blank: (key) => ({ player: u32(Math.floor(key / 256)), material: key % 256, amount: 0 }),
  change: (row, { N }) => ({ ...row, amount: u32(row.amount + N(0)) }),
};
