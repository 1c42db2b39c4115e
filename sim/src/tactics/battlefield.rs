//! What a designer sets for one encounter. Each field is the config key of the same name.
#![expect(missing_docs, reason = "the tactics page documents each key")]

use serde::Serialize;
use tidehost_protocol::Tick;
use tidehost_protocol::tactics::{FighterId, Zone, ZoneId};

use super::{Hook, Intent};

/// The rules and the cast of one land's encounter. The sim trusts them.
#[derive(Clone, Debug, Serialize)]
pub struct Battlefield {
    pub turn_ticks: Tick,
    /// No round resolves sooner, so that people can follow a party of bots.
    pub min_turn_ticks: Tick,
    pub zones: Vec<Zone>,
    pub player: Build,
    /// By [`FighterId::Foe`].
    pub foes: Vec<Foe>,
}

/// A fighter's numbers and hooks.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Build {
    pub hp: u32,
    /// The stamina that it starts with.
    pub sp: u8,
    pub atk: u32,
    pub def: u32,
    pub hit: u32,
    pub eva: u32,
    pub spd: u32,
    pub resolve: u32,
    pub hooks: Vec<&'static dyn Hook>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Foe {
    pub name: String,
    /// Where it starts.
    pub zone: ZoneId,
    pub build: Build,
    pub pack: Pack,
}

/// A temperament.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Pack {
    pub name: String,
    /// By [`Intent`].
    pub bias: [i32; Intent::ALL.len()],
    pub flees_under: u32,
}

impl Battlefield {
    pub fn build(&self, id: FighterId) -> &Build {
        match id {
            FighterId::Player(_) => &self.player,
            FighterId::Foe(index) => &self.foes[usize::from(index)].build,
        }
    }

    pub fn zone(&self, id: ZoneId) -> &Zone {
        &self.zones[id.index()]
    }

    /// What a running encounter is built on: the rest can be tuned under it.
    pub(crate) fn layout(&self) -> impl PartialEq {
        let hooks = |build: &Build| build.hooks.iter().map(|hook| hook.name()).collect::<Vec<_>>();
        let foes = self.foes.iter().map(|foe| (&foe.name, foe.zone, hooks(&foe.build)));
        (&self.zones, hooks(&self.player), foes.collect::<Vec<_>>())
    }
}
