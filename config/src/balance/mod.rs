//! What a config's numbers add up to in a fight.

mod stagger;
mod tables;

use serde::Serialize;
use tidehost_sim::Rules;

use crate::tactics::{Matchup, matchups};

/// Every pairing of gear and enemy. It displays as three tables, and one for each encounter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Balance {
    /// For each kind and weapon.
    pub hits_to_kill: Vec<HitsToKill>,
    /// For each kind that attacks, and each armor.
    pub mistakes_to_fall: Vec<MistakesToFall>,
    /// For each kind and weapon.
    pub staggers: Vec<StaggerReach>,
    /// For each foe of each tactics land.
    pub matchups: Vec<Matchup>,
}

/// How many hits of a weapon kill a kind from full HP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct HitsToKill {
    pub kind: String,
    pub weapon: String,
    /// None if the damage rounds to 0.
    pub hits: Option<u32>,
}

/// How many blows of a kind fell a player in an armor from full HP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct MistakesToFall {
    pub kind: String,
    pub armor: String,
    /// None if the damage rounds to 0.
    pub mistakes: Option<u32>,
}

/// Whether a weapon can stagger a kind before it kills it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct StaggerReach {
    pub kind: String,
    pub weapon: String,
    /// None if not even two players can.
    pub stagger: Option<Stagger>,
}

/// The easiest way to a stagger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stagger {
    /// 1, or 2 if one cannot do it alone.
    pub players: u32,
    /// The fewest hits that do it.
    pub hits: u32,
    /// That many hits would not do it if they came as fast as possible.
    pub needs_spacing: bool,
}

impl Balance {
    pub(crate) fn of(rules: &Rules) -> Self {
        let blows = |hp: u32, damage: u32| (damage > 0).then(|| hp.div_ceil(damage));
        let mut balance = Self { matchups: matchups(rules), ..Self::default() };
        for enemy in &rules.kinds {
            let kind = || enemy.name.clone();
            for arms in &rules.weapons {
                let weapon = || arms.name.clone();
                let hits = blows(enemy.hp, arms.dealt());
                let stagger = stagger::easiest(rules, arms, enemy, hits);
                balance.hits_to_kill.push(HitsToKill { kind: kind(), weapon: weapon(), hits });
                balance.staggers.push(StaggerReach { kind: kind(), weapon: weapon(), stagger });
            }
            let Some(attack) = enemy.attack else { continue };
            balance.mistakes_to_fall.extend(rules.armor.iter().map(|armor| MistakesToFall {
                kind: kind(),
                armor: armor.name.clone(),
                mistakes: blows(rules.player.max_hp, armor.taken(attack.damage)),
            }));
        }
        balance
    }
}
