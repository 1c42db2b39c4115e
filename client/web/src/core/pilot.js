// What a player can do. Each shows at once, with no round trip; the host decides the damage.

import { checkEvent } from '../wire/checks.js';
import { demand } from '../wire/codec.js';
import { ANGLE_STEPS, FINE_STEPS, HEADING_STEPS } from '../wire/messages.js';
import { Avatar } from './avatar.js';
import { covers, reachOf } from './shape.js';
import {
  atMost, direction, distance, fromAngle, fromPoint, polar, radiansOf, sub, toAngle,
} from './vec.js';

/** @import { Action } from '../wire/input.js' */
/** @import { Event, GameObject, Placement, PlayerStatus } from '../wire/messages.js' */
/** @import { Outbox } from './outbox.js' */
/** @import { Body } from './playback.js' */
/** @import { Replica } from './replica.js' */
/** @import { Vec } from './vec.js' */

/** How far from an object's edge a player can use it. */
const USE_RANGE = 1.5;

export class Pilot {
  #replica;
  #outbox;
  #welcomed;
  #nextSwing = 0;
  /** The weapon of the latest swing, whose timing holds even if the player has been given another since. */
  #swungWith;

  /** @param {[number, Placement]} you @param {Replica} replica @param {Outbox} outbox */
  constructor([id, placement], replica, outbox) {
    const status = replica.statusOf(id);
    demand(status, 'the welcome lacks its own player');
    checkEvent(replica.rulebook, { type: 'Placed', player: id, placement });
    this.id = id;
    this.avatar = new Avatar(placement, replica.view.tick);
    this.#welcomed = status;
    this.#swungWith = status.weapon;
    this.#replica = replica;
    this.#outbox = outbox;
  }

  get #rules() {
    const { player, weapons } = this.#replica.rulebook;
    const { swing } = weapons[this.#swungWith];
    return swing ? { ...player, swing: { ...swing, tolerance: player.swing.tolerance } } : player;
  }

