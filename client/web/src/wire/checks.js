// What is refused although it decodes. Whatever passes can be used as an index.

import { demand } from './codec.js';

/** @import { Event, Rulebook, View } from './messages.js' */

const MAX_NAME_BYTES = 32;
const HIDDEN_CHARACTERS = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u;
const VISIBLE_CHARACTER = /[^\s\p{DI}\p{Grapheme_Extend}\u2800\ufff9-\ufffc\u{13430}-\u{13442}\u{1d159}]/u;

/** Why a host would refuse this name, or null if it would not. @param {string} name */
export function nameFault(name) {
  if (name.trim() === '') return 'Type a name first.';
  if (!VISIBLE_CHARACTER.test(name)) return 'A name needs a character that can be seen.';
  if (HIDDEN_CHARACTERS.test(name)) return 'A name cannot hold control characters.';
  if (new TextEncoder().encode(name).length <= MAX_NAME_BYTES) return null;
  return `That name is too long: ${MAX_NAME_BYTES} plain letters fit, and fewer of other kinds.`;
}

/** @param {Rulebook} book @param {Rulebook} [earlier] The book that it replaces. */
export function checkRulebook(book, earlier = book) {
  const { lands } = book;
  demand(lands.length > 0 && book.weapons.length > 0, 'there is no land or no weapon');
  demand(lands.every((land) => land.gates.every((gate) => lands[gate.to])), 'a gate leads nowhere');
  demand(lands.every((land) => land.tide?.period_ticks !== 0), 'a tide has no period');
  for (const ids of /** @type {const} */ (['weapons', 'armor', 'kinds', 'materials', 'lands'])) {
    demand(book[ids].length === earlier[ids].length, 'new rules change the meaning of ids');
  }
}

/** @param {Rulebook} book @param {View} view */
export function checkView({ lands, weapons, armor, kinds, materials }, view) {
  const isKnown =
    view.players.every(({ status: s }) => s.land in lands && s.weapon in weapons && s.armor in armor) &&
    [...view.enemies, ...view.bolts].every(({ status: s }) => s.land in lands && s.kind in kinds) &&
    view.nodes.every((node) => node.land in lands && node.material in materials) &&
    view.stocks.every((stock) => stock.material in materials);
  demand(isKnown, 'the view names something that the rulebook lacks');
}

/** @param {Rulebook} book @param {Event} event */
export function checkEvent({ lands, materials }, event) {
  const land = 'placement' in event ? event.placement.land : 'land' in event ? event.land : 0;
  const isKnown = land in lands && (!('material' in event) || event.material in materials);
  demand(isKnown, 'an event names something that the rulebook lacks');
}
