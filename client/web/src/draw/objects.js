// A game's objects. A common word in an object's kind picks its picture, and any other kind has a
// plain one in a colour of its own.

import { visible } from '../core/talk.js';
import { TAU, ZERO, add, clamp, contains, distance, grown, overlaps, scale, sub } from '../core/vec.js';
import { BONE, FOAM, GOLD, HEAL, INK, STEEL, WOOD, materialColour, titled } from './palette.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { GameObject, Rect } from '../wire/messages.js' */
/** @import { Pen } from './pen.js' */
/** @typedef {(pen: Pen, colour: string) => void} Picture An upright one, within a circle of radius 1. */

const [SMALLEST, LARGEST] = [0.45, 1];
/** An object with no label shows its kind from this near. */
const NAMING_RANGE = 3;
const MAX_LABELS = 12;
const MAX_LABEL_LENGTH = 28;
/** Roughly, as a share of its height. */
const LETTER_WIDTH = 0.65;
const DARK_WOOD = '#6f4a2d';
const STONE = '#8d949c';

/** @type {(pen: Pen, left: number, bottom: number, right: number, top: number) => Pen} */
const box = (pen, left, bottom, right, top) => pen.polygon([left, bottom, right, bottom, right, top, left, top]);

/** @type {Picture} */
const workbench = (pen) => {
  for (const x of [-0.85, 0.6]) box(pen, x, -0.75, x + 0.25, -0.1).fill(DARK_WOOD);
  box(pen, -1, -0.3, 1, -0.1).fill(DARK_WOOD);
  box(pen, -1, -0.1, 1, 0.55).fill(WOOD);
  pen.polygon([-0.7, 0.15, -0.1, 0.15, -0.25, 0.45, 0, 0.6, 0, 0.85, -0.95, 0.85, -0.7, 0.6, -0.55, 0.45]).fill(STEEL);
  pen.limb([0.25, 0.05, 0.7, 0.35], BONE, 0.08);
  pen.limb([0.6, 0.48, 0.8, 0.2], STEEL, 0.16);
};

/** @type {Picture} */
const chest = (pen) => {
  box(pen, -0.9, -0.6, 0.9, 0.1).fill(DARK_WOOD);
  pen.polygon([-0.9, 0.1, 0.9, 0.1, 0.75, 0.65, -0.75, 0.65]).fill(WOOD);
  for (const x of [-0.55, 0.55]) pen.path([x, -0.55, x, 0.6]).stroke(GOLD, 0.12);
  box(pen, -0.14, -0.15, 0.14, 0.22).fill(GOLD);
};

/** @type {Picture} */
const lever = (pen) => {
  pen.limb([0, -0.3, 0.5, 0.7], STEEL, 0.16);
  pen.oval(0.55, 0.8, 0.26).fill(GOLD);
  pen.polygon([-0.75, -0.65, 0.75, -0.65, 0.45, -0.1, -0.45, -0.1]).fill(STONE);
};

/** @type {Picture} */
const potion = (pen) => {
  box(pen, -0.22, 0.2, 0.22, 0.8).fill(STEEL);
  box(pen, -0.3, 0.75, 0.3, 1).fill(WOOD);
  pen.oval(0, -0.2, 0.7).fill(HEAL);
  pen.path([-0.33, -0.2, 0.33, -0.2]).stroke(INK, 0.16);
  pen.path([0, -0.53, 0, 0.13]).stroke(INK, 0.16);
};

/** @type {Picture} */
const key = (pen) => {
  pen.limb([-0.2, 0, 0.9, 0, 0.9, -0.4, 0.9, 0, 0.5, 0, 0.5, -0.3], GOLD, 0.2);
  pen.oval(-0.55, 0, 0.42).fill(GOLD);
  pen.oval(-0.55, 0, 0.16).fill(INK, false);
};

/** @type {Picture} */
const coin = (pen) => {
  pen.oval(0, 0, 0.65).fill(GOLD);
  pen.oval(0, 0, 0.4).stroke(WOOD, 0.1);
};

/** @type {Picture} */
const sign = (pen) => {
  pen.limb([0, -0.8, 0, 0], DARK_WOOD, 0.2);
  box(pen, -0.85, -0.1, 0.85, 0.85).fill(WOOD);
  for (const y of [0.2, 0.55]) pen.path([-0.5, y, 0.5, y]).stroke(BONE, 0.1);
};

