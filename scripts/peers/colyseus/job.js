// What the server and the clients share. ../README.md says how each is run and what it prints.

/** @type {{tape: string, sessions: number, clients: number, steps_per_swing: number, server?: string}} */
export const job = JSON.parse(process.argv[2]);

export const STEP_MS = 1000 / 30;
/** Numbers are shorter on the wire than names. */
export const MESSAGE = { move: 0, strike: 1, events: 2 };

/**
 * @param {string} event
 * @param {object} [fields]
 */
export function say(event, fields = {}) {
  console.log(JSON.stringify({ event, ...fields }));
}

/**
 * Calls `run` 30 times a second, on absolute deadlines.
 * @param {number} first When the first call is due, on the clock of `performance.now()`.
 * @param {(step: number) => void} run
 */
export function everyStep(first, run) {
  let step = 0;
  const wait = () => setTimeout(next, Math.max(0, first + step * STEP_MS - performance.now()));
  const next = () => {
    run(step++);
    wait();
  };
  wait();
}
