// Datagrams in any order, and views and events in the right one.

import { Reader, WireError, concat, demand, fixed, u8 } from './codec.js';
import { Front } from './messages.js';
import { decodeState } from './state.js';

/** @import { Receipt, TimedEvent, View } from './messages.js' */
/**
 * What one datagram added: a receipt if no later one has come, the events that no earlier datagram
 * gave, and the view if it finished a frame.
 * @typedef {{ tick: number, receipt: Receipt | null, events: TimedEvent[], view: View | null }} News
 */

const MAX_UNFINISHED = 8;
const MAX_VIEWS = 2 + 257;
const LowTick = fixed(2);

export class FrameReceiver {
  /** Oldest first, and never empty. */
  #views;
  #heard;
  /** @type {Map<number, (Uint8Array | null)[]>} */
  #unfinished = new Map();

  /** @param {View} first */
  constructor(first) {
    this.#views = [first];
    this.#heard = first.tick;
  }

  /** The newest view. Its tick is the one to acknowledge. */
  get view() {
    return this.#views[this.#views.length - 1];
  }

  /** @param {Uint8Array} datagram @returns {News | null} */
  receive(datagram) {
    const from = new Reader(datagram);
    const tick = this.#heard + (((LowTick.read(from) - this.#heard) << 16) >> 16);
    const count = u8.read(from);
    const index = count > 1 ? u8.read(from) : 0;
    demand(index < count, 'a part is not in its frame');
    if (tick <= this.view.tick) return null;

    const frame = count === 1 ? from.rest : this.#join(tick, count, index, from.rest);
    if (frame) return this.#readFrame(tick, new Reader(frame));
    // A telegraph should not wait for the rest of a large frame.
    const front = index === 0 && frontIfWhole(from);
    return front ? this.#news(tick, front, null) : null;
  }

  /** @param {number} tick @param {number} count @param {number} index @param {Uint8Array} slice */
  #join(tick, count, index, slice) {
    const parts = this.#unfinished.get(tick) ?? Array(count).fill(null);
    demand(parts.length === count, "a frame's parts disagree");
    parts[index] = slice;
    this.#unfinished.set(tick, parts);
    if (parts.every((part) => part !== null)) {
      this.#unfinished.delete(tick);
      return concat(parts);
    }
    if (this.#unfinished.size > MAX_UNFINISHED) {
      this.#unfinished.delete(Math.min(...this.#unfinished.keys()));
    }
    return null;
  }

  /** @param {number} tick @param {Reader} from */
  #readFrame(tick, from) {
    const front = Front.read(from);
    const base = this.#held(tick - front.base_age);
    const older = this.#held(base.tick - front.older_age);
    const view = decodeState(from.rest, tick, base, older);
    this.#views = [...this.#views.filter((held) => held === older || held.tick >= base.tick), view];
    if (this.#views.length > MAX_VIEWS) this.#views.splice(2, 1);
    return this.#news(tick, front, view);
  }

  /** @param {number} tick */
  #held(tick) {
    const view = this.#views.find((held) => held.tick === tick);
    demand(view, 'an unknown baseline');
    return view;
  }

  /** @param {number} tick @param {Front} front @param {View | null} view @returns {News} */
  #news(tick, front, view) {
    const heard = this.#heard;
    if (tick <= heard) return { tick, receipt: null, events: [], view };
    this.#heard = tick;
    const events = front.events.map(([age, event]) => ({ tick: tick - age, event }));
    return { tick, receipt: front.receipt, events: events.filter((e) => e.tick > heard), view };
  }
}

/** @param {Reader} from */
function frontIfWhole(from) {
  try {
    return Front.read(from);
  } catch (error) {
    if (error instanceof WireError) return null;
    throw error;
  }
}
