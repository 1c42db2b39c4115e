// A gamepad's way among the controls of a screen or a panel.

/** @import { Step } from './devices.js' */

/** Moves the focus within `area`, or presses what has it. @param {Element} area @param {Step} step */
export function stepThrough(area, step) {
  /** @type {NodeListOf<HTMLElement>} */
  const all = area.querySelectorAll('button:enabled, summary');
  const controls = [...all].filter((control) => control.checkVisibility());
  const at = controls.findIndex((control) => control === document.activeElement);
  const first = controls.find((control) => control.matches('.first'));
  const way = Number(step === 'down' || step === 'right') - Number(step === 'up' || step === 'left');
  if (step === 'accept') (controls[at] ?? first)?.click();
  else if (way !== 0) (at < 0 ? (first ?? controls[0]) : controls.at((at + way) % controls.length))?.focus();
}
