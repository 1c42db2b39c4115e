// A land's walls and water, as they travel.

import { Decoder, Models } from './arithmetic.js';
import { demand } from './codec.js';

/** @import { PackedMap, Rect } from './messages.js' */

const MAX_OBSTACLES = 65536;
const MAX_DISTANCE = 1024;

/** @param {PackedMap} map */
export function unpackMap(map) {
  const [decoder, loose] = [new Decoder(Uint8Array.from(map.bytes)), map.loose.values()];
  const { N, R } = new Models().readFrom(decoder);
  /** @returns {Rect | undefined} */
  const readRect = () => {
    const grid = R(1);
    if (grid === 0) return loose.next().value;
    const [x, y, width, height] = [R(2, 0), R(2, 1), 1 + N(3, 0), 1 + N(3, 1)];
    const [left, bottom, right, top] = [x, y, x + width, y + height].map((steps) => steps / grid);
    demand([left, bottom, right, top].every((n) => Math.abs(n) <= MAX_DISTANCE), 'a number is out of range');
    return { min: { x: left, y: bottom }, max: { x: right, y: top } };
  };
  const readList = () => {
    const length = N(0);
    demand(length >= 0 && length <= MAX_OBSTACLES, 'too many obstacles');
    return Array.from({ length }, () => {
      const rect = readRect();
      demand(rect, 'a map lacks a rectangle');
      return rect;
    });
  };
  const obstacles = { walls: readList(), water: readList() };
  decoder.end();
  return obstacles;
}
