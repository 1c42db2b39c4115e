// When a land comes and goes.

/** @import { LandMap } from '../wire/messages.js' */

/**
 * Whether a land is docked on `tick`, the ticks until that changes, and how long it lasts in all.
 * @param {LandMap} land @param {number} tick
 */
export function tideAt({ tide }, tick) {
  if (!tide) return { isDocked: true, left: Infinity, whole: Infinity };
  const { dock_at, window_ticks, period_ticks } = tide;
  if (tick < dock_at) return { isDocked: false, left: dock_at - tick, whole: dock_at };
  const since = (tick - dock_at) % period_ticks;
  return since < window_ticks
    ? { isDocked: true, left: window_ticks - since, whole: window_ticks }
    : { isDocked: false, left: period_ticks - since, whole: period_ticks - window_ticks };
}
