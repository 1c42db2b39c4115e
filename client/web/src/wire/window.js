// Parts and parity in any order, and whole frames in the right one.

import { concat, demand } from './codec.js';

/** @typedef {{ flags: number, bytes: Uint8Array }} Part */
/** The XOR of the parts from `first` to `last`, and of their flags and lengths.
 * @typedef {{ first: number, last: number, shape: number, bytes: Uint8Array }} Parity
 */

/** Part numbers and the ticks of receipts travel modulo this. */
export const MODULUS = 8192;
const HAS_MORE = 1;
const STARTS_KEYFRAME = 2;
const LENGTHS = 2048;
const MAX_FRAME_PARTS = 255;
const MAX_UNACKED_PARTS = 2048;
const MAX_NACKED_PARTS = 16;
const MAX_PARITY_PARTS = 8;
const MAX_WAITING_PARITIES = 32;

export class ReceiveWindow {
  newest = 0;
  /** How many parts parity has given, modulo 32. */
  rebuilt = 0;
  /** The first part of the next frame. */
  #next = 0;
  /** Those from `#next` on, and the few before it that parity can still cover. @type {Map<number, Part>} */
  #parts = new Map();
  /** Those that lack two parts or more. @type {Parity[]} */
  #parities = [];

  /** @param {number} number @param {Part} part */
  addPart(number, part) {
    this.#insert(number, part);
    this.#rebuild();
  }

  /** @param {Parity} parity */
  addParity(parity) {
    if (this.#parities.push(parity) > MAX_WAITING_PARITIES) this.#parities.shift();
    this.#rebuild();
  }

  /** Takes the next frame, if all its parts are here. */
  popFrame() {
    const run = [];
    for (let part; (part = this.#parts.get(this.#next + run.length)); ) {
      demand(run.push(part) <= MAX_FRAME_PARTS, 'a frame has too many parts');
      if (part.flags & HAS_MORE) continue;
      this.#next += run.length;
      return { isKeyframe: !!(run[0].flags & STARTS_KEYFRAME), bytes: concat(run.map(({ bytes }) => bytes)) };
    }
    return null;
  }

  /** The newest of the parts that later ones show to be missing. */
  get nack() {
    const [missing, oldest] = [/** @type {number[]} */ ([]), Math.max(this.#next, this.newest - MAX_UNACKED_PARTS + 1)];
    for (let number = this.newest - 1; number >= oldest && missing.length < MAX_NACKED_PARTS; number--) {
      if (!this.#parts.has(number)) missing.push(this.newest - number);
    }
    return missing.length > 0 ? { newest: this.newest % MODULUS, missing } : null;
  }

  /** @param {number} number @param {Part} part */
  #insert(number, part) {
    if (number < this.#next || this.#parts.has(number)) return;
    if (part.flags & STARTS_KEYFRAME) this.#next = number;
    this.#parts.set(number, part);
    this.newest = Math.max(this.newest, number);
    const oldest = Math.max(this.#next - MAX_PARITY_PARTS, this.newest - MAX_UNACKED_PARTS);
    for (const held of this.#parts.keys()) if (held < oldest) this.#parts.delete(held);
  }

  /** Uses each parity that lacks one part. The part that it gives can free another. */
  #rebuild() {
    /** @param {Parity} parity */
    const covered = ({ first, last }) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
    /** @param {Parity} parity */
    const lacking = (parity) => covered(parity).filter((number) => !this.#parts.has(number));
    for (let at; (at = this.#parities.findIndex((p) => p.last < this.#next || lacking(p).length <= 1)) >= 0; ) {
      const [parity] = this.#parities.splice(at, 1);
      const [number] = lacking(parity);
      if (parity.last < this.#next || !(number >= this.#next)) continue;
      let { shape, bytes } = parity;
      for (const part of covered(parity).flatMap((other) => this.#parts.get(other) ?? [])) {
        shape ^= part.flags * LENGTHS + part.bytes.length;
        bytes = bytes.map((byte, place) => byte ^ (part.bytes[place] ?? 0));
      }
      demand(shape % LENGTHS <= bytes.length, 'parity does not match its parts');
      this.#insert(number, { flags: Math.floor(shape / LENGTHS), bytes: bytes.subarray(0, shape % LENGTHS) });
      this.rebuilt = (this.rebuilt + 1) % 32;
    }
  }
}
