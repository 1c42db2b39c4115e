//! What a backend is told of a session. `docs/backend.md` has each line.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::json;
use tidehost_protocol::{
    EnemyId, EpochCause, Event, GameMessage, Holder, LandId, Name, ObjectId, PlayerId, Value,
};
use tidehost_sim::{Property, Trigger, World};

use super::Session;
use crate::storage::save::{PlayerKey, Tag};

macro_rules! happenings {
    ($($variant:ident = $name:literal $({ $($field:ident: $type:ty),* })?;)*) => {
        #[derive(Serialize)]
        #[serde(tag = "event")]
        pub(crate) enum Happening {
            $(#[serde(rename = $name)] $variant $({ $($field: $type),* })?,)*
        }

        impl Happening {
            pub(crate) const NAMES: &[&str] = &[$($name),*];

            pub(crate) fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }
        }
    };
}

type Json = serde_json::Value;

happenings! {
    Opened = "opened";
    Ended = "ended";
    Joined = "joined" { player_id: PlayerId, id: PlayerKey, name: Name, account: Option<Tag> };
    Left = "left" { player_id: PlayerId };
    Relay = "relay" { player_id: PlayerId, base64: String, text: Option<String> };
    Message = "message" { player_id: PlayerId, name: String, value: Json };
    Sent = "sent" { player_id: Option<PlayerId>, name: String, value: Json };
    Property = "property" {
        player_id: Option<PlayerId>, enemy: Option<EnemyId>, object: Option<ObjectId>,
        key: String, value: Json, private: bool
    };
    PlayerHit = "player_hit" { player_id: PlayerId, enemy: EnemyId, damage: u32 };
    EnemyHit = "enemy_hit" { player_id: PlayerId, enemy: EnemyId, damage: u32 };
    EnemyDied = "enemy_died" { enemy: EnemyId, kind: Option<String> };
    Downed = "downed" { player_id: PlayerId };
    Revived = "revived" { player_id: PlayerId, by: PlayerId };
    Died = "died" { player_id: PlayerId };
    Harvested = "harvested" { player_id: PlayerId, material: String, amount: u32 };
    Arrived = "arrived" { player_id: PlayerId, land: String, cause: &'static str };
    Docked = "docked" { land: String };
    Closed = "closed" { land: String };
    Door = "door" { land: String, door: String, is_shut: bool };
    CampCleared = "camp_cleared" { land: String, camp: Option<String> };
    Entered = "entered" { player_id: PlayerId, land: String, region: String };
    Touched = "touched" { player_id: PlayerId, object: ObjectId, kind: Option<String> };
    Interacted = "interacted" { player_id: PlayerId, object: ObjectId, kind: Option<String> };
}

impl Session {
    /// Tells of something that comes before the next tick. `what` is called only if anyone reads.
    pub(super) fn publish(&self, what: impl FnOnce() -> Option<Happening>) {
        if let Some(publisher) = self.publisher.as_ref().filter(|it| it.is_followed())
            && let Some(happening) = what()
        {
            publisher.publish(self.world.next_tick(), happening);
        }
    }

    /// Tells of the last tick.
    pub(super) fn publish_tick(&self) {
        let Some(publisher) = self.publisher.as_ref().filter(|it| it.is_followed()) else { return };
        let world = &self.world;
        let events = world.events().iter().filter_map(|&event| Happening::of_event(event, world));
        let triggers = world.triggers().iter().filter_map(|&it| Happening::of_trigger(it, world));
        events
            .chain(triggers)
            .for_each(|happening| publisher.publish(world.view().tick, happening));
    }
}

impl Happening {
    pub(super) fn relay(player_id: PlayerId, payload: Vec<u8>) -> Self {
        let base64 = BASE64_STANDARD.encode(&payload);
        Self::Relay { player_id, base64, text: String::from_utf8(payload).ok() }
    }

    pub(super) fn message(player_id: PlayerId, message: &GameMessage) -> Self {
        Self::Message {
            player_id,
            name: message.name.clone(),
            value: plain(message.value.as_ref()),
        }
    }

    pub(super) fn sent(player_id: Option<PlayerId>, message: &GameMessage) -> Self {
        Self::Sent { player_id, name: message.name.clone(), value: plain(message.value.as_ref()) }
    }

    pub(super) fn property(holder: Holder, key: &str, property: Option<&Property>) -> Self {
        let (player_id, enemy, object) = match holder {
            Holder::Session => (None, None, None),
            Holder::Player(id) => (Some(id), None, None),
            Holder::Enemy(id) => (None, Some(id), None),
            Holder::Object(id) => (None, None, Some(id)),
        };
        let value = plain(property.map(|property| &property.value));
        let private = property.is_some_and(|property| property.is_private);
        Self::Property { player_id, enemy, object, key: key.into(), value, private }
    }

    /// What only a client has a use for, such as a telegraph, is left out.
    fn of_event(event: Event, world: &World) -> Option<Self> {
        let rules = world.rules();
        let name = |land: LandId| rules.land(land).map.name.clone();
        Some(match event {
            Event::PlayerHit { player, by, damage } => {
                Self::PlayerHit { player_id: player, enemy: by, damage }
            }
            Event::EnemyHit { enemy, by, damage, .. } => {
                Self::EnemyHit { player_id: by, enemy, damage }
            }
            Event::EnemyDied { enemy } => {
                let kind = world.enemy(enemy).map(|it| rules.kind(it.status.kind).name.clone());
                Self::EnemyDied { enemy, kind }
            }
            Event::Downed { player } => Self::Downed { player_id: player },
            Event::Revived { player, by } => Self::Revived { player_id: player, by },
            Event::Died { player } => Self::Died { player_id: player },
            Event::Left { player } => Self::Left { player_id: player },
            Event::Harvested { player, material, amount, .. } => {
                let material = rules.materials[material.index()].clone();
                Self::Harvested { player_id: player, material, amount }
            }
            Event::Placed { player, placement } => {
                let cause = match placement.cause {
                    EpochCause::Joined => "join",
                    EpochCause::Crossing => "crossing",
                    EpochCause::Deposit => "tide",
                    EpochCause::Respawn => "death",
                    EpochCause::Moved => "order",
                    EpochCause::Correction | EpochCause::Downed | EpochCause::Stall => return None,
                };
                Self::Arrived { player_id: player, land: name(placement.land), cause }
            }
            Event::Docked { land } => Self::Docked { land: name(land) },
            Event::Closed { land } => Self::Closed { land: name(land) },
            Event::Door { land, door, is_shut } => {
                let door = rules.land(land).map.doors.get(door.index())?.name.clone();
                Self::Door { land: name(land), door, is_shut }
            }
            _ => return None,
        })
    }

    fn of_trigger(trigger: Trigger, world: &World) -> Option<Self> {
        let kind = |object| world.fixtures().objects.get(&object).map(|it| it.kind.clone());
        Some(match trigger {
            Trigger::CampCleared { land, camp } => {
                let land = world.rules().land(land);
                let camp = land.camps.get(camp)?.name.clone();
                Self::CampCleared { land: land.map.name.clone(), camp }
            }
            Trigger::Entered { player, land, region } => {
                let land = world.rules().land(land);
                let region = land.regions.get(region)?.name.clone();
                Self::Entered { player_id: player, land: land.map.name.clone(), region }
            }
            Trigger::Touched { player, object } => {
                Self::Touched { player_id: player, object, kind: kind(object) }
            }
            Trigger::Interacted { player, object } => {
                Self::Interacted { player_id: player, object, kind: kind(object) }
            }
        })
    }
}

/// A whole number has no decimal point, which a typed reader would refuse.
fn plain(value: Option<&Value>) -> Json {
    match value {
        None => Json::Null,
        Some(&Value::Flag(flag)) => json!(flag),
        Some(&Value::Number(number)) if (number as i64) as f64 == number => json!(number as i64),
        Some(&Value::Number(number)) => json!(number),
        Some(Value::Text(text)) => json!(text),
    }
}
