// Other bodies, shown a little in the past so that they move smoothly between frames.

import { HEADING_STEPS } from '../wire/messages.js';
import { between, clamp, fromAngle, fromPoint, turn } from './vec.js';

/** @import { View } from '../wire/messages.js' */
/** @import { Vec } from './vec.js' */
/**
 * A body in units and radians. Its status is never held back, since a telegraph has no time to lose.
 * @template Status
 * @typedef {{ id: number, pos: Vec, facing: number, status: Status }} Body
 */

/** Two frames' worth, so that one can be lost without a stutter. */
const BUFFER_TICKS = 6;
/** The share of each frame's age that goes into the average. */
const SMOOTHING = 1 / 32;
/** A frame that waited longer says that the page stalled, and nothing about the link. */
const MAX_AGE_TICKS = 50;
const MAX_VIEWS = 32;

export class Playback {
  /** Oldest first, and never empty. */
  #views;
  /** How old frames are on arrival, on average. */
  #age = 0;

  /** @param {View} first */
  constructor(first) {
    this.#views = [first];
  }

  /** How many ticks in the past bodies are shown. */
  get delay() {
    return this.#age + BUFFER_TICKS;
  }

  /** @param {View} view @param {number} clock */
  push(view, clock) {
    this.#age += (clamp(clock - view.tick, 0, MAX_AGE_TICKS) - this.#age) * SMOOTHING;
    const views = this.#views;
    views.push(view);
    while (views.length > MAX_VIEWS || (views.length > 2 && views[1].tick <= clock - this.delay)) {
      views.shift();
    }
  }

  /**
   * The bodies of the newest view's `table`, each where it was at the tick being shown.
   * @template {{ land: number }} Status
   * @param {number} clock
   * @param {(view: View) => Body<Status>[]} table
   * @returns {Body<Status>[]}
   */
  show(clock, table) {
    const [views, shown] = [this.#views, clock - this.delay];
    const last = views.length - 1;
    const next = views.findIndex((view, at) => view.tick > shown || at === last);
    const [before, after] = [views[Math.max(next - 1, 0)], views[next]];
    const share = clamp((shown - before.tick) / Math.max(after.tick - before.tick, 1));
    const [earlier, later] = [before, after].map((view) => new Map(table(view).map((b) => [b.id, b])));

    return table(views[last]).map((newest) => {
      /** @param {Body<Status> | undefined} body */
      const ifSameLand = (body) => (body?.status.land === newest.status.land ? body : undefined);
      const to = ifSameLand(later.get(newest.id)) ?? newest;
      const from = ifSameLand(earlier.get(newest.id)) ?? to;
      const [faced, faces] = [from, to].map((body) => fromAngle(body.facing, HEADING_STEPS));
      const pos = fromPoint(between(from.pos, to.pos, share));
      return { ...newest, pos, facing: faced + turn(faced, faces) * share };
    });
  }
}
