// The join screen: a name, a recovery code, and whether to play or to watch.

import { identityInCode } from '../net/credentials.js';
import { Unreachable, fetchDirections } from '../net/directions.js';
import { nameFault } from '../wire/checks.js';
import { byId, onClicks, setText } from './dom.js';
import { openScreen } from './screens.js';

/** @import { Credentials } from '../net/credentials.js' */
/** @import { Session } from '../net/session.js' */

export class JoinScreen {
  /** Whether the session would end without its owner, who is this player. */
  holdsSession = () => false;
  #credentials;
  #session;
  /** @type {HTMLInputElement} */
  #name = byId('name');
  /** @type {HTMLInputElement} */
  #code = byId('code');
  /** Ready once the name on offer is that of the player who would join. */
  #offered = Promise.resolve();

  /** @param {Credentials} credentials @param {Session} session */
  constructor(credentials, session) {
    this.#credentials = credentials;
    this.#session = session;
    byId('join-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.#submit(event.submitter?.id === 'watch');
    });
    onClicks({ retry: () => session.join(), back: () => this.show(), stop: () => this.show(), change: () => this.show() });
  }

  /** Joins at once if the link or an earlier visit says how. */
  start() {
    const { isDecided, watch } = this.#credentials;
    const fault = nameFault(this.#credentials.name());
    if (isDecided && (watch || !fault)) this.#session.join();
    else this.show(isDecided ? fault : null);
  }

  /** @param {string | null} fault */
  show(fault = null) {
    if (this.holdsSession()) this.#session.standBy();
    else this.#session.stop();
    setText(byId('join-fault'), fault ?? '');
    this.#offered = this.#offerName();
    openScreen('join');
  }

  /** The name depends on whether a player was recovered at this host, whose pin may have to be asked for. */
  async #offerName() {
    const { known } = this.#session;
    const guess = (this.#name.value = this.#credentials.name(known?.pin));
    const found = known ?? (await fetchDirections().catch(() => null));
    if (this.#name.value === guess) this.#name.value = this.#credentials.name(found?.pin);
  }

  /** @param {boolean} watch */
  async #submit(watch) {
    await this.#offered;
    // A gamepad cannot type.
    const name = this.#name.value.trim() || (document.body.dataset.device === 'gamepad' ? 'Player' : '');
    const fault = watch ? null : (nameFault(name) ?? (await this.#recover(this.#code.value)));
    setText(byId('join-fault'), fault ?? '');
    if (fault) return;
    this.#code.value = '';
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
}
