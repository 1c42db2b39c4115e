// The shared test vectors, and the way between their JSON and this client's values.

import { readFileSync } from 'node:fs';

const load = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));
export const goldens = load('../../../../protocol/goldens.json');
export const swings = load('../../../swings.json');
export const movement = load('../../../movement.json');

export const bytes = (lines) =>
  Uint8Array.from(Buffer.from(lines.map((line) => line.split('#')[0].replaceAll(' ', '')).join(''), 'hex'));

/** The variants whose one part has no name on the wire, with the name that it has here. */
const LONE_PARTS = { Revive: 'player', Node: 'node', Rules: 'rulebook', Relay: 'payload',
  Interact: 'object', Changes: 'changes', Flag: 'value', Number: 'value', Text: 'value' };

export function fromJson(value, key) {
  if (value === null) return null;
  if (key === 'probe' || key === 'echo') return value[0] + 256 * value[1];
  if (key === 'secret' || key === 'identity') return Uint8Array.from(value);
  if (typeof value === 'string' && (key === 'action' || key === 'target' || key === 'holder')) return { type: value };
  if (Array.isArray(value)) return value.map((item) => fromJson(item));
  if (typeof value !== 'object') return value;
  const [type] = Object.keys(value);
  if (key === 'holder') return { type, id: value[type] };
  if (type in LONE_PARTS) return { type, [LONE_PARTS[type]]: fromJson(value[type]) };
  if (/^[A-Z]/.test(type)) return { type, ...fromJson(value[type]) };
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, fromJson(part, name)]));
}
