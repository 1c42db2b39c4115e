//! A session's part in turn-based encounters: the seed, and who is told what.

use tidehost_protocol::Control;
use tidehost_protocol::tactics::{Ask, Dispatch, Refusal};
use tidehost_sim::Input;
use tidehost_sim::tactics::Seed;

use super::{ConnectionId, Notice, Session};
use crate::secrets::random;
use crate::storage::Order;

impl Session {
    /// Fixes the rolls of its encounters and its script. Otherwise they follow from a seed that
    /// nobody can guess.
    pub fn seeded(mut self, seed: impl Into<Seed>) -> Self {
        let seed = seed.into();
        self.scripting.seed(i32::from_le_bytes(std::array::from_fn(|at| seed.0[at])));
        // A world with no encounter stays the same, bit for bit, from run to run.
        if self.world.rules().has_encounters() {
            self.order(Order::Seed(seed));
        }
        self
    }

    pub(super) fn secretly_seeded(self) -> Self {
        self.seeded(Seed(random()))
    }

    pub(super) fn take_ask(&mut self, connection: ConnectionId, ask: Ask) {
        let player = self.roster.player_on(connection);
        let answer = match (ask, player) {
            (Ask::Declare(declaration), Some(player)) => {
                return self.inputs.push((player, Input::Declare(declaration)));
            }
            (Ask::Declare(declaration), None) => {
                Dispatch::Answer { declaration, refusal: Some(Refusal::NoEncounter) }
            }
            (Ask::Forecast(target), _) => player
                .map_or(Err(Refusal::NoEncounter), |player| self.world.forecast(player, target))
                .map_or_else(
                    |refusal| Dispatch::NoForecast { target, refusal },
                    Dispatch::Forecast,
                ),
        };
        self.notices.push(told(Some(connection), answer));
    }

    pub(super) fn pass_on_dispatches(&mut self) {
        for (to, dispatch) in self.world.dispatches() {
            let seat = |player| self.roster.seats().find(|(_, seat)| seat.player == Some(player));
            let connection = to.and_then(seat).map(|(connection, _)| connection);
            if connection.is_some() || (to.is_none() && self.roster.has_seats()) {
                self.notices.push(told(connection, dispatch.clone()));
            }
        }
    }

    /// A joiner's first view is the true present, in mid-round too. The rounds that led to it come
    /// first, so a client can tell them from news: their land has no board yet.
    pub(super) fn show_boards(&mut self, connection: ConnectionId) {
        let rounds = self.world.recent_rounds().cloned().map(Dispatch::Round);
        let dispatches = rounds.chain(self.world.boards().map(Dispatch::Board));
        self.notices.extend(dispatches.map(|dispatch| told(Some(connection), dispatch)));
    }
}

fn told(connection: Option<ConnectionId>, dispatch: Dispatch) -> Notice {
    Notice::Told { connection, control: Control::Tactics(dispatch) }
}
