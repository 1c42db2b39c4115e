//! Random orders, such as a careless script could give. Many are refused, and none may break a rule.

use fastrand::Rng;
use tidehost_tests::tidal;

use super::history::History;

/// Across the ground where most fights are.
pub const DOORS: &str = r#"doors = [{ name = "d0", area = [5.6, 4, 6, 10], open = true }, { name = "d1", area = [8, 0, 9, 14], open = true }]"#;

/// A console line.
pub fn any(history: &History, rng: &mut Rng) -> String {
    let view = history.newest();
    let player = rng.choice(&view.players).map_or(0, |body| body.id.0);
    let enemy = rng.choice(&view.enemies).map_or(0, |body| body.id.0);
    let object = rng.choice(Vec::from_iter(history.fixtures.objects.keys())).map_or(0, |id| id.0);
    let land = *rng.choice(["home"].iter().chain(&tidal::LANDS).collect::<Vec<_>>()).unwrap();
    let (kind, gear) = (rng.choice(tidal::KINDS).unwrap(), rng.choice(tidal::GEAR).unwrap());
    // Mostly where the fight is, and at times off the land.
    let (x, y) = if rng.bool() {
        (3.0 + 6.0 * rng.f64(), 7.0)
    } else {
        (25.0 * rng.f64(), 15.0 * rng.f64())
    };
    let (spot, n) = (format!("land={land} pos=[{x},{y}]"), rng.u32(..5));
    let holder = [format!("player={player}"), format!("enemy={enemy}"), format!("object={object}")];
    let holder = holder.get(rng.usize(..4)).map_or("", String::as_str);

    let order = match rng.u32(..21) {
        0 => format!("spawn kind={kind} {spot}"),
        1 => format!("remove enemy={enemy}"),
        2 => format!("transform enemy={enemy} kind={kind}"),
        3 => format!("slow enemy={enemy} factor={} ms={}", f64::from(n) / 4.0, rng.u32(..3000)),
        4 => format!("heal player={player} hp={}", rng.u32(..30)),
        5 => format!("place player={player} {spot}"),
        6 | 7 => {
            let shape = rng.choice(["", "length=5", "arc_deg=100"]).unwrap();
            let (aim, warning) = (rng.u32(..360), rng.u32(350..900));
            format!(
                "hazard {spot} radius={} {shape} aim_deg={aim} telegraph_ms={warning} damage=9",
                n + 1
            )
        }
        8 => format!("add_object kind=coin {spot} usable={}", rng.bool()),
        9 => format!("remove object={object}"),
        10 => format!("trade player={player} spend={{iron={n}}} grant={{reed=1}} give={gear}"),
        11 => format!("send name=news value={n}"),
        12 => format!("set {holder} key=k{n}"),
        13..17 => format!("{}_door land={land} door=d{}", ["open", "shut"][rng.usize(..2)], n % 2),
        17 => {
            let wall = [10 + n, rng.u32(..8), 11 + n, 8];
            let camp = format!("{{pos=[7,7],kinds=[\"{kind}\"]}}");
            let rest = format!("spawn=[4,7],shore=[0,0,1,14],walls=[{wall:?}],camps=[{camp}]");
            format!("set_map land={land} 'map={{size=[{},14],{rest},{DOORS}}}'", 20 + n)
        }
        _ => format!("set {holder} key=k{n} value={x} private={}", rng.u8(..4) == 0),
    };
    format!("order {order}")
}
