//! What a bot did, and how fair the session was to it.

use std::ops::Deref;
use std::time::{Duration, Instant};

use tidehost_protocol::tactics::{Beat, Dispatch, FighterId, Upshot};
use tidehost_protocol::{EnemyId, EpochCause, Event, PlayerId, TICK_MS, Tick, Vec2};
use tidehost_sim::Attack;

use super::Counts;
use crate::recent::Recent;
use crate::{Client, Confirmed, Swing};

const MAX_UNCONFIRMED_SWINGS: usize = 16;
/// A gap that counts as none.
const TOUCHING: f64 = 0.01;

/// One bot's counts and timings. Times are taken at a datagram's arrival.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The counts, whose fields can be read as the tally's own.
    pub counts: Counts,
    /// For each swing that landed, from the end of its own `active` to the confirmation.
    pub confirm_ms: Vec<f64>,
    /// For each telegraph aimed at this bot, what a 400 ms one would have had left on arrival.
    pub warning_ms: Vec<f64>,
    /// The views that came in each whole second.
    pub views_per_s: Vec<u64>,

    unconfirmed: Recent<Swing, MAX_UNCONFIRMED_SWINGS>,
    last_hits: Vec<(Tick, EnemyId)>,
    actions_lost_seen: Option<u32>,
    last_pos: Vec2,
    /// When this second began, and the count of views then.
    second: Option<(Instant, u64)>,
}

impl Deref for Tally {
    type Target = Counts;

    fn deref(&self) -> &Counts {
        &self.counts
    }
}

impl Tally {
    pub(super) fn strike(&mut self, client: &mut Client, aim: Vec2) {
        client.strike(aim).into_iter().for_each(|swing| self.count_swing(swing));
    }

    /// Counts a swing that has begun, and waits for its confirmation.
    pub fn count_swing(&mut self, swing: Swing) {
        self.counts.strikes += 1;
        self.unconfirmed.push(swing);
    }

    pub(super) fn dash(&mut self, client: &mut Client, direction: Vec2) {
        self.counts.dashes += u64::from(client.dash(direction));
    }

    /// Counts the blows of a turn-based round, strikes back among them, and a refused declaration.
    pub fn count_dispatch(&mut self, client: &Client, dispatch: &Dispatch) {
        let is_refusal = matches!(dispatch, Dispatch::Answer { refusal: Some(_), .. });
        self.counts.actions_lost += u64::from(is_refusal);
        let Dispatch::Round(round) = dispatch else { return };
        let (me, mut last_striker) = (FighterId::Player(client.id()), None);
        for &Beat { who, ref what } in &round.beats {
            match *what {
                Upshot::Struck { target, damage, .. } => {
                    last_striker = Some(who);
                    self.counts.strikes += u64::from(who == me);
                    self.counts.hits += u64::from(who == me && damage.is_some());
                    self.counts.hits_taken += u64::from(target == me && damage.is_some());
                    self.counts.damage_taken +=
                        damage.filter(|_| target == me).map_or(0, u64::from);
                }
                Upshot::Fell => self.counts.kills += u64::from(last_striker == Some(me)),
                _ => {}
            }
        }
    }

    /// Counts one of `client`'s events.
    pub fn count(&mut self, client: &Client, Confirmed { event, tick, arrived }: Confirmed) {
        let mine = |player: PlayerId| u64::from(player == client.id());
        let is_me = |player| player == client.id();
        match event {
            Event::Telegraph { target, .. } if is_me(target) => {
                let shortest_ms = f64::from(Attack::MIN_TELEGRAPH_MS);
                self.warning_ms.push(shortest_ms - ms_between(tick, arrived));
            }
            Event::EnemyHit { by, enemy, swing_id, .. } if is_me(by) => {
                self.counts.hits += 1;
                self.last_hits.retain(|&(hit_at, _)| hit_at == tick);
                self.last_hits.push((tick, enemy));
                self.confirm(swing_id, arrived);
            }
            Event::Harvested { player, swing_id, amount, .. } if is_me(player) => {
                self.counts.harvested += u64::from(amount);
                self.confirm(swing_id, arrived);
            }
            Event::PlayerHit { player, damage, .. } if is_me(player) => {
                self.counts.hits_taken += 1;
                self.counts.damage_taken += u64::from(damage);
            }
            Event::Placed { player, placement } if is_me(player) => match placement.cause {
                EpochCause::Correction => self.counts.corrections += 1,
                EpochCause::Crossing => self.counts.crossings += 1,
                EpochCause::Deposit => self.counts.deposits += 1,
                EpochCause::Joined | EpochCause::Stall | EpochCause::Moved => {
                    self.unconfirmed.clear()
                }
                EpochCause::Respawn | EpochCause::Downed => {}
            },
            Event::EnemyDied { enemy } => {
                self.counts.kills += u64::from(self.last_hits.contains(&(tick, enemy)))
            }
            Event::Knockback { player, .. } => self.counts.knockbacks += mine(player),
            Event::Downed { player } => self.counts.downs += mine(player),
            Event::Died { player } => self.counts.deaths += mine(player),
            Event::Revived { by, .. } => self.counts.revives += mine(by),
            Event::LateDashHit { player } => self.counts.late_dash_hits += mine(player),
            _ => {}
        }
    }

    /// Catches up with the host's count, which may have begun on an earlier connection.
    pub fn count_lost_actions(&mut self, client: &Client) {
        let lost = client.confirmed_status().actions_lost;
        let seen = self.actions_lost_seen.replace(lost).unwrap_or(lost);
        self.counts.actions_lost += u64::from(lost.saturating_sub(seen));
    }

    pub(super) fn count_views(&mut self, client: &Client) {
        let (now, views) = (client.clock.now(), client.views_received());
        let (began, earlier) = *self.second.get_or_insert((now, views));
        if now - began >= Duration::from_secs(1) {
            // A rejoin starts the client's count again.
            self.views_per_s.push(views.checked_sub(earlier).unwrap_or(views));
            self.second = Some((now, views));
        }
    }

    pub(super) fn count_wall_contact(&mut self, client: &Client) {
        let (pos, reach) = (client.me().pos, client.rulebook().player.radius + TOUCHING);
        let has_moved = std::mem::replace(&mut self.last_pos, pos).distance(pos) > TOUCHING;
        self.counts.wall_ticks += u64::from(has_moved && !client.terrain().fits(pos, reach));
    }

    fn confirm(&mut self, swing_id: u16, arrived: f64) {
        if let Some(swing) = self.unconfirmed.take_first(|s| s.intent.swing_id == swing_id) {
            self.confirm_ms.push(ms_between(swing.resolves, arrived));
        }
    }
}

fn ms_between(tick: Tick, clock: f64) -> f64 {
    (clock - tick as f64) * TICK_MS as f64
}
