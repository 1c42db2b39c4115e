//! Who a session knows, who is connected, and whether there is room for one more.

use std::collections::{BTreeMap, BTreeSet};

use tidehost_protocol::limits::MAX_KNOWN_PLAYERS;
use tidehost_protocol::{Name, PlayerId};

use super::{ConnectionId, Session};
use crate::session::limits::MAX_WATCHERS;
use crate::storage::save::PlayerKey;

/// A connection's place in the session.
pub(super) struct Seat {
    pub key: PlayerKey,
    pub name: Name,
    /// None for a watcher.
    pub player: Option<PlayerId>,
}

impl Seat {
    fn new(key: PlayerKey, name: Name, player: Option<PlayerId>) -> Self {
        Self { key, name, player }
    }
}

pub(super) struct Admission {
    pub player: PlayerId,
    /// The same player's earlier connection.
    pub replaces: Option<ConnectionId>,
    /// Someone who is away, and whose place in the world makes room.
    pub forgets: Option<PlayerId>,
}

#[derive(Default)]
pub(super) struct Roster {
    ids: BTreeMap<PlayerKey, PlayerId>,
    names: BTreeMap<PlayerId, (PlayerKey, Name)>,
    seats: BTreeMap<ConnectionId, Seat>,
    /// Those who count toward `max_players`. A body outlasts its seat until the sim takes the leave.
    bodies: BTreeSet<PlayerId>,
    next_id: PlayerId,
    /// Whether the last place is for the owner alone.
    pub keeps_owners_place: bool,
    /// Whoever last showed the owner's secret.
    pub owner: Option<PlayerKey>,
}

impl Roster {
    /// None if the session is full. Someone who still has a body always gets in.
    pub(super) fn admit(
        &mut self,
        connection: ConnectionId,
        key: PlayerKey,
        name: Name,
        max_players: usize,
    ) -> Option<Admission> {
        if !self.has_room_for(key, max_players) {
            return None;
        }
        let known = self.id(key);
        let is_crowded = known.is_none() && self.ids.len() >= MAX_KNOWN_PLAYERS;
        let forgets = if is_crowded { Some(self.forget_someone()?) } else { None };

        let player = self.enrol(key, name.clone());
        let replaces = self.seats.extract_if(.., |_, seat| seat.player == Some(player)).next();
        self.seats.insert(connection, Seat::new(key, name, Some(player)));
        self.bodies.insert(player);
        Some(Admission { player, replaces: replaces.map(|(old, _)| old), forgets })
    }

    pub(super) fn has_room_for(&self, key: PlayerKey, max_players: usize) -> bool {
        let has_body = |key| self.id(key).is_some_and(|player| self.bodies.contains(&player));
        let is_place_kept = self.keeps_owners_place
            && self.owner.is_none_or(|owner| owner != key && !has_body(owner));
        has_body(key) || self.bodies.len() + usize::from(is_place_kept) < max_players
    }

    /// False if there are too many already.
    pub(super) fn admit_watcher(
        &mut self,
        connection: ConnectionId,
        key: PlayerKey,
        name: &Name,
    ) -> bool {
        let has_room =
            self.seats.values().filter(|seat| seat.player.is_none()).count() < MAX_WATCHERS;
        self.seats.extend(has_room.then(|| (connection, Seat::new(key, name.clone(), None))));
        has_room
    }

    pub(super) fn enrol(&mut self, key: PlayerKey, name: Name) -> PlayerId {
        let player = self.id(key).unwrap_or_else(|| self.unused_id());
        self.ids.insert(key, player);
        self.names.insert(player, (key, name));
        player
    }

    pub(super) fn disconnect(&mut self, connection: ConnectionId) -> Option<PlayerId> {
        self.seats.remove(&connection)?.player
    }

    pub(super) fn note_body_gone(&mut self, player: PlayerId) {
        if self.seats.values().all(|seat| seat.player != Some(player)) {
            self.bodies.remove(&player);
        }
    }

    pub(super) fn player_on(&self, connection: ConnectionId) -> Option<PlayerId> {
        self.seats.get(&connection)?.player
    }

    pub(super) fn named(&self, player: PlayerId) -> Option<(PlayerId, Name)> {
        self.names.get(&player).map(|(_, name)| (player, name.clone()))
    }

    pub(super) fn id(&self, key: PlayerKey) -> Option<PlayerId> {
        self.ids.get(&key).copied()
    }

    pub(super) fn key(&self, player: PlayerId) -> Option<PlayerKey> {
        self.names.get(&player).map(|&(key, _)| key)
    }

    pub(super) fn known(&self) -> impl Iterator<Item = (PlayerKey, &Name)> {
        self.names.values().map(|(key, name)| (*key, name))
    }

    pub(super) fn has_seats(&self) -> bool {
        !self.seats.is_empty()
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = (ConnectionId, &Seat)> {
        self.seats.iter().map(|(&connection, seat)| (connection, seat))
    }

    /// The count wraps, so it never runs out.
    fn unused_id(&mut self) -> PlayerId {
        loop {
            let player = self.next_id;
            self.next_id.0 = player.0.wrapping_add(1);
            if !self.names.contains_key(&player) {
                return player;
            }
        }
    }

    /// Drops the earliest player who is away. The ledger still has their gear and materials.
    fn forget_someone(&mut self) -> Option<PlayerId> {
        let player = self.names.keys().copied().find(|player| !self.bodies.contains(player))?;
        self.ids.remove(&self.names.remove(&player)?.0);
        Some(player)
    }
}

impl Session {
    /// What clients know this player by, once they have joined.
    pub(crate) fn id_of(&self, key: PlayerKey) -> Option<PlayerId> {
        self.roster.id(key)
    }

    /// Those who are connected and only watch. A session forgets a watcher who has left.
    pub(crate) fn watchers(&self) -> impl Iterator<Item = (ConnectionId, PlayerKey, &Name)> {
        let watching = self.roster.seats().filter(|(_, seat)| seat.player.is_none());
        watching.map(|(connection, seat)| (connection, seat.key, &seat.name))
    }

    /// Those who are connected, to play or to watch.
    pub(crate) fn connected(&self) -> impl Iterator<Item = (PlayerKey, &Name)> {
        self.roster.seats().map(|(_, seat)| (seat.key, &seat.name))
    }
}

#[cfg(test)]
mod tests {
    use tidehost_protocol::Identity;

    use super::*;

    #[test]
    fn ids_wrap_and_pass_over_those_in_use() {
        let enrol = |roster: &mut Roster, who| {
            roster.enrol(PlayerKey::of(Identity([who; 32])), "Ana".parse().unwrap()).0
        };
        let mut roster = Roster::default();
        enrol(&mut roster, 0);
        roster.next_id = PlayerId(u32::MAX);
        assert_eq!([1, 2, 1, 0].map(|who| enrol(&mut roster, who)), [u32::MAX, 1, u32::MAX, 0]);
    }
}
