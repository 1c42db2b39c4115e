// Being in a session: joins, and joins again after a drop.

import { VERSION } from '../wire/messages.js';
import { Connection } from './connection.js';
import { Unreachable, fetchDirections } from './directions.js';

/** @import { Ending } from '../wire/closes.js' */
/** @import { Bytes, Credentials } from './credentials.js' */
/** @typedef {{ phase: 'joining' | 'joined' | 'rejoining' | 'ended', ending?: Ending }} Status */

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const GIVE_UP_MS = 120_000;

export class Session {
  /** @type {Connection | null} */
  connection = null;
  /** The host's pin, and who the player is there. @type {{ pin: Bytes, identity: Bytes } | null} */
  known = null;
  #credentials;
  #secret;
  #onStatus;
  /** Rises whenever the attempts under way are no longer wanted. */
  #round = 0;

  /** @param {Credentials} credentials @param {Bytes} secret @param {(status: Status) => void} onStatus */
  constructor(credentials, secret, onStatus) {
    this.#credentials = credentials;
    this.#secret = secret;
    this.#onStatus = onStatus;
  }

  /** Stays in the session until it ends for good, or until `join`, `stop` or `leave` is called. */
  async join() {
    this.stop();
    const round = this.#round;
    let [pause, giveUpAt] = [FIRST_PAUSE_MS, -Infinity];
    this.#onStatus({ phase: 'joining' });
    while (round === this.#round) {
      const ending = await this.#attempt(round);
      if (round !== this.#round || !ending) return;
      // A host that answered and then fell silent may have said why in a close that was lost.
      const isFirstAnswer = this.connection?.wasReached && giveUpAt === -Infinity;
      if (this.connection?.client || isFirstAnswer) [pause, giveUpAt] = [FIRST_PAUSE_MS, performance.now() + GIVE_UP_MS];
      this.connection = null;
      if (!ending.isPassing || performance.now() > giveUpAt) return this.#onStatus({ phase: 'ended', ending });
      this.#onStatus({ phase: 'rejoining', ending });
      await new Promise((resolve) => setTimeout(resolve, pause));
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
  }

  /** Lets go of the session without telling the host that the player has quit. */
  stop() {
    this.#round += 1;
    this.connection?.drop();
    this.connection = null;
  }

  leave() {
    this.connection?.leave();
  }

  /** @param {number} round @returns {Promise<Ending | null>} */
  async #attempt(round) {
    try {
      const directions = await fetchDirections();
      const identity = await this.#credentials.identity(directions.pin);
      if (round !== this.#round) return null;
      this.known = { pin: directions.pin, identity };
      this.connection = new Connection(directions);
      const { name, watch } = this.#credentials;
      const hello = { version: VERSION, secret: this.#secret, identity, name: watch ? 'watcher' : name, watch };
      return await this.connection.run(hello, () => this.#onStatus({ phase: 'joined' }));
    } catch (error) {
      if (error instanceof Unreachable) return { name: 'Unreachable', words: error.message, isPassing: true };
      return { name: 'Unsupported', words: `This browser could not open the connection (${error}).` };
    }
  }
}
