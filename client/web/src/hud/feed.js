// A few lines on what has just happened. They state facts about the world, and never blame.

import { titled } from '../draw/palette.js';
import { TICK_MS } from '../wire/messages.js';
import { byId, element, minutes } from './dom.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Event, Rulebook } from '../wire/messages.js' */

const MAX_LINES = 5;
const LINE_MS = 6000;

export class Feed {
  /** Those of the last scene. @type {Rulebook | null} */
  #rules = null;

  /** @param {Scene} scene */
  update(scene) {
    const { me, party, nameOf } = scene;
    const come = new Set();
    const rules = this.#rules ?? scene.rulebook;
    for (const control of scene.controls) {
      if (control.type === 'Rules' && apartFromLands(control.rulebook) !== apartFromLands(rules)) this.say('The host changed the rules');
      if (control.type !== 'Named' || control.player === me?.id) continue;
      come.add(control.player);
      this.say(`${control.name} is here`, `presence ${control.player}`);
    }
    this.#rules = scene.rulebook;
    for (const { tick, event } of scene.news) {
      const words = (scene.tick - tick) * TICK_MS < LINE_MS && wordsFor(event, scene);
      if (words) this.say(words);
      if (event.type !== 'Left' || event.player === me?.id) continue;
      const isBack = come.has(event.player) && party.some(({ id }) => id === event.player);
      if (!isBack) this.say(`${nameOf(event.player)} has gone`, `presence ${event.player}`);
    }
    for (const said of scene.talk) {
      if (!('ping' in said) || said.ping.land === scene.focus.land) continue;
      this.say(`${nameOf(said.from)} pings on ${titled(scene.rulebook.lands[said.ping.land].name)}`, `ping ${said.from}`);
    }
  }

  /** @param {string} words @param {string} [topic] The line replaces any other on this topic. */
  say(words, topic = words) {
    const feed = byId('feed');
    const line = element('li', '', words);
    line.dataset.topic = topic;
    [...feed.querySelectorAll('li')].find(({ dataset }) => dataset.topic === topic)?.remove();
    feed.append(line);
    if (feed.children.length > MAX_LINES) feed.firstElementChild?.remove();
    setTimeout(() => line.remove(), LINE_MS);
  }
}

/** A game moves its tides and replaces its maps as part of play. @param {Rulebook} rulebook */
const apartFromLands = (rulebook) => JSON.stringify({ ...rulebook, lands: null });

/** @param {Event} event @param {Scene} scene */
function wordsFor(event, { nameOf, rulebook }) {
  /** @param {number} land */
  const place = (land) => titled(rulebook.lands[land].name);
  switch (event.type) {
    case 'Downed': return `${nameOf(event.player)} is down`;
    case 'Revived': return `${nameOf(event.by)} helps ${nameOf(event.player)} up`;
    case 'Died': return `${nameOf(event.player)} washes up at home`;
    case 'Docked': return `${place(event.land)} has docked`;
    case 'Closing': return `The tide takes ${place(event.land)} in ${minutes(event.in_ticks)}`;
    case 'Closed': return `The tide has taken ${place(event.land)}`;
    default: return null;
  }
}
