// What a seek passes over: the falls, which the timeline marks, and the rounds, which the log shows.

import { fromHex } from '../net/credentials.js';
import { decode } from '../wire/codec.js';
import { Control } from '../wire/messages.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Encounters } from '../tactics/encounters.js' */
/** @typedef {{ tick: number, player: number, name: string | null, is_death: boolean }} Fall */
/** @typedef {{ falls: Fall[], rounds: [tick: number, hex: string][] }} History */

export class EarlierRounds {
  #dispatches;
  /** A seek puts new ones in place, which know only of their own part. @type {Encounters | null} */
  #told = null;

  /** @param {History['rounds']} rounds */
  constructor(rounds) {
    this.#dispatches = rounds.flatMap(([tick, hex]) => {
      const control = decode(Control, fromHex(hex, hex.length / 2) ?? new Uint8Array());
      return control.type === 'Tactics' ? [{ tick, dispatch: control.dispatch }] : [];
    });
  }

  /** @param {Scene} scene */
  update({ encounters, tick: now }) {
    if (encounters === this.#told) return;
    this.#told = encounters;
    const closed = new Set();
    for (const { dispatch } of this.#dispatches.filter(({ tick }) => tick <= now).reverse()) {
      if (dispatch.type === 'Cleared') closed.add(dispatch.land);
      else if (dispatch.type === 'Round' && !closed.has(dispatch.round.land)) encounters.receive(dispatch);
    }
  }
}
