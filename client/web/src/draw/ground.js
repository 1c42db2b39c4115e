// Soil, coast, sea and walls. They never change, so they are painted once, in square pieces.

import { frameOf } from '../core/terrain.js';
import { TAU, contains, grown, overlaps } from '../core/vec.js';
import { INK, SEA, SHADOW, biomeOf, noise } from './palette.js';
import { Pen } from './pen.js';

/** @import { Vec } from '../core/vec.js' */
/** @import { LandMap, Rect } from '../wire/messages.js' */
/** @import { Camera } from './camera.js' */
/** @import { Biome } from './palette.js' */

const PIECE_PIXELS = 384;
/** How far a mark can reach from what it belongs to, in units. */
const MARGIN = 4;
const OPEN_SEA = 4096;
const COAST_STEP = 0.5;
const WALL_HEIGHT = 0.34;
/** At a tiny zoom the small marks would be many and unseen. */
const MIN_ZOOM_FOR_DETAIL = 10;

export class Ground {
  /** @type {Map<string, HTMLCanvasElement>} */
  #pieces = new Map();
  /** @type {LandMap | null} */
  #map = null;
  #zoom = 0;

  /** @param {Pen} pen @param {Camera} camera @param {LandMap} map */
  draw({ ctx }, { bounds, zoom }, map) {
    if (map !== this.#map || zoom !== this.#zoom) this.#pieces.clear();
    [this.#map, this.#zoom] = [map, zoom];
    const side = PIECE_PIXELS / zoom;
    const { min, max } = grown(bounds, 1);
    const world = ctx.getTransform();
    const shown = new Map();
    ctx.resetTransform();
    for (let row = Math.floor(min.y / side); row * side < max.y; row++) {
      for (let column = Math.floor(min.x / side); column * side < max.x; column++) {
        const key = `${column} ${row}`;
        const piece = this.#pieces.get(key) ?? paint(map, { x: column * side, y: row * side }, zoom);
        shown.set(key, piece);
        ctx.drawImage(piece, world.e + column * PIECE_PIXELS, world.f - (row + 1) * PIECE_PIXELS);
      }
    }
    ctx.setTransform(world);
    const hasRoom = this.#pieces.size < 3 * shown.size;
    this.#pieces = hasRoom ? new Map([...this.#pieces, ...shown]) : shown;
  }
}

/** @param {LandMap} map @param {Vec} corner @param {number} zoom */
function paint(map, corner, zoom) {
  const canvas = Object.assign(document.createElement('canvas'), { width: PIECE_PIXELS, height: PIECE_PIXELS });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  const [pen, biome, side] = [new Pen(ctx), biomeOf(map.name), PIECE_PIXELS / zoom];
  const area = grown({ min: corner, max: { x: corner.x + side, y: corner.y + side } }, MARGIN);
  /** @param {Rect[]} rects */
  const near = (rects) => rects.filter((rect) => overlaps(rect, area));
  const cells = zoom < MIN_ZOOM_FOR_DETAIL ? [] : cellsOf(area);
  ctx.fillStyle = biome.soil;
  ctx.fillRect(0, 0, PIECE_PIXELS, PIECE_PIXELS);
  ctx.setTransform(zoom, 0, 0, -zoom, -corner.x * zoom, (corner.y + side) * zoom);
  paintSoil(pen, cells, biome);
  paintSea(pen, near([...map.water, ...frameOf(map.size, OPEN_SEA)]), area, cells, biome);
  paintWalls(pen, near(map.walls), cells, biome);
  return canvas;
}

/** @param {Rect} area */
function cellsOf({ min, max }) {
  const cells = [];
  for (let y = Math.floor(min.y); y < max.y; y++) {
    for (let x = Math.floor(min.x); x < max.x; x++) cells.push({ x, y });
  }
  return cells;
}

/** Some of the cells, each moved a little. @param {Vec[]} cells @param {number} share @param {number} seed */
const scattered = (cells, share, seed) =>
  cells
    .filter(({ x, y }) => noise(x, y, seed) < share)
    .map(({ x, y }) => ({ x: x + noise(x, y, seed + 1), y: y + noise(x, y, seed + 2) }));

/** @param {Pen} pen @param {Vec[]} places @param {number} radius @param {number} spread @param {string} colour */
function blots(pen, places, radius, spread, colour) {
  for (const { x, y } of places) pen.oval(x, y, radius + spread * noise(x, y, radius)).fill(colour, false);
}

/** @param {Pen} pen @param {Rect[]} rects */
function trace(pen, rects, dx = 0, dy = 0) {
  pen.ctx.beginPath();
  for (const { min, max } of rects) pen.ctx.rect(min.x + dx, min.y + dy, max.x - min.x, max.y - min.y);
  return pen;
}

/** @param {Pen} pen @param {Vec[]} cells @param {Biome} biome */
function paintSoil(pen, cells, biome) {
  const isLush = (/** @type {Vec} */ { x, y }) => noise(Math.floor(x / 4), Math.floor(y / 3)) < 0.4;
  blots(pen, scattered(cells.filter(isLush), 0.7, 10), 0.5, 0.7, biome.patch);
  for (const { x, y } of scattered(cells, 0.14, 20)) {
    pen.path([x - 0.13, y + 0.15, x - 0.04, y, x, y + 0.22, x + 0.05, y, x + 0.15, y + 0.13]).stroke(biome.tuft, 0.05);
  }
  blots(pen, scattered(cells, 0.04, 30), 0.035, 0.04, biome.bloom);
}

/** Points along the water's edge, where it meets dry ground. @param {Rect[]} water @param {Rect} area */
function coastOf(water, area) {
  /** @type {Vec[]} */
  const coast = [];
  for (const rect of water) {
    for (const [along, across] of /** @type {const} */ ([['x', 'y'], ['y', 'x']])) {
      const first = Math.ceil(Math.max(rect.min[along], area.min[along]) / COAST_STEP) * COAST_STEP;
      for (const [edge, outward] of [[rect.min[across], -0.01], [rect.max[across], 0.01]]) {
        if (edge < area.min[across] || edge > area.max[across]) continue;
        for (let at = first + COAST_STEP / 2; at < Math.min(rect.max[along], area.max[along]); at += COAST_STEP) {
          const point = { x: 0, y: 0, [along]: at, [across]: edge + outward };
          if (!water.some((other) => contains(other, point))) coast.push(point);
        }
      }
    }
  }
  return coast;
}

/** @param {Pen} pen @param {Rect[]} water @param {Rect} area @param {Vec[]} cells @param {Biome} biome */
function paintSea(pen, water, area, cells, biome) {
  const coast = coastOf(water, area);
  blots(pen, coast, 0.7, 0.45, biome.sand);
  pen.ctx.save();
  trace(pen, water).fill(SEA.deep, false);
  pen.ctx.clip();
  for (const { x, y } of scattered(cells, 0.05, 40)) {
    pen.path([x - 0.4, y, x - 0.2, y + 0.08, x, y, x + 0.2, y + 0.08, x + 0.4, y]).stroke(SEA.mid, 0.07);
  }
  blots(pen, coast, 1.7, 0.5, SEA.mid);
  blots(pen, coast, 0.8, 0.3, SEA.shallow);
  blots(pen, coast, 0.41, 0.03, SEA.foam);
  pen.ctx.restore();
  blots(pen, coast, 0.33, 0.03, biome.wet);
}

/** A wall's picture stays within the ground that it blocks.
 * @param {Pen} pen @param {Rect[]} walls @param {Vec[]} cells @param {Biome} biome
 */
function paintWalls(pen, walls, cells, biome) {
  const { ctx } = pen;
  trace(pen, walls, 0.2, -0.25).fill(SHADOW, false);
  trace(pen, walls).fill(biome.side);
  ctx.save();
  ctx.clip();
  trace(pen, walls, 0, WALL_HEIGHT).fill(biome.top, false);
  ctx.clip();
  for (const { x, y } of cells.filter((cell) => walls.some((wall) => contains(grown(wall, 1), cell)))) {
    for (const course of [0, 0.5]) {
      ctx.beginPath();
      ctx.rect(x + course, y + course + WALL_HEIGHT, 1, 0.5);
      ctx.globalAlpha = 0.16 * noise(x, y, course * TAU);
      pen.fill(INK, false);
      ctx.globalAlpha = 0.45;
      pen.stroke(biome.side, 0.04);
    }
  }
  ctx.restore();
}
