// Actions that the host has not acknowledged, and when the next input packet is due.

/** @import { InputPacket } from '../wire/input.js' */

const MAX_UNACKED_ACTIONS = 24;
/** A little over that of the host's frames, so that input falls into step with them. */
const INTERVAL_MS = 33;
/** A lost dash costs HP, so a new action's second copy does not wait a whole interval. */
const SECOND_COPY_MS = 10;

export class Outbox {
  /** The local time from which a packet should go. */
  due = -Infinity;
  /** @type {InputPacket['actions']} */
  #unacked = [];
  /** How many actions the host has acknowledged, modulo 256. */
  #acked = 0;
  #hasUnsent = false;

  get isFull() {
    return this.#unacked.length === MAX_UNACKED_ACTIONS;
  }

  /** @param {InputPacket['actions'][number]} action */
  push(action) {
    this.#unacked.push(action);
    this.#hasUnsent = true;
    this.due = -Infinity;
  }

  /** @param {number} expected The number of the next action that the host expects. */
  acknowledge(expected) {
    const newly = (expected - this.#acked) & 0xff;
    if (newly > this.#unacked.length) return;
    this.#unacked.splice(0, newly);
    this.#acked = expected;
  }

  /** A packet that is nearly due goes as a frame comes, so that each frame shows one new pose. @param {number} now */
  answerFrame(now) {
    if (this.#unacked.length === 0 && this.due < now + INTERVAL_MS / 2) this.due = now;
  }

  /** The actions of a packet that goes now. @param {number} now */
  send(now) {
    this.due = now + (this.#hasUnsent ? SECOND_COPY_MS : INTERVAL_MS);
    this.#hasUnsent = false;
    return { first_action: this.#unacked.length > 0 ? this.#acked : 0, actions: [...this.#unacked] };
  }
}
