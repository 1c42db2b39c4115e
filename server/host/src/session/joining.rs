//! From a hello to a welcome. The welcome holds the present, so a late join is like any other.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, Event, Identity, Name, Welcome};
use tidehost_sim::Input;

use super::{ConnectionId, Notice, Session};
use crate::storage::save::{PlayerKey, Record};

impl Session {
    pub(super) fn join(&mut self, connection: ConnectionId, identity: Identity, name: Name) {
        let (key, max_players) = (PlayerKey::of(identity), self.world.rules().session.max_players);
        let dismissed = |connection, reason| Notice::Dismissed { connection, reason };
        // The hello of an attempt that was given up can arrive after that of the next.
        if self.seat_of(key).is_some_and(|(seated, _)| seated > connection) {
            return self.notices.push(dismissed(connection, CloseReason::TakenOver));
        }
        let Some(admission) = self.roster.admit(connection, key, name.clone(), max_players) else {
            return self.notices.push(dismissed(connection, CloseReason::Full));
        };
        self.notices.extend(admission.replaces.map(|old| dismissed(old, CloseReason::TakenOver)));
        self.inputs.extend(admission.forgets.map(|player| (player, Input::Forget)));
        self.inputs.push((admission.player, Input::Join));
        self.unpack(key, name);
    }

    pub(super) fn watch(&mut self, connection: ConnectionId, identity: Identity) {
        if !self.roster.admit_watcher(connection, PlayerKey::of(identity)) {
            self.notices.push(Notice::Dismissed { connection, reason: CloseReason::Full });
        }
    }

    /// The answer is the reason for the close.
    pub(super) fn knock(&mut self, connection: ConnectionId, identity: Identity) {
        let max_players = self.world.rules().session.max_players;
        let has_room = self.roster.has_room_for(PlayerKey::of(identity), max_players);
        let reason = if has_room { CloseReason::Left } else { CloseReason::Full };
        self.notices.push(Notice::Dismissed { connection, reason });
    }

    /// It follows the tick that placed them, so a first view has its own body in it.
    pub(super) fn welcome_joiners(&mut self) {
        while let Some((connection, joiner)) = self.roster.next_unwelcomed() {
            let you = self.world.events().iter().rev().find_map(|event| match *event {
                Event::Placed { player, placement } if Some(player) == joiner => {
                    Some((player, placement))
                }
                _ => None,
            });
            let view = self.world.view();
            let welcome = Box::new(Welcome {
                you,
                names: view.players.iter().filter_map(|body| self.roster.named(body.id)).collect(),
                rulebook: self.rulebook.clone(),
                view: Arc::new(view.clone()),
            });
            self.notices.push(Notice::Admitted { connection, welcome });
            self.show_boards(connection);
        }
    }

    /// Brings the record of a player who is joining up to date, and into the world.
    fn unpack(&mut self, key: PlayerKey, name: Name) {
        if let Some(record) = self.ledger.records().get(&key) {
            self.set_record(key, Record { name, ..record.clone() });
        }
    }
}
