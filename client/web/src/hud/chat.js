// What players say to each other, and the line to say it in.

import { MAX_TALK_BYTES, encodeTalk } from '../core/talk.js';
import { playerColour } from '../draw/palette.js';
import { byId, element } from './dom.js';

/** @import { Scene } from '../core/scene.js' */

const MAX_LINES = 50;

export class Chat {
  /** @type {HTMLInputElement} */
  #input = byId('say');

  /** @param {(payload: number[]) => void} relay */
  constructor(relay) {
    const input = this.#input;
    const payload = () => encodeTalk({ chat: input.value.trim() });
    input.addEventListener('input', () => input.setCustomValidity(payload().length > MAX_TALK_BYTES ? 'That is too long for one line.' : ''));
    input.addEventListener('keydown', ({ key }) => key === 'Escape' && input.blur());
    input.addEventListener('blur', () => this.#show(false));
    byId('chat').addEventListener('submit', (event) => {
      event.preventDefault();
      if (input.value.trim() !== '') relay(payload());
      input.value = '';
      input.blur();
    });
  }

  /** Shows the line, and what was said earlier. */
  open() {
    this.#show(true);
    this.#input.focus();
  }

  /** @param {Scene} scene */
  update({ talk, nameOf }) {
    const lines = byId('said');
    for (const said of talk) {
      if (!('chat' in said)) continue;
      const name = element('bdi', 'name', nameOf(said.from));
      name.style.color = playerColour(said.from);
      const line = element('li', 'new', name, ' ', element('bdi', '', said.chat));
      // A line fades by an animation, which waits while the tab is hidden.
      line.addEventListener('animationend', () => line.classList.remove('new'));
      lines.prepend(line);
      if (lines.children.length > MAX_LINES) lines.lastElementChild?.remove();
    }
  }

  /** @param {boolean} isOpen */
  #show(isOpen) {
    this.#input.hidden = !isOpen;
    byId('chat').classList.toggle('open', isOpen);
  }
}
