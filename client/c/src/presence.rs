//! A body that has appeared or gone, with all that a game needs to make or remove its actor.

use std::ffi::c_char;

use tidehost_client::{BodyId, Sighting};

use crate::geometry::TidehostVec2;
use crate::heap::Heap;
use crate::value::TidehostValue;

/// Which of a frame's lists a body belongs to. Each has ids of its own.
#[repr(C)]
pub enum TidehostBodyType {
    /// This player, or an ally on the same land.
    Player,
    /// An enemy. It goes when its corpse does.
    Enemy,
    /// A bolt.
    Bolt,
    /// A harvest node.
    Node,
    /// An object.
    WorldObject,
}

/// Something to draw that has appeared or gone, for any reason: a spawn, a gate, distance or a rejoin.
#[repr(C)]
pub struct TidehostBody {
    /// Its list.
    what: TidehostBodyType,
    /// Its id in that list.
    id: u32,
    /// The name of its kind: for a bolt the kind that fired it, and for a node its material. A
    /// player's is empty.
    kind: *const c_char,
    /// Where it was first or last seen.
    pos: TidehostVec2,
    /// The way it faced.
    facing: f32,
    /// For an enemy or a bolt, its kind's meta table from the config.
    meta: TidehostValue,
}

impl TidehostBody {
    /// `kind_metas` has each kind's meta table under its name.
    pub(crate) fn new(heap: &mut Heap, seen: Sighting, kind_metas: TidehostValue) -> Self {
        let kind = heap.text(&seen.kind);
        let (what, id, meta) = match seen.id {
            BodyId::Player(id) => (TidehostBodyType::Player, id.0, TidehostValue::NONE),
            BodyId::Enemy(id, _) => (TidehostBodyType::Enemy, id.0, kind_metas.get(kind)),
            BodyId::Bolt(id, _) => (TidehostBodyType::Bolt, id.0, kind_metas.get(kind)),
            BodyId::Node(id, _) => (TidehostBodyType::Node, id.0, TidehostValue::NONE),
            BodyId::Object(id) => (TidehostBodyType::WorldObject, id.0, TidehostValue::NONE),
        };
        Self { what, id, kind, pos: seen.pos.into(), facing: seen.facing.radians() as f32, meta }
    }
}
