//! Two players on a tactics land of a whole world.

use std::sync::Arc;

use tidehost_protocol::tactics::{
    Board, Declaration, Dispatch, FighterId, FighterRow, Refusal, Round, Tactic,
};
use tidehost_protocol::{Event, LandId, PlayerId, Pose, Vec2};
use tidehost_sim::{Input, Order, World};

use crate::ring::{ATTACK, rules};

pub const RING: LandId = LandId(1);
pub const A: PlayerId = PlayerId(0);
pub const B: PlayerId = PlayerId(1);
pub const TIDE: (&str, &str) = ("LANDS__RING__TIDE", "{ window_ms = 10000, period_ms = 11000 }");
pub const CHANCY: (&str, &str) = ("TACTICS__PLAYER__HIT", "50");

pub struct Visit {
    pub world: World,
    pub told: Vec<(Option<PlayerId>, Dispatch)>,
    epochs: [u32; 2],
}

impl Visit {
    /// Ana and Bo are on the land from tick 0.
    pub fn new(changes: &[(&str, &str)], seed: u64) -> Self {
        let mut world = World::new(Arc::new(rules(changes)));
        world.apply(&<Order>::Seed(seed.into()));
        let gear = world.rules().starting_gear;
        [A, B]
            .into_iter()
            .for_each(|id| world.stage().add_player(id, RING, Vec2::new(3.0, 4.0), gear));
        let mut visit = Self { world, told: Vec::new(), epochs: [0; 2] };
        visit.step(&[(A, Input::Join), (B, Input::Join)]);
        visit
    }

    pub fn step(&mut self, inputs: &[(PlayerId, Input)]) {
        for event in self.world.step(inputs.iter().copied()) {
            if let Event::Placed { player, placement } = event {
                self.epochs[player.index()] = placement.epoch;
            }
        }
        self.told.extend_from_slice(self.world.dispatches());
    }

    /// Runs every tick before `tick`.
    pub fn wait_for(&mut self, tick: u64) {
        (self.world.next_tick()..tick).for_each(|_| self.step(&[]));
    }

    pub fn declare(
        &mut self,
        player: PlayerId,
        round: u32,
        tactic: Option<Tactic>,
    ) -> Option<Refusal> {
        let declaration = Declaration { round, tactic: tactic.unwrap() };
        self.step(&[(player, Input::Declare(declaration))]);
        match self.world.dispatches()[0] {
            (to, Dispatch::Answer { refusal, .. }) if to == Some(player) => refusal,
            _ => panic!("no answer"),
        }
    }

    /// Steps into the gate or the shore beside the spawn.
    pub fn cross(&mut self, player: PlayerId) {
        self.wait_for(self.world.next_tick() + 20);
        let x = if self.world.player(player).unwrap().status.land == RING { 2.4 } else { 6.6 };
        let (epoch, stamp) = (self.epochs[player.index()], self.world.next_tick());
        let pose = Pose { epoch, stamp, pos: Vec2::new(x, 4.0).into(), ..Pose::default() };
        self.step(&[(player, Input::Pose(pose))]);
    }

    pub fn board(&self) -> Board {
        self.world.boards().next().unwrap()
    }

    pub fn row(&self, player: PlayerId) -> Option<FighterRow> {
        self.board().fighter(FighterId::Player(player)).cloned()
    }

    pub fn rounds(&self) -> Vec<Round> {
        let round = |(_, told): &(_, _)| {
            if let Dispatch::Round(it) = told { Some(it.clone()) } else { None }
        };
        self.told.iter().filter_map(round).collect()
    }

    /// Both attack for `rounds` rounds, and `between` runs before each.
    pub fn brawl(&mut self, rounds: u32, mut between: impl FnMut(&mut Self)) -> Vec<Round> {
        for round in 1..=rounds {
            between(self);
            assert_eq!([A, B].map(|player| self.declare(player, round, ATTACK)), [None; 2]);
            self.wait_for(self.world.next_tick() + 100);
        }
        std::mem::take(&mut self.told)
            .into_iter()
            .filter_map(|(_, told)| match told {
                Dispatch::Round(round) => Some(round),
                _ => None,
            })
            .collect()
    }
}
