// Controls under the thumbs: a stick that walks, a stick that aims and strikes, and two buttons.

import { ZERO, distance, scale, sub } from '../core/vec.js';
import { byId } from '../hud/dom.js';
import { stick } from './stick.js';

/** @import { Vec } from '../core/vec.js' */

/** How far a thumb moves for a full tilt, in CSS pixels. */
const REACH = 44;
const DEAD_ZONE = 0.2;
/** How long a swing waits for the thumb to show which way it is meant. */
const AIM_MS = 100;
const DOUBLE_TAP_MS = 400;

export class Touch {
  walk = ZERO;
  aim = ZERO;
  /** The last tap on the land, in CSS pixels. */
  tapped = ZERO;
  #tappedAt = -Infinity;
  /** Lets go of each control. @type {(() => void)[]} */
  #releases = [];

  /**
   * @param {HTMLElement} surface
   * @param {(code: string, isDown: boolean) => void} set
   * @param {() => void} onTilt
   */
  constructor(surface, set, onTilt) {
    this.#follow(byId('touch-walk'), (tilt) => {
      this.walk = tilt ?? ZERO;
      onTilt();
    });
    this.#followStrike((isDown) => set('TouchStrike', isDown), onTilt);
    this.#follow(byId('touch-dash'), (tilt) => set('TouchDash', !!tilt));
    this.#follow(byId('touch-interact'), (tilt) => set('TouchInteract', !!tilt));
    surface.addEventListener('pointerdown', (event) => {
      if (event.pointerType === 'mouse') return;
      // A tap would otherwise be repeated as a click, which strikes.
      event.preventDefault();
      const place = placeOf(event);
      const isSecond = event.timeStamp - this.#tappedAt < DOUBLE_TAP_MS && distance(place, this.tapped) < REACH;
      [this.tapped, this.#tappedAt] = [place, isSecond ? -Infinity : event.timeStamp];
      if (isSecond) [true, false].forEach((isDown) => set('TouchPing', isDown));
    });
  }

  release() {
    for (const release of this.#releases) release();
  }

  /** It strikes once the thumb has aimed, rested or lifted. @param {(isDown: boolean) => void} strike @param {() => void} onTilt */
  #followStrike(strike, onTilt) {
    /** @type {ReturnType<typeof setTimeout> | null} */
    let waiting = null;
    this.#follow(byId('touch-strike'), (tilt) => {
      this.aim = tilt ?? ZERO;
      onTilt();
      waiting ??= setTimeout(strike, AIM_MS, true);
      if (tilt !== ZERO) strike(true);
      if (tilt) return;
      clearTimeout(waiting);
      waiting = null;
      strike(false);
    });
  }

  /**
   * Follows one thumb on `control`. A tilt is measured from where it came down, and is null once it has lifted.
   * @param {HTMLElement} control @param {(tilt: Vec | null) => void} take
   */
  #follow(control, take) {
    /** @type {{ id: number, from: Vec } | null} */
    let thumb = null;
    /** @param {Vec | null} tilt */
    const report = (tilt) => {
      control.classList.toggle('held', !!tilt);
      control.style.setProperty('--tilt', `${REACH * (tilt?.x ?? 0)}px ${-REACH * (tilt?.y ?? 0)}px`);
      take(tilt);
    };
    const release = () => {
      if (thumb) report((thumb = null));
    };
    this.#releases.push(release);
    control.addEventListener('pointerdown', (event) => {
      event.preventDefault();
      if (thumb) return;
      thumb = { id: event.pointerId, from: placeOf(event) };
      report(ZERO);
    });
    addEventListener('pointermove', (event) => {
      if (event.pointerId !== thumb?.id) return;
      const { x, y } = scale(sub(placeOf(event), thumb.from), 1 / REACH);
      report(stick(x, y, DEAD_ZONE));
    });
    for (const type of /** @type {const} */ (['pointerup', 'pointercancel'])) {
      addEventListener(type, (event) => event.pointerId === thumb?.id && release());
    }
    control.addEventListener('contextmenu', (event) => event.preventDefault());
  }
}

/** @param {PointerEvent} event */
const placeOf = ({ clientX, clientY }) => ({ x: clientX, y: clientY });
