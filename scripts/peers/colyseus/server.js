// Colyseus on its default WebSocket transport, replaying a tape with a room for each session.

import { openSync, readSync } from "node:fs";

import { Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { everyStep, job, MESSAGE, say } from "./job.js";

const CHANGE_BYTES = 13;
const GONE = 255;

Encoder.BUFFER_SIZE = 32 * 1024;

const Body = schema(
  {
    x: t.uint16(),
    y: t.uint16(),
    facing: t.uint8(),
    kind: t.uint8(),
    state: t.uint8(),
    ends: t.uint16(),
    hp: t.uint16(),
  },
  "Body",
);
const State = schema({ bodies: t.map(Body) }, "State");

const tape = openSync(job.tape, "r");
/** A window on the tape, so that it adds next to nothing to the server's memory. */
const buffer = Buffer.alloc(256 * 1024);
let unread = buffer.subarray(0, 0);

/**
 * The tape's next bytes, which last until the next call.
 * @param {number} length
 * @returns {Buffer}
 */
function read(length) {
  if (unread.length < length) {
    const kept = unread.copy(buffer);
    unread = buffer.subarray(0, kept + readSync(tape, buffer, kept, buffer.length - kept, null));
    if (unread.length < length) throw new Error("the tape has ended");
  }
  const bytes = unread.subarray(0, length);
  unread = unread.subarray(length);
  return bytes;
}

/** @type {Arena[]} */
const arenas = [];
let joined = 0;

class Arena extends Room {
  /** @type {(InstanceType<typeof Body> | undefined)[]} */
  slots = [];

  onCreate() {
    this.maxClients = job.clients;
    this.state = new State();
    // One timer sends every room's patch. A rate of null would start a 60 Hz timer in each.
    this.patchRate = 3_600_000;
    // Input is decoded and dropped. The tape holds what came of it.
    this.onMessage(MESSAGE.move, () => {});
    this.onMessage(MESSAGE.strike, () => {});
    arenas.push(this);
  }

  onJoin() {
    if (++joined < job.sessions * job.clients) return;
    say("playing");
    everyStep(performance.now(), () => arenas.forEach((arena) => arena.replayStep()));
  }

  replayStep() {
    const header = read(8);
    const [changeBytes, eventBytes] = [header.readUInt32LE(0), header.readUInt32LE(4)];
    const step = read(changeBytes + eventBytes);
    for (let at = 0; at < changeBytes; at += CHANGE_BYTES) this.change(step, at);
    // The library keeps a message until it is sent, so it gets a copy.
    if (eventBytes > 0) this.broadcastBytes(MESSAGE.events, Buffer.from(step.subarray(changeBytes)), {});
    this.broadcastPatch();
  }

  /**
   * @param {Buffer} step
   * @param {number} at
   */
  change(step, at) {
    const slot = step.readUInt16LE(at);
    if (step[at + 8] === GONE) {
      this.state.bodies.delete(String(slot));
      this.slots[slot] = undefined;
      return;
    }
    // A field that is set to the value that it has is not sent.
    const body = this.slots[slot] ?? new Body();
    body.x = step.readUInt16LE(at + 2);
    body.y = step.readUInt16LE(at + 4);
    body.facing = step[at + 6];
    body.kind = step[at + 7];
    body.state = step[at + 8];
    body.ends = step.readUInt16LE(at + 9);
    body.hp = step.readUInt16LE(at + 11);
    if (!this.slots[slot]) this.state.bodies.set(String(slot), (this.slots[slot] = body));
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("arena", Arena);
await server.listen(0, "127.0.0.1");
say("ready", { addr: `127.0.0.1:${transport.server.address().port}`, host_pid: process.pid });
