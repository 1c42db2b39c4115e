//! Holds each tick to the locked rules, from outside the sim: all that changes must be accounted for.

use std::collections::{BTreeMap, BTreeSet};

use tidehost_protocol::{
    EnemyId, EnemyPhase, EpochCause, Event, LandId, PlayerId, PlayerState, Shape, TICKS_PER_S,
};
use tidehost_sim::{DoorSet, EnemyFacts, PlayerFacts, World, shape};

/// What was wrong, if anything.
pub type Verdict = Result<(), String>;

/// Returns a [`Verdict`]'s complaint unless something holds.
#[macro_export]
macro_rules! demand {
    ($holds:expr, $($complaint:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($complaint)*));
        }
    };
}

/// Call [`before_tick`](Self::before_tick) and [`after_tick`](Self::after_tick) around each tick.
#[derive(Default)]
pub struct Auditor {
    /// Everyone who has been in a view, as the tick began.
    players: BTreeMap<PlayerId, PlayerFacts>,
    enemies: BTreeMap<EnemyId, EnemyFacts>,
    /// The damage of each attack that an enemy has had. One under way outlasts a change of rules or kind.
    damages: BTreeSet<(EnemyId, u32)>,
    /// What an order did wrong.
    foul: Option<String>,
}

impl Auditor {
    /// Takes in what the host's orders did since the last tick. None may hurt, fell or revive.
    pub fn before_tick(&mut self, world: &World) {
        for (&id, was) in &mut self.players {
            let is = world.player(id).expect("nobody is forgotten");
            let is_down = |facts: &PlayerFacts| facts.status.state == PlayerState::Downed;
            // Whoever is put down at home gets up, however they came there.
            let is_fair = is.status.hp >= was.status.hp.min(world.rules().player.max_hp)
                && (is_down(&is) == is_down(was) || (is_down(was) && is.moved != was.moved));
            if !is_fair {
                self.foul = Some(format!("an order made {was:?} into {is:?}"));
            }
            *was = is;
        }
        self.enemies.retain(|&id, was| world.enemy(id).map(|is| *was = is).is_some());
    }

    /// Checks the tick that has just run.
    pub fn after_tick(&mut self, world: &World) -> Verdict {
        self.foul.take().map_or(Ok(()), Err)?;
        let view = world.view();
        for enemy in &view.enemies {
            let attacks = &world.rules().kind(enemy.status.kind).attacks;
            self.damages.extend(attacks.iter().map(|it| (enemy.id, it.attack.damage)));
        }
        for &event in world.events() {
            self.check_blow(world, event)?;
        }
        for (&id, was) in &self.players {
            let is = world.player(id).expect("nobody is forgotten");
            check_place(world, &is)
                .and_then(|()| check_belongings(world, id, was, &is))
                .and_then(|()| check_health(world, id, was, &is))
                .map_err(|fault| format!("{id:?} {fault}: {was:?} became {is:?}"))?;
        }
        let ids = self.players.keys().copied().chain(view.players.iter().map(|body| body.id));
        self.players = ids.filter_map(|id| Some((id, world.player(id)?))).collect();

        let enemies = view.enemies.iter().filter_map(|e| Some((e.id, world.enemy(e.id)?)));
        let before = std::mem::replace(&mut self.enemies, enemies.collect());
        for (&id, is) in &self.enemies {
            let had = before.get(&id).map_or(world.rules().kind(is.status.kind).hp, |was| was.hp);
            let dealt = world.events().iter().map(|event| match *event {
                Event::EnemyHit { enemy, damage, .. } if enemy == id => damage,
                _ => 0,
            });
            let is_retired = is.status.phase == EnemyPhase::Dead && dealt.clone().all(|hp| hp == 0);
            // One whose kind changes keeps its share.
            let full = |facts: &EnemyFacts| u64::from(world.rules().kind(facts.status.kind).hp);
            let left = u64::from(had.saturating_sub(dealt.sum()));
            let left = (left * full(is)).div_ceil(full(before.get(&id).unwrap_or(is)));
            demand!(is_retired || u64::from(is.hp) == left, "{had} HP became {is:?}");
        }
        let lands = view.enemies.iter().map(|enemy| enemy.status.land);
        for land in lands.chain(view.bolts.iter().map(|bolt| bolt.status.land)) {
            demand!(is_docked(world, land), "an enemy or a bolt outlasted {land:?}");
        }
        Ok(())
    }

