//! The telegraph contract: an attack's area and timing are announced as it begins and never change.

use tidehost_protocol::{Angle, Area, Event, Span, Vec2};

use super::{Enemies, Enemy};
use crate::blows::BlowOnPlayer;
use crate::knockback::Shove;
use crate::player::{Player, Players, Witnesses};
use crate::shape::Outline;
use crate::world::Moment;
use crate::{Attack, AttackStyle, Push};

#[derive(Clone, Copy)]
pub(super) struct Telegraph {
    pub attack: Attack,
    pub warning: Span,
    /// The attack resolves on the tick that this ends.
    pub active: Span,
    /// The outline as clients were told it.
    pub area: Area,
    origin: Vec2,
    aim: Vec2,
    outline: Outline,
    witnesses: Witnesses,
}

impl Enemy {
    pub(super) fn start_attack(&mut self, target: &Player, players: &Players, now: &mut Moment) {
        let Some(attack) = now.rules.kind(self.kind).attack else { return };
        let aim = (target.pos - self.pos).direction().unwrap_or(self.facing);
        let (origin, outline) = match attack.style {
            AttackStyle::Melee { arc_deg } => {
                (self.pos, Outline::Sector { range: attack.range, arc_deg })
            }
            AttackStyle::Throw { radius } => (target.pos, Outline::Circle { radius }),
            AttackStyle::Bolt { .. } | AttackStyle::Lunge { .. } => return,
        };
        let warning = Span::new(now.tick, attack.telegraph_ticks);
        let active = Span::new(warning.end, attack.active_ticks);
        let area = Area { origin: origin.into(), aim: Angle::of(aim), shape: outline.announced() };
        let witnesses = Witnesses::of(players, self.land, self.pos, now);

        (self.facing, self.push) = (aim, Push::default());
        self.telegraph =
            Some(Telegraph { attack, warning, active, area, origin, aim, outline, witnesses });
        now.events.push(Event::Telegraph {
            enemy: self.id,
            target: target.id,
            warning_ticks: warning.ticks(),
            active_ticks: active.ticks(),
            area,
        });
    }
}

pub(crate) fn propose_attacks(
    enemies: &Enemies,
    players: &Players,
    now: &Moment,
    blows: &mut Vec<BlowOnPlayer>,
) {
    for enemy in &enemies.all {
        let Some(due) = enemy.telegraph.as_ref().filter(|t| t.active.end == now.tick) else {
            continue;
        };
        let terrain = &now.rules.land(enemy.land).terrain;
        let is_lobbed = matches!(due.attack.style, AttackStyle::Throw { .. });
        let is_hit = |player: &&Player| {
            due.witnesses.can_hurt(player, enemy.land, now.tick)
                && due.outline.covers(due.aim, player.pos - due.origin)
                && (is_lobbed || terrain.has_sight(enemy.pos, player.pos))
        };
        blows.extend(players.iter().filter(is_hit).map(|player| BlowOnPlayer {
            player: player.id,
            by: enemy.id,
            damage: due.attack.damage,
            shove: Shove::new(enemy.id.0, player.pos - enemy.pos, due.aim, due.attack.knockback),
        }));
    }
}
