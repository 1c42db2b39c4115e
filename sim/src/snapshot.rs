//! A world as a snapshot and as a digest, for recordings. Both follow from the derives on its state.

use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tidehost_protocol::{DecodeError, Tick, Tide, stored};

use crate::world::State;
use crate::{Rules, World};

/// A fingerprint of the source that this build's rules were compiled from.
pub const RULE_CODE: u64 = match u64::from_str_radix(env!("SIM_SOURCE_DIGEST"), 10) {
    Ok(source) => source ^ stored::SOURCE_CODE,
    Err(_) => panic!("the build script gives a number"),
};

/// A recording knows these and all the fields in them by name. Add any, and rename none.
#[derive(Serialize, Deserialize)]
struct Parts<S> {
    next_tick: Tick,
    /// Orders move the tides, so they are state too.
    tides: Vec<Option<Tide>>,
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
        Parts { next_tick: self.next_tick, tides, state: &self.state }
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
        let Parts { next_tick, tides, state } = stored::take(&mut snapshot)?;
        if !snapshot.is_empty() {
            return Err(DecodeError::TrailingBytes);
        }
        for (land, tide) in Arc::make_mut(&mut rules).lands.iter_mut().zip(tides) {
            land.map.tide = tide;
        }
        let mut world = Self::new(rules);
        (world.next_tick, world.state) = (next_tick, state);
        if world.rules.is_format_1() {
            world.state.enemies.reread_attacks(&world.rules);
        }
        Ok(world)
    }
}
