//! Who a session knows, who is connected, and whether there is room for one more.

use std::collections::{BTreeMap, BTreeSet};

use tidehost_protocol::limits::{MAX_KNOWN_PLAYERS, MAX_WATCHERS};
use tidehost_protocol::{Identity, Name, PlayerId, Tick};
use tidehost_sim::World;

use super::ConnectionId;

/// A connection's place in the session.
pub(super) struct Seat {
    /// None for a watcher.
    pub player: Option<PlayerId>,
    pub next_frame: Tick,
    is_welcomed: bool,
}

impl Seat {
    fn new(player: Option<PlayerId>) -> Self {
        Self { player, next_frame: 0, is_welcomed: false }
    }
}

pub(super) struct Admission {
    pub player: PlayerId,
    /// The same player's earlier connection.
    pub replaces: Option<ConnectionId>,
    /// Someone who is away, and whose record makes room.
    pub forgets: Option<PlayerId>,
}

#[derive(Default)]
pub(super) struct Roster {
    ids: BTreeMap<Identity, PlayerId>,
    names: BTreeMap<PlayerId, Name>,
    seats: BTreeMap<ConnectionId, Seat>,
    /// Those who count toward `max_players`. A body outlasts its seat until the sim takes the leave.
    bodies: BTreeSet<PlayerId>,
    next_id: PlayerId,
}

impl Roster {
    /// None if the session is full. Someone who still has a body always gets in.
    pub(super) fn admit(
        &mut self,
        connection: ConnectionId,
        identity: Identity,
        name: Name,
        world: &World,
    ) -> Option<Admission> {
        if !self.has_room_for(identity, world) {
            return None;
        }
        let known = self.ids.get(&identity).copied();
        let is_crowded = known.is_none() && self.ids.len() >= MAX_KNOWN_PLAYERS;
        let forgets = if is_crowded { Some(self.forget_someone(world)?) } else { None };

        let player = self.enrol(identity, name);
        let replaces = self.seats.extract_if(.., |_, seat| seat.player == Some(player)).next();
        self.seats.insert(connection, Seat::new(Some(player)));
        self.bodies.insert(player);
        Some(Admission { player, replaces: replaces.map(|(old, _)| old), forgets })
    }

    pub(super) fn has_room_for(&self, identity: Identity, world: &World) -> bool {
        let has_body = self.ids.get(&identity).is_some_and(|player| self.bodies.contains(player));
        has_body || self.bodies.len() < world.rules().session.max_players
    }

    /// False if there are too many already.
    pub(super) fn admit_watcher(&mut self, connection: ConnectionId) -> bool {
        let has_room =
            self.seats.values().filter(|seat| seat.player.is_none()).count() < MAX_WATCHERS;
        self.seats.extend(has_room.then(|| (connection, Seat::new(None))));
        has_room
    }

    pub(super) fn enrol(&mut self, identity: Identity, name: Name) -> PlayerId {
        let player = *self.ids.entry(identity).or_insert(self.next_id);
        self.next_id = self.next_id.max(PlayerId(player.0 + 1));
        self.names.insert(player, name);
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
        self.names.get(&player).map(|name| (player, name.clone()))
    }

    pub(super) fn has_seats(&self) -> bool {
        !self.seats.is_empty()
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = (ConnectionId, &Seat)> {
        self.seats.iter().map(|(&connection, seat)| (connection, seat))
    }

    pub(super) fn seats_mut(&mut self) -> impl Iterator<Item = (ConnectionId, &mut Seat)> {
        self.seats.iter_mut().map(|(&connection, seat)| (connection, seat))
    }

    /// A connection that has had no welcome, which the caller now owes it.
    pub(super) fn next_unwelcomed(&mut self) -> Option<(ConnectionId, Option<PlayerId>)> {
        let (connection, seat) = self.seats_mut().find(|(_, seat)| !seat.is_welcomed)?;
        seat.is_welcomed = true;
        Some((connection, seat.player))
    }

    /// Drops the earliest player who is away and owns nothing. Gear and materials are never lost.
    fn forget_someone(&mut self, world: &World) -> Option<PlayerId> {
        let starting = world.rules().starting_gear;
        let owns_nothing = |player| {
            world.player(player).is_none_or(|facts| {
                (facts.status.weapon, facts.status.armor) == (starting.weapon, starting.armor)
                    && facts.materials.iter().all(|&amount| amount == 0)
            })
        };
        let mut away = self.names.keys().copied().filter(|player| !self.bodies.contains(player));
        let player = away.find(|&player| owns_nothing(player))?;
        self.names.remove(&player);
        self.ids.retain(|_, id| *id != player);
        Some(player)
    }
}
