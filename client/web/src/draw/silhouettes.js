// The bodies of enemies, seen from above and facing +x, with the body's radius as the unit. Each
// has its own outline at rest and another as it winds up, so neither depends on colour.

import { ZERO } from '../core/vec.js';
import { BONE, DANGER, GOLD, INK, STEEL, WOOD } from './palette.js';

/** @import { Pen } from './pen.js' */
/**
 * @typedef {object} Stance
 * @property {number} wind From 0 to 1 through the telegraph, and back to 0 as the blow goes out.
 * @property {number} blow From 0 to 1 as the blow goes out, and back to 0 through the recovery.
 * @property {number} gait Between -1 and 1, with each step.
 * @property {string} hide
 * @property {boolean} throws Whether the attack under way is a throw.
 * @typedef {(pen: Pen, stance: Stance) => void} Silhouette
 */

/** @param {Pen} pen @param {number} x @param {number} apart @param {number} wind */
const eyes = (pen, x, apart, wind) =>
  pen.mirrored(() => pen.oval(x, apart, 0.15, 0.11).fill(wind > 0 ? DANGER : INK, false));

/** An arrowhead. It throws two blades wide open, then scissors them shut. @type {Silhouette} */
const rusher = (pen, { wind, blow, gait, hide }) => {
  pen.ctx.translate(0.7 * blow - 0.35 * wind, 0);
  pen.mirrored((side) =>
    pen.at({ x: 0.1, y: 0.6 }, 2.65 - 1.3 * wind - 2.8 * blow + 0.12 * gait * side, 1 + 0.35 * (wind + blow), () =>
      pen.polygon([0, 0.16, 0.8, 0.1, 1.55, -0.4, 0.7, -0.3, 0, -0.16]).fill(BONE)));
  pen.polygon([1.35, 0, -0.3, 0.85, -1, 0.75, -0.55, 0, -1, -0.75, -0.3, -0.85]).fill(hide);
  pen.polygon([1.35, 0, 0.15, 0.52, -0.05, 0, 0.15, -0.52]).fill(BONE, false);
  eyes(pen, 0.42, 0.2, wind);
};

/** A ball with a pack of pots. It swings a big one far out behind. @type {Silhouette} */
const spacer = (pen, { wind, blow, gait, hide }) => {
  for (const [x, y] of [[-0.75, 0.7], [-0.75, -0.7], [-1.1, 0]]) pen.oval(x, y + 0.05 * gait, 0.42).fill(WOOD);
  const hand = { x: 0.6 - 1.5 * wind + 1.2 * blow, y: -1.05 - 1.1 * wind + 0.6 * blow };
  pen.limb([0, -0.5, hand.x, hand.y], hide, 0.3);
  if (blow === 0) pen.at(hand, 0, 0.36 + 0.42 * wind, () => pot(pen));
  pen.oval(0, 0, 0.92).fill(hide);
  pen.oval(0.35, 0, 0.48, 0.55).fill(BONE, false);
  eyes(pen, 0.48, 0.23, wind);
};

/** What a thrower throws. @param {Pen} pen */
export function pot(pen) {
  pen.oval(0, 0, 1).fill('#e8873c');
  pen.oval(0.15, 0.15, 0.45).fill(GOLD, false);
}

/** A slab behind a shield. It hauls a maul back, then sweeps it across. @type {Silhouette} */
const bulwark = (pen, { wind, blow, gait, hide }) => {
  pen.ctx.rotate(0.6 * blow - 0.45 * wind + 0.05 * gait);
  pen.at({ x: 0, y: -0.85 }, -0.35 - 1.35 * wind + 1.1 * blow, 1, () => {
    const reach = 0.85 + 0.9 * Math.max(wind, blow);
    pen.limb([0, 0, reach, 0], WOOD, 0.18);
    pen.polygon([reach - 0.25, 0.48, reach + 0.35, 0.48, reach + 0.35, -0.48, reach - 0.25, -0.48]).fill(STEEL);
  });
  pen.polygon([0.5, 0.75, 0.2, 1.05, -0.6, 1.05, -0.85, 0.6, -0.85, -0.6, -0.6, -1.05, 0.2, -1.05, 0.5, -0.75]).fill(hide);
  pen.mirrored(() => pen.polygon([0.2, 0.55, 0.1, 0.95, -0.5, 0.95, -0.6, 0.55]).fill(`${INK}44`, false));
  pen.oval(0, 0, 0.42).fill(BONE);
  eyes(pen, 0.14, 0.18, wind);
  pen.at(ZERO, 0.25 + 0.9 * Math.max(wind, blow), 1, () =>
    pen.polygon([0.68, 0.85, 0.95, 0.75, 1.12, 0, 0.95, -0.75, 0.68, -0.85]).fill(BONE));
};

