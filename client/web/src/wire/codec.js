// The byte encoding. A message is described once, which gives its reader, its writer and its type.

/**
 * @template T
 * @typedef {{ read(from: Reader): T, write(to: number[], value: T): void }} Codec
 */
/**
 * @template C
 * @typedef {C extends Codec<infer T> ? T : never} Of
 */
/** @typedef {Record<string, Codec<any>>} Fields */

/** The host sent something that the protocol does not allow. */
export class WireError extends Error {}

/** @type {(holds: unknown, fault: string) => asserts holds} */
export const demand = (holds, fault) => {
  if (!holds) throw new WireError(fault);
};

export class Reader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.rest = bytes;
  }

  /** @param {number} count */
  take(count) {
    demand(count <= this.rest.length, 'a message ends early');
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }
}

/** @type {<T>(codec: Codec<T>, bytes: Uint8Array) => T} */
export const decode = (codec, bytes) => {
  const from = new Reader(bytes);
  const value = codec.read(from);
  demand(from.rest.length === 0, 'a message has bytes left over');
  return value;
};

/** @type {<T>(codec: Codec<T>, value: T) => Uint8Array<ArrayBuffer>} */
export const encode = (codec, value) => {
  /** @type {number[]} */
  const to = [];
  codec.write(to, value);
  return Uint8Array.from(to);
};

/** @type {(parts: Uint8Array[]) => Uint8Array<ArrayBuffer>} */
export const concat = (parts) => {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
};

/** @type {<A, B>(inner: Codec<A>, read: (a: A) => B, write: (b: B) => A) => Codec<B>} */
const mapped = (inner, read, write) => ({
  read: (from) => read(inner.read(from)),
  write: (to, value) => inner.write(to, write(value)),
});

/** @type {<T>(inner: Codec<T>, holds: (value: T) => boolean, fault: string) => Codec<T>} */
export const checked = (inner, holds, fault) =>
  mapped(inner, (value) => (demand(holds(value), fault), value), (value) => value);

/** A little-endian integer of `width` bytes. @type {(width: number) => Codec<number>} */
export const fixed = (width) => ({
  read: (from) => from.take(width).reduceRight((sum, byte) => sum * 256 + byte, 0),
  write(to, value) {
    for (let at = 0; at < width; at++) to.push(Math.floor(value / 256 ** at) % 256);
  },
});

export const u8 = fixed(1);
const FIRST_MARKER = 251;
const WIDTHS = [2, 4, 8];

/** @type {Codec<number>} */
const varint = {
  read(from) {
    const first = u8.read(from);
    if (first < FIRST_MARKER) return first;
    const width = WIDTHS[first - FIRST_MARKER];
    demand(width, 'an integer has an unknown width');
    return fixed(width).read(from);
  },
  write(to, value) {
    if (value < FIRST_MARKER) return u8.write(to, value);
    const size = WIDTHS.findIndex((width) => value < 256 ** width);
    to.push(FIRST_MARKER + size);
    fixed(WIDTHS[size]).write(to, value);
  },
};

/** @param {number} bits */
const unsigned = (bits) => checked(varint, (n) => n < 2 ** bits, 'an integer is too large');
export const u16 = unsigned(16);
export const u32 = unsigned(32);
/** Only ticks and counts are this wide, and 2^53 ticks is millions of years. */
export const u64 = unsigned(53);
export const i32 = mapped(u32, (n) => (n >>> 1) ^ -(n & 1), (n) => ((n << 1) ^ (n >> 31)) >>> 0);
export const bool = mapped(checked(u8, (n) => n < 2, 'a flag is not 0 or 1'), Boolean, Number);

/** @type {(count: number) => Codec<Uint8Array>} */
export const bytes = (count) => ({
  read: (from) => from.take(count),
  write: (to, value) => void to.push(...value),
});

export const f64 = mapped(
  bytes(8),
  (raw) => new DataView(raw.buffer, raw.byteOffset).getFloat64(0, true),
  (value) => {
    const raw = new Uint8Array(8);
    new DataView(raw.buffer).setFloat64(0, value, true);
    return raw;
  },
);

/** @type {<T>(item: Codec<T>) => Codec<T[]>} */
export const list = (item) => ({
  read(from) {
    const length = u64.read(from);
    demand(length <= from.rest.length, 'a message ends early');
    return Array.from({ length }, () => item.read(from));
  },
  write(to, items) {
    u64.write(to, items.length);
    for (const value of items) item.write(to, value);
  },
});

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
export const string = mapped(
  list(u8),
  (raw) => utf8.decode(Uint8Array.from(raw)),
  (text) => [...new TextEncoder().encode(text)],
);

/** @type {<T>(item: Codec<T>) => Codec<T | null>} */
export const option = (item) => ({
  read: (from) => (bool.read(from) ? item.read(from) : null),
  write(to, value) {
    bool.write(to, value !== null);
    if (value !== null) item.write(to, value);
  },
});

/** @type {<A, B>(a: Codec<A>, b: Codec<B>) => Codec<[A, B]>} */
export const pair = (a, b) => ({
  read: (from) => [a.read(from), b.read(from)],
  write(to, value) {
    a.write(to, value[0]);
    b.write(to, value[1]);
  },
});

/** @type {<F extends Fields>(fields: F) => Codec<{ [K in keyof F]: Of<F[K]> }>} */
export const struct = (fields) => {
  const entries = Object.entries(fields);
  return {
    read: (from) =>
      /** @type {any} */ (Object.fromEntries(entries.map(([key, part]) => [key, part.read(from)]))),
    write: (to, value) => entries.forEach(([key, part]) => part.write(to, value[key])),
  };
};

/** An enum with no parts, as its variant's name. @type {<N>(names: readonly N[]) => Codec<N>} */
export const choice = (names) =>
  mapped(
    checked(u32, (n) => n < names.length, 'an unknown variant'),
    (n) => names[n],
    (name) => names.indexOf(name),
  );

/**
 * An enum with parts, as an object whose `type` is the variant's name.
 * @template {Record<string, Fields>} V
 * @param {V} variants
 * @returns {Codec<{ [T in keyof V]: { type: T } & { [K in keyof V[T]]: Of<V[T][K]> } }[keyof V]>}
 */
export function union(variants) {
  const tag = choice(Object.keys(variants));
  return {
    read(from) {
      const type = tag.read(from);
      return /** @type {any} */ ({ type, ...struct(variants[type]).read(from) });
    },
    write(to, /** @type {any} */ value) {
      tag.write(to, value.type);
      struct(variants[value.type]).write(to, value);
    },
  };
}
