// Who the player is: what the link says, and what has been kept from earlier visits.

/** @import { Link } from './link.js' */

const PLAYER_KEY = 'tidehost.player.1';
const NAME_KEY = 'tidehost.name.1';
/** Each is followed by a host's pin. */
const RECOVERED_KEY = 'tidehost.recovered.1.';
const RECOVERED_NAME_KEY = 'tidehost.recovered-name.1.';
const IDENTITY_BYTES = 32;
const CHECK_BYTES = 4;
const ID_BYTES = 20;

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>} Kept */

/** @param {Uint8Array} bytes */
export const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** @type {(hex: string | null | undefined, bytes: number) => Bytes | null} */
export const fromHex = (hex, bytes) =>
  hex?.length === 2 * bytes && /^[0-9a-f]*$/i.test(hex)
    ? Uint8Array.from(hex.match(/../g) ?? [], (digits) => parseInt(digits, 16))
    : null;

/** @type {(secret: Bytes, pin: Bytes) => Promise<Bytes>} */
const deriveIdentity = async (secret, pin) => {
  const key = await crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  return new Uint8Array(await crypto.subtle.sign('HMAC', key, pin));
};

/**
 * It holds the identity and not the player's secret, so it is of no use at another host. Its check
 * catches a slip of the finger, which would otherwise make a new player with nothing.
 * @type {(identity: Bytes, pin: Bytes) => Promise<string>}
 */
export const recoveryCode = async (identity, pin) => {
  const digest = await crypto.subtle.digest('SHA-256', Uint8Array.of(...pin, ...identity));
  return (toHex(identity) + toHex(new Uint8Array(digest, 0, CHECK_BYTES))).replace(/(.{8})(?!$)/g, '$1-');
};

/** @type {(code: string, pin: Bytes) => Promise<Bytes | null>} */
export const identityInCode = async (code, pin) => {
  /** @param {string} text */
  const digits = (text) => text.toLowerCase().replace(/[^0-9a-z]/g, '');
  const identity = fromHex(digits(code).slice(0, 2 * IDENTITY_BYTES), IDENTITY_BYTES);
  return identity && digits(await recoveryCode(identity, pin)) === digits(code) ? identity : null;
};

/** What the console calls the player. @param {Bytes} identity */
export const playerId = async (identity) => toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', identity), 0, ID_BYTES));

export class Credentials {
  #link;
  #kept;

  /** @param {Link} link @param {Kept} kept Lasts for good. */
  constructor(link, kept) {
    this.#link = link;
    this.#kept = kept;
  }

  get watch() {
    return this.#link.get('watch') === '1';
  }

  /** Whether there is nothing left to ask before joining. */
  get isDecided() {
    return this.watch || this.#link.get('name') !== null;
  }

  /** A recovered player has a name of its own. @param {Bytes} [pin] */
  name(pin) {
    return this.#link.get('name') ?? this.#kept.getItem(this.#nameKey(pin)) ?? '';
  }

  /** Keeps the join screen's answers for a reload. @param {string} name @param {boolean} watch */
  decide(name, watch) {
    this.#link.set('name', watch ? null : name);
    this.#link.set('watch', watch ? '1' : null);
  }

  /** Who joins the host that has this pin. The name is kept for the next visit. @param {Bytes} pin */
  async introduce(pin) {
    const [name, { watch }] = [this.name(pin), this];
    if (!watch && name) this.#kept.setItem(this.#nameKey(pin), name);
    return { identity: this.recovered(pin) ?? (await deriveIdentity(this.#playerSecret(), pin)), name, watch };
  }

  /** The identity that a recovery code gave for this host. @param {Bytes} pin */
  recovered(pin) {
    return fromHex(this.#kept.getItem(RECOVERED_KEY + toHex(pin)), IDENTITY_BYTES);
  }

  /** @param {Bytes} pin @param {Bytes | null} identity Null goes back to the player from before any recovery. */
  recover(pin, identity) {
    if (identity) this.#kept.setItem(RECOVERED_KEY + toHex(pin), toHex(identity));
    else this.#kept.removeItem(RECOVERED_KEY + toHex(pin));
    this.#link.set('name', null);
  }

  /** @param {Bytes} [pin] */
  #nameKey(pin) {
    return pin && this.recovered(pin) ? RECOVERED_NAME_KEY + toHex(pin) : NAME_KEY;
  }

  #playerSecret() {
    const known = fromHex(this.#link.get('player') ?? this.#kept.getItem(PLAYER_KEY), 32);
    if (known) return known;
    const made = crypto.getRandomValues(new Uint8Array(32));
    this.#kept.setItem(PLAYER_KEY, toHex(made));
    return made;
  }
}
