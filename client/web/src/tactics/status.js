// The line that says what the player should do, and whom the round waits for.

import { REFUSALS, namesOn, plan } from './words.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Choice } from './choice.js' */
/** @import { Board } from './wire.js' */

export class StatusLine {
  /** The tick on which the player crossed over, and that of the first scene: a reload knows nothing earlier. */
  #crossedAt = -Infinity;
  #knownSince = Infinity;
  /** The players who have been on the board in this round. @type {Set<number>} */
  #seated = new Set();
  #round = '';

  /** @param {Board | undefined} board @param {Scene} scene */
  follow(board, { news, me, tick: now }) {
    this.#knownSince = me ? Math.min(this.#knownSince, now) : Infinity;
    for (const { tick, event } of news) {
      if (event.type === 'Placed' && event.player === me?.id && event.placement.cause === 'Crossing') this.#crossedAt = tick;
    }
    const round = `${board?.land} ${board?.round}`;
    if (round !== this.#round) this.#seated.clear();
    this.#round = round;
    for (const { id, foe } of board?.fighters ?? []) if (!foe) this.#seated.add(Number(id.slice(1)));
  }

  /** What the end of the turn does to a player who has not chosen, if that is known. @param {number} start */
  #lapse(start) {
    if (this.#crossedAt >= start) return 'You have just come, so if the time runs out you sit this round out.';
    return this.#knownSince < start ? 'If the time runs out, you guard.' : '';
  }

  /** @param {Board} board @param {Choice | null} choice @param {Scene} scene */
  words(board, choice, { encounters: { refusal }, party, nameOf }) {
    const [{ phase, fighters }, names] = [board, namesOn(board, nameOf)];
    if (phase.type === 'Won') return choice ? 'Every foe has fallen. The shore leads home.' : 'Every foe has fallen.';
    if (phase.type === 'Waiting') return 'Nobody is ashore.';
    if (choice && refusal) return REFUSALS[refusal];
    if (choice?.canAct && !choice.me.declared) return `Choose an action. ${this.#lapse(phase.start)}`.trim();
    const undecided = fighters.filter(({ foe, sp, declared }) => !foe && sp > 0 && !declared).map(({ id }) => id);
    const dropped = [...this.#seated].filter((player) => !party.some(({ id }) => id === player)).map((player) => `p${player}`);
    const awaited = undecided.length > 0 ? undecided : dropped;
    const who = awaited.length > 2 ? `${awaited.length} players` : awaited.map(names.fighter).join(' and ');
    const own = !choice ? '' : choice.me.declared ? `You will ${plan(choice.me.declared, names)}.` : 'With no stamina, you pass.';
    return `${own} ${who && `Waiting for ${who}${awaited === dropped ? ' to come back' : ''}.`}`.trim();
  }
}