    /// A swing is held to the positions of this tick and to fixed tolerances, whatever its lag.
    fn check_blow(&self, world: &World, event: Event) -> Verdict {
        let (rules, events) = (world.rules(), world.events());
        match event {
            Event::EnemyHit { enemy, by, swing_id, damage } => {
                let (player, enemy) = world.player(by).zip(world.enemy(enemy)).ok_or("a ghost")?;
                let weapon = rules.weapon(player.status.weapon);
                demand!(damage == weapon.dealt(), "{event:?} is not the weapon's damage");
                let targets = events.iter().filter(|other| {
                    matches!(**other, Event::EnemyHit { by: b, swing_id: s, .. } if (b, s) == (by, swing_id))
                });
                demand!(targets.count() <= weapon.max_targets, "{event:?} has too many targets");

                // A capsule's tolerance widens both its length and its radius.
                let widenings =
                    if matches!(weapon.shape, Shape::Capsule { .. }) { 2.0 } else { 1.0 };
                let reach =
                    shape::range(weapon.shape) + widenings * rules.player.swing.tolerance.range;
                let is_in_reach = player.status.land == enemy.status.land
                    && player.pos.distance(enemy.pos) <= reach + 1e-6
                    && rules.land(enemy.status.land).terrain.has_sight(player.pos, enemy.pos);
                // One who has died is at home already.
                let has_died = events.contains(&Event::Died { player: by });
                demand!(is_in_reach || has_died, "{player:?} reached {enemy:?}");
            }
            Event::PlayerHit { player, by, damage } => {
                let is = world.player(player).ok_or("a ghost")?;
                demand!(is.present, "{event:?} hit someone who is away");
                // A bolt can outlast its shooter, and a hazard has none.
                if !self.enemies.contains_key(&by) {
                    return Ok(());
                }
                let armor = &rules.armor[is.status.armor.index()];
                let damages = self.damages.range((by, 0)..=(by, u32::MAX));
                let due = Vec::from_iter(damages.map(|&(_, damage)| armor.taken(damage)));
                demand!(due.contains(&damage), "{event:?} should take one of {due:?}");
            }
            Event::Knockback { player, .. } => {
                demand!(blows_on(world, player).count() > 0, "no enemy gave {event:?}");
            }
            _ => {}
        }
        Ok(())
    }
}

fn check_place(world: &World, is: &PlayerFacts) -> Verdict {
    let (rules, land) = (world.rules(), is.status.land);
    demand!(is_docked(world, land), "is on a land that has gone");
    // A door can shut on a body.
    let walls = rules.land(land).terrain.with_shut_doors(DoorSet::NONE);
    demand!(walls.fits(is.pos, rules.player.radius - 0.01), "is in a wall");
    demand!(land != LandId::HOME || is.status.state != PlayerState::Downed, "is down at home");
    Ok(())
}

/// Nothing is lost by a fall or a tide, and no kill earns anything.
fn check_belongings(world: &World, id: PlayerId, was: &PlayerFacts, is: &PlayerFacts) -> Verdict {
    let mut materials = was.materials.clone();
    for event in world.events() {
        if let Event::Harvested { player, material, amount, .. } = *event
            && player == id
        {
            materials[material.index()] += amount;
        }
    }
    let gear = |facts: &PlayerFacts| (facts.status.weapon, facts.status.armor);
    demand!(is.materials == materials && gear(is) == gear(was), "gained or lost something");
    Ok(())
}

/// No hit is undone, no ally hurts, no gear adds HP, and no close kills.
fn check_health(world: &World, id: PlayerId, was: &PlayerFacts, is: &PlayerFacts) -> Verdict {
    let (rules, events, max_hp) = (world.rules(), world.events(), world.rules().player.max_hp);
    // An encounter's blows are in its rounds, not in events. One can fall on the tick of arrival.
    let is_in_encounter = |facts: &PlayerFacts| rules.land(facts.status.land).battlefield.is_some();
    let is_placed_there = events.iter().any(|event| {
        matches!(*event, Event::Placed { player, placement }
            if player == id && rules.land(placement.land).battlefield.is_some())
    });
    if is_in_encounter(was) || is_placed_there {
        demand!(is.status.hp <= max_hp, "has too much HP");
        return Ok(());
    }
    let (was_down, taken) = (was.status.state == PlayerState::Downed, blows_on(world, id).sum());
    let is_revived =
        events.iter().any(|e| matches!(*e, Event::Revived { player, .. } if player == id));
    demand!(!was_down || is_revived || blows_on(world, id).count() == 0, "was hit while down");

    let is_home = is.status.land == LandId::HOME;
    let stands_up = was_down && (is_revived || is_home);
    let hp = if stands_up { rules.downed.revive_hp_fraction.times(max_hp) } else { was.status.hp };
    let left = hp.saturating_sub(taken);
    if events.contains(&Event::Died { player: id }) {
        let has_bled_out = was_down && was.status.span.is_some_and(|s| s.end <= world.view().tick);
        let is_deposited = events.iter().any(|event| {
            matches!(*event, Event::Placed { player, placement }
                if player == id && placement.cause == EpochCause::Deposit)
        });
        demand!((left == 0 || has_bled_out) && !is_deposited, "died of nothing");
        demand!(is_home && is.status.hp == max_hp, "did not wash up whole");
        return Ok(());
    }
    let healing =
        if is_home && is.present { rules.home_heal_per_s.div_ceil(TICKS_PER_S as u32) } else { 0 };
    demand!((left..=max_hp.min(left + healing)).contains(&is.status.hp), "should have {left} HP");
    demand!(
        (is.status.hp == 0) == (is.status.state == PlayerState::Downed),
        "fell at the wrong HP"
    );
    Ok(())
}

fn blows_on(world: &World, id: PlayerId) -> impl Iterator<Item = u32> {
    world.events().iter().filter_map(move |event| match *event {
        Event::PlayerHit { player, damage, .. } if player == id => Some(damage),
        _ => None,
    })
}

fn is_docked(world: &World, land: LandId) -> bool {
    world.rules().land(land).map.is_docked(world.view().tick)
}
