//! The parts of a frame that change seldom. They are laid out again only when one of them has.

use std::collections::BTreeMap;
use std::ffi::CString;

use tidehost_client::Client;
use tidehost_client::protocol::tactics::Board;
use tidehost_client::protocol::{Door, DoorId, Fixtures, Holder, LandId};

use crate::boundary::c_string;
use crate::encounter::TidehostEncounter;
use crate::frame::TidehostFrame;
use crate::game::{self, TidehostDoor, TidehostWorldObject};
use crate::heap::Heap;
use crate::value::TidehostValue;

/// The objects, doors, encounters and properties at the last poll.
#[derive(Default)]
pub(crate) struct SceneStore {
    pub fixtures: Fixtures,
    boards: Vec<Board>,
    shut: Vec<bool>,
    /// The land and the version of the rules that the lists were made for.
    made_for: (LandId, u32),
    version: u32,
    objects: (*const TidehostWorldObject, u32),
    doors: (*const TidehostDoor, u32),
    encounters: (*const TidehostEncounter, u32),
    heap: Heap,
    /// The properties' texts that the game has read since the last poll.
    lent: BTreeMap<String, CString>,
}

impl SceneStore {
    /// The round that the game was shown, which may not be the newest.
    pub(crate) fn round(&self, land: LandId) -> Option<u32> {
        self.boards.iter().find(|board| board.land == land).map(|board| board.round)
    }

    /// A property, whose text lasts until the next poll.
    pub(crate) fn property(&mut self, holder: Holder, key: &str) -> TidehostValue {
        TidehostValue::from_wire(self.fixtures.property(holder, key), |text| {
            self.lent.entry(text.to_owned()).or_insert_with(|| c_string(text)).as_ptr()
        })
    }

    pub(crate) fn fill(&mut self, client: &Client, land: LandId, f: &mut TidehostFrame) {
        self.lent.clear();
        let shut = || doors(client).map(|(land, id, _)| client.is_shut(land, id));
        let is_current = self.made_for == (land, f.rules_version)
            && self.fixtures.objects.ptr_eq(&client.fixtures().objects)
            && client.boards().eq(&self.boards)
            && shut().eq(self.shut.iter().copied());
        self.fixtures.clone_from(client.fixtures());
        if !is_current {
            (self.made_for, self.version) = ((land, f.rules_version), self.version + 1);
            (self.boards, self.shut) = (client.boards().cloned().collect(), shut().collect());
            self.heap.clear();
            self.objects = self.heap.each(client.objects(), game::object);
            self.encounters = self.heap.each(&self.boards, TidehostEncounter::new);
            self.doors = self.heap.each(doors(client), |heap, (land, id, door)| TidehostDoor {
                name: heap.text(&door.name),
                land: land.0.into(),
                id: id.0.into(),
                area: door.area.into(),
                is_shut: client.is_shut(land, id),
            });
        }
        f.scene_version = self.version;
        (f.objects, f.object_count) = self.objects;
        (f.doors, f.door_count) = self.doors;
        (f.encounters, f.encounter_count) = self.encounters;
        if let Some(here) = self.boards.iter().position(|board| board.land == land) {
            f.encounter = f.encounters.wrapping_add(here);
        }
    }
}

fn doors(client: &Client) -> impl Iterator<Item = (LandId, DoorId, &Door)> {
    client.rulebook().lands.iter().zip(0..=u8::MAX).flat_map(|(map, land)| {
        map.doors.iter().zip(0..=u8::MAX).map(move |(door, id)| (LandId(land), DoorId(id), door))
    })
}
