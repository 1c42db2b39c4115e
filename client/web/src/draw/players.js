// Players: a cloak in their colour, a blade that shows the weapon's true reach, and their dials.

import { progress } from '../core/scene.js';
import { DEGREE, asSweep, reachOf } from '../core/shape.js';
import { ZERO, add, polar } from '../core/vec.js';
import { DANGER, FOAM, GOLD, HEAL, INK, STEEL, WOOD, playerColour } from './palette.js';

/** @import { Player, Scene } from '../core/scene.js' */
/** @import { PlayerStatus, Shape } from '../wire/messages.js' */
/** @import { Effects } from './effects.js' */
/** @import { Pen } from './pen.js' */

const SKIN = '#f2cfa5';
const REST_ANGLE = -0.75;
const TRACK = `${INK}99`;

/** @param {Pen} pen @param {Player} player @param {Scene} scene @param {Effects} effects */
export function drawPlayer(pen, player, scene, effects) {
  const { id, pos, facing } = player;
  const { radius } = scene.rulebook.player;
  const { status, tick, isHurt } = effects.playerPose(player, scene.tick);
  const colour = playerColour(id);
  const size = radius * 1.2;
  pen.shadow(pos, radius);
  if (status.state === 'Downed') return pen.at(pos, facing, size, () => drawFallen(pen, colour));

  const { name, shape } = scene.rulebook.weapons[status.weapon];
  pen.at(pos, facing, 1, () => drawWeapon(pen, shape, name !== 'none', status.state, progress(status.span, tick)));
  pen.flash = isHurt ? DANGER : status.state === 'Dashing' ? FOAM : null;
  pen.at(pos, facing, size, () => {
    const sway = 0.18 * Math.sin(4 * pos.x + 3 * pos.y);
    pen.polygon([0, 0.85, -1.2, 0.65 + sway, -1.0, sway, -1.2, -0.65 + sway, 0, -0.85]).fill(colour);
    pen.fill(`${INK}55`, false);
    pen.oval(0, 0, 0.68, 1).fill(colour);
    if (status.armor > 0) pen.mirrored(() => pen.oval(0, 0.72, 0.36, 0.28).fill(STEEL));
    pen.oval(0.14, 0, 0.54).fill(SKIN);
    pen.oval(0, 0, 0.44, 0.52).fill('#5b3d2e', false);
  });
  pen.flash = null;
}

/** @param {Pen} pen @param {string} colour */
function drawFallen(pen, colour) {
  pen.mirrored(() => {
    pen.limb([-0.4, 0.25, -1.45, 0.5], '#56606e', 0.34);
    pen.limb([0.3, 0.4, 1.05, 0.95], SKIN, 0.26);
  });
  pen.oval(0, 0, 0.85, 0.62).fill(colour);
  pen.fill(`${INK}44`, false);
  pen.oval(0.85, 0, 0.46).fill('#5b3d2e');
}

/**
 * A swing shows at once, hit or miss. Nothing here suggests damage.
 * @param {Pen} pen @param {Shape} shape @param {boolean} isArmed
 * @param {PlayerStatus['state']} state @param {number} passed
 */
function drawWeapon(pen, shape, isArmed, state, passed) {
  const { ctx } = pen;
  const reach = reachOf(shape);
  const eased = 1 - (1 - passed) ** 2;
  const swept = state === 'Active' ? eased : Number(state === 'Recovery');
  const ready = state === 'Windup' ? eased : state === 'Active' ? 1 : state === 'Recovery' ? 1 - passed ** 2 : 0;
  let [angle, tip] = [REST_ANGLE * (1 - ready), 0.7 * reach];
  ctx.beginPath();
  if (shape.type === 'Arc' || shape.type === 'Sweep') {
    const { inner, from_deg, to_deg } = asSweep(shape);
    const [from, to] = [from_deg * DEGREE, (from_deg + (to_deg - from_deg) * swept) * DEGREE];
    ctx.arc(0, 0, reach, from, to, to < from);
    for (let step = 8; step > 0; step--) {
      const { x, y } = polar(from + ((to - from) * step) / 8, reach - ((reach - Math.max(inner, 0.4 * reach)) * step) / 8);
      ctx.lineTo(x, y);
    }
    angle += ready * (state === 'Windup' ? from - 0.6 : to);
    tip += 0.3 * reach * ready;
  } else {
    const half = shape.type === 'Box' ? shape.half_width : shape.radius;
    ctx.roundRect(0, -half, reach * swept, 2 * half, shape.type === 'Box' ? 0 : Math.abs(half));
    tip += reach * ready * (0.5 * swept - 0.2);
  }
  if (swept > 0) {
    ctx.globalAlpha = state === 'Active' ? 0.85 : 0.7 * Math.max(1 - 2 * passed, 0);
    pen.fill(FOAM, false);
    ctx.globalAlpha = 1;
  }
  pen.at(ZERO, angle, 1, () => {
    if (!isArmed) return pen.oval(0.5 + 0.5 * ready * swept, 0, 0.15).fill(SKIN);
    pen.limb([0.4, 0, 0.6, 0], WOOD, 0.08);
    pen.polygon([0.62, 0.065, tip - 0.16, 0.065, tip, 0, tip - 0.16, -0.065, 0.62, -0.065]).fill(STEEL);
    pen.limb([0.62, 0.15, 0.62, -0.15], GOLD, 0.06);
  });
}

/** Rings on the ground: the dash's charge, and where a fallen ally can be reached from.
 * @param {Pen} pen @param {Scene} scene
 */
export function drawRings(pen, { me, players, dashCharge, rulebook }) {
  for (const { pos } of players.filter(({ status }) => status.state === 'Downed')) {
    pen.ctx.setLineDash([0.2, 0.25]);
    pen.oval(pos.x, pos.y, rulebook.player.revive_range).stroke(HEAL, 0.06);
    pen.ctx.setLineDash([]);
  }
  if (!me || me.status.state === 'Downed') return;
  const radius = rulebook.player.radius + 0.38;
  pen.dial(me.pos, radius, 1, TRACK, 0.14);
  pen.dial(me.pos, radius, dashCharge, dashCharge < 1 ? '#8e9aa5' : playerColour(me.id), 0.08);
}

/** Names and the dials of the downed, above everything else. @param {Pen} pen @param {Scene} scene */
export function labelPlayers(pen, { players, me, nameOf, rulebook, tick }) {
  for (const { id, pos, status } of players) {
    const isDown = status.state === 'Downed';
    if (isDown) {
      const helper = players.find((other) => other.status.reviving === id);
      pen.dial(pos, 0.95, 1, TRACK, 0.24);
      if (helper) pen.dial(pos, 0.95, progress(helper.status.span, tick), HEAL, 0.18);
      else pen.dial(pos, 0.95, 1 - progress(status.span, tick), GOLD, 0.12);
    }
    const above = add(pos, { x: 0, y: isDown ? 1.45 : rulebook.player.radius + 0.65 });
    if (id !== me?.id) pen.label(nameOf(id), above, pen.nameSize, playerColour(id));
  }
}
