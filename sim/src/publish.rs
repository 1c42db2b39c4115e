//! The view: the state as clients may know it, quantised once for all of them.

use tidehost_protocol::{Body, MaterialId, Node, NodeId, Stock, View};

use crate::world::{Moment, State};

pub(crate) fn view(state: &State, now: &Moment, view: &mut View) {
    view.tick = now.tick;
    let players = state.players.present().map(|player| Body {
        id: player.id,
        pos: player.pos.into(),
        facing: player.facing,
        status: player.status(now.rules, now.tick),
    });
    refill(&mut view.players, players);

    let enemies = state.enemies.all.iter().map(|enemy| Body {
        id: enemy.id,
        pos: enemy.pos.into(),
        facing: enemy.facing.into(),
        status: enemy.status(now.tick),
    });
    refill(&mut view.enemies, enemies);
    refill(&mut view.bolts, state.enemies.bolts.bodies());

    let nodes = (0..).zip(&state.nodes.0).map(|(id, node)| Node {
        id: NodeId(id),
        land: node.land,
        pos: node.site.pos.into(),
        material: node.site.material,
        charges: node.charges,
    });
    refill(&mut view.nodes, nodes);

    let stocks = state.players.present().flat_map(|player| {
        let carried = (0..).zip(&player.materials).filter(|(_, amount)| **amount > 0);
        carried.map(|(id, &amount)| Stock { player: player.id, material: MaterialId(id), amount })
    });
    refill(&mut view.stocks, stocks);
}

fn refill<T>(rows: &mut Vec<T>, with: impl Iterator<Item = T>) {
    rows.clear();
    rows.extend(with);
}
