// What is known of a session. It has no clock and no body, so it serves a player, a watcher or
// anything else that can feed it a welcome and frames.

import { Encounters } from '../tactics/encounters.js';
import { checkEvent, checkRulebook, checkView } from '../wire/checks.js';
import { demand } from '../wire/codec.js';
import { FrameReceiver } from '../wire/frames.js';
import { unpackMap } from '../wire/map.js';
import { ANGLE_STEPS } from '../wire/messages.js';
import { Fixtures } from './fixtures.js';
import { Ongoing } from './ongoing.js';
import { Playback } from './playback.js';
import { Terrain } from './terrain.js';
import { fromAngle } from './vec.js';

/** @import { Control, PackedMap, TimedEvent, View, Welcome } from '../wire/messages.js' */

/** A hidden tab draws nothing, and so reads nothing. Past this many, the oldest are lost. */
const MAX_UNREAD = 4096;
const MAX_NAMES = 1024;

export class Replica {
  encounters = new Encounters();
  fixtures = new Fixtures();
  ongoing = new Ongoing();
  #frames;
  #names;
  /** @type {TimedEvent[]} */
  #events = [];
  /** @type {Control[]} */
  #controls = [];

  /** @param {Welcome} welcome */
  constructor({ rulebook, maps, view, names, ongoing, changes }) {
    checkRulebook(rulebook);
    checkView(rulebook, view);
    this.rulebook = rulebook;
    this.terrains = rulebook.lands.map((_, land) => this.#terrainOf(land));
    for (const map of maps) this.#addMap(map);
    for (const timed of ongoing) this.#takeEvent(timed);
    this.fixtures.apply(changes, rulebook.lands.length);
    this.playback = new Playback(view);
    this.#frames = new FrameReceiver(view);
    this.#names = new Map(names);
  }

  /** The newest view: one land, or what is near on a large one, and the players everywhere. */
  get view() {
    return this.#frames.view;
  }

  /** Reads frames that follow `view` from now on, and keeps all else. @param {View} view */
  restartFrames(view) {
    checkView(this.rulebook, view);
    this.#frames = new FrameReceiver(view);
  }

  /** What an input packet says of the frames. */
  get acknowledgement() {
    return this.#frames.acknowledgement;
  }

  /** The players as they should be drawn. One who swings faces its aim. @param {number} clock */
  players(clock) {
    const shown = this.playback.show(clock, (view) => view.players);
    return shown.map((body) => (body.status.aim === null ? body : { ...body, facing: fromAngle(body.status.aim, ANGLE_STEPS) }));
  }

  /** The enemies as they should be drawn. A telegraph that is ahead of its frame shows at once. @param {number} clock */
  enemies(clock) {
    const shown = this.playback.show(clock, (view) => view.enemies);
    for (const { tick, event } of this.#frames.early) {
      if (event.type !== 'Telegraph') continue;
      const [body, span] = [shown.find(({ id }) => id === event.enemy), { start: tick, end: tick + event.warning_ticks }];
      if (body) body.status = { ...body.status, phase: 'Telegraph', span, area: event.area, attack: event.attack };
    }
    return shown;
  }

  /** A name can come a moment after its player shows in a view. @param {number} player */
  nameOf(player) {
    return this.#names.get(player) ?? 'Someone';
  }

  /** @param {number} player */
  statusOf(player) {
    return this.view.players.find((body) => body.id === player)?.status;
  }

  /** @param {Uint8Array} datagram @param {number} clock The host's tick at its arrival. */
  receiveDatagram(datagram, clock) {
    const news = this.#frames.receive(datagram);
    for (const { events, view } of news) {
      for (const timed of events) {
        this.#takeEvent(timed);
        enqueue(this.#events, timed);
      }
      if (!view) continue;
      checkView(this.rulebook, view);
      this.playback.push(view, clock);
      this.ongoing.advance(view.tick);
    }
    return news;
  }

  /** @param {Control} control */
  receiveControl(control) {
    if (control.type === 'Named') {
      if (this.#names.size >= MAX_NAMES) {
        this.#names = new Map([...this.#names].filter(([player]) => this.statusOf(player)));
      }
      this.#names.set(control.player, control.name);
    } else if (control.type === 'Rules') {
      checkRulebook(control.rulebook, this.rulebook);
      const held = this.rulebook.lands;
      const lands = control.rulebook.lands.map((land, id) => ({ ...land, walls: held[id].walls, water: held[id].water }));
      this.rulebook = { ...control.rulebook, lands };
      this.terrains = lands.map((_, land) => this.#terrainOf(land));
    } else if (control.type === 'Map') {
      this.#addMap(control.map);
    } else if (control.type === 'Changes') {
      this.fixtures.apply(control.changes, this.rulebook.lands.length);
    } else if (control.type === 'Tactics') {
      this.encounters.receive(control.dispatch);
    }
    enqueue(this.#controls, control);
  }

  /** The events and stream messages since the last call, oldest first. */
  takeUnread() {
    return { events: this.#events.splice(0), controls: this.#controls.splice(0) };
  }

  /** @param {TimedEvent} timed */
  #takeEvent(timed) {
    checkEvent(this.rulebook, timed.event);
    this.ongoing.take(timed);
  }

  /** @param {PackedMap} map */
  #addMap(map) {
    const { lands } = this.rulebook;
    demand(map.land in lands, 'a map is of a land that the rulebook lacks');
    const land = { ...lands[map.land], ...unpackMap(map) };
    this.rulebook = { ...this.rulebook, lands: lands.with(map.land, land) };
    this.terrains[map.land] = this.#terrainOf(map.land);
  }

  /** @param {number} land */
  #terrainOf(land) {
    return new Terrain(this.rulebook.lands[land], (door) => this.ongoing.isShut(land, door));
  }
}

/** @template T @param {T[]} queue @param {T} item */
function enqueue(queue, item) {
  if (queue.push(item) > MAX_UNREAD) queue.splice(0, MAX_UNREAD / 2);
}
