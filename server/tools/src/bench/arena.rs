//! The land that a benchmark is fought on, and the config that keeps the fight going.

use std::collections::BTreeSet;

use fastrand::Rng;
use tidehost_config::Config;
use tidehost_protocol::limits::MAX_HP;
use tidehost_protocol::{LandId, LandMap, Rect, Vec2};
use tidehost_sim::{Land, Rules, Terrain};
use toml::{Table, Value};

use super::Size;

/// A generated land has two walls and a pond in each square of this side.
const PLOT: u32 = 16;
const ENEMIES_PER_CAMP: usize = 32;
/// The open ground around a camp's centre.
const CAMP_CLEARING: f64 = 1.5;
const TRIES_PER_CAMP: usize = 10_000;
/// The side of a land for separate groups, and how far from each group all other enemies stand.
const SPREAD_SIDE: u32 = 1024;
pub(super) const ELSEWHERE: f64 = 100.0;
const KINDS: [&str; 8] =
    ["rusher", "spacer", "rusher", "crawler", "bulwark", "rusher", "shooter", "crawler"];

/// The name of the land that it adds to a world.
const LAND: &str = "bench";

/// The arena in a world that an [`Arena`]'s config made.
pub(super) fn land(rules: &Rules) -> (LandId, &Land) {
    rules.lands_by_id().find(|(_, land)| land.map.name == LAND).expect("the config has the arena")
}

pub struct Arena {
    map: LandMap,
    camps: Vec<Vec2>,
    camps_elsewhere: Vec<Vec2>,
    size: Size,
}

impl Arena {
    /// Camps on `map`, or else on a generated land. None if there is no open ground for them.
    pub fn new(size: Size, seed: u64, map: Option<LandMap>) -> Option<Self> {
        let mut rng = Rng::with_seed(seed);
        let camps = size.enemies.div_ceil(ENEMIES_PER_CAMP);
        // A plot for each camp, and a ring of plots around those.
        let plots = if size.is_spread() {
            SPREAD_SIDE / PLOT
        } else {
            (camps as f64).sqrt().ceil() as u32 + 2
        };
        let map = map.unwrap_or_else(|| generate(plots, &mut rng));
        let terrain = Terrain::new(&map);
        // It looks in a square of the land, whose corner and side are shares of the land's.
        let mut find_camp = |corner: Vec2, side: f64, far_from: &[Vec2]| {
            let mut share = |from: f64| from + side * rng.f64();
            let tries = (0..TRIES_PER_CAMP)
                .map(|_| Vec2::new(map.size.x * share(corner.x), map.size.y * share(corner.y)));
            let is_far = |pos: Vec2, other: &Vec2| {
                (pos.x - other.x).abs().max((pos.y - other.y).abs()) > ELSEWHERE
            };
            tries.into_iter().find(|&pos| {
                far_from.iter().all(|other| is_far(pos, other)) && terrain.fits(pos, CAMP_CLEARING)
            })
        };

        let camps: Option<Vec<_>> = if size.is_spread() {
            let across = (size.groups() as f64).sqrt().ceil();
            let middle = |cell: f64| {
                Vec2::new(cell % across + 0.5, (cell / across).floor() + 0.5) * (1.0 / across)
            };
            (0..size.groups()).map(|group| find_camp(middle(group as f64), 0.01, &[])).collect()
        } else {
            // A camp with no player in it would stand still.
            (0..camps.min(size.clients)).map(|_| find_camp(Vec2::new(0.1, 0.1), 0.8, &[])).collect()
        };
        let (camps, elsewhere) = (camps?, 0..size.enemies_elsewhere.div_ceil(ENEMIES_PER_CAMP));
        let camps_elsewhere = elsewhere
            .map(|_| find_camp(Vec2::new(0.01, 0.01), 0.98, &camps))
            .collect::<Option<_>>()?;
        Some(Self { map, camps, camps_elsewhere, size })
    }

    /// The default tuning, but that nobody goes down, no chase ends, and the fallen are replaced.
    pub fn config(&self) -> String {
        // The bulwark's default is exactly the least speed that counts as moving.
        let own = "enemies.bulwark.speed = 2.4\nlands.home = { size = [8, 8], spawn = [4, 4] }";
        self.added_to(own.parse().expect("it is TOML"), &KINDS).to_string()
    }

