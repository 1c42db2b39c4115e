// Pings, and arrows at the screen's edge for what is out of sight and matters.

import { tideAt } from '../core/tide.js';
import { add, centre, contains, distance, grown, nearest, polar, radiansOf, scale, sub } from '../core/vec.js';
import { FOAM, GOLD, playerColour, titled } from './palette.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Rect } from '../wire/messages.js' */
/** @import { Pen } from './pen.js' */

const PING_TICKS = 400;
const RING_TICKS = 80;

export class Markers {
  /** Each player's newest. @type {Map<number, Vec & { land: number, start: number }>} */
  #pings = new Map();

  /** @param {Pen} pen @param {Scene} scene @param {Rect} bounds */
  draw(pen, scene, bounds) {
    const { players, map, focus, flood, nameOf, rulebook, tick } = scene;
    const point = pointer(pen, bounds, tick);
    for (const { id, pos, status } of players) {
      if (status.state === 'Downed') point(pos, GOLD, `${nameOf(id)} is down`);
      else point(pos, playerColour(id));
    }

    for (const said of scene.talk) if ('ping' in said) this.#pings.set(said.from, { ...said.ping, start: tick });
    for (const [from, ping] of this.#pings) {
      const age = Math.abs(tick - ping.start);
      if (age > PING_TICKS) this.#pings.delete(from);
      if (ping.land !== focus.land) continue;
      drawPing(pen, ping, (age % RING_TICKS) / RING_TICKS, playerColour(from), nameOf(from));
      point(ping, playerColour(from), `${nameOf(from)} pings`);
    }

    if (flood === 0 && focus.player?.status.state !== 'Downed') return;
    // A land with no gate to home is left by any other that is open.
    const shores = map.gates.filter(({ to }) => to === 0);
    const exits = shores.length > 0 ? shores : map.gates.filter(({ to }) => tideAt(rulebook.lands[to], tick).isDocked);
    const places = exits.map(({ to, area }) => ({ to, ...nearest(area, focus.pos) }));
    const [exit] = places.sort((a, b) => distance(a, focus.pos) - distance(b, focus.pos));
    if (exit) point(exit, FOAM, titled(rulebook.lands[exit.to].name));
  }
}

/** @param {Pen} pen @param {Vec} pos @param {number} passed @param {string} colour @param {string} name */
function drawPing(pen, { x, y }, passed, colour, name) {
  pen.oval(x, y, 0.3 + passed).stroke(colour, 0.16 * (1 - passed) + 0.01);
  pen.polygon([x, y, x - 0.3, y + 0.7, x, y + 0.95, x + 0.3, y + 0.7]).fill(colour);
  pen.label(name, { x, y: y + 1.35 }, 0.45, colour);
}

/** Gives what draws an arrow to a target that is out of sight. @param {Pen} pen @param {Rect} bounds @param {number} tick */
function pointer(pen, bounds, tick) {
  const middle = centre(bounds);
  const unit = Math.min(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y) / 25;
  // Far enough in to clear the HUD, which is along the top and the bottom.
  const half = sub(sub(bounds.max, middle), scale({ x: 1.6, y: 3.6 }, unit));

  /** @param {Vec} target @param {string} colour @param {string} [words] */
  return (target, colour, words) => {
    if (contains(grown(bounds, -0.3), target)) return;
    const way = sub(target, middle);
    const pos = add(middle, scale(way, Math.min(half.x / Math.abs(way.x), half.y / Math.abs(way.y))));
    const size = unit * (words ? 0.6 + 0.05 * Math.sin(tick / 10) : 0.26);
    pen.at(pos, radiansOf(way), size, () => pen.polygon([1.5, 0, -0.4, 0.95, 0.05, 0, -0.4, -0.95]).fill(colour));
    if (!words) return;
    const inward = polar(radiansOf(way), -unit);
    const beside = { x: inward.x * (0.9 + 0.11 * words.length), y: inward.y * 0.9 };
    pen.label(words, add(pos, beside), 0.48 * unit, colour);
  };
}
