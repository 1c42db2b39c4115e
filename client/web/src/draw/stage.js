// The canvas: a scene, layer by layer.

import { ZERO, contains, grown } from '../core/vec.js';
import { Bestiary } from './bestiary.js';
import { Camera } from './camera.js';
import { Effects } from './effects.js';
import { drawEnemy, drawHealth, drawMissiles } from './enemies.js';
import { Ground } from './ground.js';
import { Markers } from './markers.js';
import { drawObjects, labelObjects } from './objects.js';
import { Pen } from './pen.js';
import { drawPlayer, drawRings, labelPlayers } from './players.js';
import { drawDoors, drawFlood, drawGates, drawNodes, labelGates } from './scenery.js';
import { drawBursts, drawTelegraphs, hazardThreats } from './telegraphs.js';

/** @import { Scene } from '../core/scene.js' */

/** How far a body's picture can reach from its centre, in units. */
const OVERHANG = 4;
const [NAME_UNITS, SMALLEST_NAME_PIXELS] = [0.4, 9];

export class Stage {
  bestiary = new Bestiary();
  #effects = new Effects();
  #ground = new Ground();
  #markers = new Markers();
  #lessMotion = matchMedia('(prefers-reduced-motion: reduce)');

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.camera = new Camera(canvas);
    this.pen = new Pen(/** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false })));
  }

  /** @param {Scene} scene @param {number} elapsedMs */
  draw(scene, elapsedMs) {
    const { pen, camera, bestiary } = this;
    const effects = this.#effects;
    bestiary.study(scene);
    effects.update(scene);
    camera.follow(scene.focus.pos, scene.rulebook.view_radius, elapsedMs);
    camera.aim(pen.ctx, this.#lessMotion.matches ? ZERO : effects.shake);
    const { bounds } = camera;
    pen.nameSize = Math.max(NAME_UNITS, SMALLEST_NAME_PIXELS * camera.pixel);

    this.#ground.draw(pen, camera, scene.map);
    drawFlood(pen, scene, bounds);
    drawGates(pen, scene);
    labelGates(pen, scene);
    drawDoors(pen, scene);
    drawNodes(pen, scene);
    drawObjects(pen, scene, bounds);
    labelObjects(pen, scene, bounds);
    drawBursts(pen, scene);
    drawTelegraphs(pen, [...hazardThreats(scene), ...scene.enemies.flatMap((enemy) => bestiary.threatOf(enemy, scene) ?? [])]);
    drawRings(pen, scene);

    const seen = grown(bounds, OVERHANG);
    const enemies = scene.enemies.filter(({ pos }) => contains(seen, pos));
    enemies.sort((a, b) => Number(b.status.phase === 'Dead') - Number(a.status.phase === 'Dead'));
    for (const enemy of enemies) drawEnemy(pen, enemy, scene, bestiary, effects);
    const players = scene.players.toSorted((a, b) => Number(a === scene.me) - Number(b === scene.me));
    for (const player of players) drawPlayer(pen, player, scene, effects);
    drawMissiles(pen, scene, bestiary);

    drawHealth(pen, enemies, scene);
    labelPlayers(pen, scene);
    effects.draw(pen);
    this.#markers.draw(pen, scene, bounds);
  }
}
