//! A report in words. The page shows the same ones.

use std::collections::BTreeMap;
use std::fmt;

use super::{FairnessReport, Miss, PlayerReport, Reason, WhatIf};
use crate::replay::rerun::clock;

/// The last is there only with a rewind.
const HEADINGS: [&str; 9] = [
    "round trip",
    "p99",
    "warning left",
    "least",
    "corrections",
    "late-dash hits",
    "swings",
    "misses",
    "otherwise",
];

pub(super) const UNITS: &str = "A margin in u is how far outside the weapon's shape the enemy stood, in the \
    map's units: one is a tile. A margin in ms is how much too late the swing was.";
pub(super) const SEE_IT: &str = "Times are minutes:seconds into the recording; `tidehost replay watch FILE --at TIME` shows one.";

/// A name comes last on its line, where neither its width nor its direction can move a figure.
impl fmt::Display for FairnessReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.misses.is_empty() {
            writeln!(f, "{:>9}  {:30}  {:>12}  {:20}  player", "time", "miss", "margin", "enemy")?;
        }
        for miss in &self.misses {
            let (time, name) = (self.time(miss), self.name(miss.player));
            let (reason, mark) =
                (miss.reason.words(), if miss.rewind_hits == Some(true) { '*' } else { ' ' });
            writeln!(
                f,
                "{time:>9}{mark} {reason:30}  {:>12}  {:20}  {name}",
                miss.margin(),
                miss.enemy()
            )?;
        }
        if !self.misses.is_empty() {
            writeln!(f, "\n{UNITS}\n{SEE_IT}")?;
            if self.what_if_rewind.is_some() {
                writeln!(f, "* marks a miss that a rewind would have made a hit.")?;
            }
            writeln!(f, "\n{:>9}  miss", "count")?;
        }
        for (reason, count) in self.reasons() {
            writeln!(f, "{count:>9}  {}", reason.words())?;
        }
        let headings = self.headings();
        let mut row = |cells: &mut dyn Iterator<Item = String>, name: &str| {
            let pad =
                |(cell, heading): (String, &&str)| format!("{cell:>0$}", heading.len().max(7));
            write!(f, "\n{}  {name}", cells.zip(headings).map(pad).collect::<Vec<_>>().join("  "))
        };
        row(&mut headings.iter().map(ToString::to_string), "player")?;
        for player in &self.players {
            row(&mut player.cells(), &player.name)?;
        }
        write!(f, "\n\n{}", self.summary())?;
        self.what_if_rewind.map_or(Ok(()), |what_if| write!(f, "\n{what_if}"))
    }
}

impl FairnessReport {
    pub(super) fn headings(&self) -> &'static [&'static str] {
        &HEADINGS[..HEADINGS.len() - usize::from(self.what_if_rewind.is_none())]
    }

    pub(super) fn time(&self, miss: &Miss) -> String {
        clock(miss.tick.saturating_sub(self.verdict.first_tick))
    }

    /// The commonest first.
    pub(super) fn reasons(&self) -> Vec<(Reason, usize)> {
        let mut counts = BTreeMap::new();
        self.misses.iter().for_each(|miss| *counts.entry(miss.reason).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    /// What the links cost, as opposed to what the players did.
    pub(super) fn summary(&self) -> String {
        let sum = |figure: fn(&PlayerReport) -> u32| self.players.iter().map(figure).sum::<u32>();
        let (hits, swings) = (sum(|p| p.hits_taken - p.turn_based.hits_taken), sum(|p| p.swings));
        let mut words = format!("In {} of play, ", clock(self.verdict.ticks));
        if hits > 0 {
            let late = sum(|p| p.late_dash_hits as u32);
            words += &format!(
                "{late} of {hits} hits taken fell inside a dash that was still on its way, "
            );
        }
        if swings > 0 {
            let stale = self.misses.iter().filter(|miss| miss.reason == Reason::Stale).count();
            words += &format!("{stale} of {swings} swings came too late to count, ");
        }
        let and = if hits + swings > 0 { "and " } else { "" };
        words += &format!("{and}the host made {} corrections.", sum(|p| p.corrections as u32));
        if self.rounds > 0 {
            words += &format!(
                " In {} turn-based rounds, players took {} hits and landed {} of {} blows, and {} of \
                 their {} declarations came too late.",
                self.rounds,
                sum(|p| p.turn_based.hits_taken),
                sum(|p| p.turn_based.blows_landed),
                sum(|p| p.turn_based.blows),
                sum(|p| p.turn_based.late_declarations),
                sum(|p| p.turn_based.declarations),
            );
        }
        words
    }
}

impl PlayerReport {
    /// One for each heading.
    pub(super) fn cells(&self) -> impl Iterator<Item = String> {
        let (trip, left) = (self.round_trip_ms, self.warning_left_ms);
        let times = [trip.p50, trip.p99, left.p50, left.min];
        let times = times.map(|time| time.map_or("-".into(), |ms| format!("{ms:.0} ms")));
        let counts =
            [self.corrections as u32, self.late_dash_hits as u32, self.swings, self.misses];
        let counts = counts.into_iter().chain(self.judged_otherwise);
        times.into_iter().chain(counts.map(|count| count.to_string()))
    }
}

impl Miss {
    pub(super) fn enemy(&self) -> String {
        let named = self.enemy_kind.as_ref().zip(self.enemy);
        named.map_or("-".into(), |(kind, id)| format!("{} {}", kind.escape_debug(), id.0))
    }

    pub(super) fn margin(&self) -> String {
        match (self.margin_ms, self.margin_u) {
            (Some(ms), _) => format!("{ms} ms"),
            (_, Some(units)) if units > 0.0 => format!("{units:.3} u"),
            _ => "-".into(),
        }
    }
}

impl Reason {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::OutOfReach => "out of reach",
            Self::TooClose => "inside the weapon's sweep",
            Self::OffAim => "in reach, but off the aim",
            Self::BehindWall => "behind a wall",
            Self::AlreadyDead => "the enemy died first",
            Self::NodeEmpty => "the node was empty",
            Self::NoTarget => "nothing was in view",
            Self::Dashed => "called off by a dash",
            Self::Downed => "the player fell first",
            Self::LeftLand => "the player left the land",
            Self::Stale => "it reached the host too late",
            Self::EndedEpoch => "the host had moved the player",
            Self::Refused => "not allowed at that moment",
        }
    }
}

impl fmt::Display for WhatIf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { limit_ms, swings, judged_otherwise, miss_to_hit, hit_to_miss, other_targets } =
            self;
        write!(
            f,
            "A host that rewinds up to {limit_ms} ms would have judged {judged_otherwise} of \
             {swings} swings otherwise: {miss_to_hit} from miss to hit, {hit_to_miss} from hit to miss, \
             and {other_targets} on other enemies."
        )
    }
}
