// What a stick's tilt means, on a gamepad or under a thumb.

import { ZERO, length, scale } from '../core/vec.js';

/** A stick rarely reaches 1 in every direction. */
const FULL_TILT = 0.9;

/** A direction with y up, and a length from 0 to 1. @param {number} x @param {number} down @param {number} deadZone */
export function stick(x, down, deadZone) {
  const tilt = length({ x, y: down });
  const share = Math.min((tilt - deadZone) / (FULL_TILT - deadZone), 1);
  return share > 0 ? scale({ x, y: -down }, share / tilt) : ZERO;
}
