//! Endless fights of a set size, on a land with walls and ponds.

use std::fmt::Write;
use std::sync::Arc;

use tidehost_protocol::{EnemyPhase, Vec2};
use tidehost_sim::{Rules, TICK_S};

use super::{Fight, rules};

/// Each camp has a square of this side, with two walls and a pond in it.
const PLOT: usize = 16;
const KINDS: [&str; 8] =
    ["rusher", "spacer", "rusher", "crawler", "bulwark", "rusher", "shooter", "crawler"];

pub struct Workload {
    pub rules: Arc<Rules>,
    pub posts: Vec<Vec2>,
}

impl Workload {
    /// The camps stand in a square, on a land with sides of `least_side` or more.
    /// Nobody goes down, no chase ends, and the fallen are replaced at once.
    pub fn new(players: usize, enemies: usize, camps: usize, least_side: usize) -> Self {
        let columns = (1..).find(|columns| columns * columns >= camps).unwrap();
        let side = (columns * PLOT + 2 * PLOT).max(least_side);
        let corner = |plot: usize, columns: usize| (plot % columns * PLOT, plot / columns * PLOT);
        let (mut walls, mut water, mut sites) = (String::new(), String::new(), String::new());
        for plot in 0..(side / PLOT).pow(2) {
            let (x, y) = corner(plot, side / PLOT);
            write!(
                walls,
                "{:?}, {:?},",
                [x + 2, y + 5, x + 3, y + 11],
                [x + 7, y + 13, x + 12, y + 14]
            )
            .unwrap();
            write!(water, "{:?},", [x + 11, y + 3, x + 14, y + 6]).unwrap();
        }
        let centre = |camp| {
            let (x, y) = corner(camp, columns);
            Vec2::new((x + PLOT + PLOT / 2) as f64, (y + PLOT + PLOT / 2) as f64)
        };
        for camp in 0..camps {
            let kinds: Vec<_> = KINDS.iter().cycle().take(enemies / camps).collect();
            let Vec2 { x, y } = centre(camp);
            write!(sites, "{{ pos = [{x}, {y}], kinds = {kinds:?}, refill_ms = 0 }},").unwrap();
        }
        let mut config = format!(
            "player.max_hp = 1_000_000\nsession.max_players = 128\nlands.arena = {{ size = [{side}, {side}], \
             walls = [{walls}], water = [{water}], camps = [{sites}] }}\n"
        );
        for kind in ["rusher", "spacer", "crawler", "bulwark", "shooter"] {
            writeln!(config, "enemies.{kind} = {{ sight = 40, pursuit_ms = 600_000 }}").unwrap();
        }
        Self { rules: rules(&config), posts: (0..players).map(|nth| centre(nth % camps)).collect() }
    }

    pub fn fight(&self) -> Fight {
        Fight::new(self.rules.clone(), &self.posts, 1)
    }
}

/// Over the next `ticks`, the shares of the living that chase, and that move at 2 u/s or more.
pub fn liveliness(fight: &mut Fight, ticks: u64) -> (f64, f64) {
    let (mut living, mut chasing, mut moving) = (0.0, 0.0, 0.0);
    for _ in 0..ticks {
        let bodies = fight.world.view().enemies.iter();
        let before: Vec<_> = bodies.map(|e| (e.id, fight.world.enemy(e.id).unwrap().pos)).collect();
        fight.run(1);
        for (id, pos) in before {
            if let Some(enemy) =
                fight.world.enemy(id).filter(|e| e.status.phase != EnemyPhase::Dead)
            {
                living += 1.0;
                chasing += f64::from(enemy.target.is_some());
                moving += f64::from(enemy.pos.distance(pos) >= 2.0 * TICK_S - 1e-9);
            }
        }
    }
    (chasing / living, moving / living)
}
