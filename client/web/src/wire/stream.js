// Messages on the reliable stream, each after its length.

import { Reader, concat, demand, encode, fixed } from './codec.js';

const PREFIX_BYTES = 4;
const MAX_MESSAGE_BYTES = 4 << 20;
const Length = fixed(PREFIX_BYTES);

/** @param {Uint8Array} message */
export const prefixed = (message) => concat([encode(Length, message.length), message]);

/** Cuts a stream's chunks into messages. */
export class MessageSplitter {
  /** @type {Uint8Array[]} */
  #chunks = [];
  #held = 0;
  /** The length of the message that is being read, once its prefix is in. @type {number | null} */
  #length = null;

  /** Returns the messages that `chunk` completes. @param {Uint8Array} chunk */
  push(chunk) {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    if (this.#held < (this.#length ?? PREFIX_BYTES)) return [];

    const from = new Reader(concat(this.#chunks));
    const messages = [];
    while (from.rest.length >= (this.#length ?? PREFIX_BYTES)) {
      if (this.#length === null) {
        this.#length = Length.read(from);
        demand(this.#length <= MAX_MESSAGE_BYTES, 'a message is too long');
      } else {
        messages.push(from.take(this.#length));
        this.#length = null;
      }
    }
    this.#chunks = [from.rest];
    this.#held = from.rest.length;
    return messages;
  }
}
