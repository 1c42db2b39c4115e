// The parts of the panel, as elements. Text goes in as text, never as markup.

import { BONE, playerColour, titled } from '../draw/palette.js';
import { element, setShare } from '../hud/dom.js';
import { STATES, plan, told } from './words.js';

/** @import { Choice } from './choice.js' */
/** @import { Board, Fighter, Forecast, Round } from './wire.js' */
/** @import { Names } from './words.js' */

const MAX_STAMINA = 5;

/** @param {string} id */
const colourOf = (id) => (id[0] === 'p' ? playerColour(Number(id.slice(1))) : BONE);

/** @param {string} id @param {Names} names */
function nameTag(id, names) {
  const tag = element('bdi', 'name', names.fighter(id));
  tag.style.color = colourOf(id);
  return tag;
}

/** @param {Board} board @param {Round | undefined} last @param {Choice | null} choice @param {Names} names */
export function zonesView(board, last, choice, names) {
  const isChoosing = board.phase.type === 'Declaring';
  return board.zones.map((zone, id) => {
    const tags = /** @type {const} */ (['chokepoint', 'backline']).filter((tag) => zone[tag]);
    // The player's own card comes first and the fallen last, so that a crowd hides neither it nor a target.
    /** @param {Fighter} fighter */
    const rank = (fighter) => (fighter === choice?.me ? 0 : fighter.hp > 0 ? 1 : 2);
    const here = board.fighters.filter((fighter) => fighter.zone === id).sort((a, b) => rank(a) - rank(b));
    const sides = [here.filter(({ foe }) => !foe), here.filter(({ foe }) => foe)].filter((side) => side.length > 0);
    const lists = sides.map((side) =>
      element('ul', '', ...side.map((fighter) => fighterView(fighter, last, isChoosing ? choice : null, names))));
    const view = element('section', 'zone',
      element('h3', '', element('bdi', 'name', names.zone(id)), ...tags.map((tag) => element('span', `chip ${tag}`, tag))),
      element('div', 'sides', ...lists),
      element('p', 'note', zone.links.length > 0 ? `↔ ${zone.links.map(names.zone).join(', ')}` : ''));
    view.style.setProperty('--sides', String(sides.length));
    view.classList.toggle('here', choice?.me.zone === id);
    view.classList.toggle('picked', isChoosing && choice?.exit === id);
    if (isChoosing && choice?.exits.includes(id)) view.dataset.zone = String(id);
    return view;
  });
}

/** @param {Fighter} fighter @param {Round | undefined} last @param {Choice | null} choice @param {Names} names */
function fighterView({ id, foe, hp, max_hp, sp, states, resources, declared }, last, choice, names) {
  const blows = last?.beats.map(({ what }) => (what.type === 'Struck' && what.target === id && what.damage) || 0) ?? [];
  const wounds = blows.reduce((sum, damage) => sum + damage, 0);
  const chips = states.map((state) => Object.assign(element('span', `chip ${state}`, STATES[state][0]), { title: STATES[state][1] }));
  const pools = resources.filter(([, pool]) => pool > 0).map(([name, pool]) => element('span', 'chip', `${name} ${pool}`));
  const pips = Array.from({ length: MAX_STAMINA }, (_, at) => element('i', at < sp ? 'full' : ''));
  const stamina = Object.assign(element('span', 'stamina', ...pips), { role: 'img', title: `Stamina ${sp}` });
  const view = element('li', 'fighter row',
    nameTag(id, names),
    element('span', 'note', element('b', 'wound', wounds > 0 ? `−${wounds} ` : ''), hp > 0 ? `${hp} / ${max_hp}` : 'fallen'),
    element('i', 'bar'),
    element('p', 'chips', stamina, ...chips, ...pools, element('span', 'note', foe ? titled(foe.pack) : '')),
    element('p', 'plan', declared ? `✓ will ${plan(declared, names)}` : ''));
  view.style.setProperty('--colour', colourOf(id));
  setShare(view, hp / max_hp);
  view.classList.toggle('fallen', hp === 0);
  if (choice && (id === choice.me.id || choice.enemies.some((enemy) => enemy.id === id))) {
    view.dataset.fighter = id;
    view.classList.toggle('picked', choice.enemies.length > 0 && id === (choice.flanked ?? choice.me.id));
  }
  return view;
}

/** @param {Forecast | null} forecast @param {Names} names */
export function proposalView(forecast, names) {
  if (!forecast?.attack) return [element('p', 'note', 'With an enemy picked, this shows how an attack would go.')];
  const { attacker, defender } = forecast.attack;
  const heads = ['', 'HP', 'SP', 'Atk', 'Def', 'Spd', 'Hit', 'Chance', 'Damage'].map((head) => element('th', '', head));
  const rows = [attacker, defender].map(({ id, hp, sp, atk, def, spd, hit, chance, damage }) =>
    element('tr', '', element('th', '', nameTag(id, names)),
      ...[hp, sp, atk, def, spd, hit, `${chance}%`, damage].map((figure) => element('td', '', String(figure)))));
  const caveat = attacker.stumble > 0
    ? `Its guard is up: a hit leaves you off balance ${attacker.stumble}% of the time.`
    : 'As things stand. A guard or a move that it declares comes first.';
  return [element('table', '', element('tr', '', ...heads), ...rows), element('p', 'note', caveat)];
}

/** The controls of each device. The page shows those of the one in use. */
export function helpView() {
  /** @param {string} device @param {string[][]} controls */
  const line = (device, ...controls) =>
    element('span', `hint for-${device}`, ...controls.flatMap(([key, does]) => [element('kbd', '', key), ` ${does} `]));
  return element('p', 'note own help',
    line('keys', ['↑↓', 'target, or yourself to recover'], ['←→', 'zone to go to']),
    line('gamepad', ['←→', 'action'], ['A', 'declare'], ['↑↓', 'target'], ['LB RB', 'zone to go to']),
    line('touch', ['Tap', 'a target, yourself or a zone']),
    element('span', 'cost', 'Each action costs 1 stamina, and every second round gives 1 back.'));
}

/** @param {Round[]} rounds @param {Names} names */
export function logView(rounds, names) {
  if (rounds.length === 0) return [element('p', 'note', 'Everyone chooses at once, and the fastest acts first.')];
  return rounds.map(({ number, beats }) => {
    const lines = beats.flatMap((beat) => {
      const words = told(beat, names);
      return words === null ? [] : [element('li', '', nameTag(beat.who, names), ` ${words}`)];
    });
    return element('div', '', element('h3', '', `Round ${number}`), element('ul', '', ...lines));
  });
}