  get #terrain() {
    return this.#replica.terrains[this.avatar.land];
  }

  /** The pose for a packet. In a dash it faces along that, which is how allies know its direction. */
  get pose() {
    const { pose, dashDirection } = this.avatar;
    const isDashing = this.avatar.state(this.#rules).state === 'Dashing' && direction(dashDirection);
    return isDashing ? { ...pose, facing: toAngle(radiansOf(dashDirection), HEADING_STEPS) } : pose;
  }

  /** What the host last said, under what the player has done since. @returns {PlayerStatus} */
  get status() {
    const confirmed = this.#replica.statusOf(this.id) ?? this.#welcomed;
    const { land, isDowned } = this.avatar;
    if (isDowned) {
      const span = confirmed.state === 'Downed' ? confirmed.span : null;
      return { ...confirmed, land, state: 'Downed', span };
    }
    const predicted = this.avatar.state(this.#rules);
    const isReviving = predicted.state === 'Idle' && confirmed.reviving !== null;
    return isReviving ? { ...confirmed, land } : { ...confirmed, land, ...predicted, reviving: null };
  }

  /** The player as it should be drawn. @param {number} clock @returns {Body<PlayerStatus>} */
  body(clock) {
    const pos = this.avatar.posAfter(clock % 1, this.#rules, this.#terrain);
    return { id: this.id, pos, facing: this.avatar.facing, status: this.status };
  }

  /** @param {number} clock */
  advance(clock) {
    this.avatar.advance(Math.floor(clock), this.#rules, this.#terrain);
  }

  /** Carries out what the host says of this body. @param {Event} event @param {number} clock */
  obey(event, clock) {
    if (!('player' in event) || event.player !== this.id) return;
    if (event.type === 'Placed') {
      const { walking, facing } = this.avatar;
      this.avatar = Object.assign(new Avatar(event.placement, Math.floor(clock)), { walking, facing });
    } else if (event.type === 'Knockback') {
      const offset = polar(fromAngle(event.direction, ANGLE_STEPS), event.distance / FINE_STEPS);
      this.avatar.knockBack(offset, event.ticks);
    } else if (event.type === 'Revived') {
      this.avatar.isDowned = false;
    }
  }

  /** Walks until told otherwise. A length of 1 or more is full speed. @param {Vec} way */
  walk(way) {
    this.avatar.walking = atMost(way, 1);
  }

  /** Turns, unless a swing has fixed the aim. @param {Vec} way */
  face(way) {
    const isSwinging = ['Windup', 'Active'].includes(this.avatar.state(this.#rules).state);
    if (!isSwinging) this.avatar.facing = radiansOf(this.#orFacing(way));
  }

  /** Returns whether the rules allow it now. @param {Vec} way */
  dash(way) {
    const { avatar } = this;
    if (!this.#canAct('Idle', 'Reviving', 'Windup')) return false;
    if (avatar.tick < avatar.dashReady(this.#rules)) return false;
    avatar.timeline = { dash: avatar.tick, swing: null };
    avatar.dashDirection = this.#orFacing(way);
    avatar.facing = radiansOf(avatar.dashDirection);
    return this.#send({ type: 'Dash' });
  }

  /** Returns whether the rules allow it now. @param {Vec} way */
  strike(way) {
    const { avatar } = this;
    if (!this.#canAct('Idle', 'Reviving')) return false;
    this.face(way);
    this.#swungWith = this.status.weapon;
    avatar.timeline = { ...avatar.timeline, swing: avatar.tick };
    const node = this.#nodeToStrike();
    return this.#send({
      type: 'Strike',
      swing_id: this.#nextSwing++ & 0xffff,
      aim: toAngle(avatar.facing, ANGLE_STEPS),
      target: node ? { type: 'Node', node: node.id } : { type: 'Enemy' },
    });
  }

  /** The nearest downed ally in range whom nobody is helping yet. */
  patient() {
    const { players } = this.#replica.view;
    const unhelped = players.filter(
      ({ id, status }) =>
        id !== this.id && status.state === 'Downed' && status.land === this.avatar.land &&
        !players.some((helper) => helper.status.reviving === id),
    );
    return this.avatar.isDowned ? undefined : this.#inReach(unhelped, this.#rules.revive_range).at(0);
  }

  /** Returns whether there was someone to ask for. The channel shows once the host agrees. */
  revive() {
    const ally = this.patient();
    return !!ally && this.#canAct('Idle') && this.#send({ type: 'Revive', player: ally.id });
  }

  /** The nearest object that can be used from here. */
  usable() {
    const { land, pos: from, isDowned } = this.avatar;
    /** @param {GameObject} object */
    const gap = ({ pos, radius }) => distance(pos, from) - radius;
    const near = this.#replica.fixtures.objectsOn(land).filter((object) => object.usable && gap(object) <= USE_RANGE);
    return isDowned ? undefined : near.sort((a, b) => gap(a) - gap(b)).find(({ pos }) => this.#terrain.hasSight(from, pos));
  }

  /** Returns whether there was something to use. What comes of it is up to the game's script. */
  interact() {
    const object = this.usable();
    const isFree = this.#canAct('Idle', 'Dashing', 'Windup', 'Active', 'Recovery');
    return !!object && isFree && this.#send({ type: 'Interact', object: object.id });
  }

  #nodeToStrike() {
    const { rulebook, view, playback } = this.#replica;
    const { pos: from, land, facing, tick } = this.avatar;
    const { shape } = rulebook.weapons[this.status.weapon];
    const { tolerance } = this.#rules.swing;
    const stocked = view.nodes.filter((node) => node.land === land && node.charges > 0);
    const node = this.#inReach(stocked, reachOf(shape) + tolerance.range).find(({ pos }) =>
      this.#terrain.hasSight(from, fromPoint(pos)),
    );
    const hasEnemy = () =>
      playback.show(tick, ({ enemies }) => enemies).some(
        ({ pos, status }) =>
          status.land === land && status.phase !== 'Dead' &&
          covers(shape, tolerance, polar(facing), sub(pos, from)) && this.#terrain.hasSight(from, pos),
      );
    return node && !hasEnemy() ? node : null;
  }

  /** Nearest first. @template {{ pos: Vec }} Row @param {Row[]} rows @param {number} reach */
  #inReach(rows, reach) {
    /** @param {Row} row */
    const away = (row) => distance(fromPoint(row.pos), this.avatar.pos);
    return rows.filter((row) => away(row) <= reach).sort((a, b) => away(a) - away(b));
  }

  /** An action that cannot be sent must not be shown either. @param {PlayerStatus['state'][]} states */
  #canAct(...states) {
    return states.includes(this.status.state) && !this.#outbox.isFull;
  }

  /** @param {Action} action */
  #send(action) {
    this.#outbox.push({ pose: this.avatar.pose, action });
    return true;
  }

  /** @param {Vec} way */
  #orFacing(way) {
    return direction(way) ?? polar(this.avatar.facing);
  }
}
