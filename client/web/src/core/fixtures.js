// A game's own state, which changes seldom: its objects and its properties.

import { demand } from '../wire/codec.js';

/** @import { Change, GameObject, Holder, Value } from '../wire/messages.js' */

const MAX_OBJECTS = 1024;
const MAX_PROPERTIES = 8192;

export class Fixtures {
  /** By id. @type {Map<number, GameObject & { id: number }>} */
  #objects = new Map();
  /** @type {Map<string, Value['value']>} */
  #properties = new Map();

  /** @param {Change[]} changes @param {number} lands How many the world has. */
  apply(changes, lands) {
    for (const change of changes) {
      if (change.type === 'Object') {
        const { id, object } = change;
        demand((object?.land ?? 0) < lands, 'an object is on a land that the rulebook lacks');
        if (object) this.#objects.set(id, { id, ...object });
        else this.#objects.delete(id);
      } else if (change.value) {
        this.#properties.set(nameOf(change.holder, change.key), change.value.value);
      } else {
        this.#properties.delete(nameOf(change.holder, change.key));
      }
    }
    demand(this.#objects.size <= MAX_OBJECTS && this.#properties.size <= MAX_PROPERTIES, 'too many objects or properties');
  }

  /** @param {number} land */
  objectsOn(land) {
    return [...this.#objects.values()].filter((object) => object.land === land);
  }

  /** @param {Holder} holder @param {string} key */
  property(holder, key) {
    return this.#properties.get(nameOf(holder, key));
  }
}

/** @type {(holder: Holder, key: string) => string} */
const nameOf = (holder, key) => `${holder.type} ${'id' in holder ? holder.id : ''} ${key}`;
