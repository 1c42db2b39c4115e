// One moment of a session as plain data. It is all that the canvas and the HUD are given.

import { talkIn, visible } from './talk.js';
import { tideAt } from './tide.js';
import { clamp } from './vec.js';

/** @import { Control, EnemyStatus, PlayerStatus, Span } from '../wire/messages.js' */
/** @import { Pilot } from './pilot.js' */
/** @import { Body } from './playback.js' */
/** @import { Replica } from './replica.js' */
/** @import { Vec } from './vec.js' */
/**
 * Whatever can be shown. `advance` takes the local time and returns the session's tick, so a source
 * can pause by returning the same one, and seek by putting a new replica in place.
 * @typedef {{ replica: Replica, pilot: Pilot | null, advance(now: number): number, lookAt?(focus: Focus): void }} Source
 */
/**
 * @typedef {Body<PlayerStatus>} Player
 * @typedef {Body<EnemyStatus>} Enemy
 * @typedef {{ land: number, pos: Vec, player: Player | null }} Focus
 * @typedef {ReturnType<typeof sceneOf>} Scene
 */

/** For a version 1 recording, whose rulebook does not say when the host warns of a close. */
const USUAL_WARNING_TICKS = 3000;
/** An event from further behind the picture, as after a frozen tab, is no longer worth a flash or a sound. */
const FRESH_TICKS = 50;

/** How much of `span` has passed. @type {(span: Span | null, tick: number) => number} */
export const progress = (span, tick) =>
  span ? clamp((tick - span.start) / Math.max(span.end - span.start, 1)) : 0;

/** The lines of a `tell`, or nothing. @param {Control} control */
const toldIn = (control) =>
  control.type === 'Game' && control.name === 'tell' ? String(control.value?.value ?? '').split('\n').map(visible).join('\n').trim() : '';

/** Takes the source's unread news, so each event is in one scene.
 * @param {Source} source @param {number} tick @param {(players: Player[]) => Focus} lookAt
 * @param {boolean} isSeen False in a hidden tab.
 */
export function sceneOf({ replica, pilot }, tick, lookAt, isSeen = true) {
  const { rulebook, playback, view, fixtures, ongoing } = replica;
  const me = pilot?.body(tick) ?? null;
  const players = replica.players(tick).map((body) => (body.id === me?.id ? me : body));
  const focus = me ? { land: me.status.land, pos: me.pos, player: me } : lookAt(players);
  /** @param {Body<{ land: number }>} body */
  const isHere = (body) => body.status.land === focus.land;
  const map = rulebook.lands[focus.land];
  const tide = tideAt(map, tick);
  const warning = clamp(rulebook.close_warning_ticks ?? USUAL_WARNING_TICKS, 1, tide.whole);
  const { events, controls } = replica.takeUnread();
  const cooldown = Math.max(rulebook.player.dash.cooldown_ticks, 1);
  return {
    tick,
    isSeen,
    rulebook,
    focus,
    map,
    me,
    /** From 0 as a dash starts to 1 when the next is ready. */
    dashCharge: pilot ? clamp(1 - (pilot.avatar.dashReady(rulebook.player) - tick) / cooldown) : 1,
    patient: pilot?.patient()?.id ?? null,
    /** The object that the player would use now. */
    usable: pilot?.usable() ?? null,
    /** From 0 before the tide's warning to 1 as this land closes. */
    flood: tide.isDocked ? clamp(1 - tide.left / warning) : 1,
    /** Everyone, on every land. */
    party: players,
    players: players.filter(isHere),
    enemies: replica.enemies(tick).filter(isHere),
    bolts: playback.show(tick, (v) => v.bolts).filter(isHere),
    nodes: view.nodes.filter((node) => node.land === focus.land),
    objects: fixtures.objectsOn(focus.land),
    doors: map.doors.map((door, id) => ({ ...door, isShut: ongoing.isShut(focus.land, id) })),
    /** Those that have just fallen too. */
    hazards: ongoing.hazards.filter((hazard) => hazard.land === focus.land),
    objective: visible(String(fixtures.property({ type: 'Session' }, 'objective') ?? '')).trim(),
    /** What the game's script has told this client since the last scene. */
    told: controls.map(toldIn).filter(Boolean),
    stocks: view.stocks.filter((stock) => stock.player === focus.player?.id),
    /** Every event since the last scene, and then those that are fresh. */
    news: events,
    events: events.filter((timed) => tick - playback.delay - timed.tick < FRESH_TICKS).map((timed) => timed.event),
    controls,
    talk: controls.flatMap((control) => talkIn(control, rulebook)),
    encounters: replica.encounters,
    /** @param {number} player */
    nameOf: (player) => replica.nameOf(player),
    /** The name of an enemy's kind, `hazard` for a hazard, or empty for one that is gone. @param {number} enemy */
    kindOf: (enemy) =>
      rulebook.kinds[view.enemies.find(({ id }) => id === enemy)?.status.kind ?? -1]?.name ??
      (ongoing.hazards.some(({ id }) => id === enemy) ? 'hazard' : ''),
  };
}
