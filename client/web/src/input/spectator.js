// What someone with no body looks at: a player, or a place.

import { add, nearest, scale, ZERO } from '../core/vec.js';

/** @import { Focus, Player } from '../core/scene.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Rulebook } from '../wire/messages.js' */

const PAN_UNITS_PER_MS = 0.02;
/** How long the view stays where the followed player was, as through a reload. */
const WAIT_MS = 5000;

export class Spectator {
  /** The player whom the watcher chose, or was first shown. They may be away. @type {number | null} */
  followed = null;
  /** @type {Focus | null} */
  #focus = null;
  #missingMs = 0;
  #isRoaming = false;
  #wantsNext = false;

  /** @param {number} player */
  follow(player) {
    [this.followed, this.#isRoaming] = [player, false];
  }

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
    const last = this.#focus && this.#focus.land in lands ? this.#focus : null;
    this.followed ??= players.at(0)?.id ?? null;
    const found = players.findIndex(({ id }) => id === this.followed);
    this.#missingMs = found < 0 ? this.#missingMs + elapsedMs : 0;
    const stays = last && (this.#isRoaming || (found < 0 && this.#missingMs < WAIT_MS));
    const at = this.#isRoaming && last ? players.length + last.land : Math.max(found, 0);
    let focus = stays ? { ...last, player: null } : sights[at];
    if (this.#wantsNext) {
      focus = sights[(at + 1) % sights.length];
      [this.followed, this.#isRoaming, this.#wantsNext] = [focus.player?.id ?? null, !focus.player, false];
    } else if (pan.x !== 0 || pan.y !== 0) {
      const pos = add(focus.pos, scale(pan, PAN_UNITS_PER_MS * elapsedMs));
      focus = { land: focus.land, pos: nearest({ min: ZERO, max: lands[focus.land].size }, pos), player: null };
      this.#isRoaming = true;
    }
    return (this.#focus = focus);
  }
}
