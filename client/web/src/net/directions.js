// Where the host is, as the server of this page tells it.

import { fromHex } from './credentials.js';

/** @typedef {Awaited<ReturnType<typeof fetchDirections>>} Directions */

const TIMEOUT_MS = 20_000;

/** Its message is for the player. */
export class Unreachable extends Error {}

/** Asks the server of this page. @param {string} path @param {RequestInit} [request] */
export async function fetchJson(path, request) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(path, { cache: 'no-store', signal, ...request }).catch(() => {
    throw new Unreachable(globalThis.location?.protocol === 'https:'
      ? 'The host has stopped, has closed this link, or is out of reach.'
      : 'The Tidehost program that served this page does not answer. Is it still running?');
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  const words = String(body?.error ?? `this page's server gave no answer (status ${response.status})`);
  throw new Unreachable(words.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'));
}

/** The host's certificate changes while it runs, so this is asked before every connection. */
export async function fetchDirections() {
  const body = await fetchJson('session.json');
  const pin = fromHex(body?.pin, 32);
  if (!pin) throw new Unreachable("This page's server gave no session.");
  /** @type {string[]} */
  const hashes = body.certificateHashes;
  return { url: String(body.url), pin, hashes: hashes.flatMap((hash) => fromHex(hash, 32) ?? []) };
}
