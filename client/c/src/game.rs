//! What a game's script adds to a session: objects, doors, hazards, properties and messages.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use tidehost_client::protocol::{Change, EnemyId, GameMessage, Holder, Object, ObjectId, PlayerId};

use crate::bodies::TIDEHOST_NONE;
use crate::boundary::{TidehostResult, guard, output, parsed, variant};
use crate::client::TidehostClient;
use crate::controls::act;
use crate::geometry::{TidehostArea, TidehostPeriod, TidehostRect, TidehostVec2};
use crate::heap::Heap;
use crate::value::TidehostValue;

/// A thing on the ground, such as a pickup, a lever or a workbench. It is in nobody's way.
#[repr(C)]
pub struct TidehostWorldObject {
    /// Which.
    id: u32,
    /// The game's word for what it is.
    kind: *const c_char,
    /// What to show beside it, which can be empty.
    label: *const c_char,
    /// The place.
    pos: TidehostVec2,
    /// A player touches it when their bodies overlap.
    radius: f32,
    /// Whether a player who is near can interact with it.
    is_usable: bool,
}

/// A wall that the game opens and shuts.
#[repr(C)]
pub struct TidehostDoor {
    /// As in the config.
    pub(crate) name: *const c_char,
    /// An index into the rules' lands.
    pub(crate) land: u32,
    /// Its number among that land's doors, which its events carry.
    pub(crate) id: u32,
    /// The ground that it covers.
    pub(crate) area: TidehostRect,
    /// Whether it is a wall now.
    pub(crate) is_shut: bool,
}

/// Damage that the game has announced on some ground.
#[repr(C)]
pub struct TidehostHazard {
    /// It is the `enemy` of the events of its hits. No enemy has it.
    pub(crate) id: u32,
    /// The ground.
    pub(crate) area: TidehostArea,
    /// The warning, at whose end it falls.
    pub(crate) period: TidehostPeriod,
}

/// What a property belongs to.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum TidehostHolder {
    /// The session, which needs no id.
    Session,
    /// A player.
    Player,
    /// An enemy.
    Enemy,
    /// An object.
    WorldObject,
}

/// A property that was set or removed.
#[repr(C)]
pub struct TidehostPropertyChange {
    /// What it belongs to.
    holder: TidehostHolder,
    /// Which one, or none for the session.
    id: u32,
    /// Its name.
    key: *const c_char,
    /// What it holds now, which is nothing if it was removed.
    value: TidehostValue,
}

/// A message from the game's script.
#[repr(C)]
pub struct TidehostGameMessage {
    /// What it is about. One named tell has a text to show to the player.
    name: *const c_char,
    /// A flag, a number, a text or nothing.
    value: TidehostValue,
}

/// Asks to use an object, such as the frame's `nearest_usable`. The host ignores it from too far.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_interact(client: TidehostClient, id: u32) -> TidehostResult {
    act(client, |client, _| {
        let words = "the player is down, or this land has no usable object with that id";
        let is_usable = client.objects().any(|(it, object)| it.0 == id && object.usable);
        (is_usable && client.interact(ObjectId(id)))
            .then_some(())
            .ok_or_else(|| TidehostResult::NotNow.because(words))
    })
}

/// Sends the game's script a message, with a flag, a number, a text or, if `value` is null, nothing.
/// It shares the rate limit of `tidehost_relay`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_send(
    client: TidehostClient,
    name: *const c_char,
    value: *const TidehostValue,
) -> TidehostResult {
    act(client, |client, _| {
        let name: String = unsafe { parsed(name, "name") }?;
        let value = unsafe { value.as_ref().map_or(Ok(None), |value| value.to_wire()) }?;
        Ok(client.send(&name, value)?)
    })
}

/// A property as it was at the last poll, or a value of kind `NONE`. Its text lasts until the
/// next poll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_property(
    client: TidehostClient,
    holder: MaybeUninit<TidehostHolder>,
    id: u32,
    key: *const c_char,
    value: *mut TidehostValue,
) -> TidehostResult {
    guard(|| {
        let (key, value) = unsafe { (parsed::<String>(key, "key")?, output(value, "value")?) };
        let holder = match unsafe { variant(holder, TidehostHolder::WorldObject, "holder") }? {
            TidehostHolder::Session => Holder::Session,
            TidehostHolder::Player => Holder::Player(PlayerId(id)),
            TidehostHolder::Enemy => Holder::Enemy(EnemyId(id)),
            TidehostHolder::WorldObject => Holder::Object(ObjectId(id)),
        };
        value.write(client.with_polled(|polled| polled.property(holder, &key))?);
        Ok(())
    })
}

pub(crate) fn object(heap: &mut Heap, (id, object): (ObjectId, &Object)) -> TidehostWorldObject {
    TidehostWorldObject {
        id: id.0,
        kind: heap.text(&object.kind),
        label: heap.text(&object.label),
        pos: object.pos.into(),
        radius: object.radius as f32,
        is_usable: object.usable,
    }
}

pub(crate) fn property_change(heap: &mut Heap, change: &Change) -> Option<TidehostPropertyChange> {
    let Change::Property { holder, key, value } = change else { return None };
    let (holder, id) = match holder {
        Holder::Session => (TidehostHolder::Session, TIDEHOST_NONE),
        Holder::Player(player) => (TidehostHolder::Player, player.0),
        Holder::Enemy(enemy) => (TidehostHolder::Enemy, enemy.0),
        Holder::Object(object) => (TidehostHolder::WorldObject, object.0),
    };
    let value = TidehostValue::from_wire(value.as_ref(), |text| heap.text(text));
    Some(TidehostPropertyChange { holder, id, key: heap.text(key), value })
}

pub(crate) fn message(heap: &mut Heap, message: GameMessage) -> TidehostGameMessage {
    let value = TidehostValue::from_wire(message.value.as_ref(), |text| heap.text(text));
    TidehostGameMessage { name: heap.text(&message.name), value }
}
