// The owner's panel: how friends get in, and who is in. Each button is a console command.

import { playerId } from '../net/credentials.js';
import { Unreachable } from '../net/directions.js';
import { byId, onClicks, onCopy, part, setRows, setText } from './dom.js';
import { openScreen } from './screens.js';

/** @import { Program } from '../net/program.js' */
/** @import { Session } from '../net/session.js' */
/** A player, or a watcher, who has no presence. @typedef {{ id: string, name: string, presence?: { ping_ms: number | null } }} Present */

const REFRESH_MS = 2000;
/** The light border that a QR code needs, in modules. */
const QUIET_ZONE = 4;

export class InvitePanel {
  #program;
  #session;
  /** @type {HTMLDialogElement} */
  #screen = byId('invite');

  /** @param {Program} program @param {Session} session */
  constructor(program, session) {
    this.#program = program;
    this.#session = session;
    document.body.classList.add('owner');
    onCopy('copy-invite', 'invite-text');
    onCopy('copy-guest', 'guest-text');
    const open = () => {
      openScreen('invite');
      this.#act(null);
    };
    onClicks({
      'open-invite': open,
      'menu-invite': open,
      'go-online': () => this.#act({ command: 'online' }),
      'open-guest': () => this.#act({ command: 'guest-link' }),
      'revoke-guest': () => this.#act({ command: 'guest-link', revoke: true }),
    });
    setInterval(() => this.#screen.open && this.#explaining(() => this.#refresh()), REFRESH_MS);
  }

  /** @param {Parameters<Program['run']>[0] | null} command */
  #act(command) {
    setText(byId('invite-fault'), '');
    this.#explaining(async () => {
      if (command) await this.#program.run(command);
      await this.#refresh();
    });
  }

  /** @param {() => Promise<void>} work */
  async #explaining(work) {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      setText(byId('invite-fault'), error.message);
    }
  }

  async #refresh() {
    const program = this.#program;
    const [{ invite }, { players, watchers }, { online }, guest] = await Promise.all([
      program.run({ command: 'invite' }), program.run({ command: 'players' }), program.run({ command: 'status' }), program.guestLink(),
    ]);
    setText(byId('invite-text'), invite);
    byId('go-online').hidden = !!online;
    setText(byId('reach'), online ? 'You are online, so it works from anywhere.' : 'For friends who are not on your network, go online first.');
    byId('open-guest').hidden = !!guest;
    byId('guest').hidden = !guest;
    if (guest) {
      setText(byId('guest-text'), guest.link);
      drawQr(byId('qr'), guest.qr);
    }
    const { known } = this.#session;
    const own = known && (await playerId(known.identity));
    setRows(byId('present'), [...players, ...watchers], (row, /** @type {Present} */ { id, name, presence }) => {
      const kick = part(row, 'button');
      setText(part(row, '.name'), name);
      setText(part(row, '.note'), id === own ? 'you' : presence ? `${presence.ping_ms ?? '–'} ms` : 'watching');
      kick.hidden = id === own;
      kick.onclick = () => this.#act({ command: 'kick', player: id });
    });
  }
}

/** One pixel to a module, which the page scales up. @param {HTMLCanvasElement} canvas @param {boolean[][]} rows */
function drawQr(canvas, rows) {
  canvas.width = canvas.height = rows.length + 2 * QUIET_ZONE;
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  ctx.fillStyle = 'white';
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  ctx.fillStyle = 'black';
  rows.forEach((row, y) => row.forEach((isDark, x) => isDark && ctx.fillRect(QUIET_ZONE + x, QUIET_ZONE + y, 1, 1)));
}
