// The frame loop: controls to the source's pilot, and the source's scene to the canvas and panels.

import { sceneOf } from './core/scene.js';
import { ZERO, sub } from './core/vec.js';
import { Stage } from './draw/stage.js';
import { isCovered } from './hud/screens.js';
import { Devices } from './input/devices.js';
import { Spectator } from './input/spectator.js';
import { Steering } from './input/steering.js';

/** @import { Scene, Source } from './core/scene.js' */
/** @import { Button } from './input/devices.js' */
/** @typedef {{ update(scene: Scene): void }} Panel */

const MAX_FRAME_MS = 100;

export class Game {
  /** What is shown. With none, the last picture stays. @type {Source | null} */
  source = null;
  /** Each gets every scene, after the canvas. @type {Panel[]} */
  panels = [];
  /** What buttons do outside the fight. @type {Partial<Record<Button, () => void>>} */
  commands = {};
  /** Called when the pilot may have something new to send. */
  onSteered = () => {};
  /** Whether a panel has the controls, so that the body stands still. */
  isSeated = () => false;
  /** The newest scene. @type {Scene | null} */
  scene = null;
  #steering = new Steering();
  #spectator = new Spectator();
  #drawnAt = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.stage = new Stage(canvas);
    this.devices = new Devices(canvas, (pressed) => this.#onControls(pressed));
    const loop = () => {
      requestAnimationFrame(loop);
      this.#frame();
    };
    requestAnimationFrame(loop);
  }

  #frame() {
    const { source, devices } = this;
    devices.poll();
    if (!source) return;
    const now = performance.now();
    const elapsed = Math.min(now - this.#drawnAt, MAX_FRAME_MS);
    this.#drawnAt = now;
    const tick = this.#steer(source, now);
    const scene = sceneOf(source, tick, (players) =>
      this.#spectator.look(players, source.replica.rulebook, devices.walk, elapsed));
    this.stage.draw(scene, elapsed);
    for (const panel of this.panels) panel.update(scene);
    this.scene = scene;
  }

  /** @param {Button} [pressed] */
  #onControls(pressed) {
    const now = performance.now();
    if (pressed && !isCovered()) {
      this.#steering.press(pressed, now);
      if (!this.source?.pilot && (pressed === 'strike' || pressed === 'dash')) this.#spectator.next();
    }
    if (pressed) this.commands[pressed]?.();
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
      const { pointer, stickAim, walk } = devices;
      const aim = pointer ? sub(this.stage.camera.toWorld(pointer), pilot.avatar.pos) : stickAim;
      this.#steering.drive(pilot, { walk, aim, isHeld: (button) => devices.isHeld(button) }, now);
    }
    this.onSteered();
    return tick;
  }
}
