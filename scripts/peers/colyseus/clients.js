// Colyseus clients that decode every patch, and send a pose in each step and a strike now and then.

import { Client } from "@colyseus/sdk";

import { everyStep, job, MESSAGE, say, STEP_MS } from "./job.js";

const count = job.sessions * job.clients;
const updates = new Array(count).fill(0);
const rooms = [];

for (let number = 0; number < count; number++) {
  const room = await new Client(`ws://${job.server}`).joinOrCreate("arena");
  room.onMessage(MESSAGE.events, () => {});
  room.onStateChange(() => updates[number]++);
  rooms.push(room);
}

const start = performance.now();
rooms.forEach((room, number) => {
  // Spread over the step, as real clients are.
  everyStep(start + (STEP_MS * number) / count, (step) => {
    room.send(MESSAGE.move, [1000 + step, 1000, step % 256]);
    if ((step + number) % job.steps_per_swing === 0) room.send(MESSAGE.strike, [step, step]);
  });
});

setInterval(() => {
  const bodies = Math.min(...rooms.map((room) => room.state.bodies?.size ?? 0));
  say("tally", { seconds: (performance.now() - start) / 1000, updates, bodies });
}, 200);
