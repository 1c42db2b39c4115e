// One connection's side of a live session: bytes and time in, bytes out.

import { ZERO_POSE, encodeInput } from '../wire/input.js';
import { FINE_STEPS } from '../wire/messages.js';
import { Clock } from './clock.js';
import { Outbox } from './outbox.js';
import { Pilot } from './pilot.js';
import { Replica } from './replica.js';
import { toPoint } from './vec.js';

/** @import { Vec } from './vec.js' */
/** @import { News } from '../wire/frames.js' */
/** @import { Event, Welcome } from '../wire/messages.js' */

export class Client {
  /** Totals for this connection. Bytes are the payloads of datagrams. */
  totals = { frames: 0, bytesDown: 0, bytesUp: 0, corrections: 0, lateDashHits: 0, hits: 0 };
  /** From the host's resolving this player's last hit to the news of it, in ticks. */
  confirmTicks = NaN;
  outbox = new Outbox();
  /** A watcher's pose. Until it looks somewhere it names no land, and the host follows the first player. */
  #gaze = { ...ZERO_POSE, epoch: 2 ** 32 - 1 };

  /** @param {Welcome} welcome @param {number} sentAt The local time at which the host sent it. */
  constructor(welcome, sentAt) {
    this.replica = new Replica(welcome);
    this.clock = new Clock(welcome.view.tick, sentAt);
    /** A watcher has none. */
    this.pilot = welcome.you && new Pilot(welcome.you, this.replica, this.outbox);
  }

  /** Moves the clock and the player on, and returns the host's tick. @param {number} now */
  advance(now) {
    this.clock.update(now);
    this.pilot?.advance(this.clock.ticks);
    return this.clock.ticks;
  }

  /** Has the host send what is around the place that a watcher looks at. @param {{ land: number, pos: Vec }} focus */
  lookAt({ land, pos }) {
    this.#gaze = { ...ZERO_POSE, epoch: land, pos: toPoint(pos, FINE_STEPS) };
  }

  /** @param {Uint8Array} datagram @param {number} now */
  receiveDatagram(datagram, now) {
    this.totals.bytesDown += datagram.length;
    for (const news of this.replica.receiveDatagram(datagram, this.advance(now))) {
      this.#take(news);
      if (news.view) this.outbox.answerFrame(now);
    }
  }

  /** The datagram to send now, if one is due. @param {number} now */
  input(now) {
    if (now < this.outbox.due) return null;
    const datagram = encodeInput(this.packet(now));
    this.totals.bytesUp += datagram.length;
    return datagram;
  }

  /** What that datagram holds. @param {number} now */
  packet(now) {
    this.advance(now);
    const pose = this.pilot?.pose ?? this.#gaze;
    return { ...this.replica.acknowledgement, probe: this.clock.probe(), ...this.outbox.send(now), pose };
  }

  /** @param {News} news */
  #take({ tick, receipt, events, view }) {
    if (view) this.totals.frames += 1;
    if (events.some(({ event }) => this.#isStall(event))) this.clock.restart(tick);
    this.clock.observe(tick, receipt?.echo ?? null);
    if (receipt) this.outbox.acknowledge(receipt.actions);
    this.pilot?.advance(this.clock.ticks);
    for (const timed of events) {
      this.pilot?.obey(timed.event, this.clock.ticks);
      this.#count(timed.tick, timed.event);
    }
  }

  /** A watcher has no placement of its own, so anyone's will do. @param {Event} event */
  #isStall(event) {
    if (event.type !== 'Placed' || event.placement.cause !== 'Stall') return false;
    return !this.pilot || event.player === this.pilot.id;
  }

  /** @param {number} tick @param {Event} event */
  #count(tick, event) {
    const id = this.pilot?.id;
    if (event.type === 'EnemyHit' && event.by === id) {
      this.totals.hits += 1;
      this.confirmTicks = this.clock.ticks - tick;
    } else if (event.type === 'LateDashHit' && event.player === id) {
      this.totals.lateDashHits += 1;
    } else if (event.type === 'Placed' && event.player === id) {
      this.totals.corrections += Number(event.placement.cause === 'Correction');
    }
  }
}
