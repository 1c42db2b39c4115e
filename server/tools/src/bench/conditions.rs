//! What a fair benchmark must show: a real fight, which every client saw as it was.

use std::sync::Arc;

use serde::Serialize;
use tidehost_protocol::{EnemyPhase, PlayerId, Tick, View};
use tidehost_sim::TICK_S;

use super::Size;
use super::arena::ELSEWHERE;
use super::bots::BotResults;
use super::meter::HostResults;
use crate::link::{Link, Links};

const LEAST_LIVING: f64 = 0.95;
const LEAST_MOVING: f64 = 0.5;
const LEAST_SWINGS_PER_S: f64 = 1.0;
const LEAST_VIEWS_PER_S: f64 = 30.0;
const MOST_ERROR_U: f64 = 0.02;

/// What makes a fight a real one.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Fight {
    /// Of the enemies asked for, the share that lives, on average.
    pub living_share: f64,
    /// Of those, the share that moves at [`LEAST_SPEED`] or more.
    pub moving_share: f64,
    /// Of the bot with the fewest.
    pub least_swings_per_s: f64,
    /// Of the bot with the fewest.
    pub least_views_per_s: f64,
    /// Whether it is of a studio's game, whose enemies may stand and whose weapons may be slow.
    #[serde(skip)]
    pub is_own_game: bool,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Proof {
    pub views_checked: usize,
    pub views_wrong: usize,
    pub max_error_u: f64,
}

impl Fight {
    pub(super) fn of(size: Size, is_own_game: bool, records: &[BotResults]) -> Self {
        let total = |count: fn(&EnemyActivity) -> u64| {
            records.iter().filter_map(|r| r.activity.as_ref()).map(count).sum::<u64>() as f64
        };
        let least_per_s = |count: fn(&BotResults) -> u64| {
            let rates = records.iter().map(|r| count(r) as f64 / r.outcome.played.as_secs_f64());
            rates.fold(f64::INFINITY, f64::min)
        };
        let in_sight = size.enemies as f64 / size.groups() as f64;
        let living = total(|activity| activity.living);
        // Rounded down, so that a figure that falls short never reads as enough.
        let [living_share, moving_share, least_swings_per_s, least_views_per_s] = [
            living / (total(|activity| activity.samples) * in_sight).max(1.0),
            total(|activity| activity.moving) / living.max(1.0),
            least_per_s(|record| record.outcome.tally.strikes),
            least_per_s(|record| record.views),
        ]
        .map(|figure| (figure * 100.0).floor() / 100.0);
        Self { living_share, moving_share, least_swings_per_s, least_views_per_s, is_own_game }
    }
}

impl Proof {
    /// None if the host kept no truth.
    pub(super) fn of(results: &HostResults, records: &[BotResults]) -> Option<Self> {
        let truths = results.truths.as_ref()?;
        let verdicts = records.iter().flat_map(|record| {
            let truth = &truths[record.session];
            record
                .view_samples
                .iter()
                .filter_map(|seen| truth.confirms(seen.tick, record.focus, seen.digest))
        });
        Some(Self {
            views_checked: verdicts.clone().count(),
            views_wrong: verdicts.filter(|is_right| !is_right).count(),
            max_error_u: truths.iter().map(|truth| truth.max_error_u).fold(0.0, f64::max),
        })
    }
}

/// The conditions that did not hold, in words.
pub(super) fn unmet(fight: Fight, proof: Option<Proof>, links: &Links) -> Vec<String> {
    let mut unmet = Vec::new();
    let mut at_least = |what: &str, found: f64, least: f64| {
        unmet.extend((found < least).then(|| format!("{what} is {found}, under {least}")));
    };
    at_least("the share of enemies alive", fight.living_share, LEAST_LIVING);
    // A narrow link brings views too far apart to send a speed from.
    if !fight.is_own_game && links.iter().all(|link| link.bytes_per_s.is_none()) {
        at_least("the share of enemies moving", fight.moving_share, LEAST_MOVING);
    }
    if !fight.is_own_game {
        at_least("one bot's swings a second", fight.least_swings_per_s, LEAST_SWINGS_PER_S);
    }
    // No host can make up for a link that drops, reorders or holds its frames.
    let is_clean = |link: Link| {
        link == Link { rtt: link.rtt, duplication: link.duplication, ..Link::default() }
    };
    if links.iter().all(is_clean) {
        at_least("one bot's views a second", fight.least_views_per_s, LEAST_VIEWS_PER_S);
    }
    if let Some(Proof { views_checked, views_wrong, max_error_u }) = proof {
        at_least("the count of views checked", views_checked as f64, 1.0);
        if views_wrong > 0 {
            unmet.push(format!("{views_wrong} views differ from the host's"));
        }
        if max_error_u > MOST_ERROR_U {
            unmet.push(format!("a body was shown {max_error_u:.3} u off, over {MOST_ERROR_U}"));
        }
    }
    unmet
}

