// Arrows at the screen's edge, for what is out of sight and matters.

import { add, centre, contains, distance, grown, nearest, polar, radiansOf, scale, sub } from '../core/vec.js';
import { FOAM, GOLD, playerColour } from './palette.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Rect } from '../wire/messages.js' */
/** @import { Pen } from './pen.js' */

/** @param {Pen} pen @param {Scene} scene @param {Rect} bounds */
export function drawMarkers(pen, { players, map, focus, flood, nameOf, tick }, bounds) {
  const middle = centre(bounds);
  const unit = Math.min(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y) / 25;
  // Far enough in to clear the HUD, which is along the top and the bottom.
  const half = sub(sub(bounds.max, middle), scale({ x: 1.6, y: 3.6 }, unit));

  /** @param {Vec} target @param {string} colour @param {string} [words] */
  const point = (target, colour, words) => {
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

  for (const { id, pos, status } of players) {
    if (status.state === 'Downed') point(pos, GOLD, `${nameOf(id)} is down`);
    else point(pos, playerColour(id));
  }
  if (flood === 0) return;
  const shores = map.gates.map(({ area }) => nearest(area, focus.pos));
  const [shore] = shores.sort((a, b) => distance(a, focus.pos) - distance(b, focus.pos));
  if (shore) point(shore, FOAM, 'Home');
}
