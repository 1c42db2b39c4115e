//! The land that a benchmark is fought on, and the config that keeps the fight going.

use fastrand::Rng;
use tidehost_protocol::limits::MAX_HP;
use tidehost_protocol::{LandMap, Rect, Vec2};
use tidehost_sim::Terrain;

use super::Size;

/// A generated land has two walls and a pond in each square of this side.
const PLOT: u32 = 16;
const ENEMIES_PER_CAMP: usize = 32;
/// The open ground around a camp's centre.
const CAMP_CLEARING: f64 = 1.5;
const TRIES_PER_CAMP: usize = 10_000;
const KINDS: [&str; 8] =
    ["rusher", "spacer", "rusher", "crawler", "bulwark", "rusher", "shooter", "crawler"];

pub struct Arena {
    map: LandMap,
    camps: Vec<Vec2>,
    size: Size,
}

impl Arena {
    /// Camps on `map`, or else on a generated land. None if there is no open ground for them.
    pub fn new(size: Size, seed: u64, map: Option<LandMap>) -> Option<Self> {
        let mut rng = Rng::with_seed(seed);
        // A camp with no player in it would stand still.
        let count = size.enemies.div_ceil(ENEMIES_PER_CAMP).min(size.clients);
        let map =
            map.unwrap_or_else(|| generate(size.enemies.div_ceil(ENEMIES_PER_CAMP), &mut rng));
        let terrain = Terrain::new(&map);
        let mut inland = |side: f64| side * (0.1 + 0.8 * rng.f64());
        let mut find_camp = || {
            let tries =
                (0..TRIES_PER_CAMP).map(|_| Vec2::new(inland(map.size.x), inland(map.size.y)));
            tries.into_iter().find(|&pos| terrain.fits(pos, CAMP_CLEARING))
        };
        let camps = (0..count).map(|_| find_camp()).collect::<Option<_>>()?;
        Some(Self { map, camps, size })
    }

    /// The default tuning, but that nobody goes down, no chase ends, and the fallen are replaced.
    pub fn config(&self) -> String {
        let pair = |v: Vec2| [v.x, v.y];
        let rects = |rects: &[Rect]| -> Vec<_> {
            rects.iter().map(|r| [r.min.x, r.min.y, r.max.x, r.max.y]).collect()
        };
        let Size { sessions, clients, enemies } = self.size;
        let mut config = format!(
            "host.sessions = {sessions}\nsession.max_players = {clients}\nplayer.max_hp = {MAX_HP}\n"
        );
        for kind in std::collections::BTreeSet::from(KINDS) {
            config += &format!("enemies.{kind}.sight = 40\nenemies.{kind}.pursuit_ms = 600_000\n");
        }
        // Its default is exactly the least speed that counts as moving.
        config += "enemies.bulwark.speed = 2.4\n";
        config += &format!(
            "[lands.home]\nsize = [8, 8]\nspawn = [4, 4]\n\
             [lands.arena]\nsize = {:?}\nspawn = {:?}\nwalls = {:?}\nwater = {:?}\n",
            pair(self.map.size),
            pair(self.camps[0]),
            rects(&self.map.walls),
            rects(&self.map.water),
        );
        for (camp, &pos) in self.camps.iter().enumerate() {
            let heads = (camp..enemies).step_by(self.camps.len()).count();
            let kinds: Vec<_> = KINDS.iter().cycle().take(heads).collect();
            config += &format!(
                "[[lands.arena.camps]]\npos = {:?}\nkinds = {kinds:?}\nrefill_ms = 0\n",
                pair(pos)
            );
        }
        config
    }
}

/// A square land with a plot for each camp, and a ring of plots around those.
fn generate(camps: usize, rng: &mut Rng) -> LandMap {
    let plots = (camps as f64).sqrt().ceil() as u32 + 2;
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
    let (name, spawn, gates, tide) = Default::default();
    LandMap {
        name,
        size: Vec2::new(side, side),
        spawn,
        walls: walls.into(),
        water: water.into(),
        gates,
        tide,
    }
}

#[cfg(test)]
mod tests {
    use tidehost_config::Config;
    use tidehost_protocol::limits::{MAX_ENEMIES, MAX_PLAYERS};

    use super::*;

    #[test]
    fn any_size_and_seed_loads_with_the_head_count_asked_for() {
        let sizes = [(1, 1), (5, 24), (3, 100), (64, 512), (MAX_PLAYERS, MAX_ENEMIES)];
        for (seed, (clients, enemies)) in (0..15).zip(sizes.into_iter().cycle()) {
            let arena = Arena::new(Size { sessions: 2, clients, enemies }, seed, None).unwrap();
            let config = Config::from_toml(&arena.config(), "fight.toml".as_ref()).unwrap();
            let [_, land] = &config.rules.lands[..] else { panic!("there are two lands") };
            assert_eq!(land.camps.iter().map(|camp| camp.kinds.len()).sum::<usize>(), enemies);
            assert!(!land.map.walls.is_empty());
        }
    }

    #[test]
    fn the_seed_decides_the_land() {
        let size = Size { sessions: 1, clients: 5, enemies: 24 };
        let config = |seed| Arena::new(size, seed, None).unwrap().config();
        assert_eq!(config(1), config(1));
        assert_ne!(config(1), config(2));
    }
}
