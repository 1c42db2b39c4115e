//! Players that play themselves, through the same [`Client`] calls as a game.

mod counts;
mod fighter;
mod goal;
mod navigator;
mod tactician;
mod tally;
mod threats;
mod wanderer;

pub use counts::Counts;
use fighter::Fighter;
use tactician::Tactician;
pub use tally::Tally;
use tidehost_protocol::Vec2;
use wanderer::Wanderer;

use crate::{Client, Confirmed};

/// How a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    /// Goes out with the tide, fights, harvests, revives and comes home. It sees a telegraph as a
    /// person does, 250 ms after it arrives, then dodges and punishes.
    Fighter,
    /// A fighter that never dodges.
    Brawler,
    /// Runs, dashes and swings at random, into walls and through gates.
    Wander,
    /// Stands still.
    Idle,
}

enum Mind {
    Fighter(Box<Fighter>),
    Wanderer(Wanderer),
    Idle,
}

/// One bot. The same seed and the same session give the same play.
pub struct Bot {
    mind: Mind,
    tactician: Tactician,
    tally: Tally,
}

impl Bot {
    /// A bot that has seen nothing yet.
    pub fn new(behavior: Behavior, seed: u64) -> Self {
        let rng = fastrand::Rng::with_seed(seed);
        let tactician = Tactician::new(behavior, fastrand::Rng::with_seed(!seed));
        let mind = match behavior {
            Behavior::Fighter => Mind::Fighter(Box::new(Fighter::new(true, rng))),
            Behavior::Brawler => Mind::Fighter(Box::new(Fighter::new(false, rng))),
            Behavior::Wander => Mind::Wanderer(Wanderer::new(rng)),
            Behavior::Idle => Mind::Idle,
        };
        Self { mind, tactician, tally: Tally::default() }
    }

    /// Has it go into a turn-based encounter, and choose there, only while a person is in it: any
    /// player whose name is not one of `bots`.
    pub fn keeping_company(mut self, bots: Vec<String>) -> Self {
        self.tactician.bots = Some(bots);
        self
    }

    /// Reads the client's events, showing each to `watch`, and then plays. Call it about once a tick.
    pub fn think(&mut self, client: &mut Client, mut watch: impl FnMut(&Client, Confirmed)) {
        while let Some(confirmed) = client.poll_event() {
            self.tally.count(client, confirmed);
            watch(client, confirmed);
        }
        self.tally.count_lost_actions(client);
        self.tally.count_views(client);
        self.tally.count_wall_contact(client);
        while let Some(dispatch) = client.poll_dispatch() {
            self.tally.count_dispatch(client, &dispatch);
        }
        let is_in_encounter = self.tactician.play(client);
        match &mut self.mind {
            Mind::Fighter(_) if is_in_encounter => client.walk(Vec2::ZERO),
            Mind::Fighter(fighter) => {
                let unattended = self.tactician.unattended(client);
                fighter.play(client, &unattended, &mut self.tally);
            }
            Mind::Wanderer(wanderer) => wanderer.play(client, &mut self.tally),
            Mind::Idle => {}
        }
    }

    /// What the bot has done and met so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }
}
