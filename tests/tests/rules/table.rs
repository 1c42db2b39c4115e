//! A bare world, for inputs that no client would make.

use std::sync::{Arc, LazyLock};

use tidehost_protocol::{
    Action, Angle, EnemyId, Event, KindId, LandId, PlayerId, Pose, StampedAction, StrikeIntent,
    Target, Tick, Vec2,
};
use tidehost_sim::{Input, Rules, World};
use tidehost_tests::arena;

pub const ANA: PlayerId = PlayerId(0);
pub const BO: PlayerId = PlayerId(1);
const ARENA: LandId = LandId(1);

/// Ana and Bo, who joined at (10, 10) on tick 0, and an enemy at (11.2, 10).
pub struct Table {
    pub world: World,
    pub enemy: EnemyId,
    pub events: Vec<(Tick, Event)>,
}

impl Table {
    pub fn with(kind: &str) -> Self {
        static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| Arc::new(arena("")));
        let mut world = World::new(RULES.clone());
        let kind = RULES.kinds.iter().position(|known| known.name == kind).unwrap();
        let enemy = world.stage().add_enemy(KindId(kind as u8), ARENA, Vec2::new(11.2, 10.0));
        for player in [ANA, BO] {
            world.stage().add_player(player, ARENA, Vec2::new(10.0, 10.0), RULES.starting_gear);
        }
        world.step([(ANA, Input::Join), (BO, Input::Join)]);
        Self { world, enemy, events: Vec::new() }
    }

    /// Runs through `tick`, on which `inputs` arrive.
    pub fn on(&mut self, tick: Tick, inputs: &[(PlayerId, Input)]) {
        for now in self.world.next_tick()..=tick {
            let events = self.world.step(inputs.iter().copied().filter(|_| now == tick));
            self.events.extend(events.iter().map(|&event| (now, event)));
        }
    }

    /// The ticks on which the enemy was hit, by the end of `tick`.
    pub fn hits_through(&mut self, tick: Tick) -> Vec<Tick> {
        self.on(tick, &[]);
        let hits = self.events.iter().filter(|(_, event)| matches!(event, Event::EnemyHit { .. }));
        hits.map(|&(tick, _)| tick).collect()
    }

    pub fn x(&self, player: PlayerId) -> f64 {
        self.world.player(player).unwrap().pos.x
    }
}

pub fn pose(stamp: Tick, x: f64) -> Pose {
    Pose { epoch: 1, stamp, pos: Vec2::new(x, 10.0).into(), ..Pose::default() }
}

pub fn act(stamp: Tick, action: Action) -> Input {
    Input::Act(StampedAction { pose: pose(stamp, 10.0), action })
}

pub fn strike(stamp: Tick, swing_id: u16) -> Input {
    act(stamp, Action::Strike(StrikeIntent { swing_id, aim: Angle(0), target: Target::Enemy }))
}