    /// The same changes to a `game`, whose `kinds` fight. Its lands stay, since its script may name them.
    pub fn config_of(&self, game: &Config, kinds: &[&str], has_script: bool) -> String {
        let mut table: Table = game.to_toml().parse().expect("a config prints as TOML");
        table.remove("host");
        if let Some(lands) = table.get_mut("lands").and_then(Value::as_table_mut) {
            lands.remove(LAND);
        }
        if !has_script {
            merge(&mut table, "game.script = ''".parse().expect("it is TOML"));
        }
        self.added_to(table, kinds).to_string()
    }

    fn added_to(&self, mut base: Table, kinds: &[&str]) -> Table {
        let pair = |v: Vec2| [v.x, v.y];
        let rects = |rects: &[Rect]| -> Vec<_> {
            rects.iter().map(|r| [r.min.x, r.min.y, r.max.x, r.max.y]).collect()
        };
        let Size { sessions, clients, enemies, enemies_elsewhere } = self.size;
        let mut config = format!(
            "host.sessions = {sessions}\nsession.max_players = {clients}\nplayer.max_hp = {MAX_HP}\n"
        );
        for kind in BTreeSet::from_iter(kinds).into_iter().map(|&kind| Value::from(kind)) {
            config += &format!("enemies.{kind}.sight = 40\nenemies.{kind}.pursuit_ms = 600_000\n");
        }
        config += &format!(
            "[lands.{LAND}]\nsize = {:?}\nspawn = {:?}\nwalls = {:?}\nwater = {:?}\n",
            pair(self.map.size),
            pair(self.camps[0]),
            rects(&self.map.walls),
            rects(&self.map.water),
        );
        let fights = (&self.camps, enemies, "refill_ms = 0\n");
        for (camps, enemies, refill) in [fights, (&self.camps_elsewhere, enemies_elsewhere, "")] {
            for (camp, &pos) in camps.iter().enumerate() {
                let count = (camp..enemies).step_by(camps.len()).count();
                let kinds = Value::from(Vec::from_iter(kinds.iter().copied().cycle().take(count)));
                let pos = pair(pos);
                config +=
                    &format!("[[lands.{LAND}.camps]]\npos = {pos:?}\nkinds = {kinds}\n{refill}");
            }
        }
        merge(&mut base, config.parse().expect("it is TOML"));
        base
    }
}

fn merge(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => merge(base, changes),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}

/// A square land of this many plots each way.
fn generate(plots: u32, rng: &mut Rng) -> LandMap {
    let (mut walls, mut water) = (Vec::new(), Vec::new());
    for (column, row) in (0..plots * plots).map(|plot| (plot % plots, plot / plots)) {
        let [across, down, pond] = [3..=7, 3..=7, 2..=4].map(|lengths| rng.u32(lengths));
        let mut place = |width: u32, height: u32| {
            let x = column * PLOT + rng.u32(1..PLOT - width);
            let y = row * PLOT + rng.u32(1..PLOT - height);
            let corner = |x: u32, y: u32| Vec2::new(x.into(), y.into());
            Rect::spanning(corner(x, y), corner(x + width, y + height))
        };
        walls.extend([place(across, 1), place(1, down)]);
        water.push(place(pond, pond));
    }
    let side = f64::from(plots * PLOT);
    let (name, spawn, gates, tide, doors) = Default::default();
    LandMap {
        name,
        size: Vec2::new(side, side),
        spawn,
        walls: walls.into(),
        water: water.into(),
        gates,
        tide,
        doors,
    }
}

#[cfg(test)]
mod tests {
    use tidehost_protocol::limits::{MAX_ENEMIES, MAX_PLAYERS};

    use super::*;

    #[test]
    fn any_size_and_seed_loads_with_the_head_count_asked_for() {
        let sizes = [(1, 1), (5, 24), (3, 100), (64, 512), (MAX_PLAYERS, MAX_ENEMIES)];
        for (seed, (clients, enemies)) in (0..15).zip(sizes.into_iter().cycle()) {
            let arena = Arena::new(
                Size { sessions: 2, clients, enemies, enemies_elsewhere: 0 },
                seed,
                None,
            )
            .unwrap();
            let config = Config::from_toml(&arena.config(), "fight.toml".as_ref()).unwrap();
            let [_, land] = &config.rules.lands[..] else { panic!("there are two lands") };
            assert_eq!(land.camps.iter().map(|camp| camp.kinds.len()).sum::<usize>(), enemies);
            assert!(!land.map.walls.is_empty());
        }
    }

    #[test]
    fn the_seed_decides_the_land() {
        let size = Size { sessions: 1, clients: 5, enemies: 24, enemies_elsewhere: 0 };
        let config = |seed| Arena::new(size, seed, None).unwrap().config();
        assert_eq!(config(1), config(1));
        assert_ne!(config(1), config(2));
    }
}
