//! What `set_map` costs the sim thread: `cargo bench -p tidehost-sim --bench new_map`.
//!
//! Each map is given, its land docks at once, and a player stands on it. A run repeats exactly, so
//! each is made several times, and the order and each tick count at their quickest.
#![expect(clippy::disallowed_types, reason = "the clock is outside the sim")]

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use tidehost_config::Config;
use tidehost_config::order::{self, Checked};
use tidehost_protocol::{LandId, PlayerId, Vec2};
use tidehost_sim::{Input, Order, Rules, World};

const ARENA: LandId = LandId(1);
const TICKS: usize = 1500;
const RUNS: usize = 3;
const SPAWN: Vec2 = Vec2::new(5.5, 5.5);

type Rect = [f64; 4];

fn main() {
    let tide = "lands.arena.tide = { dock_at_ms = 9000, window_ms = 60_000, period_ms = 90_000 }";
    let keys = format!("{tide}\nlands.arena.nodes = [{{ pos = [1, 1], material = 'ore' }}]");
    let config = Config::for_scenario(keys.parse().unwrap(), Path::new("bench.toml"));
    let rules = Arc::new(config.unwrap().rules);
    let rng = &mut Rng::with_seed(1);
    let mut scatter = |count: usize, [x, y]: [f64; 2], side: f64, size: f64| -> Vec<Rect> {
        let corners = (0..count).map(|_| [x, y].map(|from| from + rng.f64() * side));
        corners.map(|[x, y]| [x, y, x + size, y + size]).collect()
    };
    // Fifteen cells to a row, each with a wall on one of two sides.
    let maze = (0..225_u64).map(|cell| {
        let [x, y] = [cell % 15, cell / 15].map(|nth| nth as f64 * 4.0 + 3.0);
        if Rng::with_seed(cell).bool() {
            [x, y, x + 4.0, y + 1.0]
        } else {
            [x, y, x + 1.0, y + 4.0]
        }
    });
    let heaps = |side, size, scatter: &mut dyn FnMut(usize, [f64; 2], f64, f64) -> Vec<Rect>| {
        let corners = (0..7).map(|nth| [nth % 3, nth / 3].map(|at| f64::from(at) * 24.0 + 9.0));
        corners.flat_map(|corner| scatter(60, corner, side, size)).collect()
    };
    let maps: [(&str, u32, Vec<Rect>, usize); 7] = [
        ("small", 48, scatter(30, [8.0; 2], 36.0, 2.0), 0),
        ("maze", 64, maze.collect(), 0),
        ("forest", 128, scatter(470, [8.0; 2], 115.0, 1.0), 0),
        ("doors", 128, scatter(440, [8.0; 2], 115.0, 1.0), 32),
        ("heaps", 128, heaps(3.0, 2.0, &mut scatter), 0),
        ("gravel", 128, heaps(13.0, 0.05, &mut scatter), 32),
        (
            "crowd",
            128,
            [
                vec![[10.0, 0.0, 11.0, 10.0], [0.0, 10.0, 11.0, 11.0]],
                scatter(55, [12.0; 2], 3.0, 0.05),
            ]
            .concat(),
            0,
        ),
    ];
    println!("map       items  order ms  slowest tick ms  all ticks ms");
    for (name, side, walls, doors) in maps {
        let doors = scatter(doors, [9.0; 2], 60.0, 1.0).into_iter().enumerate();
        let doors = doors.map(|(nth, area)| format!("{{ name = 'd{nth}', area = {area:?} }},"));
        // The crowd's camps are all in one room, which holds few of them.
        let places = match name {
            "crowd" => vec![[8.0, 8.0]; 87],
            _ => vec![[1.5, 1.5], [1.5, 40.0], [40.0, 1.5]],
        };
        let camps = places.into_iter().map(|pos| {
            format!("{{ pos = {pos:?}, kinds = ['rusher', 'crawler', 'bulwark', 'shooter'] }},")
        });
        let map = format!(
            "size = [{side}, {side}]\nspawn = [{}, {}]\nwalls = {walls:?}\ndoors = [{}]\n\
             camps = [{}]\nnodes = [{}]",
            SPAWN.x,
            SPAWN.y,
            String::from_iter(doors),
            String::from_iter(camps),
            "{ pos = [2, 9], material = 'ore' },".repeat(16),
        );
        report(name, &map, &rules);
    }
}

fn report(name: &str, map: &str, rules: &Arc<Rules>) {
    let mut quickest = [f64::MAX; 1 + TICKS];
    for _ in 0..RUNS {
        let mut world = World::new(rules.clone());
        let table = format!("order = 'set_map'\nland = 'arena'\n[map]\n{map}").parse().unwrap();
        time(&mut quickest[0], || match order::read::<Arc<Rules>>(table, &world) {
            Ok(Checked::World(order)) => _ = world.apply(&order),
            other => panic!("{name}: {other:?}"),
        });
        world.apply::<Arc<Rules>>(&Order::Dock(ARENA));
        world.stage().add_player(PlayerId(0), ARENA, SPAWN, rules.starting_gear);
        let mut join = Some((PlayerId(0), Input::Join));
        quickest[1..].iter_mut().for_each(|ms| time(ms, || _ = world.step(join.take())));
    }
    let items = order::count_map_items(&map.parse().unwrap(), rules);
    let [order, ticks @ ..] = quickest;
    let (slowest, all) = (ticks.into_iter().fold(0.0, f64::max), ticks.iter().sum::<f64>());
    println!("{name:8} {items:6} {order:9.2} {slowest:16.2} {all:13.0}");
}

fn time(quickest_ms: &mut f64, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    *quickest_ms = quickest_ms.min(start.elapsed().as_secs_f64() * 1e3);
}
