//! What a player cannot get to.

use tidehost_config::Fault;

use crate::support::{FILE, accept, assert_fault, isle};

/// What is unreachable when a camp, a node and the shore lie east of `obstacles`.
fn beyond(obstacles: &str) -> Vec<Fault> {
    let places = "camps = [{ pos = [25, 25], kinds = ['rusher'] }]
        nodes = [{ pos = [25, 5], material = 'ore' }]\nshore = [28, 0, 30, 30]";
    accept(&isle(&format!("{places}\n{obstacles}"))).unreachable()
}

#[test]
fn a_camp_node_and_shore_behind_water_are_each_reported() {
    let found = beyond("water = [[10, 0, 11, 30]]");
    assert_fault(&found, FILE, "lands.isle.camps[0]", "camp at (25, 25)");
    assert_fault(&found, FILE, "lands.isle.nodes[0]", "node at (25, 5)");
    assert_fault(&found, FILE, "lands.isle.shore[0]", "cannot be reached");
    assert_eq!(found.len(), 3);
}

#[test]
fn a_gap_counts_only_if_the_body_fits() {
    for shift in [0.0, 0.013, 0.031, 0.05] {
        for (gap, unreachable) in [(0.801, 0), (0.73, 3)] {
            let (low, slant) = (12.0 + shift, gap / 2.0_f64.sqrt());
            for walls in [
                format!("[10, 0, 11, {low}], [10, {}, 11, 30]", low + gap),
                format!("[10, 0, {low}, 20], [{}, 10, 15, 30]", low + gap),
                format!("[10, 0, 11, {low}], [{}, {}, 15, 30]", 11.0 + slant, low + slant),
            ] {
                assert_eq!(beyond(&format!("walls = [{walls}]")).len(), unreachable, "{walls}");
            }
        }
    }
    assert_eq!(beyond("walls = [[0, 16.03, 20, 16.03], [20, 0, 20, 17]]").len(), 3);
}

#[test]
fn a_node_needs_only_reach_and_sight() {
    let unreachable = |barrier: &str, x: f64| {
        let node = format!("nodes = [{{ pos = [{x}, 5], material = 'ore' }}]");
        accept(&isle(&format!("{barrier} = [[10, 0, 11, 30]]\n{node}"))).unreachable().len()
    };
    assert_eq!(unreachable("water", 11.39), 0);
    assert_eq!(unreachable("water", 11.5), 1);
    assert_eq!(unreachable("walls", 11.1), 1);
}

#[test]
fn a_camp_in_a_corner_is_reached() {
    let camp = "camps = [{ pos = [0.02, 0.02], kinds = ['rusher'] }]";
    assert_eq!(accept(&isle(camp)).unreachable(), []);
}

#[test]
fn a_walled_off_gate_and_a_land_with_no_gate_are_reported() {
    let found =
        accept("lands.home.walls = [[17, 0, 18, 26]]\nlands.moon.size = [9, 9]").unreachable();
    assert_fault(&found, FILE, "lands.home.walls", "gate at (20, 13)");
    assert_fault(&found, FILE, "lands.moon", "no gate at home");
    assert_eq!(found.len(), 2);
}

#[test]
fn the_one_winding_way_across_the_largest_land_is_found() {
    let fences = (1..64).map(|n| format!("[{0}, {1}, {0}, {2}],", n * 16, n % 2, 1023 + n % 2));
    let fences: String = fences.collect();
    let unreachable = |plug: &str| {
        let text = isle(&format!("shore = [1022, 0, 1024, 9]\nwalls = [{fences}{plug}]"));
        accept(&text.replace("[30, 30]", "[1024, 1024]")).unreachable().len()
    };
    assert_eq!((unreachable(""), unreachable("[512, 0, 512, 1024]")), (0, 1));
}
