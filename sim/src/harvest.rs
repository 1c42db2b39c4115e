//! Nodes, and the materials that swings take from them.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{Event, LandId, NodeId};

use crate::combat::HitOnNode;
use crate::world::{State, TickContext};
use crate::{NodeSite, Rules};

#[derive(Serialize, Deserialize)]
pub(crate) struct Node {
    pub land: LandId,
    pub site: NodeSite,
    pub charges: u32,
}

/// A node's id is its index.
#[derive(Serialize, Deserialize)]
pub(crate) struct Nodes(pub Vec<Node>);

impl Nodes {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut nodes = Self(Vec::new());
        for (id, land) in rules.lands_by_id() {
            for &site in &land.nodes {
                nodes.add(id, site);
            }
        }
        nodes
    }

    pub(crate) fn add(&mut self, land: LandId, site: NodeSite) -> NodeId {
        self.0.push(Node { land, site, charges: site.charges });
        NodeId(self.0.len() as u32 - 1)
    }

    pub(crate) fn refill(&mut self, land: LandId) {
        for node in self.0.iter_mut().filter(|node| node.land == land) {
            node.charges = node.site.charges;
        }
    }
}

/// Hits come by player id, so the last charge goes to the lowest.
pub(crate) fn apply(state: &mut State, hit: &HitOnNode, ctx: &mut TickContext) {
    let node = &mut state.nodes.0[hit.node];
    let Some(charges) = node.charges.checked_sub(1) else { return };
    node.charges = charges;

    let NodeSite { material, amount, .. } = node.site;
    let stock = &mut state.players[hit.by].materials[material.index()];
    *stock = stock.saturating_add(amount);
    ctx.events.push(Event::Harvested {
        player: hit.by,
        swing_id: hit.swing_id,
        node: NodeId(hit.node as u32),
        material,
        amount,
    });
}
