//! A small staged scene on the arena, which is 60 × 40 and has its spawn at (15, 15).

use std::sync::Arc;

use tidehost_config::order::{self, Checked};
use tidehost_protocol::{
    Action, Angle, Area, EnemyId, EnemyPhase, Event, KindId, PlayerId, Pose, StampedAction,
    StrikeIntent, Target, Tick, Vec2,
};
use tidehost_sim::{EnemyFacts, Input, Rules, World};

use crate::arena::{ARENA, rules};

pub struct Scene {
    pub world: World,
    pub log: Vec<(Tick, Event)>,
    inputs: Vec<(PlayerId, Input)>,
    players: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Telegraph {
    pub began: Tick,
    pub resolves: Tick,
    pub target: PlayerId,
    pub area: Area,
}

impl Scene {
    /// Players have so much HP that they stay up. `config` is dotted keys.
    pub fn new(config: &str) -> Self {
        Self::with_rules(rules(&format!(
            "player.max_hp = 100_000\nlands.arena.size = [60, 40]\n{config}"
        )))
    }

    pub fn with_rules(rules: Arc<Rules>) -> Self {
        Self { world: World::new(rules), log: Vec::new(), inputs: Vec::new(), players: 0 }
    }

    pub fn player(&mut self, x: f64, y: f64) -> PlayerId {
        let id = PlayerId(self.players);
        self.players += 1;
        self.put(id, x, y);
        self.send(id, Input::Join);
        id
    }

    pub fn put(&mut self, player: PlayerId, x: f64, y: f64) {
        let gear = self.world.rules().starting_gear;
        self.world.stage().add_player(player, ARENA, Vec2::new(x, y), gear);
    }

    /// An enemy that only follows orders.
    pub fn puppet(&mut self, kind: &str, x: f64, y: f64) -> EnemyId {
        let kind = self.kind(kind);
        self.world.stage().add_enemy(kind, ARENA, Vec2::new(x, y))
    }

    pub fn enemy(&mut self, kind: &str, x: f64, y: f64) -> EnemyId {
        let id = self.puppet(kind, x, y);
        self.world.stage().give_brain(id);
        id
    }

    pub fn kind(&self, name: &str) -> KindId {
        KindId(self.world.rules().kinds.iter().position(|kind| kind.name == name).unwrap() as u8)
    }

    pub fn send(&mut self, player: PlayerId, input: Input) {
        self.inputs.push((player, input));
    }

    /// Gives an order by name, which must pass.
    pub fn order(&mut self, toml: &str) {
        match order::read::<Arc<Rules>>(toml.parse().unwrap(), &self.world) {
            Ok(Checked::World(order)) => _ = self.world.apply(&order),
            other => panic!("{toml}: {other:?}"),
        }
    }

    /// Starts an attack on the next tick, and runs that tick.
    pub fn order_attack(&mut self, enemy: EnemyId, target: PlayerId) -> Telegraph {
        self.world.stage().order_attack(enemy, target);
        self.run(1);
        *self.telegraphs(enemy).last().expect("the attack began")
    }

    /// Swings at an enemy, and runs through the tick on which the swing resolves.
    pub fn strike(&mut self, player: PlayerId, enemy: EnemyId) {
        let aim = Angle::of(self.pos(enemy) - self.world.player(player).unwrap().pos);
        let swing_id = self.world.next_tick() as u16;
        self.act(player, Action::Strike(StrikeIntent { swing_id, aim, target: Target::Enemy }));
        self.run(21);
    }

    pub fn kill(&mut self, player: PlayerId, enemy: EnemyId) {
        let Vec2 { x, y } = self.pos(enemy);
        self.put(player, x - 0.5, y);
        self.world.stage().set_enemy_hp(enemy, 1);
        self.strike(player, enemy);
        assert_eq!(self.phase(enemy), EnemyPhase::Dead);
    }

    /// Acts on the next tick, without moving.
    pub fn act(&mut self, player: PlayerId, action: Action) {
        let epoch = self.log.iter().rev().find_map(|(_, event)| match event {
            Event::Placed { player: who, placement } if *who == player => Some(placement.epoch),
            _ => None,
        });
        let (stamp, pos) = (self.world.next_tick(), self.world.player(player).unwrap().pos.into());
        let pose = Pose { epoch: epoch.unwrap_or(1), stamp, pos, ..Pose::default() };
        self.send(player, Input::Act(StampedAction { pose, action }));
    }

    pub fn run(&mut self, ticks: Tick) {
        for _ in 0..ticks {
            let tick = self.world.next_tick();
            self.log.extend(self.world.step(self.inputs.drain(..)).iter().map(|&e| (tick, e)));
        }
    }

    /// Runs up to and including `tick`.
    pub fn run_through(&mut self, tick: Tick) {
        self.run(tick + 1 - self.world.next_tick());
    }

    /// Runs `ticks`, and returns what `watch` saw after each.
    pub fn watch<T>(&mut self, ticks: Tick, mut watch: impl FnMut(&Self) -> T) -> Vec<T> {
        let step = |_| {
            self.run(1);
            watch(self)
        };
        (0..ticks).map(step).collect()
    }

    /// How far an enemy walks in the next `ticks`.
    pub fn walked(&mut self, enemy: EnemyId, ticks: Tick) -> f64 {
        let mut last = self.pos(enemy);
        let step = |scene: &Self| std::mem::replace(&mut last, scene.pos(enemy)).distance(last);
        self.watch(ticks, step).iter().sum()
    }

    pub fn facts(&self, enemy: EnemyId) -> EnemyFacts {
        self.world.enemy(enemy).expect("the enemy is there")
    }

    pub fn pos(&self, enemy: EnemyId) -> Vec2 {
        self.facts(enemy).pos
    }

    pub fn phase(&self, enemy: EnemyId) -> EnemyPhase {
        self.facts(enemy).status.phase
    }

    pub fn is_at(&self, enemy: EnemyId, x: f64, y: f64) -> bool {
        self.pos(enemy).distance(Vec2::new(x, y)) < 0.01
    }

    pub fn facing(&self, enemy: EnemyId) -> Vec2 {
        Angle::from(self.world.view().enemy(enemy).unwrap().facing).unit()
    }

    pub fn living(&self) -> Vec<EnemyId> {
        let enemies = self.world.view().enemies.iter();
        enemies.filter(|enemy| enemy.status.phase != EnemyPhase::Dead).map(|e| e.id).collect()
    }

    pub fn telegraphs(&self, by: EnemyId) -> Vec<Telegraph> {
        let of_enemy = |&(began, event): &(Tick, Event)| match event {
            Event::Telegraph { enemy, target, warning_ticks, active_ticks, area, .. }
                if enemy == by =>
            {
                Some(Telegraph {
                    began,
                    resolves: began + warning_ticks + active_ticks,
                    target,
                    area,
                })
            }
            _ => None,
        };
        self.log.iter().filter_map(of_enemy).collect()
    }

    /// The ticks on which a player was hit.
    pub fn hits(&self, on: PlayerId) -> Vec<Tick> {
        let is_hit =
            |event: &Event| matches!(event, Event::PlayerHit { player, .. } if *player == on);
        self.log.iter().filter(|(_, event)| is_hit(event)).map(|&(tick, _)| tick).collect()
    }
}
