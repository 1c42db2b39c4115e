// Small helpers for the page. Text goes in as text, never as markup.

import { TICKS_PER_S } from '../wire/messages.js';

const COPIED_MS = 2000;

/** @template {HTMLElement} [E=HTMLElement] @param {string} id @returns {E} */
export const byId = (id) => /** @type {E} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector */
export const part = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {Record<string, () => unknown>} acts By the id of each button. */
export function onClicks(acts) {
  for (const [id, act] of Object.entries(acts)) byId(id).addEventListener('click', act);
}

/** Makes a button copy the text of an element. @param {string} buttonId @param {string} sourceId */
export function onCopy(buttonId, sourceId) {
  const [button, source] = [byId(buttonId), byId(sourceId)];
  const label = button.textContent;
  button.addEventListener('click', async () => {
    getSelection()?.selectAllChildren(source);
    setText(button, await navigator.clipboard.writeText(source.textContent).then(() => 'Copied', () => 'Copy it by hand'));
    setTimeout(() => setText(button, label), COPIED_MS);
  });
}

/** Most frames change nothing, and then must cost no layout. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLElement} element @param {number} share */
export const setShare = (element, share) => element.style.setProperty('--share', share.toFixed(3));

/**
 * Gives `list` one copy of its template for each item.
 * @template T
 * @param {HTMLElement} list @param {T[]} items @param {(row: HTMLElement, item: T) => void} fill
 */
export function setRows(list, items, fill) {
  /** @type {HTMLTemplateElement} */
  const template = byId(`${list.id}-row`);
  while (list.children.length > items.length) list.lastElementChild?.remove();
  while (list.children.length < items.length) list.append(template.content.cloneNode(true));
  items.forEach((item, at) => fill(/** @type {HTMLElement} */ (list.children[at]), item));
}

/** @param {number} ticks */
export function minutes(ticks) {
  const seconds = Math.ceil(ticks / TICKS_PER_S);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
