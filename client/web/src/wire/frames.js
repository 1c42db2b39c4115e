// Datagrams in any order, and each view and event once.

import { Reader, demand, encode, u8, u64 } from './codec.js';
import { DeltaDecoder, EMPTY_VIEW } from './delta.js';
import { Event, Probe } from './messages.js';
import { MODULUS, ReceiveWindow } from './window.js';

/** @import { TimedEvent, View } from './messages.js' */
/** @typedef {{ actions: number, echo: number | null }} Receipt */
/**
 * What one frame or one receipt added, and when the host sent it.
 * @typedef {{ tick: number, receipt: Receipt | null, events: TimedEvent[], view: View | null }} News
 */

/** The kinds below these are parts. */
const [PARITY, RECEIPT, RECEIPT_WITH_ECHO] = [4, 5, 6];
const MAX_EARLY_EVENTS = 4096;

export class FrameReceiver {
  /** The events that are later than the newest view, and have come out all the same. @type {TimedEvent[]} */
  early = [];
  #window = new ReceiveWindow();
  #decoder;
  #receiptTick;
  /** That of the newest receipt whose events came in order. */
  #heardTick = 0;

  /** @param {View} first */
  constructor(first) {
    this.#decoder = new DeltaDecoder(first);
    this.#receiptTick = first.tick;
  }

  /** The newest view. */
  get view() {
    return this.#decoder.view;
  }

  /** The fields of an input packet that say what has come and what is missing. */
  get acknowledgement() {
    return { ack: Math.max(this.view.tick, this.#heardTick), nack: this.#window.nack, rebuilt: this.#window.rebuilt };
  }

  /** A repair can complete several frames. @param {Uint8Array} datagram @returns {News[]} */
  receive(datagram) {
    const from = new Reader(datagram);
    const [kind, lowBits] = readWord(from);
    const near = kind <= PARITY ? this.#window.newest : Math.max(this.#receiptTick, this.view.tick);
    const number = near + (((lowBits - near) << 19) >> 19);
    demand(kind <= RECEIPT_WITH_ECHO && number >= 0, 'a bad datagram header');
    if (kind >= RECEIPT) return number > this.#receiptTick ? [this.#readReceipt(number, kind, from)] : [];

    if (kind === PARITY) {
      const [more, shape] = readWord(from);
      this.#window.addParity({ first: number, last: number + more, shape, bytes: from.rest });
    } else {
      this.#window.addPart(number, { flags: kind, bytes: from.rest });
    }
    const news = [];
    for (let frame; (frame = this.#window.popFrame()); ) news.push(this.#readFrame(frame));
    return news;
  }

  /** @param {{ isKeyframe: boolean, bytes: Uint8Array }} frame @returns {News} */
  #readFrame({ isKeyframe, bytes }) {
    const since = this.view.tick;
    const decoder = isKeyframe ? new DeltaDecoder(EMPTY_VIEW) : this.#decoder;
    const events = decoder.decode(bytes).filter((timed) => timed.tick > since && !takeOut(this.early, timed));
    const { view } = decoder;
    demand(view.tick > since, 'a keyframe goes back in time');
    this.#decoder = decoder;
    this.early = this.early.filter((timed) => timed.tick > view.tick);
    return { tick: view.tick, receipt: null, events, view };
  }

  /** @param {number} tick @param {number} kind @param {Reader} from @returns {News} */
  #readReceipt(tick, kind, from) {
    const receipt = { actions: u8.read(from), echo: kind === RECEIPT_WITH_ECHO ? Probe.read(from) : null };
    const isInOrder = from.rest.length > 0 && this.view.tick >= tick - u64.read(from);
    const [known, events] = [[...this.early], /** @type {TimedEvent[]} */ ([])];
    while (from.rest.length > 0) {
      const tag = u64.read(from);
      const timed = { tick: tick - Math.floor(tag / 2), event: Event.read(from) };
      if ((tag % 2 === 1 || isInOrder) && timed.tick > this.view.tick && !takeOut(known, timed)) events.push(timed);
    }
    demand(this.early.push(...events) <= MAX_EARLY_EVENTS, 'too many events are ahead of their frames');
    this.#receiptTick = tick;
    if (isInOrder) this.#heardTick = tick;
    return { tick, receipt, events, view: null };
  }
}

/** Three bits and thirteen. @param {Reader} from */
function readWord(from) {
  const word = u8.read(from) * 256 + u8.read(from);
  return [Math.floor(word / MODULUS), word % MODULUS];
}

/** Removes one match, since two events of one tick can be alike. @param {TimedEvent[]} events @param {TimedEvent} timed */
function takeOut(events, { tick, event }) {
  const at = events.findIndex((other) => other.tick === tick && `${encode(Event, other.event)}` === `${encode(Event, event)}`);
  return at >= 0 && events.splice(at, 1).length > 0;
}
