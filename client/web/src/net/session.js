// Being in a session: joins, and joins again after a drop.

import { VERSION } from '../wire/messages.js';
import { Connection } from './connection.js';
import { Unreachable, fetchDirections } from './directions.js';

/** @import { Ending } from '../wire/closes.js' */
/** @import { Bytes, Credentials } from './credentials.js' */
/** @import { Directions } from './directions.js' */
/** @typedef {{ phase: 'joining' | 'joined' | 'rejoining' | 'ended' | 'stopped', ending?: Ending }} Status */

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const GIVE_UP_MS = 120_000;

export class Session {
  /** @type {Connection | null} */
  connection = null;
  /** The host's pin, and who the player is there. @type {{ pin: Bytes, identity: Bytes } | null} */
  known = null;
  /** Called for each datagram, which still comes while the tab is hidden. */
  onHeard = () => {};
  /** Whether a host that has stopped may come back. */
  waitsForHost = true;
  #credentials;
  #secret;
  #onStatus;
  /** Rises whenever the attempts under way are no longer wanted. */
  #round = 0;
  /** Those that last led to a welcome. @type {Directions | null} */
  #directions = null;

  /** @param {Credentials} credentials @param {Bytes} secret @param {(status: Status) => void} onStatus */
  constructor(credentials, secret, onStatus) {
    this.#credentials = credentials;
    this.#secret = secret;
    this.#onStatus = onStatus;
  }

  /** Stays in the session until it ends for good, or until another method is called. */
  join() {
    return this.#stay(false, this.#onStatus);
  }

  /** Watches with nothing shown, so that the host does not take its owner for gone. */
  standBy() {
    return this.#stay(true, () => {});
  }

  /** Lets go of the session without telling the host that the player has quit. */
  stop() {
    this.#round += 1;
    this.connection?.drop();
    this.connection = null;
    this.#onStatus({ phase: 'stopped' });
  }

  leave() {
    this.connection?.leave();
  }

  /** @param {boolean} onlyWatches @param {(status: Status) => void} tell */
  async #stay(onlyWatches, tell) {
    this.stop();
    const round = this.#round;
    let [pause, giveUpAt] = [FIRST_PAUSE_MS, -Infinity];
    /** The host's word that it stopped, which explains every silence after it. @type {Ending | null} */
    let farewell = null;
    tell({ phase: 'joining' });
    while (round === this.#round) {
      const ending = await this.#attempt(round, onlyWatches, () => tell({ phase: 'joined' }));
      if (round !== this.#round || !ending) return;
      // A host that answered and then fell silent may have said why in a close that was lost.
      const isFirstAnswer = this.connection?.wasReached && giveUpAt === -Infinity;
      if (this.connection?.client || isFirstAnswer) [pause, giveUpAt, farewell] = [FIRST_PAUSE_MS, performance.now() + GIVE_UP_MS, null];
      this.connection = null;
      if (ending.name === 'HostStopped' && this.waitsForHost) farewell = ending;
      else if (!ending.isPassing) return tell({ phase: 'ended', ending });
      const hasGivenUp = performance.now() > giveUpAt;
      tell({ phase: hasGivenUp ? 'ended' : 'rejoining', ending: farewell ?? ending });
      if (hasGivenUp) return;
      await new Promise((resolve) => setTimeout(resolve, pause));
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
  }

  /** @param {number} round @param {boolean} onlyWatches @param {() => void} onWelcome @returns {Promise<Ending | null>} */
  async #attempt(round, onlyWatches, onWelcome) {
    try {
      const directions = await this.#findHost();
      const { identity, name, watch } = await this.#credentials.introduce(directions.pin);
      if (round !== this.#round) return null;
      this.known = { pin: directions.pin, identity };
      this.connection = new Connection(directions, () => this.onHeard());
      const who = watch || onlyWatches ? { name: 'watcher', watch: true } : { name, watch: false };
      return await this.connection.run({ version: VERSION, secret: this.#secret, identity, ...who, game: null }, () => {
        this.#directions = directions;
        onWelcome();
      });
    } catch (error) {
      if (error instanceof Unreachable) return { name: 'Unreachable', words: error.message, isPassing: true };
      return { name: 'Unsupported', words: `This browser could not open the connection (${error}).` };
    }
  }

  /** Revoking a link also closes the page's port. The host can still say so, at the address that last worked. */
  async #findHost() {
    try {
      return await fetchDirections();
    } catch (error) {
      const last = this.#directions;
      this.#directions = null;
      if (last) return last;
      throw error;
    }
  }
}
