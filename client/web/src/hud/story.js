// What the game's script has to say: the objective, and what it tells the player. Both are only ever text.

import { byId, element, setText } from './dom.js';

/** @import { Scene } from '../core/scene.js' */

const MAX_LINES = 3;
const [SHORTEST_MS, MS_PER_CHARACTER] = [3500, 50];
/** A longer wait between two pictures was spent in a hidden or frozen tab. */
const MAX_STEP_MS = 500;

export class Story {
  /** Oldest first. Each stays until it has been on the screen for long enough to read. @type {{ line: HTMLElement, msLeft: number }[]} */
  #told = [];
  #shownAt = 0;

  /** @param {Scene} scene */
  update({ objective, told, isSeen }) {
    const now = performance.now();
    if (isSeen) for (const one of this.#told) one.msLeft -= Math.min(now - this.#shownAt, MAX_STEP_MS);
    this.#shownAt = now;
    this.#drop(({ msLeft }) => msLeft <= 0);

    const card = byId('objective');
    const words = /** @type {HTMLElement} */ (card.firstElementChild);
    if (words.textContent !== objective) {
      const earlier = words.textContent;
      this.#drop(({ line }) => line.textContent === earlier);
      setText(words, objective);
      card.hidden = objective === '';
      // The card has room for a few lines, so a longer objective is told once in full.
      if (words.scrollHeight > words.clientHeight + 1) this.#tell(objective);
    }
    for (const text of told.slice(-MAX_LINES)) this.#tell(text);
  }

  /** @param {string} text */
  #tell(text) {
    this.#drop(({ line }) => line.textContent === text);
    this.#drop((_, at) => at <= this.#told.length - MAX_LINES);
    const line = Object.assign(element('li', 'card', text), { dir: 'auto' });
    byId('told').append(line);
    this.#told.push({ line, msLeft: SHORTEST_MS + MS_PER_CHARACTER * text.length });
  }

  /** @param {(one: { line: HTMLElement, msLeft: number }, at: number) => boolean} isOver */
  #drop(isOver) {
    for (const { line } of this.#told.filter(isOver)) line.remove();
    this.#told = this.#told.filter(({ line }) => line.isConnected);
  }
}
