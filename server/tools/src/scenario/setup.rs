//! Sets the scene in a session of this process, gives enemies their orders, and watches the host.

use std::collections::VecDeque;
use std::sync::Arc;

use tidehost_config::scenario::{Order, Scenario, Scene, Subject};
use tidehost_host::session::{Session, SessionHooks};
use tidehost_protocol::limits::MAX_DURATION_TICKS;
use tidehost_protocol::{EnemyId, Identity, PlayerId, Rulebook, Tick, Tide};
use tidehost_sim::{Rules, Stage, World};

use super::observer::Observer;
use super::run::Run;

/// A session in which time 0 is the tick `zero`. The ticks before it are for the players to get in.
pub(super) fn set_up(
    Scenario { scene, script, .. }: &Scenario,
    zero: Tick,
    seed: u64,
    identity: impl Fn(usize) -> Identity,
) -> (Session, Arc<Run>) {
    let enemy_names = scene.enemies.iter().map(|enemy| enemy.name.clone()).collect();
    let run = Arc::new(Run::local(script.clone(), enemy_names, zero));
    let mut orders: Vec<_> = (0..)
        .zip(&scene.enemies)
        .flat_map(|(id, enemy)| {
            enemy.orders.iter().map(move |&(at, order)| (at, EnemyId(id), order))
        })
        .collect();
    orders.sort_by_key(|&(at, ..)| at);

    let hooks = SceneHooks {
        scene: scene.clone(),
        rulebook: scene.rules.rulebook(),
        orders: orders.into(),
        actions_lost: vec![0; script.parts.len()],
        observer: Observer::new(run.clone(), None),
        run: run.clone(),
    };
    let mut session =
        Session::new(Arc::new(held_until(zero, &scene.rules))).seeded(seed).with_hooks(hooks);
    for (index, part) in script.parts.iter().enumerate() {
        session.reserve(identity(index), part.name.clone());
    }
    (session, run)
}

/// No land docks before time 0, so its tide and its camps start from there.
fn held_until(zero: Tick, rules: &Rules) -> Rules {
    const ALWAYS: Tide =
        Tide { dock_at: 0, window_ticks: MAX_DURATION_TICKS, period_ticks: MAX_DURATION_TICKS };
    let mut rules = rules.clone();
    for land in rules.lands.iter_mut().skip(1) {
        let tide = land.map.tide.get_or_insert(ALWAYS);
        tide.dock_at = (tide.dock_at + zero).min(MAX_DURATION_TICKS);
    }
    rules
}

struct SceneHooks {
    scene: Scene,
    rulebook: Rulebook,
    orders: VecDeque<(Tick, EnemyId, Order)>,
    /// By part, as last noted.
    actions_lost: Vec<u32>,
    observer: Observer,
    run: Arc<Run>,
}

impl SessionHooks for SceneHooks {
    fn before_tick(&mut self, world: &mut World) {
        let tick = world.next_tick();
        let stage = &mut world.stage();
        if tick == 0 {
            self.place_everything(stage);
        }
        let Some(time) = self.run.time(tick) else { return };
        if time == 0 {
            self.start_scene(stage);
        }
        while let Some((_, enemy, order)) = self.orders.pop_front_if(|(at, ..)| *at <= time) {
            match order {
                Order::Attack(part) => {
                    let text = "is told to attack, which it does if it is idle";
                    self.run.log(time, Subject::Enemy(enemy.index()), text);
                    stage.order_attack(enemy, PlayerId(part as u32));
                }
                Order::WalkTo(goal) => stage.order_walk(enemy, goal),
            }
        }
    }

    fn after_tick(&mut self, world: &World) {
        let Some(time) = self.run.time(world.view().tick) else { return };
        // A refusal is silent in a game, but it is often why an expectation fails.
        for body in &world.view().players {
            let (part, lost) = (body.id.index(), body.status.actions_lost);
            if std::mem::replace(&mut self.actions_lost[part], lost) < lost {
                let text = "has an action refused, or found stale";
                self.run.log(time, Subject::Player(part), text);
            }
        }
        for &event in world.events() {
            self.observer.count(event);
            self.run.log_event(time, event, &self.rulebook);
        }
        if !world.dispatches().is_empty() {
            let boards: Vec<_> = world.boards().collect();
            for (to, dispatch) in world.dispatches() {
                self.observer.hear(dispatch, *to, &boards, Some(time));
            }
        }
        self.observer.look(time, world);
    }
}

impl SceneHooks {
    /// Before any camp musters, so that ids follow the file.
    fn place_everything(&self, stage: &mut Stage) {
        for (id, player) in (0..).map(PlayerId).zip(&self.scene.players) {
            stage.add_player(id, player.land, player.pos, player.gear);
            for &(material, amount) in &player.materials {
                stage.set_material(id, material, amount);
            }
        }
        for enemy in &self.scene.enemies {
            let id = stage.add_enemy(enemy.kind, enemy.land, enemy.pos);
            stage.set_meter(id, enemy.meter);
            if let Some(hp) = enemy.hp {
                stage.set_enemy_hp(id, hp);
            }
        }
        for &(land, site) in &self.scene.nodes {
            stage.add_node(land, site);
        }
        self.set_hp(stage);
    }

    fn start_scene(&self, stage: &mut Stage) {
        // Whoever waited at home has healed meanwhile.
        self.set_hp(stage);
        for (id, _) in (0..).zip(&self.scene.enemies).filter(|(_, enemy)| enemy.has_brain) {
            stage.give_brain(EnemyId(id));
        }
    }

    fn set_hp(&self, stage: &mut Stage) {
        for (id, player) in (0..).zip(&self.scene.players) {
            stage.set_player_hp(PlayerId(id), player.hp);
        }
    }
}
