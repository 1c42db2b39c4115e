//! Finds what a player cannot get to.

use std::f64::consts::SQRT_2;

use tidehost_protocol::LandId;
use tidehost_sim::{Land, Rules, shape};

use crate::key::{Finding, HOME, Key};
use crate::value::show;
use crate::walkable::{ROW_STEP, Walkable};

pub(crate) fn unreachable(rules: &Rules) -> Vec<Finding> {
    let gates = &rules.land(LandId::HOME).map.gates;
    let mut findings = Vec::new();
    for (id, land) in rules.lands_by_id() {
        let name = &land.map.name;
        if name != HOME && !gates.iter().any(|gate| gate.to == id) {
            let keys = vec![Key::of(&["lands", name]), Key::of(&["lands", HOME, "gates"])];
            findings.push((keys, format!("no gate at home leads to {name:?}")));
        }
        findings.extend(cut_off(land, rules));
    }
    findings
}

fn cut_off(land: &Land, rules: &Rules) -> Vec<Finding> {
    let Land { map, terrain, .. } = land;
    let walkable = Walkable::from_spawn(map, rules.player.radius);
    let key = |name| Key::of(&["lands", &map.name, name]);
    let mut findings = Vec::new();
    let mut report = |list, index, what: &str, pos| {
        let causes = [key("walls"), key("water"), key("spawn"), Key::of(&["player", "radius"])];
        let (pos, spawn) = (show(pos), show(map.spawn));
        findings.push((
            [&[key(list).item(index)], &causes[..]].concat(),
            format!(
                "the {what} at {pos} on {:?} cannot be reached from the spawn at {spawn}",
                map.name
            ),
        ));
    };

    let (list, what) = if map.name == HOME { ("gates", "gate") } else { ("shore", "shore") };
    for (index, gate) in map.gates.iter().enumerate() {
        if !walkable.enters(gate.area) {
            report(list, index, what, gate.area.centre());
        }
    }
    // This is as near as a body gets to a camp that is tucked into a corner.
    let touch = rules.player.radius * SQRT_2 + ROW_STEP;
    for (index, camp) in land.camps.iter().enumerate() {
        if !walkable.comes_near(camp.pos, touch, |pos| terrain.has_sight(pos, camp.pos)) {
            report("camps", index, "camp", camp.pos);
        }
    }
    let weapon = rules.weapon(rules.starting_gear.weapon);
    let reach = shape::range(weapon.shape) + rules.player.swing.tolerance.range;
    for (index, node) in land.nodes.iter().enumerate() {
        if !walkable.comes_near(node.pos, reach, |pos| terrain.has_sight(pos, node.pos)) {
            report("nodes", index, "node", node.pos);
        }
    }
    findings
}
