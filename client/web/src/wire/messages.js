// The stream's messages and the events of docs/protocol.md, under that page's names.

import { Ask, Dispatch } from '../tactics/wire.js';
import {
  bool, bytes, checked, choice, f64, fixed, i32, list, option, pair, string, struct, u8, u16, u32,
  u64, union,
} from './codec.js';

/** @import { Of } from './codec.js' */

export const VERSION = 2;
export const TICK_MS = 10;
export const TICKS_PER_S = 1000 / TICK_MS;
export const POINT_STEPS = 40;
export const FINE_STEPS = 1000;
export const ANGLE_STEPS = 65536;
export const HEADING_STEPS = 256;

export const PLAYER_STATES = /** @type {const} */ ([
  'Idle', 'Dashing', 'Windup', 'Active', 'Recovery', 'Reviving', 'Downed',
]);
export const ENEMY_PHASES = /** @type {const} */ ([
  'Idle', 'Telegraph', 'Active', 'Recovery', 'Staggered', 'Dead',
]);
const EPOCH_CAUSES = /** @type {const} */ ([
  'Joined', 'Correction', 'Crossing', 'Deposit', 'Respawn', 'Downed', 'Stall', 'Moved',
]);

const real = checked(f64, (n) => Math.abs(n) <= 1024, 'a number is out of range');
const Tick = u64;
export const Probe = fixed(2);
const Span = struct({ start: Tick, end: Tick });
const Vec2 = struct({ x: real, y: real });
const Rect = struct({ min: Vec2, max: Vec2 });
const Point = struct({ x: i32, y: i32 });

const Shape = union({
  Arc: { range: real, arc_deg: real },
  Capsule: { range: real, radius: real },
  Box: { range: real, half_width: real },
  Sweep: { inner: real, range: real, from_deg: real, to_deg: real },
});
const SwingRules = struct({
  windup_ticks: Tick, active_ticks: Tick, recovery_ticks: Tick,
  tolerance: struct({ range: real, arc_deg: real }),
});
const PlayerRules = struct({
  max_hp: u32, radius: real, speed: real, crawl_speed: real, revive_range: real,
  dash: struct({ speed: real, duration_ticks: Tick, cooldown_ticks: Tick }),
  swing: SwingRules,
});
const LandMap = struct({
  name: string, size: Vec2, spawn: Vec2, walls: list(Rect), water: list(Rect),
  gates: list(struct({ to: u8, area: Rect })),
  tide: option(struct({ dock_at: Tick, window_ticks: Tick, period_ticks: Tick })),
  doors: list(struct({ name: string, area: Rect })),
});
const PackedMap = struct({ land: u8, loose: list(Rect), bytes: list(u8) });
const Game = struct({ name: string, version: string });
const Rulebook = struct({
  player: PlayerRules,
  view_radius: real,
  close_warning_ticks: option(Tick),
  weapons: list(struct({ name: string, shape: Shape, swing: option(SwingRules) })),
  armor: list(string),
  kinds: list(struct({
    name: string, radius: real, active_ticks: option(Tick),
    attacks: list(struct({ name: string, active_ticks: Tick })), max_hp: option(u32),
  })),
  materials: list(string),
  lands: list(LandMap),
  game: Game,
  meta: string,
});

const Area = struct({
  origin: Point,
  aim: u16,
  shape: union({
    Sector: { range: u16, half_arc: u16 },
    Circle: { radius: u16 },
    Lane: { length: u16, radius: u16 },
  }),
});
const body = { id: u32, pos: Point, facing: u8 };
const PlayerStatus = struct({
  state: choice(PLAYER_STATES), span: option(Span), land: u8, hp: u32, weapon: u8, armor: u8,
  reviving: option(u32), actions_lost: u32, aim: option(u16),
});
const EnemyStatus = struct({
  phase: choice(ENEMY_PHASES), span: option(Span), area: option(Area), land: u8, kind: u8,
  attack: u8, hp: option(u32),
});
const View = struct({
  tick: Tick,
  players: list(struct({ ...body, status: PlayerStatus })),
  enemies: list(struct({ ...body, status: EnemyStatus })),
  bolts: list(struct({ ...body, status: struct({ land: u8, kind: u8 }) })),
  nodes: list(struct({ id: u32, land: u8, pos: Point, material: u8, charges: u32 })),
  stocks: list(struct({ player: u32, material: u8, amount: u32 })),
});

