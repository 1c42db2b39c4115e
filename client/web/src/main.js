// Joins the parts into a page that plays in a live session.

import { encodeTalk } from './core/talk.js';
import { Game } from './game.js';
import { Chat } from './hud/chat.js';
import { byId, onClicks, setText } from './hud/dom.js';
import { Fate } from './hud/fate.js';
import { Feed } from './hud/feed.js';
import { Hud } from './hud/hud.js';
import { InvitePanel } from './hud/invite.js';
import { JoinScreen } from './hud/join.js';
import { Menu } from './hud/menu.js';
import { NetworkOverlay } from './hud/network.js';
import { isCovered, showNotice, showStatus, stepThroughScreen } from './hud/screens.js';
import { Sounds } from './hud/sounds.js';
import { Story } from './hud/story.js';
import { Trouble } from './hud/trouble.js';
import { Credentials } from './net/credentials.js';
import { Unreachable } from './net/directions.js';
import { Link } from './net/link.js';
import { Program } from './net/program.js';
import { Session } from './net/session.js';
import { TacticsPanel } from './tactics/panel.js';

/** @import { Bytes, Kept } from './net/credentials.js' */

/** Holds the key of the run in which the owner has joined. */
const JOINED_KEY = 'tidehost.joined.1';

export const game = new Game(byId('stage'));
export const session = await start();

async function start() {
  const replayKey = new URLSearchParams(location.search).get('replay');
  if (replayKey !== null) {
    import('./replay/viewer.js').then(({ showReplay }) => showReplay(game, replayKey));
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
    return refuse('This browser cannot play', 'It has no WebTransport, which the game connects with. Open the same link in a current Chrome, Edge or Firefox.');
  }
  try {
    const link = new Link(fragment, sessionStorage, localStorage);
    const program = link.key ? await Program.open(link.key) : null;
    if (program) link.complete(program.link);
    if (link.secret) return play(link, link.secret, program);
    return refuse('This link is not complete', 'Open the whole link that Tidehost printed or your friend sent, with everything after the #.');
  } catch (error) {
    if (error instanceof Unreachable) return refuse('This link does not work', error.message);
    if (!(error instanceof DOMException)) throw error;
    return refuse('This page cannot remember you', 'The browser blocks its storage. Allow site data for this address, then open the link again.');
  }
}

/** @param {string} title @param {string} words */
function refuse(title, words) {
  showNotice(title, words);
  return null;
}

/** @param {Link} link @param {Bytes} secret @param {Program | null} program */
function play(link, secret, program) {
  const [kept, host, feed] = [program ?? localStorage, program?.isHost ? program : null, new Feed()];
  const credentials = new Credentials(link, kept);
  const live = new Session(credentials, secret, (status) => {
    game.source = status.phase === 'joined' ? (live.connection?.client ?? null) : null;
    if (host && game.source) localStorage.setItem(JOINED_KEY, String(link.key));
    showStatus(status);
  });
  live.waitsForHost = !host;
  live.onHeard = () => game.keepUp();
  if (program) program.onFault = (words) => feed.say(words);
  if (host) new InvitePanel(host, live);

  // A watcher who reloads follows the same player.
  if (link.get('follow')) game.spectator.follow(Number(link.get('follow')));
  addEventListener('pagehide', () => link.set('follow', game.spectator.followed?.toString() ?? null));

  const join = new JoinScreen(credentials, live);
  join.holdsSession = () => !!host && localStorage.getItem(JOINED_KEY) === link.key;
  addPanels(live, new Menu(credentials, live, join, host), feed, kept);
  join.start();
  return live;
}

/** @param {Session} live @param {Menu} menu @param {Feed} feed @param {Kept} kept */
function addPanels(live, menu, feed, kept) {
  /** @param {number[]} payload */
  const relay = (payload) => live.connection?.send({ type: 'Relay', payload });
  const canTalk = () => !!game.source?.pilot && !isCovered();
  const [chat, network, sounds] = [new Chat(relay), new NetworkOverlay(live), new Sounds(kept)];
  const tactics = new TacticsPanel((ask) => live.connection?.send({ type: 'Tactics', ask }));
  const showSound = () => setText(byId('sound'), sounds.isMuted ? 'Sound is off' : 'Sound is on');
  showSound();

  game.panels.push(new Hud(game.devices), feed, new Story(), new Fate(), new Trouble(live), chat, network, sounds, tactics);
  game.isSeated = () => tactics.hasControls;
  game.onSteered = () => live.connection?.pump();
  game.onStep = (step) => (isCovered() ? stepThroughScreen(step) : tactics.step(step));
  const commands = (game.commands = {
    menu: () => menu.toggle(),
    network: () => network.toggle(),
    chat: () => canTalk() && chat.open(),
    ping: () => canTalk() && game.pointedAt && relay(encodeTalk({ ping: game.pointedAt })),
    mute() {
      sounds.toggle();
      showSound();
      feed.say(byId('sound').textContent, 'sound');
    },
  });
  onClicks({ 'open-chat': commands.chat, sound: commands.mute, 'show-network': commands.network });
}
