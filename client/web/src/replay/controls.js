// Pause, seek and speed, and the timeline's marks.

import { byId, element, minutes, setText } from '../hud/dom.js';
import { TICKS_PER_S } from '../wire/messages.js';

/** @import { Fall } from './history.js' */
/** @import { ReplayPlayer } from './player.js' */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SKIP_TICKS = 5 * TICKS_PER_S;
/** One recorded frame. */
const STEP_TICKS = 10;
/** A moment is shown from this long before it. */
const RUN_UP_TICKS = 2 * TICKS_PER_S;

export class ReplayControls {
  #player;
  #pause = Object.assign(document.createElement('button'), { id: 'pause', type: 'button', title: 'P' });
  #slider = Object.assign(document.createElement('input'), {
    id: 'seek', type: 'range', ariaLabel: 'Time', title: ', and . skip 5 s, or with Shift one frame',
  });
  #marks = element('div', 'marks');
  #time = Object.assign(document.createElement('span'), { id: 'time' });

  /** @param {ReplayPlayer} player */
  constructor(player) {
    const { start, end } = player.recording;
    const [pause, slider] = [this.#pause, this.#slider];
    this.#player = player;
    Object.assign(slider, { min: start, max: end });
    const speed = Object.assign(document.createElement('select'), { id: 'speed', ariaLabel: 'Speed' });
    speed.append(...SPEEDS.map((times) => new Option(`${times}×`, String(times), times === 1, times === 1)));
    const bar = Object.assign(document.createElement('div'), { id: 'replay', className: 'card' });
    const report = Object.assign(element('a', '', 'Report'), { href: player.recording.report });
    bar.append(pause, element('div', 'timeline', this.#marks, slider), this.#time, speed, report);
    byId('hud').after(bar);

    pause.addEventListener('click', () => player.toggle());
    slider.addEventListener('input', () => player.seek(slider.valueAsNumber));
    speed.addEventListener('change', () => (player.speed = Number(speed.value)));
    // The game's keys do not work while the slider has the focus.
    slider.addEventListener('pointerup', () => slider.blur());
    addEventListener('keydown', (event) => this.#onKey(event));
  }

  /** @param {number} tick */
  showMoment(tick) {
    this.#player.seek(tick - RUN_UP_TICKS);
  }

  /** @param {Fall[]} falls @param {(player: number) => void} follow */
  mark(falls, follow) {
    const { start, end } = this.#player.recording;
    this.#marks.replaceChildren(...falls.map(({ tick, player, name, is_death }) => {
      const mark = element('button', is_death ? 'death' : 'down');
      mark.title = `${name ?? 'Someone'} ${is_death ? 'dies' : 'is down'} at ${minutes(tick - start)}`;
      mark.style.left = `${(100 * (tick - start)) / Math.max(end - start, 1)}%`;
      mark.addEventListener('click', () => {
        follow(player);
        this.showMoment(tick);
        mark.blur();
      });
      return mark;
    }));
  }

  update() {
    const { isPaused, goal, tick, recording } = this.#player;
    const shown = goal ?? tick;
    this.#slider.valueAsNumber = shown;
    setText(this.#pause, isPaused ? 'Play' : 'Pause');
    const passed = shown - recording.start;
    const hundredths = String(Math.floor(passed % TICKS_PER_S)).padStart(2, '0');
    setText(this.#time, `${minutes(passed - (passed % TICKS_PER_S))}.${hundredths} / ${minutes(recording.end - recording.start)}`);
  }

  /** @param {KeyboardEvent} event */
  #onKey({ code, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return;
    const player = this.#player;
    const way = Number(code === 'Period') - Number(code === 'Comma');
    if (code === 'KeyP') player.toggle();
    if (way !== 0) player.seek((player.goal ?? player.tick) + way * (shiftKey ? STEP_TICKS : SKIP_TICKS));
  }
}
