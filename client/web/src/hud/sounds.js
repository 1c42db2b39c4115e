// A few synthesised sounds. Like the effects, an impact is heard only once the host confirms it.

/** @import { Scene } from '../core/scene.js' */
/** @import { Kept } from '../net/credentials.js' */
/** @typedef {[wave: OscillatorType, fromHz: number, toHz: number, seconds: number, gain: number]} Tone */

const MUTED_KEY = 'tidehost.muted.1';

/** @satisfies {Record<string, Tone>} */
const TONES = {
  swing: ['sine', 620, 220, 0.09, 0.04],
  dash: ['sine', 200, 640, 0.12, 0.05],
  warning: ['triangle', 880, 990, 0.09, 0.05],
  hit: ['square', 210, 55, 0.1, 0.08],
  hurt: ['sawtooth', 150, 40, 0.22, 0.11],
  gain: ['triangle', 660, 1320, 0.14, 0.07],
  talk: ['sine', 1050, 1400, 0.12, 0.04],
  door: ['square', 90, 60, 0.3, 0.06],
  bell: ['sine', 392, 385, 1.2, 0.1],
};

export class Sounds {
  #kept;
  /** @type {AudioContext | null} */
  #audio = null;
  #state = '';

  /** @param {Kept} kept */
  constructor(kept) {
    this.#kept = kept;
    this.isMuted = kept.getItem(MUTED_KEY) === '1';
  }

  toggle() {
    this.isMuted = !this.isMuted;
    this.#kept.setItem(MUTED_KEY, this.isMuted ? '1' : '0');
  }

  /** A watcher hears what the followed player does, or all that is on the land. @param {Scene} scene */
  update({ events, talk, told, focus, players, isSeen }) {
    if (!isSeen) return;
    /** @param {number} player */
    const isHeard = (player) => (focus.player ? [focus.player] : players).some(({ id }) => id === player);
    /** @type {Set<Tone>} */
    const tones = new Set();
    const state = focus.player?.status.state ?? '';
    if (state !== this.#state && state === 'Active') tones.add(TONES.swing);
    if (state !== this.#state && state === 'Dashing') tones.add(TONES.dash);
    this.#state = state;
    for (const event of events) {
      if (event.type === 'Telegraph' && isHeard(event.target)) tones.add(TONES.warning);
      if (event.type === 'Hazard' && event.land === focus.land) tones.add(TONES.warning);
      if (event.type === 'Door' && event.land === focus.land) tones.add(TONES.door);
      if (event.type === 'EnemyHit' && isHeard(event.by)) tones.add(TONES.hit);
      if (event.type === 'PlayerHit' && isHeard(event.player)) tones.add(TONES.hurt);
      if (event.type === 'Revived' || (event.type === 'Harvested' && isHeard(event.player))) tones.add(TONES.gain);
      if (event.type === 'Downed' || (event.type === 'Closing' && event.land === focus.land)) tones.add(TONES.bell);
    }
    if (talk.length + told.length > 0) tones.add(TONES.talk);
    // A page may make no sound before the player has touched it.
    if (!this.isMuted && navigator.userActivation?.hasBeenActive) tones.forEach((tone) => this.#play(tone));
  }

  /** @param {Tone} tone */
  #play([type, fromHz, toHz, seconds, gain]) {
    const audio = (this.#audio ??= new AudioContext());
    const voice = new OscillatorNode(audio, { type, frequency: fromHz });
    const level = new GainNode(audio, { gain });
    const end = audio.currentTime + seconds;
    voice.frequency.setValueAtTime(fromHz, audio.currentTime).exponentialRampToValueAtTime(toHz, end);
    level.gain.setValueAtTime(gain, audio.currentTime).exponentialRampToValueAtTime(0.001, end);
    voice.connect(level).connect(audio.destination);
    voice.start();
    voice.stop(end);
  }
}
