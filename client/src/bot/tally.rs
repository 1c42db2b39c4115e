//! What a bot did, and how fair the session was to it.

use std::collections::VecDeque;

use tidehost_protocol::tactics::{Beat, Dispatch, FighterId, Upshot};
use tidehost_protocol::{EnemyId, EpochCause, Event, PlayerId, TICK_MS, Tick, Vec2};

use crate::{Client, Confirmed, Swing};

/// The shortest telegraph that a config may have.
const SHORTEST_TELEGRAPH_MS: f64 = 400.0;
const MAX_UNCONFIRMED_SWINGS: usize = 16;
/// A gap that counts as none.
const TOUCHING: f64 = 0.01;

/// One bot's counts and timings. Times are taken at a datagram's arrival.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Swings begun.
    pub strikes: u64,
    /// Dashes begun.
    pub dashes: u64,
    /// Enemies hit, as confirmed.
    pub hits: u64,
    /// Enemies that died on the tick of a hit by this bot.
    pub kills: u64,
    /// Blows taken.
    pub hits_taken: u64,
    /// Their damage.
    pub damage_taken: u64,
    /// Times knocked back.
    pub knockbacks: u64,
    /// Times downed.
    pub downs: u64,
    /// Deaths.
    pub deaths: u64,
    /// Allies revived.
    pub revives: u64,
    /// Materials taken.
    pub harvested: u64,
    /// Gates and shores passed.
    pub crossings: u64,
    /// Times put down at home by the tide.
    pub deposits: u64,
    /// Ticks on which it moved while touching a wall, water or the land's edge.
    pub wall_ticks: u64,
    /// Poses that the host refused.
    pub corrections: u64,
    /// Actions that the host refused or found stale, those of ended epochs aside.
    pub actions_lost: u64,
    /// Blows taken inside a dash that had not reached the host.
    pub late_dash_hits: u64,
    /// For each swing that landed, from the end of its own `active` to the confirmation.
    pub confirm_ms: Vec<f64>,
    /// For each telegraph aimed at this bot, what a 400 ms one would have had left on arrival.
    pub warning_ms: Vec<f64>,

    unconfirmed: VecDeque<Swing>,
    last_hits: Vec<(Tick, EnemyId)>,
    actions_lost_seen: Option<u32>,
    last_pos: Vec2,
}

impl Tally {
    pub(super) fn strike(&mut self, client: &mut Client, aim: Vec2) {
        client.strike(aim).into_iter().for_each(|swing| self.count_swing(swing));
    }

    /// Counts a swing that has begun, and waits for its confirmation.
    pub fn count_swing(&mut self, swing: Swing) {
        self.strikes += 1;
        if self.unconfirmed.len() == MAX_UNCONFIRMED_SWINGS {
            self.unconfirmed.pop_front();
        }
        self.unconfirmed.push_back(swing);
    }

    pub(super) fn dash(&mut self, client: &mut Client, direction: Vec2) {
        self.dashes += u64::from(client.dash(direction));
    }

    /// Counts the blows of a turn-based round, strikes back among them, and a refused declaration.
    pub fn count_dispatch(&mut self, client: &Client, dispatch: &Dispatch) {
        let is_refusal = matches!(dispatch, Dispatch::Answer { refusal: Some(_), .. });
        self.actions_lost += u64::from(is_refusal);
        let Dispatch::Round(round) = dispatch else { return };
        let (me, mut last_striker) = (FighterId::Player(client.id()), None);
        for &Beat { who, ref what } in &round.beats {
            match *what {
                Upshot::Struck { target, damage, .. } => {
                    last_striker = Some(who);
                    self.strikes += u64::from(who == me);
                    self.hits += u64::from(who == me && damage.is_some());
                    self.hits_taken += u64::from(target == me && damage.is_some());
                    self.damage_taken += damage.filter(|_| target == me).map_or(0, u64::from);
                }
                Upshot::Fell => self.kills += u64::from(last_striker == Some(me)),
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
                self.warning_ms.push(SHORTEST_TELEGRAPH_MS - ms_between(tick, arrived));
            }
            Event::EnemyHit { by, enemy, swing_id, .. } if is_me(by) => {
                self.hits += 1;
                self.last_hits.retain(|&(hit_at, _)| hit_at == tick);
                self.last_hits.push((tick, enemy));
                self.confirm(swing_id, arrived);
            }
            Event::Harvested { player, swing_id, amount, .. } if is_me(player) => {
                self.harvested += u64::from(amount);
                self.confirm(swing_id, arrived);
            }
            Event::PlayerHit { player, damage, .. } if is_me(player) => {
                self.hits_taken += 1;
                self.damage_taken += u64::from(damage);
            }
            Event::Placed { player, placement } if is_me(player) => match placement.cause {
                EpochCause::Correction => self.corrections += 1,
                EpochCause::Crossing => self.crossings += 1,
                EpochCause::Deposit => self.deposits += 1,
                EpochCause::Joined | EpochCause::Stall => self.unconfirmed.clear(),
                EpochCause::Respawn | EpochCause::Downed => {}
            },
            Event::EnemyDied { enemy } => {
                self.kills += u64::from(self.last_hits.contains(&(tick, enemy)))
            }
            Event::Knockback { player, .. } => self.knockbacks += mine(player),
            Event::Downed { player } => self.downs += mine(player),
            Event::Died { player } => self.deaths += mine(player),
            Event::Revived { by, .. } => self.revives += mine(by),
            Event::LateDashHit { player } => self.late_dash_hits += mine(player),
            _ => {}
        }
    }

    /// Catches up with the host's count, which may have begun on an earlier connection.
    pub fn count_lost_actions(&mut self, client: &Client) {
        let lost = client.confirmed_status().actions_lost;
        let seen = self.actions_lost_seen.replace(lost).unwrap_or(lost);
        self.actions_lost += u64::from(lost.saturating_sub(seen));
    }

    pub(super) fn count_wall_contact(&mut self, client: &Client) {
        let (pos, reach) = (client.me().pos, client.rulebook().player.radius + TOUCHING);
        let has_moved = std::mem::replace(&mut self.last_pos, pos).distance(pos) > TOUCHING;
        self.wall_ticks += u64::from(has_moved && !client.terrain().fits(pos, reach));
    }

    fn confirm(&mut self, swing_id: u16, arrived: f64) {
        let at = self.unconfirmed.iter().position(|swing| swing.intent.swing_id == swing_id);
        if let Some(swing) = at.and_then(|at| self.unconfirmed.remove(at)) {
            self.confirm_ms.push(ms_between(swing.resolves, arrived));
        }
    }
}

fn ms_between(tick: Tick, clock: f64) -> f64 {
    (clock - tick as f64) * TICK_MS as f64
}
