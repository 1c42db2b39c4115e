// One WebTransport session, from its hello to its close.

import { Client } from '../core/client.js';
import { CLOSES, LEFT, LOST, MALFORMED, endingOf } from '../wire/closes.js';
import { WireError, decode, encode } from '../wire/codec.js';
import { ClientMessage, Control, Hello, Welcome } from '../wire/messages.js';
import { MessageSplitter, prefixed } from '../wire/stream.js';

/** @import { Ending } from '../wire/closes.js' */
/** @import { Directions } from './directions.js' */

/** How long the host can send no part of the welcome. A large one on a slow link takes longer in all. */
const WELCOME_TIMEOUT_MS = 20_000;
const PUMP_INTERVAL_MS = 10;
/** Chromium keeps one by default, and would drop the rest of a frame while the page draws. */
const INCOMING_DATAGRAMS = 512;
/** It also sends one at a time by default, and hears that it has gone only between a slow page's frames. */
const OUTGOING_DATAGRAMS = 64;
/** Each input packet covers those before it, so one that has waited this long is only in the way. */
const OUTGOING_MAX_AGE_MS = 100;
/** @type {Ending} */
const NO_ANSWER = {
  name: 'NoAnswer',
  words: 'The host does not answer. It may have stopped, or a firewall may block its UDP port.',
  isPassing: true,
};

export class Connection {
  /** There from the welcome on. @type {Client | null} */
  client = null;
  /** The local time of the newest datagram. */
  heardAt = 0;
  #transport;
  #datagrams;
  #onDatagram;
  /** @type {WritableStreamDefaultWriter | null} */
  #stream = null;
  /** Set when this end closes. @type {Ending | null} */
  #ending = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #giveUp;

  /** @param {Directions} directions @param {() => void} [onDatagram] */
  constructor({ url, hashes }, onDatagram) {
    this.#onDatagram = onDatagram;
    const serverCertificateHashes = hashes.map((value) => ({ algorithm: 'sha-256', value }));
    this.#transport = new WebTransport(url, hashes.length > 0 ? { serverCertificateHashes } : {});
    // The standard has renamed these, and browsers have one name or the other.
    const datagrams = /** @type {any} */ (this.#transport.datagrams);
    datagrams.incomingHighWaterMark = datagrams.incomingMaxBufferedDatagrams = INCOMING_DATAGRAMS;
    datagrams.outgoingHighWaterMark = datagrams.outgoingMaxBufferedDatagrams = OUTGOING_DATAGRAMS;
    datagrams.outgoingMaxAge = OUTGOING_MAX_AGE_MS;
    /** @type {WritableStream} */
    const writable = datagrams.writable ?? datagrams.createWritable();
    this.#datagrams = writable.getWriter();
  }

  /**
   * Joins, and plays until the connection ends.
   * @param {Hello} hello @param {() => void} onWelcome
   */
  async run(hello, onWelcome) {
    this.#awaitWelcome();
    const pumping = setInterval(() => this.pump(), PUMP_INTERVAL_MS);
    for (const task of [this.#readStream(hello, onWelcome), this.#readDatagrams()]) {
      task.catch((error) => this.#fail(error));
    }
    const closed = await this.#transport.closed.catch(() => null);
    clearTimeout(this.#giveUp);
    clearInterval(pumping);
    const unexplained = this.client ? CLOSES[LOST] : NO_ANSWER;
    return this.#ending ?? (closed?.closeCode ? endingOf(closed.closeCode, closed.reason) : unexplained);
  }

  /** Whether the host answered, welcome or not. */
  get wasReached() {
    return this.#stream !== null;
  }

  /** Sends input if some is due. While writes are held up it makes none, so that the next is fresh. */
  pump() {
    if ((this.#datagrams.desiredSize ?? 0) < 0) return;
    const datagram = this.client?.input(performance.now());
    if (datagram) this.#datagrams.write(datagram).catch(ignoreAfterClose);
  }

  /** Throws a `WireError` for one that the host would refuse. @param {ClientMessage} message */
  send(message) {
    const encoded = encode(ClientMessage, message);
    decode(ClientMessage, encoded);
    this.#write(encoded);
  }

  /** Quits. A reload does not, so that the host waits for the player. */
  leave() {
    this.#close(LEFT, CLOSES[LEFT]);
  }

  /** Lets go without a reason, as before joining in another way. */
  drop() {
    this.#close(LOST, CLOSES[LEFT]);
  }

  /** @param {Hello} hello @param {() => void} onWelcome */
  async #readStream(hello, onWelcome) {
    const dialledAt = performance.now();
    await this.#transport.ready;
    const { readable, writable } = await this.#transport.createBidirectionalStream();
    this.#stream = writable.getWriter();
    this.#write(encode(Hello, hello));
    const [helloAt, splitter] = [performance.now(), new MessageSplitter()];
    let answeredAt = Infinity;
    await eachChunk(readable, (chunk) => {
      if (!this.client) this.#awaitWelcome();
      answeredAt = Math.min(answeredAt, performance.now());
      for (const message of splitter.push(chunk)) {
        if (this.client) {
          this.client.replica.receiveControl(decode(Control, message));
        } else {
          this.heardAt = performance.now();
          // Opening takes two round trips and the hello one, and a loss can lengthen either.
          const roundTrip = Math.min((helloAt - dialledAt) / 2, answeredAt - helloAt);
          this.client = new Client(decode(Welcome, message), answeredAt - roundTrip / 2);
          onWelcome();
        }
      }
    });
  }

  #awaitWelcome() {
    clearTimeout(this.#giveUp);
    this.#giveUp = setTimeout(() => this.client ?? this.#close(LOST, NO_ANSWER), WELCOME_TIMEOUT_MS);
  }

  /** @param {Uint8Array} message */
  #write(message) {
    this.#stream?.write(prefixed(message)).catch(ignoreAfterClose);
  }

  #readDatagrams() {
    return eachChunk(this.#transport.datagrams.readable, (datagram) => {
      this.heardAt = performance.now();
      this.client?.receiveDatagram(datagram, this.heardAt);
      // A hidden tab's timers all but stop, while its datagrams still come.
      this.pump();
      this.#onDatagram?.();
    });
  }

  /** Reads fail when the session closes too, which `closed` explains better. @param {unknown} error */
  #fail(error) {
    if (!(error instanceof WireError)) return void (error instanceof DOMException || reportError(error));
    const words = `The host sent something that this page cannot read (${error.message}).`;
    this.#close(MALFORMED, { name: 'Unreadable', words });
  }

  /** @param {number} closeCode @param {Ending} ending */
  #close(closeCode, ending) {
    this.#ending ??= ending;
    this.#transport.close({ closeCode });
  }
}

/** @param {ReadableStream<Uint8Array>} readable @param {(chunk: Uint8Array) => void} take */
async function eachChunk(readable, take) {
  const reader = readable.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) take(next.value);
}

function ignoreAfterClose() {}
