// A recording, as `tidehost replay watch` serves it: one part from each keyframe to the next.

import { Reader, decode, fixed, u8 } from '../wire/codec.js';
import { Welcome } from '../wire/messages.js';
import { MessageSplitter } from '../wire/stream.js';

/** @typedef {{ tick: number, isFrame: boolean, bytes: Uint8Array }} Cue */
/** @typedef {{ welcome: Welcome, cues: Cue[] }} Part */

const Ticks = fixed(2);

export class Recording {
  #key;
  #starts;

  /** @param {string} key @param {{ starts: number[], end: number }} index */
  constructor(key, { starts, end }) {
    this.#key = key;
    this.#starts = starts;
    this.start = starts[0];
    this.end = end;
    this.parts = starts.length;
  }

  /** @param {string} key */
  static async open(key) {
    return new Recording(key, await (await get(key, 'index.json')).json());
  }

  /** @returns {Promise<import('./history.js').History>} */
  async history() {
    return (await get(this.#key, 'history.json')).json();
  }

  /** The address of its fairness report. */
  get report() {
    return `${encodeURIComponent(this.#key)}/report.html`;
  }

  /** The number of the part that holds `tick`. @param {number} tick */
  partAt(tick) {
    return this.#starts.findLastIndex((start) => start <= tick);
  }

  /** @param {number} number @returns {Promise<Part>} */
  async part(number) {
    const bytes = new Uint8Array(await (await get(this.#key, String(number))).arrayBuffer());
    const [welcome, ...cues] = new MessageSplitter().push(bytes);
    return {
      welcome: decode(Welcome, welcome),
      cues: cues.map((cue) => {
        const from = new Reader(cue);
        return { isFrame: u8.read(from) === 1, tick: this.#starts[number] + Ticks.read(from), bytes: from.rest };
      }),
    };
  }
}

/** @param {string} key @param {string} name */
async function get(key, name) {
  const response = await fetch(`${encodeURIComponent(key)}/${name}`).catch(() => {
    throw new Error('The Tidehost program that served this page does not answer. Is it still running?');
  });
  if (!response.ok) throw new Error('Open the whole link that “tidehost replay watch” printed.');
  return response;
}
