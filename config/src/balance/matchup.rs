//! What an encounter's numbers add up to.

use serde::Serialize;
use tidehost_protocol::PlayerId;
use tidehost_protocol::tactics::{FighterId, Side};
use tidehost_sim::Rules;

/// A fresh player against one fresh foe of a tactics land.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct Matchup {
    pub land: String,
    pub foe: String,
    pub by_player: AttackSummary,
    pub by_foe: AttackSummary,
}

/// One side's attack on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct AttackSummary {
    pub chance: u8,
    pub damage: u32,
    /// How many fell the other; none if the damage is 0.
    pub hits: Option<u32>,
}

pub(super) fn matchups(rules: &Rules) -> Vec<Matchup> {
    let mut matchups = Vec::new();
    for land in &rules.lands {
        let Some(field) = &land.battlefield else { continue };
        let player = field.new_fighter(FighterId::Player(PlayerId(0)));
        let blows = |by: &_, on: &_| {
            let proposal = field.propose(by, on);
            let Side { chance, damage, .. } = proposal.attacker;
            AttackSummary {
                chance,
                damage,
                hits: (damage > 0).then(|| proposal.defender.hp.div_ceil(damage)),
            }
        };
        matchups.extend((0..).zip(&field.foes).map(|(index, foe)| {
            let fighter = field.new_fighter(FighterId::Foe(index));
            let (by_player, by_foe) = (blows(&player, &fighter), blows(&fighter, &player));
            Matchup { land: land.map.name.clone(), foe: foe.name.clone(), by_player, by_foe }
        }));
    }
    matchups
}
