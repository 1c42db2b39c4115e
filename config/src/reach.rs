//! Finds what a player cannot get to. A door counts as open, since the game can open it.

use std::f64::consts::SQRT_2;

use tidehost_protocol::{LandId, Vec2};
use tidehost_sim::{DoorSet, Land, Rules, shape};

use crate::key::{Finding, HOME, Key};
use crate::value::show;
use crate::walkable::{ROW_STEP, Walkable};

pub(crate) fn unreachable(rules: &Rules) -> Vec<Finding> {
    let (mut reached, mut next) = (vec![LandId::HOME], 0);
    while let Some(&from) = reached.get(next) {
        for gate in &rules.land(from).map.gates {
            if !reached.contains(&gate.to) {
                reached.push(gate.to);
            }
        }
        next += 1;
    }
    let mut findings = Vec::new();
    for (id, land) in rules.lands_by_id() {
        let name = &land.map.name;
        if !reached.contains(&id) {
            let keys = vec![Key::of(&["lands", name]), Key::of(&["lands", HOME, "gates"])];
            let rule = format!("no gate at home leads to {name:?}, even by way of other lands");
            findings.push((keys, rule));
        }
        findings.extend(cut_off(land, rules, usize::MAX));
    }
    findings
}

/// The first `most` things on a land that have no way to them from its spawn.
pub(crate) fn cut_off(land: &Land, rules: &Rules, most: usize) -> Vec<Finding> {
    let (map, terrain) = (&land.map, land.terrain.with_shut_doors(DoorSet::NONE));
    let walkable = Walkable::from_spawn(map, rules.player.radius);
    let is_near =
        |to: Vec2, reach: f64| walkable.comes_near(to, reach, |pos| terrain.has_sight(pos, to));
    let gates = |lead_home: bool| {
        let gates = map.gates.iter().filter(move |gate| (gate.to == LandId::HOME) == lead_home);
        gates.map(|gate| (gate.area.centre(), walkable.enters(gate.area)))
    };
    // This is as near as a body gets to a camp that is tucked into a corner.
    let touch = rules.player.radius * SQRT_2 + ROW_STEP;
    let weapon = rules.weapon(rules.starting_gear.weapon);
    let blade = shape::range(weapon.shape) + rules.player.swing.tolerance.range;
    let camps = land.camps.iter().map(|camp| (camp.pos, is_near(camp.pos, touch)));
    let nodes = land.nodes.iter().map(|node| (node.pos, is_near(node.pos, blade)));
    let regions = land.regions.iter().map(|it| (it.area.centre(), walkable.enters(it.area)));

    let missed = missed("shore", "shore", gates(true))
        .chain(missed("gates", "gate", gates(false)))
        .chain(missed("camps", "camp", camps))
        .chain(missed("nodes", "node", nodes))
        .chain(missed("regions", "region", regions));
    let key = |name| Key::of(&["lands", &map.name, name]);
    let finding = |(list, index, what, pos)| {
        let causes = [key("walls"), key("water"), key("spawn"), Key::of(&["player", "radius"])];
        let (name, pos, spawn) = (&map.name, show(pos), show(map.spawn));
        (
            [&[key(list).item(index)], &causes[..]].concat(),
            format!("the {what} at {pos} on {name:?} cannot be reached from the spawn at {spawn}"),
        )
    };
    missed.take(most).map(finding).collect()
}

/// The items of a `list` that are not reached, each with its index and place.
fn missed(
    list: &'static str,
    what: &'static str,
    places: impl Iterator<Item = (Vec2, bool)>,
) -> impl Iterator<Item = (&'static str, usize, &'static str, Vec2)> {
    let missed = places.enumerate().filter(|(_, (_, is_reached))| !is_reached);
    missed.map(move |(index, (pos, _))| (list, index, what, pos))
}
