// Places and directions, in units and radians, and the whole numbers that they travel as.

import { POINT_STEPS } from '../wire/messages.js';

/** @import { Rect } from '../wire/messages.js' */
/** @typedef {{ x: number, y: number }} Vec */

export const TAU = 2 * Math.PI;
/** @type {Vec} */
export const ZERO = { x: 0, y: 0 };

/** @type {(a: Vec, b: Vec) => Vec} */
export const add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });
/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
/** @type {(v: Vec, factor: number) => Vec} */
export const scale = (v, factor) => ({ x: v.x * factor, y: v.y * factor });
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a.x * b.x + a.y * b.y;
/** @type {(v: Vec) => number} */
export const length = (v) => Math.sqrt(dot(v, v));
/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => length(sub(a, b));
/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const between = (a, b, share) => add(a, scale(sub(b, a), share));
/** @type {(v: Vec) => Vec | null} */
export const direction = (v) => (length(v) > 1e-12 ? scale(v, 1 / length(v)) : null);
/** @type {(v: Vec, most: number) => Vec} */
export const atMost = (v, most) => (length(v) > most ? scale(v, most / length(v)) : v);
/** @type {(radians: number, size?: number) => Vec} */
export const polar = (radians, size = 1) => ({ x: Math.cos(radians) * size, y: Math.sin(radians) * size });
/** @type {(v: Vec) => number} */
export const radiansOf = (v) => Math.atan2(v.y, v.x);
/** The shorter turn from one direction to another. @type {(from: number, to: number) => number} */
export const turn = (from, to) => to - from - TAU * Math.round((to - from) / TAU);
/** @type {(value: number, min?: number, max?: number) => number} */
export const clamp = (value, min = 0, max = 1) => Math.min(Math.max(value, min), max);

/** @type {(point: Vec, steps?: number) => Vec} */
export const fromPoint = (point, steps = POINT_STEPS) => ({ x: point.x / steps, y: point.y / steps });
/** @type {(place: Vec, steps: number) => Vec} */
export const toPoint = (place, steps) => ({ x: Math.round(place.x * steps), y: Math.round(place.y * steps) });
/** @type {(angle: number, steps: number) => number} */
export const fromAngle = (angle, steps) => (angle * TAU) / steps;
/** @type {(radians: number, steps: number) => number} */
export const toAngle = (radians, steps) => Math.round((radians / TAU) * steps) & (steps - 1);

/** @type {(a: Vec, b: Vec) => Rect} */
export const spanning = (a, b) => ({
  min: { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y) },
  max: { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y) },
});
/** @type {(rect: Rect, by: number) => Rect} */
export const grown = ({ min, max }, by) => ({
  min: { x: min.x - by, y: min.y - by },
  max: { x: max.x + by, y: max.y + by },
});
/** @type {(rect: Rect, to: Vec) => Vec} */
export const nearest = ({ min, max }, to) => ({ x: clamp(to.x, min.x, max.x), y: clamp(to.y, min.y, max.y) });
/** @type {(a: Rect, b: Rect) => boolean} */
export const overlaps = (a, b) =>
  a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
/** @type {(rect: Rect, point: Vec) => boolean} */
export const contains = (rect, point) => overlaps(rect, { min: point, max: point });
/** @type {(rect: Rect) => Vec} */
export const centre = (rect) => between(rect.min, rect.max, 0.5);
