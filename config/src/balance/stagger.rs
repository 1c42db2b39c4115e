//! Searches for the timing of hits that fills the sim's own meter soonest.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use tidehost_protocol::Tick;
use tidehost_sim::{EnemyKind, Meter, Rules, Weapon};

/// A stagger that takes more hits than this is as good as none.
const MOST_HITS: u32 = 1000;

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

impl fmt::Display for Stagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = if self.needs_spacing { " spaced" } else { "" };
        let players = if self.players > 1 { ", two players" } else { "" };
        write!(f, "{}{spaced}{players}", self.hits)
    }
}

pub(super) fn easiest(
    rules: &Rules,
    weapon: &Weapon,
    kind: &EnemyKind,
    hits_to_kill: Option<u32>,
) -> Option<Stagger> {
    let most_hits = hits_to_kill.map_or(MOST_HITS, |hits| (hits - 1).min(MOST_HITS));
    let search = |players, least_gaps: &[Tick]| {
        fewest_hits(rules, weapon, kind, players, least_gaps, most_hits)
    };
    // The meter only decays, so the one wait that can pay is the one that ends the halving.
    let waits = [0, rules.stagger.diminish_window_ticks];
    [1, 2].into_iter().find_map(|players| {
        let hits = search(players, &waits)?;
        Some(Stagger { players, hits, needs_spacing: search(players, &[0]) != Some(hits) })
    })
}

/// Before each hit the players wait one of `least_gaps`, or until one of them can swing again.
fn fewest_hits(
    rules: &Rules,
    weapon: &Weapon,
    kind: &EnemyKind,
    players: u32,
    least_gaps: &[Tick],
    most_hits: u32,
) -> Option<u32> {
    let swing = weapon.swing.unwrap_or(rules.player.swing);
    let cycle = swing.windup_ticks + swing.active_ticks + swing.recovery_ticks;
    // Only the gap before the last hit limits the next, so the fullest meter for each is enough.
    let mut best = BTreeMap::from([(cycle, (0, Meter::default()))]);
    (1..=most_hits).find(|&hit| {
        for (last_gap, (last_tick, meter)) in std::mem::take(&mut best) {
            let ready = if players == 1 { cycle } else { cycle.saturating_sub(last_gap) };
            for gap in least_gaps.iter().map(|&least| least.max(ready)) {
                let (tick, mut meter) = (last_tick + gap, meter);
                meter.hit(tick, weapon.stagger, kind.stagger_threshold, &rules.stagger);
                // Nothing came before the first hit, so the other player is ready at once.
                let gap = if hit == 1 { cycle } else { gap };
                if best.get(&gap).is_none_or(|(_, other)| meter.value() > other.value()) {
                    best.insert(gap, (tick, meter));
                }
            }
        }
        best.values().any(|(_, meter)| meter.is_full())
    })
}
