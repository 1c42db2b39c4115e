// Joins the parts into a page that plays in a live session.

import { Game } from './game.js';
import { byId } from './hud/dom.js';
import { Feed } from './hud/feed.js';
import { Hud } from './hud/hud.js';
import { NetworkOverlay } from './hud/network.js';
import { Screens, showNotice, showStatus } from './hud/screens.js';
import { Sounds } from './hud/sounds.js';
import { Credentials } from './net/credentials.js';
import { Session } from './net/session.js';
import { TacticsPanel } from './tactics/panel.js';

export const game = new Game(byId('stage'));
export const session = start();

function start() {
  const reel = new URLSearchParams(location.search).get('replay');
  if (reel !== null) {
    import('./replay/theatre.js').then(({ showReplay }) => showReplay(game, reel));
    return null;
  }
  const fragment = location.hash.slice(1);
  // The secrets would otherwise show in a screenshot or a stream.
  history.replaceState(null, '', location.pathname + location.search);
  // Opening a new link in this tab changes only the fragment, which loads nothing.
  addEventListener('hashchange', () => location.reload());

  if (!isSecureContext) {
    return refuse('This page needs a secure address', 'Browsers allow its connection only on https:// or localhost. Ask the host for a guest link, or run “tidehost play” with the invite.');
  }
  if (!('WebTransport' in globalThis)) {
    return refuse('This browser cannot play', 'It has no WebTransport, which the game connects with. Open the same link in a current Chrome or Edge.');
  }
  const credentials = readCredentials(fragment);
  if (!credentials) {
    return refuse('This page cannot remember you', 'The browser blocks its storage. Allow site data for this address, then open the link again.');
  }
  if (!credentials.secret) {
    return refuse('This link is not complete', 'Open the whole link that Tidehost printed or your friend sent, with everything after the #.');
  }
  return play(credentials, credentials.secret);
}

/** @param {string} title @param {string} words */
function refuse(title, words) {
  showNotice(title, words);
  return null;
}

/** @param {string} fragment */
function readCredentials(fragment) {
  try {
    return new Credentials(fragment, sessionStorage, localStorage);
  } catch {
    return null;
  }
}

/** @param {Credentials} credentials @param {Uint8Array<ArrayBuffer>} secret */
function play(credentials, secret) {
  const live = new Session(credentials, secret, (status) => {
    game.source = status.phase === 'joined' ? (live.connection?.client ?? null) : null;
    showStatus(status);
  });
  const screens = new Screens(credentials, live);
  const [feed, network, sounds] = [new Feed(), new NetworkOverlay(live), new Sounds()];
  const tactics = new TacticsPanel((ask) => live.connection?.send({ type: 'Tactics', ask }));
  game.panels.push(new Hud(game.devices), feed, network, sounds, tactics);
  game.isSeated = () => tactics.hasControls && !game.devices.isGamepad;
  game.onSteered = () => live.connection?.pump();
  game.commands = {
    menu: () => screens.toggleMenu(),
    network: () => network.toggle(),
    dash: () => game.devices.isGamepad && screens.accept(),
    mute() {
      sounds.isMuted = !sounds.isMuted;
      feed.say(sounds.isMuted ? 'Sound is off' : 'Sound is on');
    },
  };
  screens.start();
  return live;
}
