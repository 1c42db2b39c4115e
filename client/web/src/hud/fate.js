// Why the player is suddenly at home. It stays until it has been on the screen for long enough to read.

import { titled } from '../draw/palette.js';
import { logView } from '../tactics/views.js';
import { namesOn } from '../tactics/words.js';
import { byId, part, setText } from './dom.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Round } from '../tactics/wire.js' */
/** @import { Event } from '../wire/messages.js' */

const SHOWN_TICKS = 800;
const ROUND_SHOWN_TICKS = 2000;
/** A longer step of the clock was spent in a hidden or frozen tab. */
const MAX_STEP_TICKS = 50;

export class Fate {
  #card = byId('fate');
  #ticksLeft = 0;
  #tick = 0;
  /** What the player went through before the events in hand. */
  #land = 0;
  #isDown = false;
  #striker = '';
  /** By the time that a death is read, the view may be of home. @type {Scene['kindOf']} */
  #kindBefore = () => '';
  /** The round that the player fell in, as far as the fall. @type {Round | undefined} */
  #round;
  /** Whether that fall is news. A joiner is told of earlier rounds too. */
  #hasFallen = false;

  constructor() {
    this.#card.addEventListener('click', () => (this.#ticksLeft = 0));
  }

  /** @param {Scene} scene */
  update(scene) {
    const { me, tick, isSeen } = scene;
    if (isSeen) this.#ticksLeft -= Math.min(Math.abs(tick - this.#tick), MAX_STEP_TICKS);
    this.#tick = tick;
    for (const { event } of scene.news) {
      if ('player' in event && event.player === me?.id) this.#follow(event, scene);
    }
    this.#kindBefore = scene.kindOf;
    this.#showRound(scene);
    if (me) [this.#land, this.#isDown] = [me.status.land, me.status.state === 'Downed'];
    if (!me || this.#land !== 0) this.#ticksLeft = 0;
    this.#card.hidden = this.#ticksLeft <= 0;
  }

  /** @param {Event} event @param {Scene} scene */
  #follow(event, { rulebook, encounters, kindOf }) {
    const place = titled(rulebook.lands[this.#land].name);
    if (event.type === 'PlayerHit') {
      this.#striker = this.#kindBefore(event.by) || kindOf(event.by);
    } else if (event.type === 'Downed' || event.type === 'Revived') {
      this.#isDown = event.type === 'Downed';
    } else if (event.type === 'Died' && encounters.boards.has(this.#land)) {
      this.#hasFallen = true;
    } else if (event.type === 'Died') {
      const blow = `${this.#striker ? `The ${this.#striker.replaceAll('_', ' ')}` : 'An enemy'} struck you down`;
      this.#show(`You fell on ${place}`, this.#isDown ? 'Nobody revived you in time.' : `${blow}, with no ally standing to revive you.`);
    } else if (event.type === 'Placed') {
      if (event.placement.cause === 'Crossing') this.#round = undefined;
      if (event.placement.cause === 'Deposit') this.#show(`The tide took ${place}`, 'It carried you home.');
      this.#land = event.placement.land;
    }
  }

  /** A round comes on the stream, and so before or after the news of the death. @param {Scene} scene */
  #showRound({ me, controls, encounters, rulebook, nameOf }) {
    for (const control of controls) {
      const round = control.type === 'Tactics' && control.dispatch.type === 'Round' ? control.dispatch.round : null;
      const fall = round?.beats.findIndex(({ who, what }) => who === `p${me?.id}` && what.type === 'Fell') ?? -1;
      // A later round on the land makes the fall old news.
      if (round && fall < 0 && round.land === this.#round?.land && !this.#hasFallen) this.#round = undefined;
      if (round && fall >= 0) this.#round = { ...round, beats: round.beats.slice(0, fall + 1) };
    }
    const board = this.#round && encounters.boards.get(this.#round.land);
    if (!this.#round || !board || !this.#hasFallen) return;
    this.#show(`You fell on ${titled(rulebook.lands[board.land].name)}`, '', logView([this.#round], namesOn(board, nameOf)));
    [this.#round, this.#hasFallen] = [undefined, false];
  }

  /** @param {string} title @param {string} cause @param {Node[]} log */
  #show(title, cause, log = []) {
    setText(part(this.#card, 'h2'), title);
    setText(part(this.#card, 'p'), `${cause} Your gear and materials are safe.`.trim());
    part(this.#card, '.log').replaceChildren(...log);
    this.#ticksLeft = log.length > 0 ? ROUND_SHOWN_TICKS : SHOWN_TICKS;
  }
}
