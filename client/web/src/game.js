// The frame loop: controls to the source's pilot, and the source's scene to the canvas and panels.

import { sceneOf } from './core/scene.js';
import { ZERO, add, nearest, scale, sub } from './core/vec.js';
import { Stage } from './draw/stage.js';
import { isCovered } from './hud/screens.js';
import { Devices } from './input/devices.js';
import { Spectator } from './input/spectator.js';
import { Steering } from './input/steering.js';

/** @import { Scene, Source } from './core/scene.js' */
/** @import { Button, Step } from './input/devices.js' */
/** @typedef {{ update(scene: Scene): void }} Panel */

const MAX_FRAME_MS = 100;
/** How far ahead of the player a ping goes when nothing points at the screen, in units. */
const PING_REACH = 4;

export class Game {
  /** What is shown. With none, the last picture stays. @type {Source | null} */
  source = null;
  /** Each gets every scene, after the canvas. @type {Panel[]} */
  panels = [];
  /** What buttons do outside the fight. @type {Partial<Record<Button, () => void>>} */
  commands = {};
  /** Takes a gamepad's steps through a screen or a panel. @type {(step: Step) => void} */
  onStep = () => {};
  /** Called when the pilot may have something new to send. */
  onSteered = () => {};
  /** Whether a panel has the controls, so that the body stands still. */
  isSeated = () => false;
  /** The newest scene. @type {Scene | null} */
  scene = null;
  spectator = new Spectator();
  #steering = new Steering();
  #shownAt = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.stage = new Stage(canvas);
    this.devices = new Devices(canvas, (pressed, step) => this.#onControls(pressed, step));
    const loop = () => {
      requestAnimationFrame(loop);
      this.devices.poll();
      this.#frame(true);
    };
    requestAnimationFrame(loop);
  }

  /** A hidden tab gets no frames. This lets the panels keep up there, so that nothing piles up for its return. */
  keepUp() {
    if (document.hidden && performance.now() - this.#shownAt > MAX_FRAME_MS) this.#frame(false);
  }

  /** The place that the player points at, on their land. */
  get pointedAt() {
    const { scene, devices: { spot, heading } } = this;
    if (!scene) return null;
    const place = spot ? this.stage.camera.toWorld(spot) : add(scene.focus.pos, scale(heading, PING_REACH));
    return { land: scene.focus.land, ...nearest({ min: ZERO, max: scene.map.size }, place) };
  }

  /** @param {boolean} isSeen */
  #frame(isSeen) {
    const { source, devices, spectator } = this;
    if (!source) return;
    const now = performance.now();
    const elapsed = Math.min(now - this.#shownAt, MAX_FRAME_MS);
    this.#shownAt = now;
    const tick = this.#steer(source, now);
    const pan = isCovered() ? ZERO : devices.walk;
    const scene = sceneOf(source, tick, (players) => spectator.look(players, source.replica.rulebook, pan, elapsed), isSeen);
    if (!source.pilot) source.lookAt?.(scene.focus);
    if (isSeen) this.stage.draw(scene, elapsed);
    for (const panel of this.panels) panel.update(scene);
    this.scene = scene;
  }

  /** @param {Button} [pressed] @param {Step} [step] */
  #onControls(pressed, step) {
    const now = performance.now();
    if (pressed && !isCovered() && !this.isSeated()) {
      this.#steering.press(pressed, now);
      if (!this.source?.pilot && (pressed === 'strike' || pressed === 'dash')) this.spectator.next();
    }
    if (pressed) this.commands[pressed]?.();
    if (step) this.onStep(step);
    if (this.source) this.#steer(this.source, now);
  }

  /** The time before now is walked with the old controls. @param {Source} source @param {number} now */
  #steer(source, now) {
    const tick = source.advance(now);
    const { pilot } = source;
    const { devices } = this;
    if (pilot && (isCovered() || this.isSeated())) {
      pilot.walk(ZERO);
    } else if (pilot) {
      const { pointer, heading, walk } = devices;
      const aim = pointer ? sub(this.stage.camera.toWorld(pointer), pilot.avatar.pos) : heading;
      this.#steering.drive(pilot, { walk, aim, isHeld: (button) => devices.isHeld(button) }, now);
    }
    this.onSteered();
    return tick;
  }
}
