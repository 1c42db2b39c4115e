// The ground that an attack will hit, and how soon. The fill meets the edge as the blow lands.

import { progress } from '../core/scene.js';
import { TAU, fromAngle, fromPoint } from '../core/vec.js';
import { ANGLE_STEPS, POINT_STEPS } from '../wire/messages.js';
import { DANGER, DANGER_EDGE } from './palette.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Area } from '../wire/messages.js' */
/** @import { Pen } from './pen.js' */

const BURST_TICKS = 25;

/** @param {Pen} pen @param {{ area: Area, share: number }[]} threats */
export function drawTelegraphs(pen, threats) {
  /** @param {(shape: Area['shape'], share: number) => void} draw */
  const layer = (draw) => {
    for (const { area, share } of threats) {
      pen.at(fromPoint(area.origin), fromAngle(area.aim, ANGLE_STEPS), 1, () => draw(area.shape, share));
    }
  };
  layer((shape, share) => {
    pen.ctx.globalAlpha = 0.26;
    trace(pen, shape, 1).fill(DANGER, false);
    pen.ctx.globalAlpha = 0.72;
    trace(pen, shape, share).fill(DANGER, false);
  });
  // Edges go on top, so that one area never hides where another ends.
  layer((shape, share) => trace(pen, shape, 1).stroke(share > 0.8 ? DANGER_EDGE : DANGER, 0.07));
}

/** The hazards that have yet to fall. @param {Pick<Scene, 'hazards' | 'tick'>} scene */
export const hazardThreats = ({ hazards, tick }) =>
  hazards.filter(({ span }) => tick <= span.end).map(({ area, span }) => ({ area, share: progress(span, tick) }));

/** No body deals a hazard's blow, so the ground flashes as it falls. @param {Pen} pen @param {Scene} scene */
export function drawBursts(pen, { hazards, tick }) {
  for (const { area, span } of hazards.filter(({ span: { end } }) => tick > end && tick < end + BURST_TICKS)) {
    pen.at(fromPoint(area.origin), fromAngle(area.aim, ANGLE_STEPS), 1, () => {
      pen.ctx.globalAlpha = 0.7 * (1 - (tick - span.end) / BURST_TICKS);
      trace(pen, area.shape, 1).fill(DANGER_EDGE, false);
    });
  }
}

/** The first `share` of a shape, from its origin outward.
 * @param {Pen} pen @param {Area['shape']} shape @param {number} share
 */
function trace(pen, shape, share) {
  const { ctx } = pen;
  ctx.beginPath();
  if (shape.type === 'Sector') {
    const half = fromAngle(shape.half_arc, ANGLE_STEPS);
    ctx.moveTo(0, 0);
    ctx.arc(0, 0, (shape.range / POINT_STEPS) * share, -half, half);
  } else if (shape.type === 'Circle') {
    ctx.arc(0, 0, (shape.radius / POINT_STEPS) * share, 0, TAU);
  } else {
    const radius = shape.radius / POINT_STEPS;
    ctx.arc((shape.length / POINT_STEPS) * share, 0, radius, -TAU / 4, TAU / 4);
    ctx.arc(0, 0, radius, TAU / 4, -TAU / 4);
  }
  ctx.closePath();
  return pen;
}
