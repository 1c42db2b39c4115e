//! A game's own state, which changes seldom: properties and objects. Only the changes travel.

use std::fmt;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use serde::{Deserialize, Serialize};

use crate::checks::within;
use crate::codec::{DecodeError, require};
use crate::limits::{
    MAX_DISTANCE, MAX_NAME_BYTES, MAX_OBJECTS, MAX_PLAYER_PROPERTIES, MAX_PLAYERS, MAX_PROPERTIES,
    MAX_TEXT_BYTES,
};
use crate::{EnemyId, LandId, ObjectId, PlayerId, Vec2};

/// What a property or a game's message holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// True or false.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// At most [`MAX_TEXT_BYTES`] that anyone may have written.
    Text(String),
}

/// A number is never NaN.
impl Eq for Value {}

impl Value {
    /// Refuses what the wire does not carry.
    pub fn check(&self) -> Result<(), DecodeError> {
        match self {
            Self::Flag(_) => Ok(()),
            Self::Number(number) => require(number.is_finite(), "a number is not finite"),
            Self::Text(text) => require(text.len() <= MAX_TEXT_BYTES, "a text is too long"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// What a property belongs to. Its properties go when it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Holder {
    Session,
    Player(PlayerId),
    Enemy(EnemyId),
    Object(ObjectId),
}

/// A thing on the ground, such as a pickup, a lever or a workbench. It is in nobody's way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    /// The game's word for what it is.
    pub kind: String,
    /// What to show beside it; perhaps nothing.
    pub label: String,
    /// The land.
    pub land: LandId,
    /// The place.
    pub pos: Vec2,
    /// A player touches it when their bodies overlap.
    pub radius: f64,
    /// Whether a player can [interact](crate::Action::Interact) with it.
    pub usable: bool,
}

impl Object {
    /// How far from its edge a player's centre can be, and still use it.
    pub const USE_RANGE: f64 = 1.5;

    /// The distance from `pos` to its edge, which is negative inside it.
    pub fn gap(&self, pos: Vec2) -> f64 {
        self.pos.distance(pos) - self.radius
    }
}

/// A named message between a client and the game's script.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameMessage {
    /// What it is about, in at most [`MAX_NAME_BYTES`].
    pub name: String,
    /// What it says.
    pub value: Option<Value>,
}

impl GameMessage {
    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        check_name(&self.name)?;
        self.value.iter().try_for_each(Value::check)
    }
}

/// One step from one [`Fixtures`] to another. With no value, the thing is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Change {
    Object { id: ObjectId, object: Option<Object> },
    Property { holder: Holder, key: String, value: Option<Value> },
}

impl Change {
    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        match self {
            Self::Object { object: None, .. } => Ok(()),
            Self::Object { object: Some(Object { kind, label, pos, radius, .. }), .. } => {
                check_name(kind)?;
                require(label.len() <= MAX_TEXT_BYTES, "a text is too long")?;
                within(MAX_DISTANCE, [pos.x, pos.y, *radius])
            }
            Self::Property { key, value, .. } => {
                check_name(key)?;
                value.iter().try_for_each(Value::check)
            }
        }
    }
}

/// The objects and properties of a session. A clone shares all that it has in common with the
/// original, so cloning is free and comparing two costs only what differs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixtures {
    /// On every land.
    pub objects: OrdMap<ObjectId, Object>,
    /// By holder, and then by key.
    pub properties: OrdMap<(Holder, String), Value>,
}

impl Fixtures {
    /// One property.
    pub fn property(&self, holder: Holder, key: &str) -> Option<&Value> {
        self.properties.get(&(holder, key.to_owned()))
    }

    /// Makes one change.
    pub fn apply(&mut self, change: Change) {
        fn set<K: Ord + Clone, V: Clone>(map: &mut OrdMap<K, V>, key: K, value: Option<V>) {
            match value {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        match change {
            Change::Object { id, object } => set(&mut self.objects, id, object),
            Change::Property { holder, key, value } => {
                set(&mut self.properties, (holder, key), value);
            }
        }
    }

    /// Makes the changes of one message from a host whose world has this many `lands`.
    pub fn receive(&mut self, changes: Vec<Change>, lands: usize) -> Result<(), DecodeError> {
        for change in changes {
            if let Change::Object { object: Some(object), .. } = &change {
                require(object.land.index() < lands, "an object is on a land that there is not")?;
            }
            self.apply(change);
        }
        require(self.objects.len() <= MAX_OBJECTS, "too many objects")?;
        let most = MAX_PROPERTIES + MAX_PLAYERS * MAX_PLAYER_PROPERTIES;
        require(self.properties.len() <= most, "too many properties")
    }

    /// What turns `old` into these.
    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        fn outcome<K: Clone, V: Clone>(item: DiffItem<K, V>) -> (K, Option<V>) {
            match item {
                DiffItem::Add(key, value) | DiffItem::Update { new: (key, value), .. } => {
                    (key.clone(), Some(value.clone()))
                }
                DiffItem::Remove(key, _) => (key.clone(), None),
            }
        }
        let objects = old.objects.diff(&self.objects).map(outcome);
        let properties = old.properties.diff(&self.properties).map(outcome);
        let objects = objects.map(|(id, object)| Change::Object { id, object });
        let property = |((holder, key), value)| Change::Property { holder, key, value };
        objects.chain(properties.map(property)).collect()
    }

    /// Whether these are a clone of `other`, and neither has changed since.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.objects.ptr_eq(&other.objects) && self.properties.ptr_eq(&other.properties)
    }
}

fn check_name(name: &str) -> Result<(), DecodeError> {
    require((1..=MAX_NAME_BYTES).contains(&name.len()), "a name is empty or too long")
}