/** @type {Picture} */
const gem = (pen, colour) => {
  pen.polygon([0, -0.8, 0.75, 0.2, 0.4, 0.7, -0.4, 0.7, -0.75, 0.2]).fill(colour);
  pen.polygon([0, -0.8, 0.75, 0.2, 0.4, 0.7, 0.2, 0.2]).fill(`${INK}33`, false);
  pen.path([-0.65, 0.2, 0.65, 0.2]).stroke(`${FOAM}88`, 0.07);
};

/** @type {Picture} */
const standingStone = (pen, colour) => {
  box(pen, -0.8, -0.8, 0.8, -0.5).fill('#646b74');
  pen.polygon([-0.58, -0.55, 0.58, -0.55, 0.45, 0.7, 0, 1, -0.45, 0.7]).fill(STONE);
  pen.polygon([0, -0.25, 0.26, 0.15, 0, 0.55, -0.26, 0.15]).fill(colour);
};

const PICTURES = new Map(Object.entries({
  workbench, bench: workbench, forge: workbench, anvil: workbench, chest, crate: chest, lever, switch: lever,
  potion, heal: potion, health: potion, key, coin, gold: coin, sign,
}));

/** The last word that has a picture counts, as the key of a `chest_key`. @param {Pick<GameObject, 'kind' | 'usable'>} object */
export const pictureOf = ({ kind, usable }) =>
  kind.toLowerCase().split(/[^a-z]+/).flatMap((word) => PICTURES.get(word) ?? []).at(-1) ?? (usable ? standingStone : gem);

/** What a player calls an object. @param {GameObject} object */
export const nameOfObject = ({ kind, label }) => visible(label).trim() || titled(visible(kind));

/** @param {GameObject} object */
const sizeOf = ({ radius }) => clamp(radius, SMALLEST, LARGEST);

/** @param {Pen} pen @param {Scene} scene @param {Rect} bounds */
export function drawObjects(pen, { objects, usable, tick }, bounds) {
  const seen = objects.filter(({ pos, radius }) => contains(grown(bounds, radius + 2 * LARGEST), pos));
  for (const object of seen.sort((a, b) => b.pos.y - a.pos.y)) {
    const { id, kind, pos, radius } = object;
    const [picture, colour, size] = [pictureOf(object), materialColour(kind), sizeOf(object)];
    if (radius > LARGEST) {
      pen.oval(pos.x, pos.y, radius).fill(`${colour}22`, false);
      pen.stroke(`${colour}99`, 0.06);
    }
    if (object === usable) pen.oval(pos.x, pos.y, 1.25 * size + 0.2).stroke(HEAL, 0.08);
    pen.shadow(add(pos, { x: 0, y: -0.25 * size }), 0.7 * size);
    // What can be picked up hovers, so that it is not taken for scenery.
    const hovers = !object.usable && [gem, potion, key, coin].includes(picture);
    const lift = hovers ? { x: 0, y: 0.15 + 0.08 * Math.sin((TAU * tick) / 160 + id) } : ZERO;
    pen.at(add(pos, lift), 0, size, () => picture(pen, colour));
  }
}

/** Of labels that would overlap, only the nearest is drawn. The prompt names the one in reach.
 * @param {Pen} pen @param {Scene} scene @param {Rect} bounds
 */
export function labelObjects(pen, { objects, usable, focus }, bounds) {
  /** @param {GameObject} object */
  const away = ({ pos }) => distance(pos, focus.pos);
  const named = objects.filter((object) =>
    object !== usable && contains(bounds, object.pos) && (object.label || object.usable || away(object) < NAMING_RANGE));
  /** @type {Rect[]} */
  const taken = [];
  for (const object of named.sort((a, b) => away(a) - away(b)).slice(0, MAX_LABELS)) {
    const letters = [...nameOfObject(object)];
    const words = letters.length > MAX_LABEL_LENGTH ? `${letters.slice(0, MAX_LABEL_LENGTH - 1).join('')}…` : letters.join('');
    const above = add(object.pos, { x: 0, y: 1.1 * sizeOf(object) + pen.nameSize });
    const half = scale({ x: LETTER_WIDTH * words.length, y: 1 }, pen.nameSize / 2);
    const room = { min: sub(above, half), max: add(above, half) };
    if (taken.some((other) => overlaps(other, room))) continue;
    taken.push(room);
    pen.label(words, above, pen.nameSize, FOAM);
  }
}
