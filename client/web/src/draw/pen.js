// The few marks that everything is drawn with: flat shapes with an ink outline.

import { TAU } from '../core/vec.js';
import { INK, SHADOW } from './palette.js';

/** @import { Vec } from '../core/vec.js' */

const OUTLINE = 0.06;
const FONT = '"Avenir Next", "Segoe UI", system-ui, "Liberation Sans", sans-serif';

export class Pen {
  /** While set, every shape is this colour, as in a hit's flash. @type {string | null} */
  flash = null;
  /** The outline's width in the present units. */
  outline = OUTLINE;
  /** The size of a name, in units. It is larger on a small screen, so that it can still be read. */
  nameSize = 1;

  /** @param {CanvasRenderingContext2D} ctx */
  constructor(ctx) {
    this.ctx = ctx;
  }

  /** Draws with the origin at `pos`, +x along `angle`, and `size` as the unit.
   * @param {Vec} pos @param {number} angle @param {number} size @param {() => void} draw
   */
  at(pos, angle, size, draw) {
    const { ctx, outline } = this;
    ctx.save();
    ctx.translate(pos.x, pos.y);
    ctx.rotate(angle);
    ctx.scale(size, size);
    this.outline /= size;
    draw();
    this.outline = outline;
    ctx.restore();
  }

  /** Draws once as given and once mirrored in the x axis. @param {(side: number) => void} draw */
  mirrored(draw) {
    draw(1);
    this.ctx.scale(1, -1);
    draw(-1);
    this.ctx.scale(1, -1);
  }

  /** Fills the present path. @param {string} colour */
  fill(colour, isOutlined = true) {
    if (isOutlined) this.stroke(INK, 2 * this.outline);
    this.ctx.fillStyle = this.flash ?? colour;
    this.ctx.fill();
  }

  /** @param {string} colour @param {number} width */
  stroke(colour, width) {
    const { ctx } = this;
    ctx.strokeStyle = colour;
    ctx.lineWidth = width;
    ctx.lineJoin = ctx.lineCap = 'round';
    ctx.stroke();
  }

  /** Begins a path through x, y, x, y and so on. @param {number[]} points */
  path(points) {
    this.ctx.beginPath();
    for (let at = 0; at < points.length; at += 2) this.ctx.lineTo(points[at], points[at + 1]);
    return this;
  }

  /** @param {number[]} points */
  polygon(points) {
    this.path(points).ctx.closePath();
    return this;
  }

  /** @param {number} x @param {number} y @param {number} radius */
  oval(x, y, radius, across = radius) {
    this.ctx.beginPath();
    this.ctx.ellipse(x, y, radius, across, 0, 0, TAU);
    return this;
  }

  /** An outlined line. @param {number[]} points @param {string} colour @param {number} width */
  limb(points, colour, width) {
    this.path(points).stroke(INK, width + 2 * this.outline);
    this.stroke(this.flash ?? colour, width);
  }

  /** Part of a ring, clockwise from the top.
   * @param {Vec} pos @param {number} radius @param {number} share @param {string} colour @param {number} width
   */
  dial({ x, y }, radius, share, colour, width) {
    if (share <= 0) return;
    this.ctx.beginPath();
    this.ctx.arc(x, y, radius, TAU / 4, TAU / 4 - TAU * share, true);
    this.stroke(colour, width);
  }

  /** @param {Vec} pos @param {number} radius */
  shadow({ x, y }, radius) {
    this.oval(x + 0.15 * radius, y - 0.4 * radius, 1.15 * radius, 0.95 * radius).fill(SHADOW, false);
  }

  /** Upright text, whichever way y runs.
   * @param {string} text @param {Vec} pos @param {number} size @param {string} colour
   */
  label(text, pos, size, colour) {
    const { ctx } = this;
    const world = ctx.getTransform();
    const { x, y } = world.transformPoint(pos);
    const pixels = Math.round(size * Math.abs(world.a));
    ctx.resetTransform();
    ctx.font = `700 ${pixels}px ${FONT}`;
    ctx.textAlign = 'center';
    ctx.textBaseline = 'middle';
    ctx.lineJoin = 'round';
    ctx.lineWidth = pixels / 4;
    ctx.strokeStyle = INK;
    ctx.strokeText(text, x, y);
    ctx.fillStyle = colour;
    ctx.fillText(text, x, y);
    ctx.setTransform(world);
  }
}
