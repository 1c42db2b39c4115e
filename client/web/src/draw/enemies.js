// Enemies, the HP of those that show it, and what they throw and shoot.

import { progress } from '../core/scene.js';
import { TAU, ZERO, add, between, clamp, fromAngle, fromPoint, polar } from '../core/vec.js';
import { ANGLE_STEPS } from '../wire/messages.js';
import { BONE, DANGER, FOAM, GOLD, INK, titled } from './palette.js';
import { boulder, pot } from './silhouettes.js';

/** @import { Enemy, Scene } from '../core/scene.js' */
/** @import { Bestiary } from './bestiary.js' */
/** @import { Effects } from './effects.js' */
/** @import { Pen } from './pen.js' */

/** A windup takes its shape in this share of the warning, so it can be read from the start. */
const SNAP = 0.3;
const HEALTH = '#e879b9';

/** @param {Pen} pen @param {Enemy} enemy @param {Scene} scene @param {Bestiary} bestiary @param {Effects} effects */
export function drawEnemy(pen, enemy, scene, bestiary, effects) {
  const { phase, span, kind } = enemy.status;
  const { radius } = scene.rulebook.kinds[kind];
  const { draw, hide, tails } = bestiary.looks(scene.rulebook, kind);
  const { pos, isStopped } = effects.enemyPose(enemy, scene.tick);
  const threat = bestiary.threatOf(enemy, scene);
  const passed = progress(span, scene.tick);
  const stance = { wind: 0, blow: 0, gait: Math.sin(4 * pos.x + 3 * pos.y), hide, throws: threat?.area.shape.type === 'Circle' };
  let [facing, size] = [enemy.facing, radius * 1.1];
  if (threat) {
    facing = fromAngle(threat.area.aim, ANGLE_STEPS);
    stance.blow = clamp(1.5 * threat.struck);
    stance.wind = (0.75 * clamp(0.3 + threat.warned / SNAP) + 0.25 * threat.warned) * (1 - stance.blow);
  } else if (phase === 'Recovery') {
    stance.blow = (1 - passed) ** 3;
  } else if (phase === 'Staggered') {
    facing += 0.35 * Math.sin(scene.tick / 4);
  } else if (phase === 'Dead' && !isStopped) {
    pen.ctx.globalAlpha = 0.55 * (1 - passed);
    [facing, size] = [facing + Math.sqrt(passed), size * (0.9 - 0.3 * passed)];
  }

  pen.shadow(pos, radius);
  pen.flash = isStopped ? FOAM : null;
  pen.at(pos, facing, isStopped ? size * 1.15 : size, () => {
    for (let tail = 0; tail < tails; tail++) {
      pen.at(ZERO, TAU / 2 + 0.5 * (tail - (tails - 1) / 2), 1, () => {
        pen.limb([0.4, 0, 1.7, 0.1 * stance.gait], hide, 0.14);
        pen.oval(1.8, 0.1 * stance.gait, 0.22).fill(BONE);
      });
    }
    draw(pen, stance);
  });
  pen.flash = null;
  pen.ctx.globalAlpha = 1;
  if (phase === 'Staggered') drawStars(pen, add(pos, { x: 0, y: radius + 0.3 }), scene.tick);
}

/** @param {Pen} pen @param {{ x: number, y: number }} above @param {number} tick */
function drawStars(pen, above, tick) {
  for (const third of [0, 1, 2]) {
    const { x, y } = polar(tick / 9 + (third * TAU) / 3, 0.45);
    pen.at(add(above, { x, y: y * 0.35 }), 0, 0.15, () =>
      pen.polygon([1, 0, 0.3, 0.3, 0, 1, -0.3, 0.3, -1, 0, -0.3, -0.3, 0, -1, 0.3, -0.3]).fill(GOLD));
  }
}

/** A bar over each enemy whose kind shows its HP. One that is alone of its kind is named too.
 * @param {Pen} pen @param {Enemy[]} enemies @param {Scene} scene
 */
export function drawHealth(pen, enemies, { rulebook }) {
  const shown = enemies.filter(({ status }) => status.hp !== null && status.phase !== 'Dead');
  /** @type {number[]} */
  const counts = [];
  for (const { status: { kind } } of shown) counts[kind] = (counts[kind] ?? 0) + 1;
  for (const { pos, status: { kind, hp } } of shown) {
    const { name, radius, max_hp } = rulebook.kinds[kind];
    if (!hp || !max_hp) continue;
    const [half, y, height] = [Math.max(1.4 * radius, 0.55), pos.y + 1.5 * radius + 0.35, clamp(0.25 * radius, 0.14, 0.3)];
    const left = pos.x - half;
    /** @param {number} right */
    const bar = (right) => pen.polygon([left, y, right, y, right, y + height, left, y + height]);
    bar(left + 2 * half).fill(`${INK}cc`);
    bar(left + 2 * half * clamp(hp / max_hp, 0.02)).fill(HEALTH, false);
    if (counts[kind] === 1) pen.label(titled(name), { x: pos.x, y: y + height + 0.8 * pen.nameSize }, 1.1 * pen.nameSize, FOAM);
  }
}

/** @param {Pen} pen @param {Scene} scene @param {Bestiary} bestiary */
export function drawMissiles(pen, scene, bestiary) {
  for (const enemy of scene.enemies) {
    const threat = bestiary.threatOf(enemy, scene);
    if (threat?.area.shape.type !== 'Circle' || threat.struck === 0) continue;
    const below = between(enemy.pos, fromPoint(threat.area.origin), threat.struck);
    const height = 4 * threat.struck * (1 - threat.struck);
    const isBoss = bestiary.formOf(scene.rulebook.kinds[enemy.status.kind], enemy.status.kind) === 'tide_warden';
    const [missile, size] = isBoss ? [boulder, 0.6] : [pot, 0.3];
    pen.shadow(below, 0.75 * size);
    pen.at(add(below, { x: 0, y: 1.6 * height }), scene.tick / 5, size * (1 + 0.4 * height), () => missile(pen));
  }
  for (const { pos, facing, status } of scene.bolts) {
    pen.at(pos, facing, 0.5 + scene.rulebook.kinds[status.kind].radius, () => {
      pen.polygon([0, 0.16, -1.9, 0, 0, -0.16]).fill(DANGER, false);
      pen.polygon([0.4, 0, -0.1, 0.17, -0.6, 0, -0.1, -0.17]).fill(GOLD);
    });
  }
}
