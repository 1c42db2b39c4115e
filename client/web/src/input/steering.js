// Turns what the player holds and presses into what the body does.

import { direction } from '../core/vec.js';

/** @import { Pilot } from '../core/pilot.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Button } from './devices.js' */

/** A press that comes this much too early still counts. */
const BUFFER_MS = 150;
/** Long enough for the host's answer to the last request. */
const REVIVE_RETRY_MS = 400;

export class Steering {
  /** @type {Map<Button, number>} */
  #pressedAt = new Map();
  #askedToReviveAt = -Infinity;

  /** @param {Button} button @param {number} now */
  press(button, now) {
    this.#pressedAt.set(button, now);
  }

  /**
   * @param {Pilot} pilot
   * @param {{ walk: Vec, aim: Vec, isHeld(button: Button): boolean }} controls
   * @param {number} now
   */
  drive(pilot, { walk, aim, isHeld }, now) {
    /** @param {Button} button */
    const isFresh = (button) => now - (this.#pressedAt.get(button) ?? -Infinity) <= BUFFER_MS;
    const facing = direction(aim) ?? walk;
    pilot.walk(walk);
    pilot.face(facing);
    if (isFresh('dash')) {
      // While a dash waits for its moment, no new swing may shut it out.
      if (pilot.dash(direction(walk) ?? facing)) this.#pressedAt.delete('dash');
    } else if (isFresh('strike') || isHeld('strike')) {
      if (pilot.strike(facing)) this.#pressedAt.delete('strike');
    } else if (isFresh('revive') || isHeld('revive')) {
      const mayAsk = !direction(walk) && now - this.#askedToReviveAt >= REVIVE_RETRY_MS;
      if (mayAsk && pilot.revive()) this.#askedToReviveAt = now;
    }
  }
}
