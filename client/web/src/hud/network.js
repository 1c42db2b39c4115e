// The network overlay.

import { fetchJson } from '../net/directions.js';
import { TICK_MS } from '../wire/messages.js';
import { byId, part, setRows, setText } from './dom.js';

/** @import { Client } from '../core/client.js' */
/** @import { Session } from '../net/session.js' */

const PERIOD_MS = 1000;

export class NetworkOverlay {
  #session;
  /** The totals at the start of this period. @type {{ client: Client, at: number, totals: Client['totals'] } | null} */
  #since = null;
  #drawn = 0;
  #route = '–';

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  toggle() {
    byId('network').hidden = !byId('network').hidden;
  }

  update() {
    const [client, now] = [this.#session.connection?.client, performance.now()];
    if (!client) return;
    this.#drawn += 1;
    if (this.#since?.client === client) {
      if (now - this.#since.at < PERIOD_MS) return;
      this.#show(client, this.#since.totals, (now - this.#since.at) / 1000);
      if (!byId('network').hidden) this.#askRoute();
    }
    this.#since = { client, at: now, totals: { ...client.totals } };
    this.#drawn = 0;
  }

  /** Only the program that bridges for this page can know of a relay. */
  async #askRoute() {
    this.#route = (await fetchJson('route.json').catch(() => null)) ?? '–';
  }

  /** @param {Client} client @param {Client['totals']} before @param {number} seconds */
  #show({ totals, clock, replica, pilot, confirmTicks }, before, seconds) {
    /** @param {keyof typeof totals} total */
    const rate = (total) => Math.round((totals[total] - before[total]) / seconds);
    /** @param {number} time */
    const ms = (time) => (Number.isNaN(time) ? '–' : `${Math.round(time)} ms`);
    const rows = [
      ['Path', this.#route],
      ['Round trip', ms(clock.roundTrip)],
      ['Last hit confirmed in', ms(confirmTicks * TICK_MS)],
      ['Others shown behind by', ms(replica.playback.delay * TICK_MS)],
      ['Frames from the host', `${rate('frames')} /s`],
      ['Payload down', `${rate('bytesDown')} B/s`],
      ['Payload up', `${rate('bytesUp')} B/s`],
      ['Corrections', totals.corrections],
      ['Actions lost', pilot?.status.actions_lost ?? 0],
      ['Hits inside a late dash', totals.lateDashHits],
      ['Drawing', `${Math.round(this.#drawn / seconds)} fps`],
    ];
    setRows(byId('network'), rows, (row, [name, value]) => {
      setText(part(row, '.name'), String(name));
      setText(part(row, '.note'), String(value));
    });
  }
}
