// The panel of a turn-based encounter. It covers the land for as long as the player is on it.

import { progress } from '../core/scene.js';
import { element, minutes, setShare, setText } from '../hud/dom.js';
import { stepThrough } from '../input/focus.js';
import { ACTIONS, Choice } from './choice.js';
import { StatusLine } from './status.js';
import { helpView, logView, proposalView, zonesView } from './views.js';
import { namesOn, odds } from './words.js';

/** @import { Scene } from '../core/scene.js' */
/** @import { Step } from '../input/devices.js' */
/** @import { Ask, Board } from './wire.js' */

const HURRY_TICKS = 500;
/** @type {Record<string, number | undefined>} */
const TARGET_KEYS = { ArrowUp: -1, KeyW: -1, ArrowDown: 1, KeyS: 1 };
/** @type {Record<string, number | undefined>} */
const EXIT_KEYS = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };

export class TacticsPanel {
  #send;
  /** @type {Board | undefined} */
  #board;
  /** None for a watcher. @type {Choice | null} */
  #choice = null;
  #isFolded = false;
  #line = new StatusLine();
  /** What the elements show. @type {unknown[]} */
  #drawn = [];
  /** What the last forecast was asked for. @type {unknown[]} */
  #asked = [];

  #title = element('h2', '');
  #status = Object.assign(element('p', 'status'), { role: 'status' });
  #clock = element('span', 'clock');
  #fold = element('button', 'fold');
  #header = element('header', '', this.#title, this.#status, this.#clock, this.#fold, element('i', 'bar'));
  #zones = element('div', 'zones');
  #proposal = element('div', 'forecast own');
  #log = element('div', 'log');
  #buttons = ACTIONS.map((action) => Object.assign(document.createElement('button'), { name: action }));
  #actions = element('div', 'actions own', ...this.#buttons);
  #root = element('div', '', this.#header, this.#zones, element('div', 'notes', this.#proposal, this.#log), this.#actions, helpView());

