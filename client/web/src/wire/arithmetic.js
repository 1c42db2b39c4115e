// The adaptive binary arithmetic decoder that a frame is read with.

import { demand } from './codec.js';

const CERTAIN = 65536;
const EVEN = CERTAIN / 2;
/** A JavaScript number holds no more, and no field that a host sends comes near it. */
const MAX_DIGITS = 52;

class BitModel {
  p = EVEN;
  seen = 0;
}

class NumberModel {
  nonzero = new BitModel();
  negative = new BitModel();
  wider = Array.from({ length: 8 }, () => new BitModel());
  last = 0;
}

export class Decoder {
  #bytes;
  #low = 0;
  #high = 0xffffffff;
  #word = 0;
  #used = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    for (let at = 0; at < 4; at++) this.#word = this.#word * 256 + (bytes[at] ?? 0);
  }

  /** @param {BitModel} model */
  bit(model) {
    const bit = this.raw(model.p);
    const shift = 31 - Math.clz32(model.seen + 2);
    model.p += bit ? (CERTAIN - model.p) >> shift : -(model.p >> shift);
    model.seen = Math.min(model.seen + 1, 62);
    return bit;
  }

  /** @param {NumberModel} model */
  number(model) {
    if (!this.bit(model.nonzero)) return 0;
    const isNegative = this.bit(model.negative);
    let digits = 0;
    while (this.bit(model.wider[Math.min(digits, 7)])) {
      demand(++digits <= MAX_DIGITS, 'a number is too large');
    }
    const n = 2 ** digits + this.digits(digits);
    return isNegative ? -n : n;
  }

  /** Reads `count` bits at even odds, highest first. @param {number} count */
  digits(count) {
    let n = 0;
    while (count-- > 0) n = 2 * n + Number(this.raw(EVEN));
    return n;
  }

  /** Refuses a frame that does not end here. */
  end() {
    for (let length = 1; length <= 4; length++) {
      const block = 256 ** (4 - length);
      const first = Math.ceil(this.#low / block);
      if ((first + 1) * block - 1 > this.#high) continue;
      const rest = this.#bytes.subarray(this.#used);
      const value = rest.reduce((sum, byte) => sum * 256 + byte, 0);
      return demand(rest.length === length && value === first, 'a frame ends wrongly');
    }
  }

  /** @param {number} p The chance of a 1, in 65,536ths. */
  raw(p) {
    const split = this.#low + Math.floor(((this.#high - this.#low) * p) / CERTAIN);
    const bit = this.#word <= split;
    if (bit) this.#high = split;
    else this.#low = split + 1;
    while (this.#low >>> 24 === this.#high >>> 24) {
      this.#low = (this.#low << 8) >>> 0;
      this.#high = ((this.#high << 8) | 0xff) >>> 0;
      this.#word = ((this.#word << 8) | (this.#bytes[this.#used + 4] ?? 0)) >>> 0;
      demand(++this.#used < this.#bytes.length, 'a frame ends early');
    }
    return bit;
  }
}

/** A model for each field and each context of that field, made when it is first used. */
export class Models {
  /** @type {NumberModel[][]} */
  #models = [];

  /** @param {Decoder} decoder @returns {Fields} */
  readFrom(decoder) {
    const model = (/** @type {number} */ field, context = 0) =>
      ((this.#models[field] ??= [])[context] ??= new NumberModel());
    return {
      N: (field, context) => decoder.number(model(field, context)),
      F: (field, context) => decoder.bit(model(field, context).nonzero),
      R: (field, context) => (model(field, context).last += decoder.number(model(field, context))),
    };
  }
}

/**
 * A field's next number, its next flag, and its last value changed by its next number.
 * @typedef {object} Fields
 * @property {(field: number, context?: number) => number} N
 * @property {(field: number, context?: number) => boolean} F
 * @property {(field: number, context?: number) => number} R
 */
