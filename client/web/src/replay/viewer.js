// Joins the parts into a page that plays a recording.

import { Feed } from '../hud/feed.js';
import { Hud } from '../hud/hud.js';
import { showNotice } from '../hud/screens.js';
import { Story } from '../hud/story.js';
import { TacticsPanel } from '../tactics/panel.js';
import { ReplayControls } from './controls.js';
import { EarlierRounds } from './history.js';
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
    const controls = new ReplayControls(player);
    game.panels.push(new Hud(game.devices), new Feed(), new Story(), new TacticsPanel(), controls);
    game.source = player;

    const query = new URLSearchParams(location.search);
    if (query.has('at')) controls.showMoment(recording.start + (Number(query.get('at')) || 0));
    if (query.has('follow')) game.spectator.follow(Number(query.get('follow')));
    const { falls, rounds } = await recording.history();
    controls.mark(falls, (fallen) => game.spectator.follow(fallen));
    game.panels.unshift(new EarlierRounds(rounds));
  } catch (error) {
    refuse(error);
  }
}
