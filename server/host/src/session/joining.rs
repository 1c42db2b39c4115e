//! From a hello to a welcome. The welcome holds the present, so a late join is like any other.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Name, Placement, PlayerId, Welcome};
use tidehost_sim::Input;

use super::{ConnectionId, Happening, Join, JoinMode, Notice, Session};
use crate::auth::Role;
use crate::storage::save::{PlayerKey, Record};

/// A join that has a seat, and is welcomed after the tick that gives it a place.
pub(super) struct Arrival {
    connection: ConnectionId,
    name: Name,
    /// None for a watcher.
    player: Option<PlayerId>,
    placement: Option<Placement>,
}

impl Session {
    /// The error is the reason for closing the connection. That is how a knock is answered too.
    pub(super) fn join(&mut self, join: Join) -> Result<(), CloseReason> {
        let Join { connection, identity, name, role, mode } = join;
        let (key, max_players) = (PlayerKey::of(identity), self.world.rules().session.max_players);
        if self.is_kicked(key) {
            return Err(CloseReason::Kicked);
        }
        if role == Role::Owner {
            self.roster.owner = Some(key);
        }
        let player = match mode {
            JoinMode::Play => Some(self.seat_player(connection, key, &name)?),
            JoinMode::Watch if self.roster.admit_watcher(connection, key, &name) => None,
            JoinMode::Knock if self.roster.has_room_for(key, max_players) => {
                return Err(CloseReason::Left);
            }
            JoinMode::Watch | JoinMode::Knock => return Err(CloseReason::Full),
        };
        self.arrivals.push(Arrival { connection, name, player, placement: None });
        Ok(())
    }

    fn seat_player(
        &mut self,
        connection: ConnectionId,
        key: PlayerKey,
        name: &Name,
    ) -> Result<PlayerId, CloseReason> {
        // The hello of an attempt that was given up can arrive after that of the next.
        if self.seat_of(key).is_some_and(|(seated, _)| seated > connection) {
            return Err(CloseReason::TakenOver);
        }
        let max_players = self.world.rules().session.max_players;
        let admission = self.roster.admit(connection, key, name.clone(), max_players);
        let admission = admission.ok_or(CloseReason::Full)?;
        if let Some(connection) = admission.replaces {
            self.notices.push(Notice::Dismissed { connection, reason: CloseReason::TakenOver });
        }
        self.inputs.extend(admission.forgets.map(|player| (player, Input::Forget)));
        self.inputs.push((admission.player, Input::Join));
        self.publish(|| {
            let account = self.ledger.records().get(&key).and_then(|it| it.account.clone());
            Some(Happening::Joined {
                player_id: admission.player,
                id: key,
                name: name.clone(),
                account,
            })
        });
        // This brings the player's record up to date, and into the world.
        if let Some(record) = self.ledger.records().get(&key) {
            self.set_record(key, Record { name: name.clone(), ..record.clone() });
        }
        Ok(admission.player)
    }

    pub(super) fn note_placement(&mut self, player: PlayerId, placement: Placement) {
        for arrival in self.arrivals.iter_mut().filter(|arrival| arrival.player == Some(player)) {
            arrival.placement = Some(placement);
        }
    }

    /// It follows the tick that placed them, so a first view has its own body in it.
    pub(super) fn welcome_arrivals(&mut self) {
        for Arrival { connection, name, player, placement } in std::mem::take(&mut self.arrivals) {
            // It may have left, or been taken over, within the tick.
            if self.roster.seats().all(|(seated, _)| seated != connection) {
                continue;
            }
            let view = self.world.view();
            let welcome = Box::new(Welcome {
                you: player.zip(placement),
                names: view.players.iter().filter_map(|body| self.roster.named(body.id)).collect(),
                rulebook: self.rulebook.clone(),
                maps: Vec::new(),
                view: Arc::new(view.clone()),
                ongoing: self.world.ongoing(),
                changes: Vec::new(),
            });
            self.notices.push(Notice::Admitted { connection, name, player, welcome });
            self.show_boards(connection);
        }
    }
}