const Placement = struct({
  epoch: u32, cause: choice(EPOCH_CAUSES), land: u8, pos: Point, downed: bool,
  timeline: struct({ dash: option(Tick), swing: option(Tick) }),
});
export const Event = union({
  Telegraph: { enemy: u32, target: u32, warning_ticks: Tick, active_ticks: Tick, area: Area, attack: u8 },
  EnemyHit: { enemy: u32, by: u32, swing_id: u16, damage: u32 },
  PlayerHit: { player: u32, by: u32, damage: u32 },
  Knockback: { player: u32, direction: u16, distance: u32, ticks: Tick },
  Staggered: { enemy: u32 },
  EnemyDied: { enemy: u32 },
  Placed: { player: u32, placement: Placement },
  Downed: { player: u32 },
  Revived: { player: u32, by: u32 },
  Died: { player: u32 },
  Left: { player: u32 },
  Harvested: { player: u32, swing_id: u16, node: u32, material: u8, amount: u32 },
  LateDashHit: { player: u32 },
  Docked: { land: u8 },
  Closing: { land: u8, in_ticks: Tick },
  Closed: { land: u8 },
  Hazard: { id: u32, land: u8, area: Area, warning_ticks: Tick },
  Door: { land: u8, door: u8, is_shut: bool },
});

const Value = union({
  Flag: { value: bool },
  Number: { value: checked(f64, Number.isFinite, 'a number is out of range') },
  Text: { value: string },
});
const Holder = union({ Session: {}, Player: { id: u32 }, Enemy: { id: u32 }, Object: { id: u32 } });
const length = checked(real, (n) => n >= 0, 'a number is out of range');
const GameObject = struct({ kind: string, label: string, land: u8, pos: Vec2, radius: length, usable: bool });
const Change = union({
  Object: { id: u32, object: option(GameObject) },
  Property: { holder: Holder, key: string, value: option(Value) },
});
const gameMessage = { name: string, value: option(Value) };

export const Hello = struct({
  version: u16, secret: bytes(16), identity: bytes(32), name: string, watch: bool, game: option(Game),
});
export const Welcome = struct({
  you: option(pair(u32, Placement)), names: list(pair(u32, string)), rulebook: Rulebook,
  maps: list(PackedMap), view: View, ongoing: list(struct({ tick: Tick, event: Event })), changes: list(Change),
});
const MAX_RELAY_BYTES = 256;
const Payload = checked(list(u8), ({ length }) => length <= MAX_RELAY_BYTES, 'too many bytes to relay');
export const ClientMessage = union({
  Relay: { payload: Payload },
  Tactics: { ask: Ask },
  Game: gameMessage,
});
const KnownControl = union({
  Named: { player: u32, name: string },
  Rules: { rulebook: Rulebook },
  Relayed: { from: u32, payload: Payload },
  Tactics: { dispatch: Dispatch },
  Map: { map: PackedMap },
  Changes: { changes: list(Change) },
  Game: gameMessage,
  Unknown: {},
});
const FIRST_UNKNOWN_CONTROL = 7;
/** A message that only a later host has is passed over. @type {typeof KnownControl} */
export const Control = {
  write: KnownControl.write,
  read(from) {
    if (!(from.rest[0] >= FIRST_UNKNOWN_CONTROL)) return KnownControl.read(from);
    from.take(from.rest.length);
    return { type: 'Unknown' };
  },
};

/**
 * @typedef {Of<typeof Span>} Span
 * @typedef {Of<typeof Rect>} Rect
 * @typedef {Of<typeof Shape>} Shape
 * @typedef {Of<typeof SwingRules>} SwingRules
 * @typedef {Of<typeof PlayerRules>} PlayerRules
 * @typedef {Of<typeof LandMap>} LandMap
 * @typedef {Of<typeof PackedMap>} PackedMap
 * @typedef {Of<typeof Rulebook>} Rulebook
 * @typedef {Of<typeof Area>} Area
 * @typedef {Of<typeof PlayerStatus>} PlayerStatus
 * @typedef {Of<typeof EnemyStatus>} EnemyStatus
 * @typedef {Of<typeof View>} View
 * @typedef {Of<typeof Placement>} Placement
 * @typedef {Of<typeof Event>} Event
 * @typedef {Of<typeof Value>} Value
 * @typedef {Of<typeof Holder>} Holder
 * @typedef {Of<typeof GameObject>} GameObject
 * @typedef {Of<typeof Change>} Change
 * @typedef {Of<typeof Hello>} Hello
 * @typedef {Of<typeof Welcome>} Welcome
 * @typedef {Of<typeof ClientMessage>} ClientMessage
 * @typedef {Of<typeof Control>} Control
 * @typedef {{ tick: number, event: Event }} TimedEvent
 */