  /** @param {(ask: Ask) => void} send A recording needs none. */
  constructor(send = () => {}) {
    this.#send = send;
    const href = new URL('panel.css', import.meta.url).href;
    document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href }));
    document.getElementById('hud')?.after(Object.assign(this.#root, { id: 'tactics', hidden: true }));
    this.#fold.onclick = () => this.#toggle();
    this.#buttons.forEach((button, at) => (button.onclick = () => this.#declare(at)));
    // A card can be drawn again between a press and its release, which would lose a click.
    this.#zones.onpointerdown = ({ target }) => this.#point(/** @type {Element} */ (target));
    addEventListener('keydown', (event) => this.#press(event));
  }

  /** Whether the player's keys are for the panel, and not for its body. */
  get hasControls() {
    return this.#choice !== null && !this.#isFolded;
  }

  /** @param {Step} step */
  step(step) {
    if (this.#board && step === 'back') this.#toggle();
    if (!this.hasControls) return;
    if (step === 'up' || step === 'down') this.#choice?.cycleTarget(step === 'up' ? -1 : 1);
    else if (step === 'previous' || step === 'next') this.#choice?.cycleExit(step === 'previous' ? -1 : 1);
    else stepThrough(this.#actions, step);
  }

  /** @param {Scene} scene */
  update(scene) {
    const { encounters, focus, tick } = scene;
    const board = encounters.boards.get(focus.land);
    if (board?.land !== this.#board?.land) this.#isFolded = false;
    this.#line.follow(board, scene);
    this.#board = board;
    this.#follow(board, scene.me?.id);
    this.#root.hidden = !board;
    document.body.classList.toggle('at-board', !!board && !this.#isFolded);
    if (!board) return;

    const turn = board.phase.type === 'Declaring' ? board.phase : null;
    const left = turn ? Math.min(Math.max(turn.end - tick, 0), turn.end - turn.start) : 0;
    setText(this.#clock, turn ? minutes(left) : '');
    setShare(this.#header, turn ? 1 - progress(turn, tick) : 0);
    this.#header.classList.toggle('hurry', !!turn && left < HURRY_TICKS && !this.#choice?.me.declared);

    const choice = this.#choice;
    setText(this.#status, this.#line.words(board, choice, scene));
    const shown = [encounters, encounters.version, board, !choice, choice?.flanked, choice?.exit, this.#isFolded];
    if (differ(shown, this.#drawn)) this.#draw(board, scene);
    this.#drawn = shown;
  }

  /** @param {Board | undefined} board @param {number | undefined} player */
  #follow(board, player) {
    const me = board?.fighters.find(({ id }) => id === `p${player}`);
    if (!board || !me) return void (this.#choice = null);
    this.#choice ??= new Choice(board, me);
    this.#choice.follow(board, me);
    const target = this.#choice.flanked;
    if (board.phase.type === 'Declaring' && differ([board, target], this.#asked)) this.#send({ type: 'Forecast', target });
    this.#asked = [board, target];
  }

  /** @param {Board} board @param {Scene} scene */
  #draw(board, { encounters, nameOf }) {
    const [choice, names] = [this.#choice, namesOn(board, nameOf)];
    const [rounds, isOver] = [encounters.rounds.get(board.land) ?? [], board.phase.type === 'Won'];
    const newest = encounters.forecast;
    const forecast = newest?.round === board.round && newest.target === choice?.flanked ? newest : null;
    this.#root.className = [this.#isFolded && 'folded', (!choice || isOver) && 'looking'].filter(Boolean).join(' ');
    setText(this.#title, isOver ? 'Victory' : `Round ${board.round}`);
    this.#fold.replaceChildren(this.#isFolded ? 'Show the board ' : choice ? 'Walk about ' : 'Hide ', element('kbd', '', 'B'));
    this.#zones.replaceChildren(...zonesView(board, rounds[0], choice, names));
    this.#log.replaceChildren(...logView(rounds, names));
    if (!choice) return;

    this.#proposal.replaceChildren(...proposalView(forecast, names));
    const lines = forecast ? odds(forecast, choice.enemies.length > 0, names.zone(choice.exit ?? -1)) : [];
    this.#buttons.forEach((button, at) => {
      const action = ACTIONS[at];
      button.disabled = !choice.tactic(action);
      button.ariaPressed = String(choice.isDeclared(action));
      button.replaceChildren(
        element('span', 'name', element('kbd', '', String(at + 1)), ` ${action}`),
        ...(lines[at] ?? ['', '']).map((line) => element('span', 'odds', line)));
    });
  }

  /** @param {number} at */
  #declare(at) {
    const tactic = this.#choice?.tactic(ACTIONS[at]);
    if (tactic && this.#board) this.#send({ type: 'Declare', declaration: { round: this.#board.round, tactic } });
  }

  #toggle() {
    this.#isFolded = !this.#isFolded;
  }

  /** @param {Element} target */
  #point(target) {
    const fighter = target.closest('[data-fighter]')?.getAttribute('data-fighter');
    const zone = target.closest('[data-zone]')?.getAttribute('data-zone');
    if (fighter) this.#choice?.pick(fighter);
    else if (zone) this.#choice?.headFor(Number(zone));
  }

  /** A key that is still down from the walk to the gate only repeats. @param {KeyboardEvent} event */
  #press({ code, target, repeat, ctrlKey, metaKey, altKey }) {
    if (target instanceof HTMLInputElement) return;
    if (!this.#board || repeat || ctrlKey || metaKey || altKey || document.querySelector('dialog[open]')) return;
    if (code === 'KeyB') return this.#toggle();
    const digit = /^(?:Digit|Numpad)([1-5])$/.exec(code);
    if (digit) this.#declare(Number(digit[1]) - 1);
    if (this.#isFolded) return;
    if (TARGET_KEYS[code]) this.#choice?.cycleTarget(TARGET_KEYS[code]);
    if (EXIT_KEYS[code]) this.#choice?.cycleExit(EXIT_KEYS[code]);
  }
}

/** @param {unknown[]} a @param {unknown[]} b */
const differ = (a, b) => a.some((item, at) => item !== b[at]);