/** @param {Pen} pen @param {number} x @param {number} span @param {number} wind */
function bow(pen, x, span, wind) {
  const tip = { x: x - 0.45 - 0.3 * wind, y: span * (1 + 0.3 * wind) };
  pen.path([tip.x, tip.y, tip.x - 1.1 * wind, 0, tip.x, -tip.y]).stroke(BONE, 0.07);
  pen.limb([tip.x, tip.y, x - 0.1, tip.y / 2, x, 0, x - 0.1, -tip.y / 2, tip.x, -tip.y], BONE, 0.18);
}

/** @param {Pen} pen @param {number} wind */
function quarrel(pen, wind) {
  if (wind === 0) return;
  const point = 1.4 + 1.3 * wind;
  pen.limb([0.2, 0, point, 0], GOLD, 0.13);
  pen.polygon([point + 0.55, 0, point - 0.1, 0.3, point - 0.1, -0.3]).fill(GOLD);
}

/** A thin kite with a bow. The bow spreads and a long bolt slides out. @type {Silhouette} */
const shooter = (pen, { wind, blow, gait, hide }) => {
  pen.ctx.translate(-0.35 * blow, 0);
  pen.polygon([0.75, 0, 0.1, 0.72, -1.6, 0.2 * gait, 0.1, -0.72]).fill(hide);
  bow(pen, 1.3, 1.15, wind);
  pen.oval(0.1, 0, 0.42).fill(BONE);
  eyes(pen, 0.22, 0.19, wind);
  quarrel(pen, wind);
};

/** A crowned star with two bows. Its spines flare as it draws. @type {Silhouette} */
const eliteShooter = (pen, { wind, blow, gait, hide }) => {
  pen.ctx.translate(-0.25 * blow, 0);
  for (const angle of [1.75, 2.45, Math.PI, -2.45, -1.75]) {
    pen.at(ZERO, angle + 0.04 * gait, 1, () => pen.polygon([0.6, 0.28, 1.3 + 0.5 * wind, 0, 0.6, -0.28]).fill(GOLD));
  }
  pen.polygon([0.9, 0, 0.45, 0.78, -0.45, 0.78, -0.9, 0, -0.45, -0.78, 0.45, -0.78]).fill(hide);
  pen.at(ZERO, 0, 0.75, () => {
    bow(pen, 1.25, 1.45, wind);
    bow(pen, 1.75, 0.95, wind);
    pen.oval(-0.1, 0, 0.52).fill(BONE);
    eyes(pen, 0.1, 0.22, wind);
    quarrel(pen, wind);
  });
};

/** Long, with six legs. It bunches up and gapes, then shoots out straight. @type {Silhouette} */
const crawler = (pen, { wind, blow, gait, hide }) => {
  const stretch = 1 - 0.55 * wind + 0.35 * blow;
  const head = 0.6 - 0.55 * wind + 0.4 * blow;
  pen.mirrored((side) => {
    for (const leg of [0, 1, 2]) {
      const hip = head - (0.4 + 0.5 * leg) * stretch;
      const foot = hip + (1 - leg) * (0.55 + 0.6 * wind) + 0.25 * gait * side * (leg === 1 ? -1 : 1) - 0.8 * blow;
      const out = 1.3 + 0.55 * wind - 0.4 * blow;
      pen.limb([hip, 0.3, (hip + foot) / 2 + 0.15, out * 0.75, foot - 0.1, out], BONE, 0.11);
    }
    pen.at({ x: head + 0.2, y: 0.28 }, 0.9 * wind - 0.1, 1 + 0.5 * wind, () =>
      pen.polygon([0, 0.18, 0.55, 0.22, 0.95, -0.15, 0.45, -0.02, 0, -0.14]).fill(BONE));
  });
  for (const [back, radius] of [[1.9, 0.33], [1.35, 0.5], [0.7, 0.62], [0, 0.52]]) {
    pen.oval(head - back * stretch, 0.06 * gait * back, radius).fill(hide);
  }
  eyes(pen, head + 0.16, 0.22, wind);
};

