// Joins the parts into a page that plays a recording.

import { Feed } from '../hud/feed.js';
import { Hud } from '../hud/hud.js';
import { showNotice } from '../hud/screens.js';
import { TacticsPanel } from '../tactics/panel.js';
import { Bar } from './bar.js';
import { Projector } from './projector.js';
import { Reel } from './reel.js';

/** @import { Game } from '../game.js' */

/** @param {Game} game @param {string} key */
export async function showReplay(game, key) {
  /** @param {unknown} error */
  const refuse = (error) => showNotice('This recording cannot be shown', error instanceof Error ? error.message : '');
  document.title = 'Tidehost replay';
  document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href: 'replay/replay.css' }));
  try {
    const reel = await Reel.open(key);
    const projector = new Projector(reel, await reel.part(0), refuse);
    game.panels.push(new Hud(game.devices), new Feed(), new TacticsPanel(), new Bar(projector));
    game.source = projector;
  } catch (error) {
    refuse(error);
  }
}
