// The player's own body, which moves here first and is only checked by the host.

import { FINE_STEPS, HEADING_STEPS, TICKS_PER_S } from '../wire/messages.js';
import { ZERO, add, fromPoint, scale, toAngle, toPoint } from './vec.js';

/** @import { Placement, PlayerRules, PlayerStatus } from '../wire/messages.js' */
/** @import { Pose } from '../wire/input.js' */
/** @import { Terrain } from './terrain.js' */
/** @import { Vec } from './vec.js' */

/** After a longer pause the body does not make up all the walking: the player saw none of it. */
const MAX_CATCH_UP_TICKS = 50;

/** It lasts for one epoch. */
export class Avatar {
  /** A share of full speed in a direction. */
  walking = ZERO;
  facing = 0;
  /** A unit vector, or zero for a dash that began in an earlier epoch. */
  dashDirection = ZERO;
  /** @type {{ step: Vec, ticksLeft: number }[]} */
  #pushes = [];

  /** @param {Placement} placement @param {number} tick */
  constructor(placement, tick) {
    this.epoch = placement.epoch;
    this.land = placement.land;
    this.isDowned = placement.downed;
    this.timeline = placement.timeline;
    /** The place at the start of `tick`. */
    this.pos = fromPoint(placement.pos, FINE_STEPS);
    this.tick = tick;
  }

  /** @returns {Pose} */
  get pose() {
    const [pos, facing] = [toPoint(this.pos, FINE_STEPS), toAngle(this.facing, HEADING_STEPS)];
    return { epoch: this.epoch, stamp: this.tick, pos, facing };
  }

  /** @param {PlayerRules} rules @returns {Pick<PlayerStatus, 'state' | 'span'>} */
  state({ dash, swing }) {
    const windup = this.timeline.swing ?? -Infinity;
    const active = windup + swing.windup_ticks;
    for (const [state, start, ticks] of /** @type {const} */ ([
      ['Windup', windup, swing.windup_ticks],
      ['Active', active, swing.active_ticks],
      ['Recovery', active + swing.active_ticks, swing.recovery_ticks],
      ['Dashing', this.timeline.dash ?? -Infinity, dash.duration_ticks],
    ])) {
      const end = start + ticks;
      if (start <= this.tick && this.tick < end) return { state, span: { start, end } };
    }
    return { state: 'Idle', span: null };
  }

  /** The first tick on which the dash's cooldown is over. @param {PlayerRules} rules */
  dashReady(rules) {
    return this.timeline.dash === null ? 0 : this.timeline.dash + rules.dash.cooldown_ticks;
  }

  /** @param {Vec} offset @param {number} ticks */
  knockBack(offset, ticks) {
    const ticksLeft = Math.max(ticks, 1);
    this.#pushes.push({ step: scale(offset, 1 / ticksLeft), ticksLeft });
  }

  /** @param {number} to @param {PlayerRules} rules @param {Terrain} terrain */
  advance(to, rules, terrain) {
    const lastMoving = Math.min(to, this.tick + MAX_CATCH_UP_TICKS);
    for (; this.tick < lastMoving; this.tick++) {
      this.pos = this.posAfter(1, rules, terrain);
      this.#pushes = this.#pushes.filter((push) => --push.ticksLeft > 0);
    }
    this.tick = Math.max(this.tick, to);
  }

  /**
   * The place after `share` of the present tick.
   * @param {number} share @param {PlayerRules} rules @param {Terrain} terrain
   */
  posAfter(share, rules, terrain) {
    const velocity =
      this.state(rules).state === 'Dashing'
        ? scale(this.dashDirection, rules.dash.speed)
        : scale(this.walking, this.isDowned ? rules.crawl_speed : rules.speed);
    const own = scale(velocity, 1 / TICKS_PER_S);
    const step = this.#pushes.reduce((sum, push) => add(sum, push.step), own);
    return terrain.slide(this.pos, scale(step, share), rules.radius);
  }
}
