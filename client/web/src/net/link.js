// The link's fragment, which has to outlast a reload and a bookmark although the address bar hides it.

import { fromHex } from './credentials.js';

const LINK_KEY = 'tidehost.link.1';

export class Link {
  #fields;
  #tab;

  /**
   * @param {string} fragment What follows the `#`. If it is empty, the tab's last one counts, or else the browser's.
   * @param {Storage} tab Lasts through a reload.
   * @param {Storage} browser Lasts for good.
   */
  constructor(fragment, tab, browser) {
    this.#tab = tab;
    this.#fields = new URLSearchParams(fragment || (tab.getItem(LINK_KEY) ?? browser.getItem(LINK_KEY) ?? ''));
    this.#save();
    if (!fragment || !this.secret) return;
    // Any program can have a local port next, so its storage gets only the key, which ends with this run.
    const field = this.#fields.has('player') ? 'key' : 'secret';
    browser.setItem(LINK_KEY, `${field}=${this.get(field) ?? ''}`);
  }

  /** The join secret; null if the link was cut short anywhere that matters. */
  get secret() {
    const player = this.get('player');
    return player === null || fromHex(player, 32) ? fromHex(this.get('secret'), 16) : null;
  }

  /** What opens the program's own routes, in its user's link or in a bookmark of that. */
  get key() {
    return this.#fields.has('player') || !this.#fields.has('secret') ? this.get('key') : null;
  }

  /** @param {string} field */
  get(field) {
    return this.#fields.get(field);
  }

  /** @param {string} field @param {string | null} value */
  set(field, value) {
    if (value === null) this.#fields.delete(field);
    else this.#fields.set(field, value);
    this.#save();
  }

  /** Gives a bookmark what it lacks. @param {string} fragment */
  complete(fragment) {
    if (!this.secret) new URLSearchParams(fragment).forEach((value, field) => this.set(field, value));
  }

  #save() {
    this.#tab.setItem(LINK_KEY, this.#fields.toString());
  }
}
