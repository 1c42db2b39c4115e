// How each table's row changes. Rows are never altered, so views share those that stay the same.

import { demand } from './codec.js';
import { ENEMY_PHASES, PLAYER_STATES } from './messages.js';

/** @import { Fields } from './arithmetic.js' */
/** @import { Area, EnemyStatus, PlayerStatus, Span, View } from './messages.js' */
/** @typedef {{ x: number, y: number }} Point */
/**
 * What a body did between the last two frames: its step and the guess's error on each axis, and its turn.
 * @typedef {{ step: number[], error: number[], turn: number }} Motion
 */
/**
 * @template Row
 * @typedef {object} Table
 * @property {number} limit
 * @property {(row: Row) => number} key
 * @property {(key: number) => Row} blank
 * @property {(row: Row, tick: number) => boolean} [isDue]
 * @property {(row: Row, fields: Fields, motion: Motion, tick: number) => Row} change
 */

/** @type {(min: number, end: number) => (value: number) => number} */
const within = (min, end) => (value) => {
  demand(value >= min && value < end, 'a field is out of range');
  return value;
};
export const [u8, u16, u32, u64] = [8, 16, 32, 53].map((bits) => within(0, 2 ** bits));
const [i8, i16, i32] = [7, 15, 31].map((bits) => within(-(2 ** bits), 2 ** bits));
const ORIGIN = { x: 0, y: 0 };

/** A longer step is a jump, which is not repeated. @param {number} step */
export const shortStep = (step) => (step >= -128 && step < 128 ? step : 0);
/** @param {number} value */
const width = (value) => Math.min(32 - Math.clz32(Math.abs(value)), 3);
/** @param {number} value */
const sign = (value) => (value < 0 ? -1 : 1);

/** The number of the new state. @type {<T>(names: readonly T[], name: T, fields: Fields) => number} */
const readState = (names, name, { N }) => {
  const last = names.indexOf(name);
  return within(0, names.length)(last + N(7, last));
};

/** @type {(span: Span | null, fields: Fields, tick: number, state: number, kind: number) => Span | null} */
const readSpan = (span, { N, F, R }, tick, state, kind) => {
  if (!F(8, state)) return null;
  const start = u64(Math.min(span?.end ?? tick, tick) + N(9, state));
  return { start, end: u64(start + R(10, kind * 8 + state)) };
};

/** @type {(fields: Fields, pos: Point, facing: number, kind: number) => Area} */
const readArea = ({ N, R }, pos, facing, kind) => {
  const origin = { x: i32(pos.x + N(15, kind)), y: i32(pos.y + N(15, kind)) };
  const aim = (facing * 256 + i16(N(16))) & 0xffff;
  const [type, first, second] = [17, 18, 19].map((field) => u16(R(field, kind)));
  if (type === 0) return { origin, aim, shape: { type: 'Sector', range: first, half_arc: second } };
  if (type === 2) return { origin, aim, shape: { type: 'Lane', length: first, radius: second } };
  demand(type === 1 && second === 0, 'an unknown shape');
  return { origin, aim, shape: { type: 'Circle', radius: first } };
};

/**
 * @template {{ land: number, span?: Span | null }} Status
 * @param {number} limit
 * @param {Status} blank
 * @param {(status: Status, fields: Fields, tick: number, pos: Point, facing: number) => Status} readStatus
 * @returns {Table<{ id: number, pos: Point, facing: number, status: Status }>}
 */
