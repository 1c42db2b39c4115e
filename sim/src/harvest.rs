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
    /// Its map was replaced. It keeps its index for a later node, so that no other's id changes.
    pub is_gone: bool,
}

impl Node {
    fn new(land: LandId, site: NodeSite) -> Self {
        Self { land, site, charges: site.charges, is_gone: false }
    }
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
        self.0.push(Node::new(land, site));
        NodeId(self.0.len() as u32 - 1)
    }

    /// Puts `sites` in place of the nodes of a land.
    pub(crate) fn replace(&mut self, land: LandId, sites: &[NodeSite]) {
        let mut new = sites.iter().map(|&site| Node::new(land, site));
        for node in self.0.iter_mut().filter(|node| node.land == land || node.is_gone) {
            *node = new.next().unwrap_or(Node { charges: 0, is_gone: true, ..*node });
        }
        self.0.extend(new);
    }

    pub(crate) fn refill(&mut self, land: LandId) {
        for node in self.0.iter_mut().filter(|node| node.land == land && !node.is_gone) {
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
