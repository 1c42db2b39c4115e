// The ground is dull and cool, so that three things stand out on it: friends in clear bright
// colours, enemies in bone and plum, and danger, which alone is red.

export const INK = '#10161f';
export const FOAM = '#f3f7ee';
export const DANGER = '#ff4a3d';
export const DANGER_EDGE = '#ffd9c7';
export const GOLD = '#ffd166';
export const HEAL = '#8ff0b4';
export const BONE = '#efe2c6';
export const STEEL = '#dbe7ee';
export const WOOD = '#9a6b43';
export const SHADOW = 'rgb(8 14 22 / 0.3)';
export const SEA = { deep: '#123247', mid: '#174459', shallow: '#1f5e6e', foam: '#a5d5cf' };
export const FLOOD = '#1b6f9c';

const PLAYERS = ['#5ad1ff', '#ffd95e', '#8ceb7a', '#f6f8ff', '#ff9ee0', '#9db0ff', '#57f0d2', '#d6f25e'];
/** @param {number} id */
export const playerColour = (id) => PLAYERS[id % PLAYERS.length];

/** A steady number in [0, 1) for any list of numbers. @param {number[]} seeds */
export function noise(...seeds) {
  let hash = 0x9e3779b9;
  for (const seed of seeds) {
    hash = Math.imul(hash ^ Math.round(seed * 64), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
    hash ^= hash >>> 13;
  }
  return (hash >>> 0) / 2 ** 32;
}

/** @template T @param {T[]} choices @param {string} name */
const pickByName = (choices, name) =>
  choices[Math.floor(noise(...Array.from(name, (letter) => letter.charCodeAt(0))) * choices.length)];

/** @typedef {Record<'soil' | 'patch' | 'tuft' | 'bloom' | 'sand' | 'wet' | 'top' | 'side', string>} Biome */
/** @type {Map<string, Biome>} */
const BIOMES = new Map(Object.entries({
  home: { soil: '#4f7a55', patch: '#56825a', tuft: '#6c9a66', bloom: '#e6dfae', sand: '#a89d72', wet: '#8b8565', top: '#8d8f86', side: '#565c5c' },
  marsh: { soil: '#3d5a4c', patch: '#436250', tuft: '#5c7d58', bloom: '#9fb77a', sand: '#6c7356', wet: '#555f4c', top: '#7a8478', side: '#454f4c' },
  ruins: { soil: '#625f55', patch: '#69665a', tuft: '#6f7f5a', bloom: '#8f8a76', sand: '#8c8368', wet: '#726d5a', top: '#a39c88', side: '#4a473f' },
  crag: { soil: '#464f60', patch: '#4c5668', tuft: '#5e6b7c', bloom: '#8494a8', sand: '#6c7380', wet: '#575f6d', top: '#838da1', side: '#2f3645' },
}));
/** @param {string} land */
export const biomeOf = (land) => BIOMES.get(land) ?? pickByName([...BIOMES.values()].slice(1), land);

const MATERIALS = new Map(Object.entries({
  bog_iron: '#b98a6a', bronze: '#e0a458', driftwood: '#cdb48c', flint: '#9aa7b8',
  pearl: '#fbeaf2', reed: '#b5d46e', relic: '#7fe3d0', silver: '#dfe9f5',
}));
/** @param {string} material */
export const materialColour = (material) => MATERIALS.get(material) ?? pickByName([...MATERIALS.values()], material);

/** A config's `bog_iron` as a player reads it. @param {string} name */
export const titled = (name) => name.replaceAll('_', ' ').replace(/^./u, (first) => first.toUpperCase());
