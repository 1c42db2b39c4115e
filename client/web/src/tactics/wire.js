// The messages of turn-based encounters. docs/tactics-protocol.md gives the bytes.

import { bool, checked, choice, i32, list, option, pair, string, struct, u8, u32, u64, union } from '../wire/codec.js';

/** @import { Codec, Of } from '../wire/codec.js' */

const MAX_LANDS = 64;
const Side = choice(['p', 'f']);

/** `p3` is player 3 and `f0` the first foe, so that two ids compare with `===`. @type {Codec<string>} */
const FighterId = {
  read(from) {
    const side = Side.read(from);
    return side + (side === 'p' ? u32 : u8).read(from);
  },
  write(to, id) {
    Side.write(to, id[0]);
    (id[0] === 'p' ? u32 : u8).write(to, Number(id.slice(1)));
  },
};

const Land = checked(u8, (land) => land < MAX_LANDS, 'an encounter is on no land');
const Tactic = union({
  Attack: { target: FighterId },
  Guard: {},
  Brace: {},
  Disengage: { to: u8 },
  Reposition: { target: option(FighterId) },
});
const Declaration = struct({ round: u32, tactic: Tactic });
const Refusal = choice(/** @type {const} */ (['NoEncounter', 'Late', 'Early', 'NoStamina', 'BadTarget', 'BadZone']));
const Condition = choice(/** @type {const} */ (['Guarded', 'OffBalance', 'Exposed', 'Fleeing']));

const Zone = struct({ name: string, chokepoint: bool, backline: bool, links: list(u8) });
const Fighter = struct({
  id: FighterId, foe: option(struct({ name: string, pack: string })), zone: u8, hp: u32, max_hp: u32, sp: u8,
  states: list(Condition), resources: list(pair(string, u32)), declared: option(Tactic),
});
const Phase = union({ Waiting: {}, Declaring: { start: u64, end: u64 }, Won: {} });
const Board = checked(
  struct({ land: Land, round: u32, phase: Phase, zones: list(Zone), fighters: list(Fighter) }),
  ({ zones, fighters }) =>
    [...zones.flatMap(({ links }) => links), ...fighters.map(({ zone }) => zone)].every((zone) => zone < zones.length),
  'a zone is not on the board',
);

const Upshot = union({
  Passed: {},
  Lapsed: {},
  Disengaged: { to: u8, chance: u8, intercepted: bool, success: bool },
  Repositioned: { target: option(FighterId), chance: u8, success: bool, outflanked: bool },
  Guarded: { braced: bool, outflanked: bool },
  Struck: {
    target: FighterId, blow: choice(/** @type {const} */ (['Attack', 'Parting', 'StrikeBack'])), chance: u8, damage: option(u32),
  },
  Fell: {},
  Gained: { state: Condition },
  Lost: { state: Condition },
  Shrugged: { at_chokepoint: bool },
  Remark: { words: string },
});
const Beat = struct({ who: FighterId, what: Upshot });
const Round = struct({ land: Land, number: u32, beats: list(Beat) });

const Odds = struct({
  id: FighterId, hp: u32, sp: u8, atk: u32, def: u32, spd: u32, hit: i32, chance: u8, damage: u32, stumble: u8, topple: u8,
});
const Forecast = struct({
  round: u32, target: option(FighterId), attack: option(struct({ attacker: Odds, defender: Odds })),
  guard: u8, shrug: u8, disengage: u8, disengage_intercepted: u8,
  reposition: u8, reposition_against_guard: u8, reposition_against_brace: u8, outflank: u8,
});

export const Ask = union({ Declare: { declaration: Declaration }, Forecast: { target: option(FighterId) } });
export const Dispatch = union({
  Board: { board: Board },
  Round: { round: Round },
  Cleared: { land: Land },
  Answer: { declaration: Declaration, refusal: option(Refusal) },
  Forecast: { forecast: Forecast },
  NoForecast: { target: option(FighterId), refusal: Refusal },
});

/**
 * @typedef {Of<typeof Tactic>} Tactic
 * @typedef {Of<typeof Refusal>} Refusal
 * @typedef {Of<typeof Fighter>} Fighter
 * @typedef {Of<typeof Board>} Board
 * @typedef {Of<typeof Beat>} Beat
 * @typedef {Of<typeof Round>} Round
 * @typedef {Of<typeof Forecast>} Forecast
 * @typedef {Of<typeof Ask>} Ask
 * @typedef {Of<typeof Dispatch>} Dispatch
 */
