// A frame's bytes: a view and its events, read against all that the frames before it taught.

import { Decoder, Models } from './arithmetic.js';
import { decode, demand } from './codec.js';
import { Event } from './messages.js';
import * as rows from './rows.js';

/** @import { TimedEvent, View } from './messages.js' */
/** @import { Fields } from './arithmetic.js' */
/** @import { Motion, Table } from './rows.js' */
/** @typedef {{ tick: number, interval: number, lastInterval: number }} Timing */

const RESTART_ODDS = 1024;
const MAX_GUESS_TICKS = 64;
const MAX_EVENTS = 65536;
const [END, TELEGRAPH, ENEMY_HIT, STAGGERED, ENEMY_DIED, OTHER] = [0, 1, 2, 3, 4, 5];
const { u8, u16, u32, u64 } = rows;

/** What a keyframe is read against. @type {View} */
export const EMPTY_VIEW = { tick: 0, players: [], enemies: [], bolts: [], nodes: [], stocks: [] };

const newHistory = () => ({
  interval: 0,
  timing: new Models(),
  players: new TableReader(rows.players),
  enemies: new TableReader(rows.enemies),
  bolts: new TableReader(rows.bolts),
  nodes: new TableReader(rows.nodes),
  stocks: new TableReader(rows.stocks),
  events: new Models(),
});

export class DeltaDecoder {
  #history = newHistory();

  /** @param {View} view That of the last frame. */
  constructor(view) {
    this.view = view;
  }

  /** Moves on to a frame's view, and returns its events. @param {Uint8Array} frame */
  decode(frame) {
    const decoder = new Decoder(frame);
    if (decoder.raw(RESTART_ODDS)) this.#history = newHistory();
    const [base, history] = [this.view, this.#history];
    const interval = history.timing.readFrom(decoder).R(0);
    const timing = { tick: base.tick + interval, interval, lastInterval: history.interval };
    demand(interval > 0 && timing.tick < 2 ** 48, "a frame's tick is out of range");
    history.interval = interval;
    const view = {
      tick: timing.tick,
      players: history.players.read(decoder, timing, base.players),
      enemies: history.enemies.read(decoder, timing, base.enemies),
      bolts: history.bolts.read(decoder, timing, base.bolts),
      nodes: history.nodes.read(decoder, timing, base.nodes),
      stocks: history.stocks.read(decoder, timing, base.stocks),
    };
    const events = readEvents(decoder, history.events.readFrom(decoder), base.tick, view);
    decoder.end();
    this.view = view;
    return events;
  }
}

/** @returns {Motion} */
const still = () => ({ step: [0, 0], error: [0, 0], turn: 0 });

/** @template Row */
class TableReader {
  #table;
  #kept = new Models();
  #added = new Models();
  /** By key, for the rows that are not at rest. @type {Map<number, Motion>} */
  #motions = new Map();

  /** @param {Table<Row>} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Decoder} decoder @param {Timing} timing @param {Row[]} base */
  read(decoder, timing, base) {
    const [table, last] = [this.#table, this.#motions];
    const [keptFields, addedFields] = [this.#kept.readFrom(decoder), this.#added.readFrom(decoder)];
    const gone = new Set(rising(keptFields, base.length));
    const kept = base.filter((_, place) => !gone.has(place));
    demand(kept.length + gone.size === base.length, 'a row that is not there is removed');
    const added = new Set(rising(addedFields, table.limit - kept.length).map(table.blank));
    const all = added.size === 0 ? kept : [...kept, ...added].sort((a, b) => table.key(a) - table.key(b));
    demand(all.every((row, at) => at === 0 || table.key(all[at - 1]) < table.key(row)), 'a row is added twice');

    this.#motions = new Map();
    return all.map((row) => {
      if (added.has(row)) return table.change(row, addedFields, still(), timing.tick);
      const motion = last.get(table.key(row)) ?? still();
      motion.step = motion.step.map((step) => scaled(step, timing));
      const isAtRest = !motion.step[0] && !motion.step[1] && !motion.turn && !table.isDue?.(row, timing.tick);
      if (isAtRest && !keptFields.F(2)) return row;
      this.#motions.set(table.key(row), motion);
      return table.change(row, keptFields, motion, timing.tick);
    });
  }
}

/** The step that a body makes in this interval, if it keeps its speed. @type {(step: number, timing: Timing) => number} */
const scaled = (step, { interval, lastInterval }) => {
  if (interval === lastInterval) return step;
  if (Math.max(interval, lastInterval) > MAX_GUESS_TICKS) return 0;
  return rows.shortStep(((step * interval) / Math.max(lastInterval, 1)) | 0);
};

/** @param {Fields} fields @param {number} most */
function rising({ N }, most) {
  const length = N(0);
  demand(length >= 0 && length <= most, 'a table has too many rows');
  let last = -1;
  return Array.from({ length }, () => (last += u64(N(1)) + 1));
}

/** @param {Decoder} decoder @param {Fields} fields @param {number} since @param {View} view */
function readEvents(decoder, { N, R }, since, view) {
  /** @type {TimedEvent[]} */
  const events = [];
  let [kind, tick, enemy] = [END, since + 1, 0];
  /** @returns {Event} */
  const readEvent = () => {
    if (kind === OTHER) return decode(Event, Uint8Array.from({ length: u8(N(2)) }, () => decoder.digits(8)));
    enemy = u32(enemy + N(3, kind));
    if (kind === STAGGERED) return { type: 'Staggered', enemy };
    if (kind === ENEMY_DIED) return { type: 'EnemyDied', enemy };
    if (kind === ENEMY_HIT) {
      const by = u32(R(6));
      return { type: 'EnemyHit', enemy, by, swing_id: u16(R(7, by % 64)), damage: u32(R(8)) };
    }
    const status = view.enemies.find(({ id }) => id === enemy)?.status;
    demand(kind === TELEGRAPH && status?.span && status.area, 'an event is not in its view');
    const [target, active_ticks] = [u32(R(4)), u64(R(5, status.kind))];
    const { span, area, attack } = status;
    return { type: 'Telegraph', enemy, target, warning_ticks: u64(span.end - tick), active_ticks, area, attack };
  };
  while ((kind = u8(N(0, kind))) !== END) {
    tick += u64(N(1, kind));
    demand(tick <= view.tick && events.length < MAX_EVENTS, 'an event is not in its frame');
    events.push({ tick, event: readEvent() });
  }
  return events;
}
