// Flash, hitstop, sparks, numbers and shake. All start from the host's events and from nothing else,
// but for a dash's trail. They run on the session's clock, and hold back only what is drawn.

import { TAU, ZERO, add, fromPoint, polar, radiansOf, scale, sub } from '../core/vec.js';
import { BONE, DANGER, FOAM, GOLD, HEAL, materialColour, noise, playerColour, titled } from './palette.js';

/** @import { Enemy, Player, Scene } from '../core/scene.js' */
/** @import { Vec } from '../core/vec.js' */
/** @import { Event, PlayerStatus } from '../wire/messages.js' */
/** @import { Pen } from './pen.js' */
/** @typedef {{ start: number, ticks: number, draw(pen: Pen, passed: number): void }} Mark */

const HITSTOP_TICKS = 7;
const HURT_TICKS = 12;
const SHAKE_TICKS = 16;
const MAX_MARKS = 400;

export class Effects {
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Map<number, { start: number, pos: Vec }>} */
  #struckEnemies = new Map();
  /** @type {Map<number, { start: number, status: PlayerStatus }>} */
  #strikers = new Map();
  /** @type {Map<number, { start: number }>} */
  #hurt = new Map();
  #shake = { start: 0, size: 0 };
  #tick = 0;

  /** @param {Scene} scene */
  update(scene) {
    const tick = (this.#tick = scene.tick);
    /** @type {(start: number, ticks: number) => boolean} */
    const isLive = (start, ticks) => start <= tick && tick < start + ticks;
    this.#marks = this.#marks.filter((mark) => isLive(mark.start, mark.ticks)).slice(-MAX_MARKS);
    for (const held of [this.#struckEnemies, this.#strikers, this.#hurt]) {
      const ticks = held === this.#hurt ? HURT_TICKS : HITSTOP_TICKS;
      for (const [id, { start }] of held) if (!isLive(start, ticks)) held.delete(id);
    }
    for (const event of scene.events) this.#confirm(event, scene);
    for (const { id, pos } of scene.players.filter(({ status }) => status.state === 'Dashing')) {
      this.#mark(18, (pen, passed) => {
        pen.ctx.globalAlpha = 0.35 * (1 - passed);
        pen.oval(pos.x, pos.y, 0.4 * (1 - 0.6 * passed)).fill(playerColour(id), false);
      });
    }
  }

  /** @param {Enemy} enemy @param {number} tick */
  enemyPose({ id, pos }, tick) {
    const struck = this.#struckEnemies.get(id);
    return { pos: struck ? add(struck.pos, polar(tick * 2.4, 0.05)) : pos, isStopped: !!struck };
  }

  /** A hit holds the blade still for a moment, but never a dash or a fall.
   * @param {Player} player @param {number} tick
   */
  playerPose({ id, status }, tick) {
    const held = ['Active', 'Recovery'].includes(status.state) ? this.#strikers.get(id) : undefined;
    return { status: held?.status ?? status, tick: held?.start ?? tick, isHurt: this.#hurt.has(id) };
  }

  get shake() {
    const passed = (this.#tick - this.#shake.start) / SHAKE_TICKS;
    return passed >= 0 && passed < 1 ? polar(this.#tick * 1.9, this.#shake.size * (1 - passed)) : ZERO;
  }

  /** @param {Pen} pen */
  draw(pen) {
    for (const mark of this.#marks) {
      mark.draw(pen, (this.#tick - mark.start) / mark.ticks);
      pen.ctx.globalAlpha = 1;
    }
  }

  /** @param {Event} event @param {Scene} scene */
  #confirm(event, { players, enemies, nodes, me, focus, rulebook, tick: start }) {
    const enemy = enemies.find(({ id }) => 'enemy' in event && id === event.enemy);
    const player = players.find(({ id }) => 'player' in event && id === event.player);
    if (event.type === 'EnemyHit' && enemy) {
      const striker = players.find(({ id }) => id === event.by);
      const isMine = event.by === me?.id;
      this.#struckEnemies.set(enemy.id, { start, pos: enemy.pos });
      if (striker) this.#strikers.set(striker.id, { start, status: striker.status });
      this.#sparks(enemy.pos, radiansOf(sub(enemy.pos, striker?.pos ?? ZERO)), 1.6, FOAM);
      this.#float(String(event.damage), enemy.pos, isMine ? 0.72 : 0.46, isMine ? GOLD : FOAM);
      if (isMine) this.#shake = { start, size: 0.09 };
    } else if (event.type === 'EnemyDied' && enemy) {
      this.#sparks(enemy.pos, 0, TAU, BONE);
      this.#ripple(enemy.pos, BONE);
    } else if (event.type === 'PlayerHit' && player) {
      this.#hurt.set(player.id, { start });
      this.#sparks(player.pos, 0, TAU, DANGER);
      this.#float(`−${event.damage}`, player.pos, player === me ? 0.72 : 0.46, '#ff8f85');
      if (player === me) this.#shake = { start, size: 0.24 };
    } else if (event.type === 'Revived' && player) {
      this.#ripple(player.pos, HEAL);
    } else if (event.type === 'Placed' && player && !['Correction', 'Stall'].includes(event.placement.cause)) {
      this.#ripple(player.pos, playerColour(player.id));
    } else if (event.type === 'Harvested') {
      const node = nodes.find(({ id }) => id === event.node);
      if (!node) return;
      const material = rulebook.materials[event.material];
      this.#sparks(fromPoint(node.pos), TAU / 4, 2.4, materialColour(material));
      // An ally's gains would only cover the fight.
      if (player !== focus.player) return;
      this.#float(`+${event.amount} ${titled(material)}`, fromPoint(node.pos), 0.48, materialColour(material));
    }
  }

  /** @param {number} ticks @param {Mark['draw']} draw */
  #mark(ticks, draw) {
    this.#marks.push({ start: this.#tick, ticks, draw });
  }

  /** @param {Vec} pos @param {number} toward @param {number} spread @param {string} colour */
  #sparks(pos, toward, spread, colour) {
    const seed = this.#tick;
    this.#mark(26, (pen, passed) => {
      for (let spark = 0; spark < 7; spark++) {
        const way = polar(toward + spread * ((spark + noise(seed, spark)) / 7 - 0.5), 0.9 + noise(spark, seed));
        const [tail, head] = [0.25 + 0.75 * passed, 0.45 + 0.55 * Math.sqrt(passed)].map((at) => add(pos, scale(way, at)));
        pen.path([tail.x, tail.y, head.x, head.y]).stroke(colour, 0.11 * (1 - passed) + 0.01);
      }
    });
  }

  /** @param {Vec} pos @param {string} colour */
  #ripple({ x, y }, colour) {
    this.#mark(35, (pen, passed) => pen.oval(x, y, 0.4 + 1.1 * Math.sqrt(passed)).stroke(colour, 0.16 * (1 - passed) + 0.005));
  }

  /** @param {string} text @param {Vec} pos @param {number} size @param {string} colour */
  #float(text, pos, size, colour) {
    const drift = noise(this.#tick, this.#marks.length) - 0.5;
    this.#mark(80, (pen, passed) => {
      pen.ctx.globalAlpha = Math.min(4 * (1 - passed), 1);
      const risen = add(pos, { x: drift * (0.6 + passed), y: 0.8 + Math.sqrt(passed) });
      pen.label(text, risen, size * (1 + Math.max(0.4 - 3 * passed, 0)), colour);
    });
  }
}
