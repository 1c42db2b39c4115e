// The notice that the game is not getting through: nothing comes, or what the player does is lost.

import { byId, setText } from './dom.js';

/** @import { Pilot } from '../core/pilot.js' */
/** @import { Session } from '../net/session.js' */

const QUIET_MS = 1500;
const SHOWN_MS = 5000;
/** Frames this far apart, on average, make the computer a likelier cause than the link. */
const SLOW_FRAME_MS = 100;
const SMOOTHING = 1 / 8;

export class Trouble {
  #session;
  /** The count outlasts a connection, so only a rise tells of the present. @type {{ pilot: Pilot, count: number } | null} */
  #lost = null;
  #lostAt = -Infinity;
  #frameMs = 0;
  #updatedAt = performance.now();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  update() {
    const now = performance.now();
    this.#frameMs += (Math.min(now - this.#updatedAt, 4 * SLOW_FRAME_MS) - this.#frameMs) * SMOOTHING;
    this.#updatedAt = now;
    setText(byId('trouble'), this.#words(now));
  }

  /** @param {number} now */
  #words(now) {
    const { connection } = this.#session;
    if (!connection?.client) return '';
    if (now - connection.heardAt > QUIET_MS) return 'Nothing is coming from the host…';
    const { pilot, outbox } = connection.client;
    if (!pilot) return '';
    const count = pilot.status.actions_lost;
    if (outbox.isFull || (this.#lost?.pilot === pilot && count > this.#lost.count)) this.#lostAt = now;
    this.#lost = { pilot, count };
    if (now - this.#lostAt > SHOWN_MS) return '';
    const cause = this.#frameMs > SLOW_FRAME_MS ? 'This computer is too busy: try a smaller window.' : 'They reach the host too late.';
    return `Your actions are being lost. ${cause}`;
  }
}
