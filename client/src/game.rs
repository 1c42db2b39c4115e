//! What a game's script puts into a session: objects, properties, doors, hazards and messages.

use tidehost_protocol::limits::MAX_HAZARDS;
use tidehost_protocol::{
    Action, Area, ClientMessage, DoorId, EnemyId, Event, Fixtures, GameMessage, Holder, LandId,
    Object, ObjectId, Span, TimedEvent, Value,
};

use crate::{Client, SendError};

/// Damage that is about to fall on an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    /// What a hit by it names as the attacker.
    pub id: EnemyId,
    /// The land.
    pub land: LandId,
    /// Where it falls.
    pub area: Area,
    /// Its warning. It falls as this ends.
    pub span: Span,
}

/// Keeps the hazards that have yet to fall, as of `timed`.
pub(crate) fn follow_hazards(hazards: &mut Vec<Hazard>, TimedEvent { tick, event }: TimedEvent) {
    match event {
        Event::Hazard { id, land, area, warning_ticks } => {
            // An urgent event can come ahead of others, so there is room to spare.
            hazards.retain(|hazard| hazard.span.end >= tick);
            let span = Span { start: tick, end: tick.saturating_add(warning_ticks) };
            let has_room = hazards.len() < 2 * MAX_HAZARDS;
            hazards.extend(has_room.then_some(Hazard { id, land, area, span }));
        }
        Event::Closed { land } => {
            hazards.retain(|hazard| hazard.land != land || hazard.span.start > tick);
        }
        _ => {}
    }
}

impl Client {
    /// Every object, and every property that clients see. A clone is free, and
    /// [`Fixtures::changes_since`] one gives what has changed.
    pub fn fixtures(&self) -> &Fixtures {
        &self.fixtures
    }

    /// A property of the session, a player, an enemy or an object.
    pub fn property(&self, holder: Holder, key: &str) -> Option<&Value> {
        self.fixtures.property(holder, key)
    }

    /// The objects on this land.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let all = self.fixtures.objects.iter().map(|(&id, object)| (id, object));
        all.filter(|(_, object)| object.land == self.avatar.land)
    }

    /// The hazards on this land that have yet to fall.
    pub fn hazards(&self) -> impl Iterator<Item = Hazard> {
        let all = self.hazards.iter().copied();
        all.filter(|hazard| hazard.land == self.avatar.land && self.tick() <= hazard.span.end)
    }

    /// Whether a door is shut, as far as this client has heard. The rulebook's lands list the doors.
    pub fn is_shut(&self, land: LandId, door: DoorId) -> bool {
        self.terrains.get(land.index()).is_some_and(|terrain| terrain.shut_doors().contains(door))
    }

    /// The nearest object that the player could use from here.
    pub fn nearest_usable(&self) -> Option<ObjectId> {
        let from = self.avatar.pos;
        let usable = self.objects().filter(|(_, object)| {
            (object.usable && object.gap(from) <= Object::USE_RANGE)
                && self.terrain().has_sight(from, object.pos)
        });
        usable.min_by(|a, b| a.1.gap(from).total_cmp(&b.1.gap(from))).map(|(id, _)| id)
    }

    /// Asks to use an object, which must be usable and near. Returns whether the player is free to
    /// ask. What follows is up to the game's script.
    pub fn interact(&mut self, object: ObjectId) -> bool {
        let is_free = self.can_act();
        if is_free {
            self.send_action(Action::Interact(object));
        }
        is_free
    }

    /// Sends a named message to the game's script.
    pub fn send(&mut self, name: impl Into<String>, value: Option<Value>) -> Result<(), SendError> {
        self.post(&ClientMessage::Game(GameMessage { name: name.into(), value }))
    }

    /// The oldest message from the game's script that has not been read.
    pub fn poll_message(&mut self) -> Option<GameMessage> {
        self.messages.from_game.take_oldest()
    }
}
