// A source that plays a recording: it feeds a replica the recorded frames, on a clock of its own.

import { Replica } from '../core/replica.js';
import { clamp } from '../core/vec.js';
import { decode } from '../wire/codec.js';
import { Control, TICKS_PER_S } from '../wire/messages.js';

/** @import { Cue, Part, Recording } from './recording.js' */

/** A tab that was hidden goes on from where it was. */
const MAX_STEP_MS = 250;
/** Recorded frames are this much further apart than playback's buffer is long, so they come early. */
const LEAD_TICKS = 4;

export class ReplayPlayer {
  pilot = null;
  isPaused = false;
  speed = 1;
  /** Where a seek that is still loading will land. @type {number | null} */
  goal = null;
  #onFault;
  /** The cues that have yet to be played, last first. @type {Cue[]} */
  #cues;
  #number = 0;
  /** The part after this one, once it has come. @type {Part | null} */
  #next = null;
  /** Rises whenever what is being fetched is no longer wanted. */
  #round = 0;
  #advancedAt = NaN;

  /** @param {Recording} recording @param {Part} first @param {(error: unknown) => void} onFault */
  constructor(recording, first, onFault) {
    this.recording = recording;
    this.tick = recording.start;
    this.replica = new Replica(first.welcome);
    this.#onFault = onFault;
    this.#cues = this.#enter(0, first);
  }

  /** @param {number} now */
  advance(now) {
    const elapsed = Math.min(now - this.#advancedAt, MAX_STEP_MS) || 0;
    this.#advancedAt = now;
    if (this.isPaused || this.goal !== null) return this.tick;
    try {
      this.#playTo(Math.min(this.tick + (elapsed * this.speed * TICKS_PER_S) / 1000, this.recording.end));
    } catch (error) {
      this.#fail(error);
    }
    if (this.tick === this.recording.end) this.isPaused = true;
    return this.tick;
  }

  toggle() {
    if (this.isPaused && this.tick === this.recording.end) this.seek(this.recording.start);
    this.isPaused = !this.isPaused;
  }

  /** Starts again from the keyframe before `tick`. What is skipped makes no effect and no line.
   * @param {number} tick
   */
  seek(tick) {
    const goal = (this.goal = clamp(tick, this.recording.start, this.recording.end));
    const number = this.recording.partAt(goal);
    this.#fetch(number, (part) => {
      this.replica = new Replica(part.welcome);
      this.#cues = this.#enter(number, part);
      this.#playTo(goal);
      this.replica.takeUnread();
      this.goal = null;
    });
  }

  /** It stops short if the next part has not come. @param {number} tick */
  #playTo(tick) {
    for (let cue; (cue = this.#cues.at(-1)) && cue.tick <= tick + LEAD_TICKS; this.#cues.pop()) {
      if (cue.isFrame) this.replica.receiveDatagram(cue.bytes, cue.tick);
      else this.replica.receiveControl(decode(Control, cue.bytes));
    }
    const isPastPart = this.recording.partAt(tick) > this.#number;
    if (isPastPart && this.#next) {
      this.replica.restartFrames(this.#next.welcome.view);
      this.#cues = this.#enter(this.#number + 1, this.#next);
      this.#playTo(tick);
    } else {
      this.tick = isPastPart ? Math.max(this.tick, this.replica.view.tick) : tick;
    }
  }

  /** Returns the part's cues, and sends for the next part. @param {number} number @param {Part} part */
  #enter(number, part) {
    [this.#number, this.#next] = [number, null];
    if (number + 1 < this.recording.parts) this.#fetch(number + 1, (next) => (this.#next = next));
    return part.cues.toReversed();
  }

  /** @param {number} number @param {(part: Part) => void} use */
  #fetch(number, use) {
    const round = ++this.#round;
    this.recording.part(number).then((part) => round === this.#round && use(part)).catch((error) => this.#fail(error));
  }

  /** @param {unknown} error */
  #fail(error) {
    this.isPaused = true;
    this.#onFault(error);
  }
}
