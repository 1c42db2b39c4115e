//! Bolts. One is released as `active` ends, if the shot is still good, and flies along the lane
//! that was announced.

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_BOLTS;
use tidehost_protocol::{Body, BoltId, BoltStatus, EnemyId, Heading, LandId, PlayerId, Vec2};

use super::crowd::Crowd;
use super::party::Party;
use super::{Enemy, Shared};
use crate::combat::{HitOnPlayer, PendingKnockback};
use crate::player::{Players, Witnesses};
use crate::shape::Outline;
use crate::terrain::circle_entry;
use crate::world::TickContext;
use crate::{Attack, AttackStyle, Knockback, Rules, TICK_S};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Bolt {
    id: BoltId,
    status: BoltStatus,
    /// It may be dead by now.
    shooter: EnemyId,
    pos: Vec2,
    aim: Vec2,
    heading: Heading,
    /// How far it flies in a tick.
    stride: f64,
    /// What is left of the lane.
    length: f64,
    radius: f64,
    witnesses: Witnesses,
    damage: u32,
    knockback: Knockback,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Bolts {
    /// By id.
    flying: Vec<Bolt>,
    /// Those that met a player on this tick.
    landed: Vec<(Bolt, PlayerId)>,
    pub next_id: BoltId,
}

/// Every place where a player's body would touch a bolt of `radius`, up to the first wall.
pub(super) fn lane(
    shooter: &Enemy,
    aim: Vec2,
    range: f64,
    radius: f64,
    ctx: &TickContext,
) -> Outline {
    let share = shooter.terrain(ctx).sight_share(shooter.pos, shooter.pos + aim * range);
    Outline::Lane { length: range * share, radius: radius + ctx.rules.player.radius }
}

impl Enemy {
    /// Where the first teammate stands who is in the way of a bolt to `place`.
    pub(super) fn blocker(&self, attack: &Attack, place: Vec2, crowd: &Crowd) -> Option<Vec2> {
        let AttackStyle::Bolt { radius, .. } = attack.style else { return None };
        crowd.first_in_way(self.disc, place - self.pos, radius).map(|(_, pos)| pos)
    }
}

impl Bolts {
    pub(crate) fn bodies(&self) -> impl Iterator<Item = Body<BoltId, BoltStatus>> {
        let body =
            |b: &Bolt| Body { id: b.id, pos: b.pos.into(), facing: b.heading, status: b.status };
        self.flying.iter().map(body)
    }

    /// Makes room for the bolts that are likely among this many enemies.
    pub(super) fn reserve(&mut self, enemies: usize) {
        self.flying.reserve(enemies / 8);
        self.landed.reserve(enemies / 64 + 1);
    }

    pub(super) fn clear(&mut self, land: LandId) {
        self.flying.retain(|bolt| bolt.status.land != land);
    }

    pub(super) fn reread_attacks(&mut self, rules: &Rules) {
        for bolt in &mut self.flying {
            if let Some(listed) = rules.kind(bolt.status.kind).attacks.first() {
                (bolt.damage, bolt.knockback) = (listed.attack.damage, listed.attack.knockback);
            }
        }
    }

    /// A shooter that holds its fire recovers all the same.
    pub(super) fn release(
        &mut self,
        shooter: &Enemy,
        shared: &Shared,
        ctx: &TickContext,
    ) -> Option<()> {
        let telegraph = shooter.telegraph.as_ref()?;
        let attack = &telegraph.attack;
        let (AttackStyle::Bolt { speed, .. }, Outline::Lane { length, radius }) =
            (attack.style, telegraph.outline)
        else {
            return None;
        };
        let target = shared.party.standing(telegraph.target, shooter.land)?;
        let distance = shooter.pos.distance(target.pos);
        let is_good = shooter.sees(target.pos, ctx)
            && distance <= attack.range
            && shooter.turn_to_deg(target.pos) <= attack.half_arc_deg()
            && shooter
                .blocker(attack, shooter.pos + telegraph.aim * distance, &shared.crowd)
                .is_none();
        if !is_good || self.flying.len() >= MAX_BOLTS {
            return None;
        }
        let (id, place) = super::take_id(&mut self.next_id.0, &self.flying, |bolt| bolt.id.0);
        let bolt = Bolt {
            id: BoltId(id),
            status: BoltStatus { land: shooter.land, kind: shooter.kind },
            shooter: shooter.id,
            pos: shooter.pos,
            aim: telegraph.aim,
            heading: telegraph.area.aim.into(),
            stride: speed * TICK_S,
            length,
            radius,
            witnesses: telegraph.witnesses,
            damage: attack.damage,
            knockback: attack.knockback,
        };
        self.flying.insert(place, bolt);
        Some(())
    }

    pub(super) fn fly(&mut self, party: &Party, players: &Players, ctx: &TickContext) {
        self.landed.clear();
        self.flying.retain_mut(|bolt| {
            let mut stride = bolt.stride.min(bolt.length);
            // A door can shut across a lane that was announced.
            let terrain = &ctx.rules.land(bolt.status.land).terrain;
            let share = terrain.door_share(bolt.pos, bolt.pos + bolt.aim * stride);
            if share < 1.0 {
                stride *= share;
                bolt.length = stride;
            }
            let victim = bolt.first_victim(stride, party, players, ctx);
            self.landed.extend(victim.map(|player| (*bolt, player)));
            bolt.pos += bolt.aim * stride;
            bolt.length -= stride;
            victim.is_none() && bolt.length > 0.0
        });
    }

    pub(super) fn propose(&self, hits: &mut Vec<HitOnPlayer>) {
        hits.extend(self.landed.iter().map(|&(bolt, player)| {
            let Bolt { damage, knockback, .. } = bolt;
            let pending_knockback =
                PendingKnockback::new(bolt.shooter.0, bolt.aim, bolt.aim, knockback);
            HitOnPlayer { player, by: bolt.shooter, damage, pending_knockback }
        }));
    }
}

impl Bolt {
    /// The whole stride is tested, so no speed skips a body. Ties go to the lowest id.
    fn first_victim(
        &self,
        stride: f64,
        party: &Party,
        players: &Players,
        ctx: &TickContext,
    ) -> Option<PlayerId> {
        let (land, reach) = (self.status.land, stride + self.radius);
        let near = party.on(land).filter(|p| (p.pos - self.pos).length_squared() <= reach * reach);
        let met = near.filter_map(|player| {
            let offset = self.pos - player.pos;
            let share = match offset.length() <= self.radius {
                true => 0.0,
                false => circle_entry(offset, self.aim * stride, self.radius)?,
            };
            let is_hurt = self.witnesses.can_hurt(&players[player.id], land, ctx.tick)
                && ctx
                    .rules
                    .land(land)
                    .terrain
                    .has_sight(self.pos + self.aim * (stride * share), player.pos);
            is_hurt.then_some((share, player.id))
        });
        met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
}