/** What a boss throws. @param {Pen} pen */
export function boulder(pen) {
  pen.polygon([1, 0.2, 0.5, 0.9, -0.4, 0.95, -1, 0.3, -0.75, -0.65, 0.1, -1, 0.8, -0.6]).fill('#9aa3b2');
  pen.polygon([0.5, 0.55, -0.3, 0.65, -0.55, 0.1, 0.2, -0.05]).fill('#c3cad6', false);
}

/** A spiked shell with two great claws. It cocks one to sweep, and lifts a boulder in both to throw. @type {Silhouette} */
const warden = (pen, { wind, blow, gait, hide, throws }) => {
  if (!throws) pen.ctx.rotate(0.45 * blow - 0.3 * wind);
  pen.mirrored((side) => {
    for (const leg of [0, 1, 2]) {
      pen.at(ZERO, 1.75 + 0.45 * leg + 0.1 * gait * side * (leg === 1 ? -1 : 1), 1, () => pen.limb([0.6, 0, 1.1, 0.08, 1.3, -0.1], BONE, 0.1));
    }
    const sweeps = !throws && side < 0;
    const angle = throws ? 0.35 - 0.75 * wind : sweeps ? 0.35 + 1.5 * wind - 1.1 * blow : 0.35;
    const reach = 0.5 + (sweeps ? 0.45 * Math.max(wind, blow) : 0);
    pen.at({ x: 0.3, y: 0.65 }, angle, 1, () => {
      pen.limb([0, 0, reach, 0], hide, 0.22);
      pen.at({ x: reach, y: 0 }, -0.5, sweeps ? 1 + 0.3 * wind : 1, () =>
        pen.polygon([-0.15, 0, 0.1, 0.3, 0.5, 0.28, 0.8, 0, 0.3, 0.02, 0.6, -0.2, 0.15, -0.26]).fill(BONE));
    });
  });
  pen.polygon([0.85, 0.25, 0.5, 0.8, -0.2, 0.95, -0.8, 0.6, -0.95, 0, -0.8, -0.6, -0.2, -0.95, 0.5, -0.8, 0.85, -0.25]).fill(hide);
  for (const [x, y] of [[-0.05, 0.5], [-0.05, -0.5], [-0.35, 0]]) pen.polygon([x + 0.15, y, x, y + 0.16, x - 0.4, y, x, y - 0.16]).fill(GOLD);
  pen.oval(0.58, 0, 0.3, 0.42).fill(BONE);
  pen.at({ x: 0.64, y: 0 }, 0, 0.7, () => eyes(pen, 0, 0.26, wind));
  if (throws && blow === 0) pen.at({ x: 1.35 - 0.35 * wind, y: 0 }, 0, 0.2 + 0.35 * wind, () => boulder(pen));
};

/** A target on a crossbar. @type {Silhouette} */
const dummy = (pen, { hide }) => {
  pen.limb([0, 1.55, 0, -1.55], WOOD, 0.32);
  pen.limb([1.3, 0, -1.3, 0], WOOD, 0.32);
  pen.oval(0, 0, 0.95).fill(hide);
  pen.oval(0, 0, 0.58).stroke(WOOD, 0.18);
  pen.oval(0, 0, 0.2).fill(WOOD, false);
};

/** A horned lump, for a kind whose attack has not been seen yet. @type {Silhouette} */
const stranger = (pen, { gait, hide }) => {
  pen.mirrored(() => pen.polygon([0.2, 0.85, 1.35, 0.9, 0.75, 0.4]).fill(BONE));
  pen.oval(0, 0, 1 + 0.05 * gait, 1 - 0.05 * gait).fill(hide);
  eyes(pen, 0.5, 0.3, 0);
};

/** By the names of the built-in kinds. */
export const FORMS = {
  rusher: { draw: rusher, hide: '#c2568f' },
  spacer: { draw: spacer, hide: '#9a6ad6' },
  bulwark: { draw: bulwark, hide: '#7a6aa6' },
  shooter: { draw: shooter, hide: '#d9834f' },
  elite_shooter: { draw: eliteShooter, hide: '#8c3f78' },
  crawler: { draw: crawler, hide: '#b07ab0' },
  tide_warden: { draw: warden, hide: '#83467f' },
  dummy: { draw: dummy, hide: '#d9bd7c' },
  stranger: { draw: stranger, hide: '#a5688f' },
};
