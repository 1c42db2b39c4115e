// Walls, doors, water and the edge of a land: what stops a body, and what stops sight.

import {
  add, contains, direction, distance, dot, grown, length, nearest, overlaps, scale, spanning, sub,
} from './vec.js';

/** @import { LandMap, Rect } from '../wire/messages.js' */
/** @import { Vec } from './vec.js' */

/** How far short of a surface a slide stops, so that rounding never leaves a body inside it. */
const SKIN = 1e-7;
/** A step that leans into a surface by less than this runs along it. */
const GRAZE = 1e-10;
const MAX_DEFLECTIONS = 3;
/** A door that shut on a body by more than this lets it walk out on either side. */
const DOOR_OVERLAP = 0.01;

/** Four rectangles, `depth` deep, around a land. @type {(size: Vec, depth: number) => Rect[]} */
export const frameOf = (size, depth) => {
  const { min, max } = grown({ min: { x: 0, y: 0 }, max: size }, depth);
  return [
    { min, max: { x: 0, y: max.y } },
    { min, max: { x: max.x, y: 0 } },
    { min: { x: size.x, y: min.y }, max },
    { min: { x: min.x, y: size.y }, max },
  ];
};

export class Terrain {
  #walls;
  #solid;
  #shutDoors;

  /** @param {LandMap} map @param {(door: number) => boolean} isShut */
  constructor(map, isShut) {
    this.#shutDoors = () => map.doors.filter((_, door) => isShut(door)).map(({ area }) => area);
    this.#walls = map.walls;
    this.#solid = [...map.walls, ...map.water, ...frameOf(map.size, 1)];
  }

  /**
   * Where a body ends when it tries to move by `step`.
   * @param {Vec} from @param {Vec} step @param {number} radius
   */
  slide(from, step, radius) {
    if (step.x === 0 && step.y === 0) return from;
    const reach = grown(spanning(from, from), length(step) + radius);
    const near = this.#solid.filter((rect) => overlaps(rect, reach));
    const doors = this.#shutDoors();
    let [pos, rest] = [from, step];
    for (let tries = 0; tries < MAX_DEFLECTIONS; tries++) {
      const barring = doors.filter((door) => distance(pos, nearest(door, pos)) >= radius - DOOR_OVERLAP);
      const contacts = [...near, ...barring].flatMap((rect) => sweep(pos, rest, radius, rect) ?? []);
      if (contacts.length === 0) return add(pos, rest);
      const { at, normal } = contacts.reduce((first, next) => (next.at < first.at ? next : first));
      pos = add(pos, scale(rest, Math.max(at - SKIN / length(rest), 0)));
      rest = scale(sub(rest, scale(normal, dot(rest, normal))), 1 - at);
      if (dot(rest, step) <= 0) break;
    }
    return pos;
  }

  /** @param {Vec} from @param {Vec} to */
  hasSight(from, to) {
    const doors = this.#shutDoors().filter((door) => !contains(door, from) && !contains(door, to));
    return [...this.#walls, ...doors].every((wall) => entry(from, sub(to, from), wall) === null);
  }
}

/**
 * The share of `step` after which a point is first in `rect`.
 * @param {Vec} from @param {Vec} step @param {Rect} rect
 */
function entry(from, step, { min, max }) {
  let [enter, exit] = [0, 1];
  for (const axis of /** @type {const} */ (['x', 'y'])) {
    if (step[axis] !== 0) {
      const [a, b] = [min, max].map((corner) => (corner[axis] - from[axis]) / step[axis]);
      enter = Math.max(enter, Math.min(a, b));
      exit = Math.min(exit, Math.max(a, b));
    } else if (from[axis] < min[axis] || from[axis] > max[axis]) {
      return null;
    }
  }
  return enter <= exit ? enter : null;
}

/**
 * A circle's first contact with `rect`. One that overlaps it can leave, but cannot go deeper.
 * @param {Vec} from @param {Vec} step @param {number} radius @param {Rect} rect
 */
function sweep(from, step, radius, rect) {
  let at = entry(from, step, grown(rect, radius));
  if (at === null) return null;
  const entered = add(from, scale(step, at));
  const corner = nearest(rect, entered);
  const outward = sub(entered, corner);
  // The grown rectangle has square corners where the true outline has round ones.
  if (outward.x !== 0 && outward.y !== 0 && dot(outward, outward) > radius * radius) {
    at = circleEntry(sub(from, corner), step, radius);
    if (at === null) return null;
  }
  const touch = add(from, scale(step, at));
  const normal = direction(sub(touch, nearest(rect, touch)));
  return normal && dot(step, normal) < -GRAZE ? { at, normal } : null;
}

/** @param {Vec} offset From the circle's centre. @param {Vec} step @param {number} radius */
function circleEntry(offset, step, radius) {
  const closing = -dot(offset, step);
  const discriminant = closing ** 2 - dot(step, step) * (dot(offset, offset) - radius ** 2);
  if (closing <= 0 || discriminant < 0) return null;
  const at = (closing - Math.sqrt(discriminant)) / dot(step, step);
  return at <= 1 ? Math.max(at, 0) : null;
}
