// An encounter in words. They state facts, and never blame.

import { titled } from '../draw/palette.js';

/** @import { Beat, Board, Forecast, Refusal, Tactic } from './wire.js' */
/** @typedef {{ fighter(id: string): string, zone(id: number): string }} Names */

export const STATES = {
  Guarded: ['guarded', 'The next hit is softened'],
  OffBalance: ['off balance', 'Hits less often, is hit more often, and takes 1 more'],
  Exposed: ['exposed', 'Is hit more often and takes 2 more, until hit'],
  Fleeing: ['fleeing', 'Is hit more often'],
};

/** @type {Record<Refusal, string>} */
export const REFUSALS = {
  NoEncounter: 'There is no encounter under way here.',
  Late: 'That round was over. Choose again.',
  Early: 'That round has not begun.',
  NoStamina: 'There is no stamina left for an action.',
  BadTarget: 'That is not a standing enemy in this zone.',
  BadZone: 'That is not a neighbouring zone.',
};

/** @param {Board} board @param {(player: number) => string} nameOf @returns {Names} */
export const namesOn = ({ fighters, zones }, nameOf) => ({
  fighter: (id) => (id[0] === 'p' ? nameOf(Number(id.slice(1))) : titled(fighters.find((one) => one.id === id)?.foe?.name ?? 'a foe')),
  zone: (id) => titled(zones[id]?.name ?? 'elsewhere'),
});

/** @param {Tactic} tactic @param {Names} names */
export function plan(tactic, names) {
  switch (tactic.type) {
    case 'Attack': return `attack ${names.fighter(tactic.target)}`;
    case 'Disengage': return `go to ${names.zone(tactic.to)}`;
    case 'Reposition': return tactic.target === null ? 'recover' : `outflank ${names.fighter(tactic.target)}`;
    default: return tactic.type.toLowerCase();
  }
}

/** What follows the fighter's name; null for what the cards show well enough. @param {Beat} beat @param {Names} names */
export function told({ what }, names) {
  switch (what.type) {
    case 'Passed': return 'catches a breath';
    case 'Lapsed': return 'holds back, at no cost';
    case 'Disengaged':
      if (what.success) return `${what.chance === 100 ? 'moves' : 'breaks away'} to ${names.zone(what.to)}`;
      return what.intercepted ? 'is cut off by a brace' : 'cannot break away';
    case 'Repositioned':
      if (!what.success) return 'cannot find an opening';
      if (what.target === null) return 'recovers';
      return `${what.outflanked ? 'outflanks' : 'circles'} ${names.fighter(what.target)}`;
    case 'Guarded': return what.outflanked ? 'cannot get a guard up' : what.braced ? 'braces' : 'guards';
    case 'Struck': {
      const [hits, misses] = {
        Attack: ['hits', 'misses'],
        Parting: ['lands a parting blow on', 'misses a parting blow at'],
        StrikeBack: ['strikes back at', 'strikes back and misses'],
      }[what.blow];
      const target = names.fighter(what.target);
      return what.damage === null ? `${misses} ${target}` : `${hits} ${target} for ${what.damage}`;
    }
    case 'Fell': return 'falls';
    case 'Gained': return what.state === 'OffBalance' || what.state === 'Exposed' ? `is ${STATES[what.state][0]}` : null;
    case 'Shrugged': return what.at_chokepoint ? 'holds the chokepoint' : 'stands firm';
    case 'Remark': return what.words;
    default: return null;
  }
}

/** The two lines under each button's name, in the order of the buttons.
 * @param {Forecast} forecast @param {boolean} isEngaged @param {string} exit
 */
export function odds(forecast, isEngaged, exit) {
  const { attacker, defender } = forecast.attack ?? {};
  return [
    attacker && defender
      ? [`${attacker.chance}% for ${attacker.damage}`,
        attacker.damage >= defender.hp ? 'a hit fells it' : `strikes back: ${defender.chance}% for ${defender.damage}`]
      : [isEngaged ? 'pick an enemy' : 'no enemy here', ''],
    [`stops ${forecast.guard}% of a hit`, 'may unbalance attackers'],
    [`stops ${forecast.guard}% of a hit`, 'hinders flight and flanking'],
    isEngaged
      ? [`${forecast.disengage}% to reach ${exit}`, `${forecast.disengage_intercepted}% past a brace`]
      : [`walk to ${exit}`, 'nobody is in the way'],
    attacker
      ? [`${forecast.reposition}%, then ${forecast.outflank}% outflanks`,
        `guard ${forecast.reposition_against_guard}% · brace ${forecast.reposition_against_brace}%`]
      : [`${forecast.reposition}% to recover`, 'clears exposed, off balance'],
  ];
}
