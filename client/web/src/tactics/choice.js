// A player's side of a board: what it points at, and what each of the five buttons would declare.

/** @import { Board, Fighter, Tactic } from './wire.js' */

export const ACTIONS = /** @type {const} */ (['Attack', 'Guard', 'Brace', 'Disengage', 'Reposition']);

export class Choice {
  /** An enemy, or the player itself for a recovery. */
  #picked = '';
  #wanted = -1;

  /** @param {Board} board @param {Fighter} me */
  constructor(board, me) {
    this.board = board;
    this.me = me;
  }

  get enemies() {
    return this.board.fighters.filter(({ foe, hp, zone }) => foe && hp > 0 && zone === this.me.zone);
  }

  get exits() {
    return this.board.zones[this.me.zone].links;
  }

  /** The enemy that was picked, or else the weakest. */
  get target() {
    const { enemies } = this;
    return enemies.find(({ id }) => id === this.#picked) ?? enemies.sort((a, b) => a.hp - b.hp).at(0) ?? null;
  }

  /** The enemy that a reposition is for; none if it is a recovery. */
  get flanked() {
    return this.#picked === this.me.id ? null : (this.target?.id ?? null);
  }

  /** The zone that was picked, or else the way on when the zone is clear and the way back when not. */
  get exit() {
    if (this.exits.includes(this.#wanted)) return this.#wanted;
    return this.enemies.length > 0 ? this.exits.at(0) : (this.#towardFoes() ?? this.exits.at(-1));
  }

  get canAct() {
    return this.board.phase.type === 'Declaring' && this.me.sp > 0;
  }

  /** A pick lasts for as long as it is open, but a recovery only for its round. @param {Board} board @param {Fighter} me */
  follow(board, me) {
    if (board.round !== this.board.round && this.#picked === me.id) this.#picked = '';
    if (me.zone !== this.me.zone) this.#wanted = -1;
    [this.board, this.me] = [board, me];
  }

  /** @param {string} id */
  pick(id) {
    this.#picked = id;
  }

  /** @param {number} zone */
  headFor(zone) {
    this.#wanted = zone;
  }

  /** @param {number} step */
  cycleTarget(step) {
    this.pick(cycled([...this.enemies.map(({ id }) => id), this.me.id], this.flanked ?? this.me.id, step));
  }

  /** @param {number} step */
  cycleExit(step) {
    if (this.exit !== undefined) this.headFor(cycled(this.exits, this.exit, step));
  }

  /** Null if the action is not open now. @param {typeof ACTIONS[number]} type @returns {Tactic | null} */
  tactic(type) {
    const { exit, flanked } = this;
    if (!this.canAct) return null;
    if (type === 'Attack') return flanked === null ? null : { type, target: flanked };
    if (type === 'Disengage') return exit === undefined ? null : { type, to: exit };
    return type === 'Reposition' ? { type, target: flanked } : { type };
  }

  /** Whether the button, with the present target and zone, stands for what was declared. @param {typeof ACTIONS[number]} type */
  isDeclared(type) {
    return this.me.declared !== null && JSON.stringify(this.me.declared) === JSON.stringify(this.tactic(type));
  }

  /** The first step on the shortest way to a standing foe. */
  #towardFoes() {
    const { zones, fighters } = this.board;
    const firstSteps = new Map(this.exits.map((zone) => [zone, zone]));
    for (const [zone, step] of firstSteps) {
      if (fighters.some((one) => one.foe && one.hp > 0 && one.zone === zone)) return step;
      for (const next of zones[zone].links) if (!firstSteps.has(next)) firstSteps.set(next, step);
    }
    return undefined;
  }
}

/** @template T @param {T[]} items @param {T} from @param {number} step */
const cycled = (items, from, step) => items[(items.indexOf(from) + step + items.length) % items.length];
