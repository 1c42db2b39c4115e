//! How a foe chooses. It reads what the board shows, and never a player's declaration.
//!
//! The eight intents and their base scores are figures from mcp-tool-shop-org/ai-rpg-engine (MIT).

use std::cmp::Reverse;

use tidehost_protocol::tactics::Condition::{Exposed, Fleeing, Guarded, OffBalance};
use tidehost_protocol::tactics::{Tactic, ZoneId};

use super::odds::when;
use super::{Battlefield, Fighter};

/// Percentages of HP.
const HEALTHY_FROM: u32 = 70;
const HURT_UNDER: u32 = 50;
const PROTECTED_UNDER: u32 = 40;
const FINISHED_UNDER: u32 = 30;
const CRITICAL_UNDER: u32 = 25;

const HIGH_MORALE_FROM: u32 = 70;

/// What a foe can want. Of two with one score, the earlier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs)]
pub enum Intent {
    Attack,
    Guard,
    Brace,
    Disengage,
    Reposition,
    Pressure,
    Protect,
    Finish,
}

impl Intent {
    /// In order, each with its name in a config and its base score.
    pub const ALL: [(Self, &str, i32); 8] = [
        (Self::Attack, "attack", 50),
        (Self::Guard, "guard", 30),
        (Self::Brace, "brace", 25),
        (Self::Disengage, "disengage", 20),
        (Self::Reposition, "reposition", 30),
        (Self::Pressure, "pressure", 40),
        (Self::Protect, "protect", 35),
        (Self::Finish, "finish", 55),
    ];
}

impl Battlefield {
    /// What `foe` declares. With no enemy in its zone it closes on a neighbour that it would attack,
    /// or recovers, and otherwise saves its stamina.
    pub fn choose(&self, fighters: &[Fighter], foe: &Fighter) -> Option<Tactic> {
        let scores = self.scores(fighters, foe).into_iter();
        let (_, tactic, _) = scores.min_by_key(|&(intent, _, score)| (Reverse(score), intent))?;
        match tactic {
            _ if fighters.iter().any(|other| foe.faces(other)) => Some(tactic),
            Tactic::Attack(id) => {
                fighters.iter().find(|f| f.id == id).map(|target| Tactic::Disengage(target.zone))
            }
            Tactic::Reposition(None) => Some(tactic),
            _ => None,
        }
    }

    /// Each intent that is open to `foe`, with its action and its score. The weakest target is first.
    pub fn scores(&self, fighters: &[Fighter], foe: &Fighter) -> Vec<(Intent, Tactic, i32)> {
        let Some(pack) = self.foe(foe.id).map(|foe| &foe.pack) else { return Vec::new() };
        let (zone, health) = (self.zone(foe.zone), self.health(foe));
        let here = fighters.iter().filter(|f| f.zone == foe.zone && f.hp > 0 && f.id != foe.id);
        let (mut targets, allies): (Vec<_>, Vec<_>) = here.partition(|other| foe.opposes(other));
        let enemies = targets.len();
        if enemies == 0 {
            targets
                .extend(fighters.iter().filter(|f| foe.opposes(f) && zone.links.contains(&f.zone)));
        }
        targets.sort_by_key(|target| (target.hp, target.id));

        let mut scores = Vec::new();
        let mut offer = |intent: Intent, tactic, rise: i32| {
            let index = intent as usize;
            scores.push((intent, tactic, Intent::ALL[index].2 + rise + pack.bias[index]));
        };
        let vigour = when(health >= HEALTHY_FROM, 5);
        for target in targets {
            let (attack, in_backline) =
                (Tactic::Attack(target.id), self.zone(target.zone).backline);
            let openings = when(target.is(Exposed), 15)
                + when(target.is(OffBalance), 8)
                + when(target.is(Fleeing), 5);
            offer(
                Intent::Attack,
                attack,
                openings + vigour + when(foe.morale >= HIGH_MORALE_FROM, 5),
            );
            if enemies > 0 {
                let rise = when(target.is(Guarded), 20) + when(in_backline, 15) + vigour;
                offer(Intent::Reposition, Tactic::Reposition(Some(target.id)), rise);
            }
            if in_backline {
                offer(Intent::Pressure, attack, 0);
            }
            if target.is(Fleeing) || (target.is(Exposed) && self.health(target) < FINISHED_UNDER) {
                offer(Intent::Finish, attack, 0);
            }
        }

        let company = when(!allies.is_empty(), 10);
        let rise = when(health < HURT_UNDER, 15) + when(foe.is(Exposed), 20);
        offer(Intent::Guard, Tactic::Guard, rise + company);
        let rise = when(foe.is(OffBalance), 25) + when(foe.is(Exposed), 15);
        offer(Intent::Brace, Tactic::Brace, rise + when(zone.chokepoint, 20) + company);
        if let Some(refuge) = self.refuge(fighters, foe) {
            let rise = when(foe.morale < pack.flees_under, 45)
                + when(health < CRITICAL_UNDER, 20)
                + when(allies.is_empty(), 5)
                + when(enemies > allies.len() + 1, 10);
            offer(Intent::Disengage, Tactic::Disengage(refuge), rise);
        }
        if foe.is(Exposed) || foe.is(OffBalance) {
            offer(Intent::Reposition, Tactic::Reposition(None), 20);
        }
        let weakest = allies.iter().map(|ally| self.health(ally)).min();
        if let Some(weakest) = weakest.filter(|&health| health < PROTECTED_UNDER) {
            offer(Intent::Protect, Tactic::Guard, (PROTECTED_UNDER - weakest) as i32);
        }
        scores
    }

    /// The neighbouring zone with the fewest enemies, then the most allies, then the last.
    fn refuge(&self, fighters: &[Fighter], foe: &Fighter) -> Option<ZoneId> {
        self.zone(foe.zone).links.iter().copied().max_by_key(|&zone| {
            let there = fighters.iter().filter(|other| other.zone == zone && other.hp > 0);
            (Reverse(there.clone().filter(|other| foe.opposes(other)).count()), there.count())
        })
    }
}
