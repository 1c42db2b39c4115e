// Keyboard, mouse and gamepad, read as one set of controls.

import { ZERO, add, direction, length, scale } from '../core/vec.js';

/** @import { Vec } from '../core/vec.js' */
/** @typedef {'strike' | 'dash' | 'revive' | 'menu' | 'network' | 'mute'} Button */

/** By place on the keyboard, so any layout works. @type {Record<string, Vec | undefined>} */
const WAYS = {
  KeyW: { x: 0, y: 1 }, ArrowUp: { x: 0, y: 1 },
  KeyS: { x: 0, y: -1 }, ArrowDown: { x: 0, y: -1 },
  KeyA: { x: -1, y: 0 }, ArrowLeft: { x: -1, y: 0 },
  KeyD: { x: 1, y: 0 }, ArrowRight: { x: 1, y: 0 },
};
/** `Pad` numbers are the standard mapping's. @type {Record<string, Button | undefined>} */
const BUTTONS = {
  Mouse0: 'strike', KeyJ: 'strike', Pad2: 'strike', Pad5: 'strike', Pad7: 'strike',
  Mouse2: 'dash', Space: 'dash', KeyK: 'dash', Pad0: 'dash', Pad4: 'dash', Pad6: 'dash',
  KeyE: 'revive', Pad3: 'revive',
  Escape: 'menu', Pad9: 'menu',
  KeyN: 'network', Pad8: 'network',
  KeyM: 'mute',
};
const DEAD_ZONE = 0.2;
/** A stick rarely reaches 1 in every direction. */
const FULL_TILT = 0.9;

export class Devices {
  /** The mouse in CSS pixels, while it is what aims. @type {Vec | null} */
  pointer = null;
  /** The right stick. */
  stickAim = ZERO;
  isGamepad = false;
  #stickWalk = ZERO;
  /** @type {Set<string>} */
  #held = new Set();
  #onChange;

  /**
   * @param {HTMLElement} surface Where clicks count.
   * @param {(pressed?: Button) => void} onChange Called from the event itself, so no frame is lost.
   */
  constructor(surface, onChange) {
    this.#onChange = onChange;
    addEventListener('keydown', (event) => {
      const isForm = event.target instanceof Element && event.target.closest('dialog[open], input, textarea');
      if (isForm || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!WAYS[event.code] && !BUTTONS[event.code]) return;
      event.preventDefault();
      if (event.code === 'KeyJ') this.pointer = null;
      if (!event.repeat) this.#set(event.code, true);
    });
    addEventListener('keyup', (event) => this.#set(event.code, false));
    addEventListener('mousemove', (event) => (this.pointer = { x: event.clientX, y: event.clientY }));
    surface.addEventListener('mousedown', (event) => {
      this.pointer = { x: event.clientX, y: event.clientY };
      this.#set(`Mouse${event.button}`, true);
    });
    addEventListener('mouseup', (event) => this.#set(`Mouse${event.button}`, false));
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
    // A key that is let go in another window sends nothing here.
    addEventListener('blur', () => this.#releaseAll());
    document.addEventListener('visibilitychange', () => this.#releaseAll());
  }

  /** A share of full speed in a direction. */
  get walk() {
    const keys = [...this.#held].reduce((sum, code) => add(sum, WAYS[code] ?? ZERO), ZERO);
    return direction({ x: Math.sign(keys.x), y: Math.sign(keys.y) }) ?? this.#stickWalk;
  }

  /** @param {Button} button */
  isHeld(button) {
    return [...this.#held].some((code) => BUTTONS[code] === button);
  }

  /** Gamepads have no events, so call this every frame. */
  poll() {
    const pads = navigator.getGamepads?.() ?? [];
    const pad = pads.find((one) => one?.mapping === 'standard') ?? pads.find(Boolean);
    const [x = 0, y = 0, aimX = 0, aimY = 0] = pad?.axes ?? [];
    [this.#stickWalk, this.stickAim] = [stick(x, y), stick(aimX, aimY)];
    if (this.#stickWalk !== ZERO || this.stickAim !== ZERO) [this.pointer, this.isGamepad] = [null, true];
    for (let at = 0; at < 10; at++) this.#set(`Pad${at}`, pad?.buttons[at]?.pressed ?? false);
  }

  /** @param {string} code @param {boolean} isDown */
  #set(code, isDown) {
    if (this.#held.has(code) === isDown) return;
    if (isDown) {
      this.#held.add(code);
      this.isGamepad = code.startsWith('Pad');
    } else {
      this.#held.delete(code);
    }
    this.#onChange(isDown ? BUTTONS[code] : undefined);
  }

  #releaseAll() {
    this.#held.clear();
    this.#stickWalk = ZERO;
    this.#onChange();
  }
}

/** @param {number} x @param {number} down */
function stick(x, down) {
  const tilt = length({ x, y: down });
  const share = Math.min((tilt - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE), 1);
  return share > 0 ? scale({ x, y: -down }, share / tilt) : ZERO;
}
