// Keyboard, mouse, gamepad and touch, read as one set of controls.

import { ZERO, add, direction, distance } from '../core/vec.js';
import { Gamepad } from './gamepad.js';
import { Touch } from './touch.js';

/** @import { Vec } from '../core/vec.js' */
/** @typedef {'strike' | 'dash' | 'interact' | 'ping' | 'chat' | 'menu' | 'network' | 'mute'} Button */
/** @typedef {'up' | 'down' | 'left' | 'right' | 'accept' | 'back' | 'previous' | 'next'} Step */
/** @typedef {'keys' | 'gamepad' | 'touch'} Device */

/** By place on the keyboard, so any layout works. @type {Record<string, Vec | undefined>} */
const WAYS = {
  KeyW: { x: 0, y: 1 }, ArrowUp: { x: 0, y: 1 },
  KeyS: { x: 0, y: -1 }, ArrowDown: { x: 0, y: -1 },
  KeyA: { x: -1, y: 0 }, ArrowLeft: { x: -1, y: 0 },
  KeyD: { x: 1, y: 0 }, ArrowRight: { x: 1, y: 0 },
};
/** `Pad` numbers are the standard mapping's. @type {Record<string, Button | undefined>} */
const BUTTONS = {
  Mouse0: 'strike', KeyJ: 'strike', Pad2: 'strike', Pad5: 'strike', Pad7: 'strike', TouchStrike: 'strike',
  Mouse2: 'dash', Space: 'dash', KeyK: 'dash', Pad0: 'dash', Pad4: 'dash', Pad6: 'dash', TouchDash: 'dash',
  KeyE: 'interact', Pad3: 'interact', TouchInteract: 'interact',
  Mouse1: 'ping', KeyG: 'ping', Pad11: 'ping', TouchPing: 'ping',
  Enter: 'chat',
  Escape: 'menu', Pad9: 'menu',
  KeyN: 'network', Pad8: 'network',
  KeyM: 'mute',
};
/** A gamepad's way through a screen or a panel. @type {Record<string, Step | undefined>} */
const STEPS = {
  Pad12: 'up', Pad13: 'down', Pad14: 'left', Pad15: 'right',
  PadUp: 'up', PadDown: 'down', PadLeft: 'left', PadRight: 'right',
  Pad0: 'accept', Pad1: 'back', Pad4: 'previous', Pad5: 'next',
};

export class Devices {
  /** The one that was last used. @type {Device} */
  device = 'keys';
  /** The mouse in CSS pixels, while it is what aims. @type {Vec | null} */
  pointer = null;
  /** Without the mouse, the way that the player last aimed or walked. */
  heading = ZERO;
  #mouse = ZERO;
  /** @type {Set<string>} */
  #held = new Set();
  #gamepad = new Gamepad();
  #touch;
  #onChange;

  /**
   * @param {HTMLElement} surface Where clicks count.
   * @param {(pressed?: Button, step?: Step) => void} onChange Called from the event itself, so no frame is lost.
   */
  constructor(surface, onChange) {
    this.#onChange = onChange;
    this.#touch = new Touch(surface, (code, isDown) => this.#set(code, isDown), () => this.#changed());
    this.#use(matchMedia('(pointer: coarse)').matches ? 'touch' : 'keys');
    addEventListener('pointerdown', ({ pointerType }) => this.#use(pointerType === 'mouse' ? 'keys' : 'touch'), true);
    addEventListener('keydown', (event) => this.#onKey(event));
    addEventListener('keyup', (event) => this.#set(event.code, false));
    addEventListener('pointermove', (event) => event.pointerType === 'mouse' && this.#onMouseMove(event));
    surface.addEventListener('mousedown', (event) => {
      // Firefox opens its own menu on this click, and does not tell the page.
      if (event.button === 2 && event.shiftKey) return this.#releaseAll();
      if (event.button === 1) event.preventDefault();
      this.pointer = { x: event.clientX, y: event.clientY };
      this.#set(`Mouse${event.button}`, true);
    });
    addEventListener('mouseup', (event) => this.#set(`Mouse${event.button}`, false));
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
    // A key that is let go in the browser's menu or in another window sends nothing here.
    addEventListener('contextmenu', (event) => event.defaultPrevented || this.#releaseAll());
    addEventListener('blur', () => this.#releaseAll());
    document.addEventListener('visibilitychange', () => this.#releaseAll());
  }

  /** A share of full speed in a direction. */
  get walk() {
    const keys = [...this.#held].reduce((sum, code) => add(sum, WAYS[code] ?? ZERO), ZERO);
    return direction({ x: Math.sign(keys.x), y: Math.sign(keys.y) }) ?? add(this.#touch.walk, this.#gamepad.walk);
  }

  /** The place on the screen that a ping is for, if the device has one. */
  get spot() {
    return this.device === 'touch' ? this.#touch.tapped : this.pointer;
  }

  /** @param {Button} button */
  isHeld(button) {
    return [...this.#held].some((code) => BUTTONS[code] === button);
  }

  /** Gamepads have no events, so call this every frame. */
  poll() {
    const { buttons, hasMoved } = this.#gamepad.read(this.device === 'gamepad');
    if (hasMoved) this.#use('gamepad');
    for (const [code, isDown] of buttons) this.#set(code, isDown);
    this.#turn();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { code, target } = event;
    // While Command is down, macOS sends no key's release.
    if (event.metaKey) return this.#releaseAll();
    const isForm = target instanceof Element && target.closest('dialog[open], input, textarea');
    if (isForm || event.ctrlKey || event.altKey || (!WAYS[code] && !BUTTONS[code])) return;
    event.preventDefault();
    if (code === 'KeyJ') this.pointer = null;
    if (!event.repeat) this.#set(code, true);
  }

  /** A browser also reports a mouse that stands still, when the page changes under it. @param {PointerEvent} event */
  #onMouseMove({ clientX: x, clientY: y }) {
    if (distance({ x, y }, this.#mouse) === 0 || this.#held.has('KeyJ')) return;
    this.#use('keys');
    this.pointer = this.#mouse = { x, y };
  }

  /** @param {Device} device */
  #use(device) {
    if (device !== 'keys') this.pointer = null;
    this.device = device;
    if (document.body.dataset.device !== device) document.body.dataset.device = device;
  }

  /** @param {string} code @param {boolean} isDown */
  #set(code, isDown) {
    if (this.#held.has(code) === isDown) return;
    if (isDown) {
      this.#held.add(code);
      this.#use(code.startsWith('Pad') ? 'gamepad' : code.startsWith('Touch') ? 'touch' : 'keys');
      this.#changed(BUTTONS[code], STEPS[code]);
    } else {
      this.#held.delete(code);
      this.#changed();
    }
  }

  /** @param {Button} [pressed] @param {Step} [step] */
  #changed(pressed, step) {
    this.#turn();
    this.#onChange(pressed, step);
  }

  #turn() {
    const aim = this.device === 'gamepad' ? this.#gamepad.aim : this.#touch.aim;
    this.heading = direction(aim) ?? direction(this.walk) ?? this.heading;
  }

  #releaseAll() {
    this.#held.clear();
    this.#touch.release();
    this.#gamepad.walk = ZERO;
    this.#onChange();
  }
}
