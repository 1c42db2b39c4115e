// The client's reckoning of the host's tick. Local times are in milliseconds, from any steady clock.

import { TICK_MS } from '../wire/messages.js';

const SAMPLES = 64;
/** Once there are enough samples, probes need only follow drift. */
const SETTLED_PROBE_MS = 120;
/** A clock this far ahead slows by a half. Nearer, by a tenth, which a player cannot feel. */
const FAR_AHEAD_MS = 50;
/** A sample this much slower than the quickest has waited for a busy page, on which most of them do. */
const MAX_SPREAD_MS = 50;
/** A sample this much slower than usual is passed over, unless it proves the clock wrong. */
const BACKLOG_MS = 400;
const PROBE_STEPS_PER_MS = 4;

/** It may slow down or jump forward, and steps back only in `restart`. */
export class Clock {
  /** The median of recent round trips, in milliseconds; 0 until one has been measured. */
  roundTrip = 0;
  #local;
  #host;
  /** The host's time less the local time. */
  #offset;
  /** @type {{ roundTrip: number, offset: number }[]} */
  #samples = [];
  /** Probes from before this local time tell nothing of the host's present timeline. */
  #validFrom = -Infinity;
  #nextProbe = -Infinity;

  /** @param {number} tick @param {number} now */
  constructor(tick, now) {
    this.#local = now;
    this.#host = tick * TICK_MS;
    this.#offset = this.#host - now;
  }

  /** The host's tick, with the part of it that has passed. */
  get ticks() {
    return this.#host / TICK_MS;
  }

  /** @param {number} now */
  update(now) {
    const elapsed = Math.max(now - this.#local, 0);
    this.#local += elapsed;
    const target = this.#local + this.#offset;
    const pace = this.#host + elapsed - target > FAR_AHEAD_MS ? 0.5 : 0.9;
    this.#host = Math.max(target, this.#host + elapsed * pace);
  }

  /** A probe to send now, if one is wanted. */
  probe() {
    if (this.#samples.length === SAMPLES && this.#local < this.#nextProbe) return null;
    this.#nextProbe = this.#local + SETTLED_PROBE_MS;
    return this.#reading();
  }

  /** Learns from a frame that has just arrived. @param {number} tick @param {number | null} echo */
  observe(tick, echo) {
    const steps = echo === null ? null : Math.max(((this.#reading() - echo) << 16) >> 16, 0);
    if (steps !== null && this.#validFrom + steps / PROBE_STEPS_PER_MS <= this.#local) {
      this.#sample(tick, steps / PROBE_STEPS_PER_MS);
    } else if (this.#samples.length === 0) {
      this.#offset = Math.max(this.#offset, this.#offsetOf(tick, 0));
    }
    this.#host = Math.max(this.#host, this.#local + this.#offset, tick * TICK_MS);
  }

  /** Steps back to a frame that has just arrived, after the host let ticks go. @param {number} tick */
  restart(tick) {
    this.#samples = [];
    this.#validFrom = this.#local;
    this.#offset = this.#offsetOf(tick, this.roundTrip);
    this.#host = this.#local + this.#offset;
  }

  /** @param {number} tick @param {number} roundTrip */
  #sample(tick, roundTrip) {
    // A page that is behind in its reading would otherwise replace every good sample with a late one.
    const isBacklog = this.#samples.length > 0 && roundTrip > this.roundTrip + BACKLOG_MS;
    if (isBacklog && Math.abs(this.#offsetOf(tick, roundTrip) - this.#offset) <= roundTrip / 2) return;
    this.#samples.push({ roundTrip, offset: this.#offsetOf(tick, roundTrip) });
    if (this.#samples.length > SAMPLES) this.#samples.shift();
    // A slow round trip was held up on one side, which would tilt the estimate.
    const sorted = this.#samples.toSorted((a, b) => a.roundTrip - b.roundTrip);
    const quick = sorted.slice(0, Math.ceil(sorted.length / 2));
    const prompt = quick.filter((sample) => sample.roundTrip <= quick[0].roundTrip + MAX_SPREAD_MS);
    this.#offset = prompt.reduce((sum, sample) => sum + sample.offset, 0) / prompt.length;
    this.roundTrip = quick[quick.length - 1].roundTrip;
  }

  /** @param {number} tick @param {number} roundTrip */
  #offsetOf(tick, roundTrip) {
    return tick * TICK_MS + roundTrip / 2 - this.#local;
  }

  #reading() {
    return Math.floor(this.#local * PROBE_STEPS_PER_MS) & 0xffff;
  }
}
