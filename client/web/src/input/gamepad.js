// A gamepad's sticks and buttons.

import { ZERO } from '../core/vec.js';
import { stick } from './stick.js';

/** A worn stick rests as far out as 0.25. */
const DEAD_ZONE = 0.3;
const BUTTON_COUNT = 16;
/** The share of the left stick's tilt from which it also steps through a screen. */
const STEP_TILT = 0.6;

export class Gamepad {
  walk = ZERO;
  aim = ZERO;
  /** The axes when the pad was last in use, or first seen. @type {number[] | null} */
  #rest = null;

  /**
   * A pad that lies on the desk must not take over, wherever its axes rest: only a change counts.
   * @param {boolean} isInUse
   */
  read(isInUse) {
    const pads = navigator.getGamepads?.() ?? [];
    const pad = pads.find((one) => one?.mapping === 'standard') ?? pads.find(Boolean);
    const axes = pad?.axes.slice(0, 4) ?? [];
    const rest = (this.#rest = pad ? (this.#rest ?? axes) : null);
    const hasMoved = axes.some((axis, at) => Math.abs(axis - (rest?.[at] ?? 0)) > DEAD_ZONE);
    if (pad && (isInUse || hasMoved)) this.#rest = axes;

    const [x = 0, y = 0, aimX = 0, aimY = 0] = axes;
    [this.walk, this.aim] = [stick(x, y, DEAD_ZONE), stick(aimX, aimY, DEAD_ZONE)];
    /** @type {[code: string, isDown: boolean][]} */
    const buttons = Array.from({ length: BUTTON_COUNT }, (_, at) => [`Pad${at}`, pad?.buttons[at]?.pressed ?? false]);
    const { x: right, y: up } = this.walk;
    for (const [way, tilt] of Object.entries({ Up: up, Down: -up, Left: -right, Right: right })) {
      buttons.push([`Pad${way}`, tilt > STEP_TILT]);
    }
    return { buttons, hasMoved };
  }
}
