// The events that stay in force after their tick: shut doors, and hazards that have yet to fall.

/** @import { Area, Span, TimedEvent } from '../wire/messages.js' */

/** A hazard is kept this long after it falls, to draw the blow and to name what hit a player. */
const AFTERMATH_TICKS = 200;
/** The host has at most 256 waiting. Past this many, the oldest are lost. */
const MAX_HAZARDS = 1024;

export class Ongoing {
  /** Oldest first. The span is the warning. @type {{ id: number, land: number, area: Area, span: Span }[]} */
  hazards = [];
  /** The shut doors of each land. @type {Map<number, Set<number>>} */
  #shut = new Map();

  /** @param {TimedEvent} timed */
  take({ tick, event }) {
    if (event.type === 'Hazard') {
      const { id, land, area, warning_ticks } = event;
      this.hazards.push({ id, land, area, span: { start: tick, end: tick + warning_ticks } });
      if (this.hazards.length > MAX_HAZARDS) this.hazards.shift();
    } else if (event.type === 'Closed') {
      this.hazards = this.hazards.filter(({ land, span }) => land !== event.land || span.start > tick);
    } else if (event.type === 'Door') {
      const shut = this.#shut.get(event.land) ?? new Set();
      this.#shut.set(event.land, shut);
      if (event.is_shut) shut.add(event.door);
      else shut.delete(event.door);
    }
  }

  /** Forgets the hazards that are long over. @param {number} tick */
  advance(tick) {
    this.hazards = this.hazards.filter(({ span }) => tick < span.end + AFTERMATH_TICKS);
  }

  /** @param {number} land @param {number} door */
  isShut(land, door) {
    return this.#shut.get(land)?.has(door) ?? false;
  }
}
