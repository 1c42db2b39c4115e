// The input packet. It is sent 33 times a second, so it is packed by hand.

import { fixed } from './codec.js';

/** @typedef {{ epoch: number, stamp: number, pos: { x: number, y: number }, facing: number }} Pose */
/**
 * @typedef {{ type: 'Strike', swing_id: number, aim: number, target: { type: 'Enemy' } | { type: 'Node', node: number } }
 *   | { type: 'Dash' } | { type: 'Revive', player: number } | { type: 'Interact', object: number }} Action
 */
/**
 * @typedef {object} InputPacket
 * @property {number} ack
 * @property {{ newest: number, missing: number[] } | null} nack
 * @property {number} rebuilt
 * @property {number | null} probe
 * @property {number} first_action
 * @property {{ pose: Pose, action: Action }[]} actions
 * @property {Pose} pose
 */

const [HAS_PROBE, HAS_ACTIONS, HAS_NACK] = [1, 2, 4];
const TwoBytes = fixed(2);
/** What the packet's own pose is written against. @type {Pose} */
export const ZERO_POSE = { epoch: 0, stamp: 0, pos: { x: 0, y: 0 }, facing: 0 };

/** @param {InputPacket} packet */
export function encodeInput({ ack, nack, rebuilt, probe, first_action, actions, pose }) {
  const hasActions = first_action !== 0 || actions.length > 0;
  const to = [rebuilt * 8 + (probe === null ? 0 : HAS_PROBE) + (hasActions ? HAS_ACTIONS : 0) + (nack ? HAS_NACK : 0)];
  /** LEB128. @param {number} n */
  const unsigned = (n) => {
    for (; n >= 128; n = Math.floor(n / 128)) to.push(128 + (n % 128));
    to.push(n);
  };
  /** @param {number} n */
  const signed = (n) => unsigned(n < 0 ? -2 * n - 1 : 2 * n);
  /** @param {Pose} one @param {Pose} base */
  const writePose = ({ epoch, stamp, pos, facing }, base) => {
    [(epoch - base.epoch) | 0, stamp - base.stamp, (pos.x - base.pos.x) | 0, (pos.y - base.pos.y) | 0].forEach(signed);
    to.push(facing);
  };

  writePose(pose, ZERO_POSE);
  signed(pose.stamp - ack);
  if (probe !== null) TwoBytes.write(to, probe);
  if (hasActions) to.push(first_action, actions.length);
  for (const { pose: then, action } of actions) {
    writePose(then, pose);
    if (action.type === 'Strike') {
      to.push(action.target.type === 'Enemy' ? 0 : 1);
      unsigned(action.swing_id);
      TwoBytes.write(to, action.aim);
      if (action.target.type === 'Node') unsigned(action.target.node);
    } else if (action.type === 'Dash') {
      to.push(2);
    } else {
      (action.type === 'Revive' ? [3, action.player] : [4, action.object]).forEach(unsigned);
    }
  }
  if (nack) [nack.newest, nack.missing.length, ...nack.missing].forEach(unsigned);
  return Uint8Array.from(to);
}
