// The adaptive binary arithmetic decoder that a frame's state is read with.

import { demand } from './codec.js';

const CERTAIN = 4096;
const EVEN = CERTAIN / 2;
/** A JavaScript number holds no more, and no field that a host sends comes near it. */
const MAX_DIGITS = 52;

export class BitModel {
  p = EVEN;
  seen = 0;
}

export class NumberModel {
  nonzero = new BitModel();
  negative = new BitModel();
  wider = Array.from({ length: 8 }, () => new BitModel());
}

export class Decoder {
  #state;
  #low = 0;
  #high = 0xffffffff;
  #word = 0;
  #used = 0;

  /** @param {Uint8Array} state */
  constructor(state) {
    this.#state = state;
    for (let at = 0; at < 4; at++) this.#word = this.#word * 256 + (state[at] ?? 0);
  }

  /** @param {BitModel} model */
  bit(model) {
    const bit = this.#raw(model.p);
    const shift = 31 - Math.clz32(model.seen + 2);
    model.p += bit ? (CERTAIN - model.p) >> shift : -(model.p >> shift);
    model.seen = Math.min(model.seen + 1, 30);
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
    let n = 1;
    while (digits-- > 0) n = 2 * n + Number(this.#raw(EVEN));
    return isNegative ? -n : n;
  }

  /** Refuses a state that does not end here. */
  end() {
    for (let length = 1; length <= 4; length++) {
      const block = 256 ** (4 - length);
      const first = Math.ceil(this.#low / block);
      if ((first + 1) * block - 1 > this.#high) continue;
      const rest = this.#state.subarray(this.#used);
      const value = rest.reduce((sum, byte) => sum * 256 + byte, 0);
      return demand(rest.length === length && value === first, 'a state ends wrongly');
    }
  }

  /** @param {number} p */
  #raw(p) {
    const split = this.#low + Math.floor(((this.#high - this.#low) * p) / CERTAIN);
    const bit = this.#word <= split;
    if (bit) this.#high = split;
    else this.#low = split + 1;
    while (this.#low >>> 24 === this.#high >>> 24) {
      this.#low = (this.#low << 8) >>> 0;
      this.#high = ((this.#high << 8) | 0xff) >>> 0;
      this.#word = ((this.#word << 8) | (this.#state[this.#used + 4] ?? 0)) >>> 0;
      this.#used += 1;
    }
    return bit;
  }
}
