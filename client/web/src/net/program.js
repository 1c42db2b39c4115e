// The `tidehost host` or `tidehost play` that serves its own user's page.

import { Unreachable, fetchJson } from './directions.js';

/**
 * Its port is new in each run, and so a browser would keep nothing from one to the next. It keeps
 * the page's items in the data folder, with the methods of a `Storage`.
 */
export class Program {
  /** Told, in a player's words, when an item could not be kept. @type {(words: string) => void} */
  onFault = () => {};
  #key;
  #items;
  /** Items are written in the order given. @type {Promise<unknown>} */
  #writing = Promise.resolve();

  /** @param {string} key @param {{ link: string, is_host: boolean, items: Record<string, string> }} profile */
  constructor(key, { link, is_host, items }) {
    this.#key = key;
    this.#items = new Map(Object.entries(items));
    /** The fragment of the link that it printed. */
    this.link = link;
    this.isHost = is_host;
  }

  /** @param {string} key From the link. */
  static async open(key) {
    return new Program(key, await call(key, 'own/profile'));
  }

  /** @param {string} name */
  getItem(name) {
    return this.#items.get(name) ?? null;
  }

  /** @param {string} name @param {string} value */
  setItem(name, value) {
    if (this.getItem(name) === value) return;
    this.#items.set(name, value);
    this.#write(name, value);
  }

  /** @param {string} name */
  removeItem(name) {
    if (this.#items.delete(name)) this.#write(name, null);
  }

  /** Runs a console command, as docs/console.md gives it in JSON. @param {{ command: string, [field: string]: unknown }} command */
  run(command) {
    return call(this.#key, 'own/console', command);
  }

  /** The guest link if it is open, with the rows of its QR code. @returns {Promise<{ link: string, qr: boolean[][] } | null>} */
  guestLink() {
    return call(this.#key, 'own/guest-link');
  }

  /** @param {string} name @param {string | null} value */
  #write(name, value) {
    this.#writing = this.#writing.then(() => call(this.#key, 'own/item', { name, value })).catch((error) => {
      if (!(error instanceof Unreachable)) throw error;
      this.onFault(`This will not be remembered next time. ${error.message}`);
    });
  }
}

/** @param {string} key @param {string} path @param {object} [body] */
const call = (key, path, body) =>
  fetchJson(path, { headers: { Authorization: `Bearer ${key}` }, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
