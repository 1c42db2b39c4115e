// What someone with no body looks at: a player, or a place.

import { add, nearest, scale, ZERO } from '../core/vec.js';

/** @import { Focus, Player } from '../core/scene.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Rulebook } from '../wire/messages.js' */

const PAN_UNITS_PER_MS = 0.02;

export class Spectator {
  /** @type {Focus | null} */
  #focus = null;
  #isRoaming = false;
  #wantsNext = false;

  /** Goes on to the next player, and after the last to each land in turn. */
  next() {
    this.#wantsNext = true;
  }

  /** @param {Player[]} players @param {Rulebook} rulebook @param {Vec} pan @param {number} elapsedMs */
  look(players, { lands }, pan, elapsedMs) {
    /** @type {Focus[]} */
    const sights = [
      ...players.map((player) => ({ land: player.status.land, pos: player.pos, player })),
      ...lands.map(({ spawn }, land) => ({ land, pos: spawn, player: null })),
    ];
    const last = this.#focus;
    const at = this.#isRoaming && last
      ? players.length + last.land
      : Math.max(players.findIndex(({ id }) => id === last?.player?.id), 0);
    let focus = (this.#isRoaming && last) || sights[at];
    if (this.#wantsNext) {
      focus = sights[(at + 1) % sights.length];
      [this.#isRoaming, this.#wantsNext] = [!focus.player, false];
    } else if (pan.x !== 0 || pan.y !== 0) {
      const pos = add(focus.pos, scale(pan, PAN_UNITS_PER_MS * elapsedMs));
      focus = { land: focus.land, pos: nearest({ min: ZERO, max: lands[focus.land].size }, pos), player: null };
      this.#isRoaming = true;
    }
    return (this.#focus = focus);
  }
}