pub(super) const LEAST_SPEED: f64 = 2.0;
/// Speed is the straight way between views this far apart, so that rounding adds next to none.
const APART_TICKS: Tick = 10;

/// Counts summed over samples, from the views of one client.
#[derive(Default)]
pub(super) struct EnemyActivity {
    earlier: Option<Arc<View>>,
    samples: u64,
    living: u64,
    moving: u64,
}

impl EnemyActivity {
    /// With a `focus`, it counts that player's fight, and not the idle camps at the edge of its view.
    pub(super) fn sample(&mut self, view: &Arc<View>, focus: Option<PlayerId>) {
        let earlier = self.earlier.get_or_insert_with(|| view.clone());
        if view.tick < earlier.tick + APART_TICKS {
            return;
        }
        let least_way = LEAST_SPEED * (view.tick - earlier.tick) as f64 * TICK_S;
        let centre = focus.and_then(|id| view.player(id)).map(|player| player.pos.to_vec2());
        let fighting = view.enemies.iter().filter(|enemy| {
            enemy.status.phase != EnemyPhase::Dead
                && centre
                    .is_none_or(|centre| centre.distance(enemy.pos.to_vec2()) < ELSEWHERE / 2.0)
        });
        for enemy in fighting {
            let way =
                earlier.enemy(enemy.id).map(|e| e.pos.to_vec2().distance(enemy.pos.to_vec2()));
            self.living += 1;
            self.moving += u64::from(way.is_some_and(|way| way >= least_way));
        }
        self.samples += 1;
        *earlier = view.clone();
    }
}

#[cfg(test)]
mod tests {
    use tidehost_protocol::{Body, EnemyId, EnemyStatus, TICK, Vec2};

    use super::*;

    const FIGHT: Fight = Fight {
        living_share: 0.95,
        moving_share: 0.5,
        least_swings_per_s: 1.0,
        least_views_per_s: 30.0,
        is_own_game: false,
    };
    const PROOF: Proof = Proof { views_checked: 1, views_wrong: 0, max_error_u: 0.02 };

    #[test]
    fn each_shortfall_is_named() {
        assert_eq!(unmet(FIGHT, Some(PROOF), &Links::default()), [""; 0]);
        for (fight, proof, word) in [
            (Fight { living_share: 0.94, ..FIGHT }, PROOF, "alive"),
            (Fight { moving_share: 0.49, ..FIGHT }, PROOF, "moving"),
            (Fight { least_swings_per_s: 0.99, ..FIGHT }, PROOF, "swings"),
            (Fight { least_views_per_s: 29.9, ..FIGHT }, PROOF, "views a second"),
            (FIGHT, Proof { views_checked: 0, ..PROOF }, "checked"),
            (FIGHT, Proof { views_wrong: 1, ..PROOF }, "differ"),
            (FIGHT, Proof { max_error_u: 0.021, ..PROOF }, "0.021 u off"),
        ] {
            let unmet = unmet(fight, Some(proof), &Link { rtt: TICK, ..Link::default() }.into());
            assert!(matches!(&unmet[..], [only] if only.contains(word)), "{unmet:?}");
        }
    }

    #[test]
    fn a_lossy_link_excuses_the_rate_alone() {
        let fight = Fight { least_views_per_s: 20.0, moving_share: 0.1, ..FIGHT };
        assert_eq!(unmet(fight, None, &Link { loss: 0.05, ..Link::default() }.into()).len(), 1);
    }

    #[test]
    fn only_the_living_count_and_only_the_quick_move() {
        let speeds = [(0.0, EnemyPhase::Idle), (1.5, EnemyPhase::Idle), (2.5, EnemyPhase::Idle)];
        let mut activity = EnemyActivity::default();
        for tick in (0..=120).step_by(3) {
            let all = (0..).zip(speeds.into_iter().chain([(9.0, EnemyPhase::Dead)]));
            let enemies = all.map(|(id, (speed, phase))| Body {
                id: EnemyId(id),
                pos: Vec2::new(speed * tick as f64 * TICK_S, 0.0).into(),
                status: EnemyStatus { phase, ..EnemyStatus::default() },
                ..Body::default()
            });
            let view = View { tick, enemies: enemies.collect(), ..View::default() };
            activity.sample(&Arc::new(view), None);
        }
        assert_eq!((activity.samples, activity.living, activity.moving), (10, 30, 10));
    }

    #[test]
    fn a_camp_elsewhere_is_not_part_of_a_players_fight() {
        let enemies = (0..).zip([20.0, ELSEWHERE - 20.0]).map(|(id, x)| Body {
            id: EnemyId(id),
            pos: Vec2::new(x, 0.0).into(),
            ..Body::default()
        });
        let players = [Body::default()].into_iter().collect();
        let view = View { players, enemies: enemies.collect(), ..View::default() };
        let mut activity = EnemyActivity::default();
        for tick in [0, APART_TICKS] {
            activity.sample(&Arc::new(View { tick, ..view.clone() }), Some(PlayerId(0)));
        }
        assert_eq!((activity.samples, activity.living), (1, 1));
    }
}
