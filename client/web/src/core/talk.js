// Chat and pings, as JSON in the session's relay. docs/playing.md has the format.

import { contains, ZERO } from './vec.js';

/** @import { Control, Rulebook } from '../wire/messages.js' */
/** @import { Vec } from './vec.js' */
/** @typedef {{ chat: string } | { ping: Vec & { land: number } }} Talk */

export const MAX_TALK_BYTES = 256;
/** They could break a line, or turn round the text that follows. */
const HIDDEN_CHARACTERS = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Anyone's text, as one line. @param {string} text */
export const visible = (text) => text.replace(HIDDEN_CHARACTERS, ' ');

/** @param {Talk} talk */
export const encodeTalk = (talk) => [...new TextEncoder().encode(JSON.stringify(talk))];

/** Other programs relay bytes of their own, which give nothing.
 * @param {Control} control @param {Rulebook} rulebook @returns {(Talk & { from: number })[]}
 */
export function talkIn(control, { lands }) {
  if (control.type !== 'Relayed') return [];
  const { from } = control;
  const { chat, ping } = parse(control.payload) ?? {};
  if (typeof chat === 'string') return [{ from, chat: visible(chat) }];
  const { land, x, y } = ping ?? {};
  const isPlace = [land, x, y].every(Number.isFinite) && land in lands && contains({ min: ZERO, max: lands[land].size }, { x, y });
  return isPlace ? [{ from, ping: { land, x, y } }] : [];
}

/** @param {number[]} payload */
function parse(payload) {
  try {
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(payload)));
  } catch {
    return null;
  }
}
