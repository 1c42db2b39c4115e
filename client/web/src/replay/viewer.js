// Joins the parts into a page that plays a recording.

import { Feed } from '../hud/feed.js';
import { Hud } from '../hud/hud.js';
import { showNotice } from '../hud/screens.js';
import { TacticsPanel } from '../tactics/panel.js';
import { ReplayControls } from './controls.js';
import { ReplayPlayer } from './player.js';
import { Recording } from './recording.js';

/** @import { Game } from '../game.js' */

/** @param {Game} game @param {string} key */
export async function showReplay(game, key) {
  /** @param {unknown} error */
  const refuse = (error) => showNotice('This recording cannot be shown', error instanceof Error ? error.message : '');
  document.title = 'Tidehost replay';
  document.head.append(Object.assign(document.createElement('link'), { rel: 'stylesheet', href: 'replay/replay.css' }));
  try {
    const recording = await Recording.open(key);
    const player = new ReplayPlayer(recording, await recording.part(0), refuse);
    game.panels.push(new Hud(game.devices), new Feed(), new TacticsPanel(), new ReplayControls(player));
    game.source = player;
  } catch (error) {
    refuse(error);
  }
}
