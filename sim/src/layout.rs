//! What a land's map holds, as plain data that an order and a snapshot can carry.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, LandMap, Object, Rect};

use crate::limits::MAP_DELIVERY_TICKS;
use crate::{Camp, DoorSet, Land, NodeSite, Terrain, World};

/// A named area of a land. A script hears when a player enters it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Region {
    pub name: String,
    pub area: Rect,
}

/// The fields of a [`Land`] that its map gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct Layout {
    pub map: LandMap,
    pub shut_at_dock: DoorSet,
    pub camps: Vec<Camp>,
    pub nodes: Vec<NodeSite>,
    pub regions: Vec<Region>,
    pub objects: Vec<Object>,
}

impl Land {
    /// What its map gave it.
    pub fn layout(&self) -> Layout {
        let Self { map, shut_at_dock, camps, nodes, regions, objects, .. } = self.clone();
        Layout { map, shut_at_dock, camps, nodes, regions, objects }
    }

    /// Takes the map that an order gave, with its `terrain`. The tide stays.
    pub(crate) fn replace_layout(&mut self, layout: Layout, terrain: Terrain) {
        let Layout { map, shut_at_dock, camps, nodes, regions, objects } = layout;
        (self.map, self.terrain) = (LandMap { tide: self.map.tide, ..map }, terrain);
        (self.shut_at_dock, self.is_replaced) = (shut_at_dock, true);
        (self.camps, self.nodes, self.regions, self.objects) = (camps, nodes, regions, objects);
    }
}

impl World {
    /// Whether a land has closed, or has yet to dock, and will not dock on the next tick.
    pub fn is_away(&self, land: LandId) -> bool {
        let (map, next) = (&self.rules.land(land).map, self.next_tick);
        let was_docked =
            map.is_docked(next.saturating_sub(1)) || self.state.sent_away.contains(&land);
        !was_docked
            && !map.is_docked(next)
            && self.state.players.iter().all(|player| player.land != land)
    }

    pub(crate) fn set_map(&mut self, land: LandId, layout: &Layout) {
        let mut terrain = Terrain::new(&layout.map);
        terrain.set_shut_doors(layout.shut_at_dock);
        Arc::make_mut(&mut self.rules).lands[land.index()].replace_layout(layout.clone(), terrain);
        self.state.nodes.replace(land, &layout.nodes);
        self.state.enemies.take_new_map(land, &self.rules);
        for player in self.state.players.iter_mut() {
            player.awaited_maps.retain(|&(other, until)| other != land && until > self.next_tick);
            player.awaited_maps.push((land, self.next_tick + MAP_DELIVERY_TICKS));
        }
    }
}
