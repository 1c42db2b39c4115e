// What is known of each kind of enemy. The rulebook gives a kind's name and size but not its
// attacks' shapes or warnings, so those are learnt from its telegraphs.

import { progress } from '../core/scene.js';
import { ANGLE_STEPS, POINT_STEPS } from '../wire/messages.js';
import { FORMS } from './silhouettes.js';

/** @import { Enemy, Scene } from '../core/scene.js' */
/** @import { Area, Rulebook } from '../wire/messages.js' */
/** @typedef {keyof typeof FORMS} Form */
/** @typedef {'melee' | 'wide' | 'throw' | 'lunge' | 'bolt'} Style */

const LARGE_RADIUS = 0.65;
const WIDE_HALF_ARC = ANGLE_STEPS / 6;
/** A bolt's lane is this many times as long as its radius, unless a wall cuts it short. */
const SLENDER = 8;
const SHORTEST_WARNING_TICKS = 40;
const CUSTOM_HIDES = ['#d66fb4', '#8d7be0', '#c98a5e', '#a04f86', '#6f79b8'];

export class Bestiary {
  /** How each kind fights, going by the first of its attacks that was seen. @type {Map<number, { attack: number, style: Style }>} */
  #styles = new Map();
  /** The latest warning of each attack of each kind, in ticks. @type {Map<string, number>} */
  #warnings = new Map();

  /** @param {Pick<Scene, 'enemies' | 'bolts'>} scene */
  study({ enemies, bolts }) {
    for (const { status: { kind, attack, phase, span, area } } of enemies) {
      if (!area || !span) continue;
      if (phase === 'Telegraph') this.#warnings.set(`${kind} ${attack}`, span.end - span.start);
      const [known, style] = [this.#styles.get(kind), styleOf(area.shape)];
      // A lunger also bites, and a shooter's lane can be short: what says more is kept.
      const isOutranked = known?.style === 'bolt' || (known?.style === 'lunge' && style !== 'bolt');
      if (!known || (known.attack === attack && !isOutranked)) this.#styles.set(kind, { attack, style });
    }
    for (const { status: { kind } } of bolts) {
      const known = this.#styles.get(kind);
      if (!known || known.style === 'lunge') this.#styles.set(kind, { attack: known?.attack ?? 0, style: 'bolt' });
    }
  }

  /**
   * Custom kinds that share a form differ in colour and in the number of their tails.
   * @param {Rulebook} rulebook @param {number} kind
   */
  looks({ kinds }, kind) {
    const form = this.formOf(kinds[kind], kind);
    if (form === kinds[kind].name) return { ...FORMS[form], tails: 0 };
    const nth = kinds.slice(0, kind).filter(({ name }) => !Object.hasOwn(FORMS, name)).length;
    return { draw: FORMS[form].draw, hide: CUSTOM_HIDES[nth % CUSTOM_HIDES.length], tails: 1 + (nth % 3) };
  }

  /** @param {Rulebook['kinds'][number]} info @param {number} kind @returns {Form} */
  formOf({ name, radius, active_ticks, max_hp }, kind) {
    if (active_ticks === null) return 'dummy';
    if (name !== 'dummy' && Object.hasOwn(FORMS, name)) return /** @type {Form} */ (name);
    const isLarge = radius >= LARGE_RADIUS;
    if (isLarge && max_hp) return 'tide_warden';
    const style = this.#styles.get(kind)?.style;
    /** @type {Record<Style, Form>} */
    const forms = {
      melee: isLarge ? 'bulwark' : 'rusher',
      wide: 'bulwark',
      throw: 'spacer',
      lunge: 'crawler',
      bolt: isLarge ? 'elite_shooter' : 'shooter',
    };
    return style ? forms[style] : 'stranger';
  }

  /**
   * An attack under way: how near it is to landing, and how much of its `Active` has passed. Both
   * go by the clock, without waiting for the frame that says that the phase has changed.
   * @param {Enemy} enemy @param {Pick<Scene, 'rulebook' | 'tick'>} scene
   */
  threatOf({ status: { kind, attack, phase, span, area } }, { rulebook, tick }) {
    if (!area || !span) return null;
    const info = rulebook.kinds[kind];
    // A version 1 recording lists no attacks.
    const { active_ticks } = info.attacks[attack] ?? info;
    const warningTicks = this.#warnings.get(`${kind} ${attack}`) ?? SHORTEST_WARNING_TICKS;
    const { warning, active } = phase === 'Telegraph'
      ? { warning: span, active: { start: span.end, end: span.end + (active_ticks ?? 0) } }
      : { warning: { start: span.start - warningTicks, end: span.start }, active: span };
    const share = progress({ start: warning.start, end: active.end }, tick);
    return { area, share, warned: progress(warning, tick), struck: progress(active, tick) };
  }
}

/** @param {Area['shape']} shape @returns {Style} */
function styleOf(shape) {
  if (shape.type === 'Circle') return 'throw';
  if (shape.type === 'Sector') return shape.half_arc >= WIDE_HALF_ARC ? 'wide' : 'melee';
  return shape.length >= SLENDER * shape.radius || shape.length > 6 * POINT_STEPS ? 'bolt' : 'lunge';
}
