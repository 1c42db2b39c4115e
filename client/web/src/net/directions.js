// Where the host is, as the server of this page tells it.

import { fromHex } from './credentials.js';

/** @typedef {Awaited<ReturnType<typeof fetchDirections>>} Directions */

const TIMEOUT_MS = 20_000;

/** Its message is for the player. */
export class Unreachable extends Error {}

/** The host's certificate changes while it runs, so this is asked before every connection. */
export async function fetchDirections() {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch('session.json', { cache: 'no-store', signal }).catch(() => {
    throw new Unreachable('The Tidehost program that served this page does not answer. Is it still running?');
  });
  const body = await response.json().catch(() => null);
  const pin = fromHex(body?.pin, 32);
  if (!response.ok || !pin) {
    const words = String(body?.error ?? `this page's server gave no session (status ${response.status})`);
    throw new Unreachable(words.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'));
  }
  /** @type {string[]} */
  const hashes = body.certificateHashes;
  return { url: String(body.url), pin, hashes: hashes.flatMap((hash) => fromHex(hash, 32) ?? []) };
}
