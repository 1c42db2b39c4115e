// What stands on the ground and changes: gates, doors, harvest nodes and the rising tide.

import { tideAt } from '../core/tide.js';
import { TAU, centre, fromPoint, sub } from '../core/vec.js';
import { minutes } from '../hud/dom.js';
import { FLOOD, FOAM, GOLD, INK, SEA, SHADOW, WOOD, materialColour, noise, titled } from './palette.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Rect } from '../wire/messages.js' */
/** @import { Pen } from './pen.js' */

const OPEN_GATE = '#8fe8dc';
const IRON = '#59626e';
const PLANK = 0.5;

/** A gate is a jetty, lit while its land is docked. @param {Pen} pen @param {Scene} scene */
export function drawGates(pen, { map, rulebook, tick }) {
  const { ctx } = pen;
  for (const { to, area } of map.gates) {
    const { min, max } = area;
    const { isDocked } = tideAt(rulebook.lands[to], tick);
    const [width, height] = [max.x - min.x, max.y - min.y];
    const outline = () => pen.polygon([min.x, min.y, max.x, min.y, max.x, max.y, min.x, max.y]);
    outline().fill(isDocked ? '#85694a' : '#46504f');
    ctx.beginPath();
    for (let at = PLANK; at < Math.max(width, height); at += PLANK) {
      ctx.moveTo(...(width > height ? place(min.x + at, min.y) : place(min.x, min.y + at)));
      ctx.lineTo(...(width > height ? place(min.x + at, max.y) : place(max.x, min.y + at)));
    }
    pen.stroke('rgb(16 22 31 / 0.3)', 0.05);
    if (isDocked) {
      ctx.setLineDash([0.45, 0.35]);
      ctx.lineDashOffset = -tick / 120;
      outline().stroke(OPEN_GATE, 0.1);
      ctx.setLineDash([]);
    }
    for (const x of [min.x, max.x]) {
      for (const y of [min.y, max.y]) pen.oval(x, y, 0.17).fill(isDocked ? OPEN_GATE : '#687372');
    }
  }
}

/** @type {(x: number, y: number) => [number, number]} */
const place = (x, y) => [x, y];

/** @param {Pen} pen @param {Scene} scene */
export function labelGates(pen, { map, rulebook, tick }) {
  for (const { to, area } of map.gates) {
    const { isDocked, left } = tideAt(rulebook.lands[to], tick);
    const { x, y } = centre(area);
    const colour = isDocked ? FOAM : '#a9b5b4';
    pen.label(titled(rulebook.lands[to].name), { x, y: isDocked ? y : y + 0.28 }, 0.5, colour);
    if (!isDocked) pen.label(`in ${minutes(left)}`, { x, y: y - 0.3 }, 0.4, colour);
  }
}

/** A shut door is a barred gate across all the ground that it blocks. An open one leaves its sill and posts.
 * @param {Pen} pen @param {Scene} scene
 */
export function drawDoors(pen, { doors }) {
  for (const { area, isShut } of doors) {
    const size = sub(area.max, area.min);
    const [long, deep] = [Math.max(size.x, size.y) / 2, Math.min(size.x, size.y) / 2];
    /** @type {(from: number, to: number, half: number) => Pen} */
    const strip = (from, to, half) => pen.polygon([from, -half, to, -half, to, half, from, half]);
    pen.at(centre(area), size.x >= size.y ? 0 : TAU / 4, 1, () => {
      strip(-long, long, deep).fill(isShut ? WOOD : SHADOW, isShut);
      const bars = Math.ceil((2 * long) / PLANK);
      for (let bar = 1; bar < bars; bar++) {
        const at = long * ((2 * bar) / bars - 1);
        if (isShut) pen.path([at, -deep, at, deep]).stroke(`${INK}66`, 0.05);
        else pen.oval(at, 0, 0.06).fill(`${INK}88`, false);
      }
      if (isShut) {
        strip(-long, long, Math.min(deep / 3, 0.14)).fill(IRON);
        pen.oval(0, 0, Math.min(deep, 0.26)).fill(GOLD);
        pen.oval(0, 0, Math.min(deep, 0.26) / 3).fill(INK, false);
      }
      for (const end of [-long, long]) strip(end - 0.1, end + 0.1, deep).fill(isShut ? IRON : OPEN_GATE);
    });
  }
}

/** A node has a shard for each charge that is left, up to five. @param {Pen} pen @param {Scene} scene */
export function drawNodes(pen, { nodes, rulebook }) {
  for (const { id, pos, material, charges } of nodes) {
    const colour = materialColour(rulebook.materials[material]);
    pen.at(fromPoint(pos), 0, 1, () => {
      pen.oval(0.05, -0.15, 0.6, 0.36).fill('rgb(8 14 22 / 0.3)', false);
      pen.polygon([-0.5, -0.15, -0.3, 0.12, 0.3, 0.14, 0.5, -0.12, 0.25, -0.32, -0.28, -0.3]).fill(charges ? WOOD : '#59605c');
      for (const lean of [0, 0.55, -0.55, 1.05, -1.05].slice(0, charges).reverse()) {
        const size = 0.85 - 0.3 * Math.abs(lean) + 0.1 * noise(id, lean);
        pen.at({ x: -0.18 * lean, y: -0.15 }, lean, size, () => {
          pen.polygon([-0.13, 0, -0.2, 0.65, 0, 1, 0.2, 0.65, 0.13, 0]).fill(colour);
          pen.polygon([0, 0, 0, 1, 0.2, 0.65, 0.13, 0]).fill(`${INK}33`, false);
        });
      }
    });
  }
}

/** Call it before bodies and telegraphs, which the tide never tints.
 * @param {Pen} pen @param {Scene} scene @param {Rect} bounds
 */
export function drawFlood(pen, { flood, tick }, { min, max }) {
  if (flood === 0) return;
  const { ctx } = pen;
  ctx.globalAlpha = 0.15 + 0.45 * flood;
  ctx.fillStyle = FLOOD;
  ctx.fillRect(min.x - 1, min.y - 1, max.x - min.x + 2, max.y - min.y + 2);
  ctx.globalAlpha = 0.1 + 0.25 * flood;
  const gap = Math.max((max.y - min.y) / 12, 2);
  ctx.beginPath();
  for (let row = Math.floor(min.y / gap); row * gap < max.y; row++) {
    for (let column = Math.floor(min.x / gap / 2) - 1; column * gap * 2 < max.x; column++) {
      const x = (column + noise(column, row)) * gap * 2 + 0.4 * Math.sin(tick / 70 + row);
      const y = (row + noise(row, column, 1)) * gap;
      ctx.moveTo(x, y);
      for (const crest of [0, 0.6, 1.2]) ctx.quadraticCurveTo(x + crest + 0.3, y - 0.25, x + crest + 0.6, y);
    }
  }
  pen.stroke(SEA.foam, 0.06);
  ctx.globalAlpha = 1;
}
