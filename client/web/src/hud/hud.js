// Health, the dash, the party, materials, the tide clock and the prompt.

import { progress } from '../core/scene.js';
import { tideAt } from '../core/tide.js';
import { nameOfObject } from '../draw/objects.js';
import { materialColour, playerColour, titled } from '../draw/palette.js';
import { byId, minutes, part, setRows, setShare, setText } from './dom.js';

/** @import { Player, Scene } from '../core/scene.js' */
/** @import { Device, Devices } from '../input/devices.js' */

const MAX_PARTY_ROWS = 8;
const PHONE = matchMedia('(max-width: 44rem), (max-height: 32rem)');
const MAX_TIDE_ROWS = 4;
const LOW_HEALTH = 0.3;
const INTERACT_KEYS = { keys: 'E', gamepad: 'Y', touch: null };

export class Hud {
  #devices;

  /** @param {Devices} devices */
  constructor(devices) {
    this.#devices = devices;
  }

  /** @param {Scene} scene */
  update(scene) {
    const { me, focus, rulebook, dashCharge } = scene;
    const hud = byId('hud');
    hud.hidden = false;
    document.body.classList.toggle('watching', !me);
    hud.classList.toggle('away', focus.land !== 0);
    hud.classList.toggle('low', !!me && me.status.hp <= LOW_HEALTH * rulebook.player.max_hp);
    if (me) {
      showHealth(byId('self'), me, scene);
      setText(part(byId('self'), '.note'), `${me.status.hp} / ${rulebook.player.max_hp}`);
      setShare(byId('dash'), dashCharge);
      byId('dash').classList.toggle('ready', dashCharge === 1 && me.status.state !== 'Downed');
    }
    showParty(scene);
    showTides(scene);
    setRows(byId('materials'), scene.stocks.filter(({ amount }) => amount > 0), (row, { material, amount }) => {
      row.style.setProperty('--colour', materialColour(rulebook.materials[material]));
      setText(part(row, '.name'), titled(rulebook.materials[material]));
      setText(part(row, '.note'), String(amount));
    });
    const isForAlly = scene.patient !== null || me?.status.state === 'Reviving';
    setText(byId('touch-interact'), isForAlly ? 'Revive' : 'Use');
    byId('touch-interact').classList.toggle('ready', isForAlly || !!scene.usable);
    const [words, share] = promptOf(scene, this.#devices.device);
    const prompt = byId('prompt');
    prompt.hidden = words === '';
    setText(part(prompt, 'span'), words);
    part(prompt, '.bar').hidden = share === undefined;
    setShare(prompt, share ?? 0);
  }
}

/** @param {HTMLElement} row @param {Player} player @param {Scene} scene */
function showHealth(row, { id, status }, { nameOf, rulebook, tick }) {
  const isDown = status.state === 'Downed';
  row.style.setProperty('--colour', playerColour(id));
  row.classList.toggle('down', isDown);
  setShare(row, isDown ? 1 - progress(status.span, tick) : status.hp / rulebook.player.max_hp);
  setText(part(row, '.name'), nameOf(id));
}

/** In a crowd, those who need help come first. @param {Scene} scene */
function showParty(scene) {
  const allies = scene.party.filter((player) => player !== scene.me);
  const most = PHONE.matches ? MAX_PARTY_ROWS / 2 - Number(scene.objective !== '') : MAX_PARTY_ROWS;
  if (allies.length > most) allies.sort((a, b) => Math.sign(a.status.hp) - Math.sign(b.status.hp));
  setRows(byId('party'), allies.slice(0, most), (row, ally) => {
    const { state, land } = ally.status;
    const place = land === scene.focus.land ? '' : titled(scene.rulebook.lands[land].name);
    showHealth(row, ally, scene);
    setText(part(row, '.note'), state === 'Downed' ? `Down ${place}`.trim() : place);
  });
  setText(byId('more'), allies.length > most ? `and ${allies.length - most} more` : '');
}

/** A land with no tide shows those of the lands that it leads to, the soonest first. Home leads to all. @param {Scene} scene */
function showTides({ map, focus, rulebook, tick, flood }) {
  const ahead = rulebook.lands.filter((land, id) => land.tide && (focus.land === 0 || map.gates.some(({ to }) => to === id)));
  const lands = (map.tide ? [map] : ahead)
    .map((land) => ({ name: land.name, ...tideAt(land, tick) }))
    .sort((a, b) => Number(b.isDocked) - Number(a.isDocked) || a.left - b.left);
  byId('tides').classList.toggle('closing', flood > 0);
  setRows(byId('tides'), lands.slice(0, MAX_TIDE_ROWS), (row, { name, isDocked, left, whole }) => {
    row.classList.toggle('docked', isDocked);
    setText(part(row, '.name'), titled(name));
    setText(part(row, '.note'), `${isDocked ? 'closes' : 'docks'} in ${minutes(left)}`);
    setShare(row, isDocked ? left / whole : 1 - left / whole);
  });
}

/** What matters most now, with its progress if it has any.
 * @param {Scene} scene @param {Device} device @returns {[string, number?]}
 */
function promptOf({ me, focus, map, players, patient, usable, flood, nameOf, tick }, device) {
  if (!me) return [`Watching ${focus.player ? nameOf(focus.player.id) : titled(map.name)}`];
  const { state, span, reviving } = me.status;
  const helper = players.find(({ status }) => status.reviving === me.id);
  if (helper) return [`${nameOf(helper.id)} is reviving you`, progress(helper.status.span, tick)];
  const shore = map.gates.some(({ to }) => to === 0) ? ' or to the shore' : '';
  if (state === 'Downed') return [`You are down. Crawl to a friend${shore}.`, 1 - progress(span, tick)];
  if (reviving !== null) return [`Reviving ${nameOf(reviving)}. Stand still.`, progress(span, tick)];
  if (patient !== null) return [`Stand still and press ${INTERACT_KEYS[device] ?? 'Revive'} to revive ${nameOf(patient)}`];
  if (usable) return [`Press ${INTERACT_KEYS[device] ?? 'Use'}: ${nameOfObject(usable)}`];
  return [flood > 0 ? 'The tide is coming in' : ''];
}