function bodies(limit, blank, readStatus) {
  /** @type {(row: { status: Status }, tick: number) => boolean} */
  const isDue = ({ status }, tick) => (status.span?.end ?? Infinity) <= tick;
  return {
    limit,
    key: (row) => row.id,
    blank: (key) => ({ id: u32(key), pos: ORIGIN, facing: 0, status: blank }),
    isDue,
    change(row, fields, motion, tick) {
      const wasMoving = motion.step[0] !== 0 || motion.step[1] !== 0;
      let swerved = 0;
      const [x, y] = [row.pos.x, row.pos.y].map((from, axis) => {
        const last = motion.error[axis];
        const error = (i32(fields.N(3 + axis, (wasMoving ? width(last) : 4) * 2 + swerved)) * sign(last)) | 0;
        const to = (from + motion.step[axis] + error) | 0;
        motion.step[axis] = shortStep((to - from) | 0);
        motion.error[axis] = error;
        if (Math.abs(error) > 1) swerved = 1;
        return to;
      });
      motion.turn = ((i8(fields.N(5, width(motion.turn) * 2 + swerved)) * sign(motion.turn)) << 24) >> 24;
      const [pos, facing] = [{ x, y }, (row.facing + motion.turn) & 0xff];
      const hasChanged = fields.F(6, Number(isDue(row, tick)) * 2 + swerved);
      return { id: row.id, pos, facing, status: hasChanged ? readStatus(row.status, fields, tick, pos, facing) : row.status };
    },
  };
}

/** @type {PlayerStatus} */
const BLANK_PLAYER = {
  state: 'Idle', span: null, land: 0, hp: 0, weapon: 0, armor: 0, reviving: null, actions_lost: 0, aim: null,
};
export const players = bodies(128, BLANK_PLAYER, (was, fields, tick, _, facing) => {
  const { N, F } = fields;
  const state = readState(PLAYER_STATES, was.state, fields);
  const status = {
    ...was,
    state: PLAYER_STATES[state],
    span: readSpan(was.span, fields, tick, state, 0),
    aim: F(11, state) ? ((was.aim ?? facing * 256) + i16(N(12, state))) & 0xffff : null,
    hp: u32(was.hp + N(13)),
  };
  if (!F(14)) return status;
  return {
    ...status,
    land: u8(was.land + N(15)),
    weapon: u8(was.weapon + N(16)),
    armor: u8(was.armor + N(17)),
    reviving: F(18) ? u32(N(19)) : null,
    actions_lost: u32(was.actions_lost + N(20)),
  };
});

/** @type {EnemyStatus} */
const BLANK_ENEMY = { phase: 'Idle', span: null, area: null, land: 0, kind: 0, attack: 0, hp: null };
export const enemies = bodies(8192, BLANK_ENEMY, (was, fields, tick, pos, facing) => {
  const { N, F } = fields;
  const [land, kind] = [u8(was.land + N(11)), u8(was.kind + N(12))];
  const phase = readState(ENEMY_PHASES, was.phase, fields);
  const span = readSpan(was.span, fields, tick, phase, kind);
  const area = !F(13, phase) ? was.area : F(14, phase) ? readArea(fields, pos, facing, kind) : null;
  const { attack, hp } = F(20) ? { attack: u8(N(21)), hp: F(22) ? u32((was.hp ?? 0) + N(23)) : null } : was;
  return { phase: ENEMY_PHASES[phase], span, area, land, kind, attack, hp };
});

export const bolts = bodies(8192, { land: 0, kind: 0 }, (_, { R }) => ({ land: u8(R(7)), kind: u8(R(8)) }));

/** @type {Table<View['nodes'][number]>} */
export const nodes = {
  limit: 4096,
  key: (row) => row.id,
  blank: (key) => ({ id: u32(key), land: 0, pos: ORIGIN, material: 0, charges: 0 }),
  change: (row, { N }) => ({
    id: row.id,
    pos: { x: i32(row.pos.x + N(3)), y: i32(row.pos.y + N(3)) },
    land: u8(row.land + N(4)),
    material: u8(row.material + N(5)),
    charges: u32(row.charges + N(6)),
  }),
};

/** @type {Table<View['stocks'][number]>} */
export const stocks = {
  limit: 8192,
  key: (row) => row.player * 256 + row.material,
  blank: (key) => ({ player: u32(Math.floor(key / 256)), material: key % 256, amount: 0 }),
  change: (row, { N }) => ({ ...row, amount: u32(row.amount + N(3)) }),
};
