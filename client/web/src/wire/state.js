// A frame's state: five tables, each as its changes from the base.

import { BitModel, Decoder, NumberModel } from './arithmetic.js';
import { demand } from './codec.js';
import * as tables from './rows.js';

/** @import { View } from './messages.js' */
/** @import { Changes, Point, Table } from './rows.js' */

const MAX_GUESS_AGE = 64;

/** @type {(state: Uint8Array, tick: number, base: View, older: View) => View} */
export const decodeState = (state, tick, base, older) => {
  const decoder = new Decoder(state);
  const [baseAge, olderAge] = [tick - base.tick, base.tick - older.tick];
  const ratio = olderAge === 0 || baseAge > MAX_GUESS_AGE ? 0 : Math.floor((baseAge * 256) / olderAge);
  /** @type {<Row>(table: Table<Row>, rows: Row[], guess?: (row: Row) => Row) => Row[]} */
  const read = (table, rows, guess = (row) => row) => readTable(decoder, tick, table, rows, guess);
  const view = {
    tick,
    players: read(tables.players, base.players, movingOn(older.players, ratio)),
    enemies: read(tables.enemies, base.enemies, movingOn(older.enemies, ratio)),
    bolts: read(tables.bolts, base.bolts, movingOn(older.bolts, ratio)),
    nodes: read(tables.nodes, base.nodes),
    stocks: read(tables.stocks, base.stocks),
  };
  decoder.end();
  return view;
};

/**
 * Guesses that each body keeps its velocity. One that would not move is returned as it is.
 * @template {{ id: number, pos: Point }} Row
 * @param {Row[]} older
 * @param {number} ratio
 * @returns {(row: Row) => Row}
 */
function movingOn(older, ratio) {
  const places = new Map(older.map((row) => [row.id, row.pos]));
  /** @type {(now: number, then: number) => number} */
  const onward = (now, then) => (now + Math.floor(((now - then) * ratio + 128) / 256)) | 0;
  return (row) => {
    const then = places.get(row.id) ?? row.pos;
    const pos = { x: onward(row.pos.x, then.x), y: onward(row.pos.y, then.y) };
    return pos.x === row.pos.x && pos.y === row.pos.y ? row : { ...row, pos };
  };
}

/**
 * @template Row
 * @param {Decoder} decoder
 * @param {number} tick
 * @param {Table<Row>} table
 * @param {Row[]} base
 * @param {(row: Row) => Row} guess
 */
function readTable(decoder, tick, table, base, guess) {
  const [count, gap] = [new NumberModel(), new NumberModel()];
  const differs = [new BitModel(), new BitModel()];
  /** @type {NumberModel[]} */
  const fields = [];
  /** @type {Changes} */
  const changes = {
    tick,
    N: (field) => decoder.number((fields[field] ??= new NumberModel())),
    F: (field) => decoder.bit((fields[field] ??= new NumberModel()).nonzero),
  };
  /** @param {number} most */
  const rising = (most) => {
    const length = decoder.number(count);
    demand(length >= 0 && length <= most, 'a table has too many rows');
    let last = -1;
    return Array.from({ length }, () => {
      const skipped = decoder.number(gap);
      demand(skipped >= 0, 'keys do not rise');
      return (last += skipped + 1);
    });
  };

  const gone = new Set(rising(base.length));
  const kept = base.filter((_, place) => !gone.has(place));
  demand(kept.length + gone.size === base.length, 'a row that is not there is removed');
  const rows = kept.map((row) => {
    const guessed = guess(row);
    return decoder.bit(differs[Number(guessed !== row)]) ? table.change(guessed, changes) : guessed;
  });

  const added = rising(table.limit - rows.length);
  if (added.length === 0) return rows;
  for (const key of added) rows.push(table.change(table.blank(key), changes));
  demand(new Set(rows.map(table.key)).size === rows.length, 'a row is added twice');
  return rows.sort((a, b) => table.key(a) - table.key(b));
}
