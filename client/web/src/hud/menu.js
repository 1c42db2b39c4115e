// The menu, which pauses nothing.

import { recoveryCode } from '../net/credentials.js';
import { byId, onClicks, onCopy, setText } from './dom.js';
import { closeScreen, isCovered, openScreen } from './screens.js';

/** @import { Credentials } from '../net/credentials.js' */
/** @import { Program } from '../net/program.js' */
/** @import { Session } from '../net/session.js' */
/** @import { JoinScreen } from './join.js' */

/** How long the host gets to stop by itself, once its owner has left. */
const LEAVE_MS = 1000;

export class Menu {
  #credentials;
  #session;

  /**
   * @param {Credentials} credentials @param {Session} session @param {JoinScreen} join
   * @param {Program | null} host The program, if this player is the session's owner.
   */
  constructor(credentials, session, join, host) {
    this.#credentials = credentials;
    this.#session = session;
    for (const screen of document.querySelectorAll('dialog')) {
      screen.addEventListener('keydown', (event) => event.key === 'Escape' && !event.repeat && closeScreen() && event.stopPropagation());
    }
    for (const button of document.querySelectorAll('.close')) button.addEventListener('click', closeScreen);
    onCopy('copy', 'own-code');
    onClicks({
      'open-menu': () => this.toggle(),
      leave: () => (host ? this.#askToEnd() : session.leave()),
      end() {
        session.leave();
        // Another of the owner's tabs would keep it going. With none, the host is already stopping.
        setTimeout(() => host?.run({ command: 'stop' }).catch(() => {}), LEAVE_MS);
      },
      unrecover() {
        if (session.known) credentials.recover(session.known.pin, null);
        join.show();
      },
    });
  }

  async toggle() {
    const { known, connection } = this.#session;
    if (closeScreen() || isCovered() || !known) return;
    byId('recovery').hidden = !connection?.client?.pilot;
    byId('recovery').removeAttribute('open');
    byId('unrecover').hidden = !this.#credentials.recovered(known.pin);
    openScreen('menu');
    setText(byId('own-code'), await recoveryCode(known.identity, known.pin));
  }

  #askToEnd() {
    const client = this.#session.connection?.client;
    const others = client?.replica.view.players.filter(({ id }) => id !== client.pilot?.id).length ?? 0;
    const who = others === 0 ? '' : ` ${others} other ${others === 1 ? 'player is' : 'players are'} in it.`;
    setText(byId('quit-words'), `You are the host, so leaving ends the session for everyone.${who} Gear and materials are kept.`);
    openScreen('quit');
  }
}
