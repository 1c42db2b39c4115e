// Who the player is and what lets them in: the link's fragment, and what the browser has kept.

const LINK_KEY = 'tidehost.link.1';
const PLAYER_KEY = 'tidehost.player.1';
const NAME_KEY = 'tidehost.name.1';
/** Followed by a host's pin. */
const RECOVERED_KEY = 'tidehost.recovered.1.';
const IDENTITY_BYTES = 32;
const CHECK_BYTES = 4;

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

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

export class Credentials {
  #link;
  #tab;
  #browser;

  /**
   * @param {string} fragment What follows the `#`. If it is empty, the tab's last one counts.
   * @param {Storage} tab Lasts through a reload.
   * @param {Storage} browser Lasts for good.
   */
  constructor(fragment, tab, browser) {
    if (fragment) tab.setItem(LINK_KEY, fragment);
    this.#link = new URLSearchParams(tab.getItem(LINK_KEY) ?? '');
    this.#tab = tab;
    this.#browser = browser;
  }

  /** The join secret; null if the link was cut short anywhere that matters. */
  get secret() {
    const player = this.#link.get('player');
    return player === null || fromHex(player, 32) ? fromHex(this.#link.get('secret'), 16) : null;
  }

  get name() {
    return this.#link.get('name') ?? this.#browser.getItem(NAME_KEY) ?? '';
  }

  get watch() {
    return this.#link.get('watch') === '1';
  }

  /** Whether there is nothing left to ask before joining. */
  get isDecided() {
    return this.watch || this.#link.has('name');
  }

  /** Keeps the join screen's answers for a reload. @param {string} name @param {boolean} watch */
  decide(name, watch) {
    if (!watch) this.#browser.setItem(NAME_KEY, name);
    this.#link.set('name', name);
    this.#link.set('watch', watch ? '1' : '0');
    this.#tab.setItem(LINK_KEY, this.#link.toString());
  }

  /** @param {Bytes} pin */
  async identity(pin) {
    return this.recovered(pin) ?? deriveIdentity(this.#playerSecret(), pin);
  }

  /** The identity that a recovery code gave this browser for this host. @param {Bytes} pin */
  recovered(pin) {
    return fromHex(this.#browser.getItem(RECOVERED_KEY + toHex(pin)), IDENTITY_BYTES);
  }

  /** @param {Bytes} pin @param {Bytes | null} identity Null goes back to the browser's own player. */
  recover(pin, identity) {
    if (identity) this.#browser.setItem(RECOVERED_KEY + toHex(pin), toHex(identity));
    else this.#browser.removeItem(RECOVERED_KEY + toHex(pin));
  }

  #playerSecret() {
    const known = fromHex(this.#link.get('player') ?? this.#browser.getItem(PLAYER_KEY), 32);
    if (known) return known;
    const made = crypto.getRandomValues(new Uint8Array(32));
    this.#browser.setItem(PLAYER_KEY, toHex(made));
    return made;
  }
}
