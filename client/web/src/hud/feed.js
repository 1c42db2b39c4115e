// A few lines on what has just happened. They state facts about the world, and never blame.

import { titled } from '../draw/palette.js';
import { byId, minutes } from './dom.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Event } from '../wire/messages.js' */

const MAX_LINES = 5;
const LINE_MS = 6000;

export class Feed {
  /** @param {Scene} scene */
  update(scene) {
    for (const control of scene.controls) {
      if (control.type === 'Named' && control.player !== scene.me?.id) this.say(`${control.name} is here`);
      if (control.type === 'Rules') this.say('The host changed the rules');
    }
    for (const event of scene.events) {
      const words = wordsFor(event, scene);
      if (words) this.say(words);
    }
  }

  /** @param {string} words */
  say(words) {
    const feed = byId('feed');
    const line = Object.assign(document.createElement('li'), { textContent: words });
    feed.append(line);
    if (feed.children.length > MAX_LINES) feed.firstElementChild?.remove();
    setTimeout(() => line.remove(), LINE_MS);
  }
}

/** @param {Event} event @param {Scene} scene */
function wordsFor(event, { nameOf, rulebook }) {
  /** @param {number} land */
  const place = (land) => titled(rulebook.lands[land].name);
  switch (event.type) {
    case 'Downed': return `${nameOf(event.player)} is down`;
    case 'Revived': return `${nameOf(event.by)} helps ${nameOf(event.player)} up`;
    case 'Died': return `${nameOf(event.player)} washes up at home`;
    case 'Left': return `${nameOf(event.player)} has gone`;
    case 'Docked': return `${place(event.land)} has docked`;
    case 'Closing': return `The tide takes ${place(event.land)} in ${minutes(event.in_ticks)}`;
    case 'Closed': return `The tide has taken ${place(event.land)}`;
    default: return null;
  }
}
