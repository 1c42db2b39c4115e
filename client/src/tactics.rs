//! Turn-based encounters: the boards that the host has sent, and what a player can send back.

use std::collections::BTreeMap;

use tidehost_protocol::limits::MAX_UNREAD_DISPATCHES;
use tidehost_protocol::tactics::{Ask, Board, Declaration, Dispatch, FighterId, Tactic};
use tidehost_protocol::{ClientMessage, LandId};

use crate::recent::Recent;
use crate::{Client, SendError};

#[derive(Default)]
pub(crate) struct Encounters {
    boards: BTreeMap<LandId, Board>,
    pub unread: Recent<Dispatch, MAX_UNREAD_DISPATCHES>,
}

impl Encounters {
    pub(crate) fn receive(&mut self, dispatch: Dispatch) {
        match dispatch {
            Dispatch::Board(board) => return drop(self.boards.insert(board.land, board)),
            // It is from before this connection, and a game would take it for news.
            Dispatch::Round(round) if !self.boards.contains_key(&round.land) => return,
            Dispatch::Cleared(land) => drop(self.boards.remove(&land)),
            _ => {}
        }
        self.unread.push(dispatch);
    }
}

impl Client {
    /// The encounter on the land that the player is on, if that holds one.
    pub fn board(&self) -> Option<&Board> {
        self.encounters.boards.get(&self.avatar.land)
    }

    /// The encounters of all the docked lands.
    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        self.encounters.boards.values()
    }

    /// Declares for the round that [`board`](Self::board) shows. A [`Dispatch::Answer`] follows.
    pub fn declare(&mut self, tactic: Tactic) -> Result<(), SendError> {
        self.declare_for(self.board().map_or(0, |board| board.round), tactic)
    }

    /// The same for the round that the player was shown, so that a late choice is refused and not
    /// spent on the next.
    pub fn declare_for(&mut self, round: u32, tactic: Tactic) -> Result<(), SendError> {
        self.post(&ClientMessage::Tactics(Ask::Declare(Declaration { round, tactic })))
    }

    /// Asks what each action would do. A [`Dispatch::Forecast`] or `NoForecast` follows.
    pub fn ask_forecast(&mut self, target: Option<FighterId>) -> Result<(), SendError> {
        self.post(&ClientMessage::Tactics(Ask::Forecast(target)))
    }

    /// The oldest round, answer, forecast or close that has not been read. Boards are not queued.
    pub fn poll_dispatch(&mut self) -> Option<Dispatch> {
        self.encounters.unread.take_oldest()
    }
}
