// What covers the game: the join form, the menu and notices.

import { identityInCode, recoveryCode } from '../net/credentials.js';
import { Unreachable, fetchDirections } from '../net/directions.js';
import { nameFault } from '../wire/checks.js';
import { byId, setText } from './dom.js';

/** @import { Credentials } from '../net/credentials.js' */
/** @import { Session, Status } from '../net/session.js' */

/** Shows one screen, or none. @param {'join' | 'menu' | 'notice' | null} id */
function open(id) {
  for (const dialog of document.querySelectorAll('dialog')) {
    if (dialog.id !== id) dialog.close();
    else if (!dialog.open) dialog.show();
  }
}

export const isCovered = () => document.querySelector('dialog[open]') !== null;

/** @param {string} title @param {string} words @param {boolean} hasButtons */
export function showNotice(title, words, hasButtons = false) {
  setText(byId('notice-title'), title);
  setText(byId('notice-words'), words);
  byId('notice-buttons').hidden = !hasButtons;
  open('notice');
}

/** @param {Status} status */
export function showStatus({ phase, ending }) {
  if (phase === 'joined') open(null);
  else if (phase === 'joining') showNotice('Joining…', '');
  else if (phase === 'rejoining') showNotice('Rejoining…', ending?.words ?? '');
  else showNotice('Not connected', ending?.words ?? '', true);
}

export class Screens {
  #credentials;
  #session;

  /** @param {Credentials} credentials @param {Session} session */
  constructor(credentials, session) {
    this.#credentials = credentials;
    this.#session = session;
    byId('join-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#submit(event.submitter?.id === 'watch');
    });
    byId('menu').addEventListener('keydown', (event) => {
      if (event.key !== 'Escape' || event.repeat) return;
      event.stopPropagation();
      open(null);
    });
    for (const [id, act] of Object.entries({
      'open-menu': () => this.toggleMenu(),
      resume: () => open(null),
      leave: () => session.leave(),
      retry: () => session.join(),
      change: () => this.showJoin(),
      back: () => this.showJoin(),
      copy: () => navigator.clipboard.writeText(byId('own-code').textContent ?? ''),
      unrecover: () => this.#unrecover(),
    })) {
      byId(id).addEventListener('click', act);
    }
  }

  /** Joins at once if the link or an earlier visit says how. */
  start() {
    const { isDecided, watch, name } = this.#credentials;
    if (isDecided && (watch || !nameFault(name))) this.#session.join();
    else this.showJoin(isDecided ? nameFault(name) : null);
  }

  /** @param {string | null} fault */
  showJoin(fault = null) {
    this.#session.stop();
    field('name').value = this.#credentials.name;
    setText(byId('join-fault'), fault ?? '');
    open('join');
  }

  async toggleMenu() {
    const { known, connection } = this.#session;
    if (byId('menu').hasAttribute('open')) return open(null);
    if (isCovered() || !known) return;
    byId('recovery').hidden = !connection?.client?.pilot;
    byId('recovery').removeAttribute('open');
    byId('unrecover').hidden = !this.#credentials.recovered(known.pin);
    open('menu');
    setText(byId('own-code'), await recoveryCode(known.identity, known.pin));
  }

  /** A gamepad's way through a screen: it presses the first button. */
  accept() {
    /** @type {HTMLElement | null} */
    const first = document.querySelector('dialog[open] .buttons:not([hidden]) .first');
    if (first?.id === 'play') field('name').value ||= 'Player';
    first?.click();
  }

  /** @param {boolean} watch */
  async #submit(watch) {
    const name = field('name').value.trim();
    const fault = watch ? null : (nameFault(name) ?? (await this.#recover(field('code').value)));
    setText(byId('join-fault'), fault ?? '');
    if (fault) return;
    field('code').value = '';
    this.#credentials.decide(name, watch);
    this.#session.join();
  }

  /** Returns what is wrong with the code, if anything. @param {string} code */
  async #recover(code) {
    if (code.trim() === '') return null;
    try {
      const { pin } = await fetchDirections();
      const identity = await identityInCode(code, pin);
      if (!identity) return 'That recovery code has a mistake in it, or it is for another host.';
      this.#credentials.recover(pin, identity);
      return null;
    } catch (error) {
      if (error instanceof Unreachable) return error.message;
      throw error;
    }
  }

  #unrecover() {
    if (this.#session.known) this.#credentials.recover(this.#session.known.pin, null);
    this.#session.join();
  }
}

/** @type {(id: string) => HTMLInputElement} */
const field = (id) => byId(id);
