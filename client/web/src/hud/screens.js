// What covers the game, one screen at a time, and the notices of how the connection stands.

import { stepThrough } from '../input/focus.js';
import { byId, setText } from './dom.js';

/** @import { Step } from '../input/devices.js' */
/** @import { Status } from '../net/session.js' */

/** Shows one screen, or none. @param {'join' | 'menu' | 'invite' | 'quit' | 'notice' | null} id */
export function openScreen(id) {
  const dialogs = document.querySelectorAll('dialog');
  // Closing one gives the focus back, so that comes first.
  for (const dialog of dialogs) if (dialog.id !== id) dialog.close();
  for (const dialog of dialogs) if (dialog.id === id && !dialog.open) dialog.show();
}

export const isCovered = () => document.querySelector('dialog[open]') !== null;

/** Closes a screen that lies over a game which goes on, and returns whether there was one. */
export function closeScreen() {
  const isClosable = document.querySelector('dialog.closable[open]') !== null;
  if (isClosable) openScreen(null);
  return isClosable;
}

/** @param {Step} step */
export function stepThroughScreen(step) {
  const screen = document.querySelector('dialog[open]');
  if (step === 'back') closeScreen();
  else if (screen) stepThrough(screen, step);
}

/** @param {string} title @param {string} words @param {('retry' | 'back' | 'stop')[]} buttons */
export function showNotice(title, words, buttons = []) {
  setText(byId('notice-title'), title);
  setText(byId('notice-words'), words);
  for (const id of /** @type {const} */ (['retry', 'back', 'stop'])) byId(id).hidden = !buttons.includes(id);
  openScreen('notice');
}

/** @param {Status} status */
export function showStatus({ phase, ending }) {
  const words = ending?.words ?? '';
  if (phase === 'joined') openScreen(null);
  else if (phase === 'joining') showNotice('Joining…', '', ['stop']);
  else if (phase === 'ended') showNotice('Not connected', words, ending?.isFinal ? [] : ['retry', 'back']);
  else if (ending?.name === 'HostStopped') showNotice('Not connected', `${words} If it starts again soon, you will rejoin.`, ['stop']);
  else if (phase === 'rejoining') showNotice('Rejoining…', words, ['stop']);
}
