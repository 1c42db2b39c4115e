// The ground that a weapon covers. The client needs it only to choose between enemy and node.

import { TAU, clamp, distance, dot, length, radiansOf, turn } from './vec.js';

/** @import { PlayerRules, Shape } from '../wire/messages.js' */
/** @import { Vec } from './vec.js' */

export const DEGREE = TAU / 360;

/** How far a shape reaches, before any tolerance. @param {Shape} shape */
export const reachOf = (shape) => shape.range + (shape.type === 'Capsule' ? shape.radius : 0);

/** An arc is a sweep that starts at the body. @param {Shape & { type: 'Arc' | 'Sweep' }} shape */
export const asSweep = (shape) =>
  shape.type === 'Sweep'
    ? shape
    : { inner: 0, range: shape.range, from_deg: -shape.arc_deg / 2, to_deg: shape.arc_deg / 2 };

/**
 * Whether `shape`, pointed along the unit vector `aim`, covers the point at `offset`.
 * @param {Shape} shape @param {PlayerRules['swing']['tolerance']} tolerance
 * @param {Vec} aim @param {Vec} offset
 */
export function covers(shape, tolerance, aim, offset) {
  const local = { x: dot(offset, aim), y: offset.y * aim.x - offset.x * aim.y };
  const range = shape.range + tolerance.range;
  if (shape.type === 'Capsule') {
    return distance(local, { x: clamp(local.x, 0, range), y: 0 }) <= shape.radius + tolerance.range;
  }
  if (shape.type === 'Box') {
    return local.x >= 0 && local.x <= range && Math.abs(local.y) <= shape.half_width + tolerance.range;
  }
  const { inner, from_deg, to_deg } = asSweep(shape);
  const away = length(local);
  const aside = Math.abs(turn(radiansOf(local), ((from_deg + to_deg) / 2) * DEGREE));
  const halfArc = (Math.abs(to_deg - from_deg) / 2 + tolerance.arc_deg) * DEGREE;
  return away >= inner && away <= range && (away === 0 || aside <= halfArc);
}
