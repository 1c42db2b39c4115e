// Turns what the player holds and presses into what the body does.

import { ZERO, direction, dot } from '../core/vec.js';

/** @import { Pilot } from '../core/pilot.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Button } from './devices.js' */

/** A press that comes this much too early still counts. */
const BUFFER_MS = 150;
/** Long enough for the host's answer to the last request. */
const REVIVE_RETRY_MS = 400;
/** The cosine of 40°: a smaller turn of a stick is still the same run. */
const SAME_WAY = 0.77;

export class Steering {
  /** @type {Map<Button, number>} */
  #pressedAt = new Map();
  #askedToReviveAt = -Infinity;
  #land = 0;
  /** The way that was held on coming home, for as long as it still is. @type {Vec | null} */
  #runHome = null;

  /** @param {Button} button @param {number} now */
  press(button, now) {
    this.#pressedAt.set(button, now);
  }

  /**
   * @param {Pilot} pilot
   * @param {{ walk: Vec, aim: Vec, isHeld(button: Button): boolean }} controls
   * @param {number} now
   */
  drive(pilot, { walk: held, aim, isHeld }, now) {
    const walk = this.#stopAtHome(pilot.avatar.land, held);
    /** @param {Button} button */
    const isFresh = (button) => now - (this.#pressedAt.get(button) ?? -Infinity) <= BUFFER_MS;
    const facing = direction(aim) ?? walk;
    pilot.walk(walk);
    pilot.face(facing);
    if (isFresh('interact') && !pilot.patient() && pilot.interact()) this.#pressedAt.delete('interact');
    if (isFresh('dash')) {
      // While a dash waits for its moment, no new swing may shut it out.
      if (pilot.dash(direction(walk) ?? facing)) this.#pressedAt.delete('dash');
    } else if (isFresh('strike') || isHeld('strike')) {
      if (pilot.strike(facing)) this.#pressedAt.delete('strike');
    } else if (isFresh('interact') || isHeld('interact')) {
      const mayAsk = !direction(walk) && now - this.#askedToReviveAt >= REVIVE_RETRY_MS;
      if (!mayAsk || !pilot.revive()) return;
      this.#askedToReviveAt = now;
      // The press is spent, or it would use an object once the ally has a helper.
      this.#pressedAt.delete('interact');
    }
  }

  /** A run ends at home, since it would otherwise go on through whichever gate lies that way.
   * @param {number} land @param {Vec} held
   */
  #stopAtHome(land, held) {
    const way = direction(held);
    if (land !== this.#land) this.#runHome = land === 0 ? way : null;
    this.#land = land;
    if (!way || (this.#runHome && dot(way, this.#runHome) < SAME_WAY)) this.#runHome = null;
    return this.#runHome ? ZERO : held;
  }
}
