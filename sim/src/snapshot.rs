//! A world as a snapshot and as a digest, for recordings. Both follow from the derives on its state.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tidehost_protocol::{DecodeError, LandId, Tick, Tide, stored};

use crate::world::State;
use crate::{DoorSet, Layout, Rules, Terrain, World};

/// A fingerprint of the source that this build's rules were compiled from.
pub const RULE_CODE: u64 = match u64::from_str_radix(env!("SIM_SOURCE_DIGEST"), 10) {
    Ok(source) => source ^ stored::SOURCE_CODE,
    Err(_) => panic!("the build script gives a number"),
};

/// A recording knows these and all the fields in them by name. Add any, and rename none.
#[derive(Serialize, Deserialize)]
struct Parts<S> {
    next_tick: Tick,
    /// Orders move the tides, work the doors and replace maps, so those are state too.
    tides: Vec<Option<Tide>>,
    shut_doors: Vec<DoorSet>,
    layouts: Vec<(LandId, Layout)>,
    state: S,
}

impl World {
    /// A digest of all that the next tick depends on, seen by clients or not.
    pub fn digest(&self) -> u64 {
        stored::digest(&self.state())
    }

    /// What a snapshot and a digest are made of.
    pub fn state(&self) -> impl Serialize {
        let tides = self.rules.lands.iter().map(|land| land.map.tide).collect();
        let shut_doors = self.rules.lands.iter().map(|land| land.terrain.shut_doors()).collect();
        let replaced = self.rules.lands_by_id().filter(|(_, land)| land.is_replaced);
        let layouts = replaced.map(|(id, land)| (id, land.layout())).collect();
        Parts { next_tick: self.next_tick, tides, shut_doors, layouts, state: &self.state }
    }

    /// The type of [`Self::state`], which is private, for a recording to describe.
    pub fn state_type() -> PhantomData<impl DeserializeOwned> {
        PhantomData::<Parts<State>>
    }

    /// The state between two ticks, in this build's types.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        stored::append(&self.state(), &mut bytes);
        bytes
    }

    /// The world of a snapshot that was taken under `rules`. Its view is empty until it steps.
    ///
    /// The state is trusted, as the rules are: a forged one can make a step panic or never end.
    pub fn restore(mut rules: Arc<Rules>, mut snapshot: &[u8]) -> Result<Self, DecodeError> {
        let Parts { next_tick, tides, shut_doors, layouts, state } = stored::take(&mut snapshot)?;
        if !snapshot.is_empty() {
            return Err(DecodeError::TrailingBytes);
        }
        let lands = &mut Arc::make_mut(&mut rules).lands;
        for (id, layout) in layouts {
            let land =
                lands.get_mut(id.index()).ok_or(DecodeError::Invalid("a map has no land"))?;
            let terrain = Terrain::new(&layout.map);
            land.replace_layout(layout, terrain);
        }
        for (land, tide) in lands.iter_mut().zip(tides) {
            land.map.tide = tide;
        }
        for (land, shut) in lands.iter_mut().zip(shut_doors) {
            land.terrain.set_shut_doors(shut);
        }
        let mut world = Self::new(rules);
        (world.next_tick, world.state) = (next_tick, state);
        if world.rules.is_format_1() {
            world.state.enemies.reread_attacks(&world.rules);
        }
        Ok(world)
    }
}
