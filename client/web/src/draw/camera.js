// Which part of a land is on the screen.

import { ZERO, add, atMost, scale, sub } from '../core/vec.js';

/** @import { Vec } from '../core/vec.js' */
/** @import { Rect } from '../wire/messages.js' */

/** How far the camera may trail, in units. The view is wider by as much. */
const MAX_LAG = 0.5;
const FOLLOW_MS = 70;
/** More than this costs frames on a laptop and shows nothing new. */
const MAX_PIXELS = 2560 * 1600;

export class Camera {
  centre = ZERO;
  /** Canvas pixels to a unit. It is whole, so that pieces of ground meet without a seam. */
  zoom = 1;
  #canvas;
  #density = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** Nothing hurts from beyond `viewRadius`, so that much is shown on every side.
   * @param {Vec} target @param {number} viewRadius @param {number} elapsedMs
   */
  follow(target, viewRadius, elapsedMs) {
    const canvas = this.#canvas;
    const [across, down] = [Math.max(innerWidth, 1), Math.max(innerHeight, 1)];
    this.#density = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (across * down)));
    const [width, height] = [across, down].map((side) => Math.ceil(side * this.#density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.zoom = Math.max(Math.floor(Math.min(width, height) / (2 * (viewRadius + MAX_LAG))), 1);
    const lag = scale(sub(this.centre, target), Math.exp(-elapsedMs / FOLLOW_MS));
    this.centre = add(target, atMost(lag, MAX_LAG));
  }

  /** The size of a CSS pixel, in units. */
  get pixel() {
    return this.#density / this.zoom;
  }

  /** @returns {Rect} */
  get bounds() {
    const half = scale({ x: this.#canvas.width, y: this.#canvas.height }, 0.5 / this.zoom);
    return { min: sub(this.centre, half), max: add(this.centre, half) };
  }

  /** Makes `ctx` draw in units, y up. @param {CanvasRenderingContext2D} ctx @param {Vec} shake */
  aim(ctx, shake) {
    const { min, max } = this.bounds;
    const [x, y] = [shake.x - min.x, shake.y + max.y].map((units) => Math.round(units * this.zoom));
    ctx.setTransform(this.zoom, 0, 0, -this.zoom, x, y);
  }

  /** @param {Vec} pointer In CSS pixels. */
  toWorld(pointer) {
    const { min, max } = this.bounds;
    const offset = scale(pointer, this.pixel);
    return { x: min.x + offset.x, y: max.y - offset.y };
  }
}
