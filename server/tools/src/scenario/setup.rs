//! Sets the scene in a session of this process, gives enemies their orders, and watches the host.

use std::collections::VecDeque;
use std::sync::Arc;

use tidehost_config::scenario::{EventKind, Order, Scenario, Scene, Subject, TimedOrder};
use tidehost_host::session::{Session, SessionHooks, load_script};
use tidehost_protocol::limits::MAX_DURATION_TICKS;
use tidehost_protocol::{EnemyId, Fixtures, Identity, PlayerId, Rulebook, TICK_MS, Tick, Tide};
use tidehost_sim::{Rules, Stage, Trigger, World};

use super::observer::Observer;
use super::run::Run;

/// A session in which time 0 is the tick `zero`. The ticks before it are for the players to get in.
pub(super) fn set_up(
    Scenario { scene, script, scripted, .. }: &Scenario,
    zero: Tick,
    seed: u64,
    identity: impl Fn(usize) -> Identity,
) -> (Session, Arc<Run>) {
    let run = Arc::new(Run::local(script.clone(), zero, seed));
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
        enemy_steps: orders.into(),
        orders: scene.orders.clone().into(),
        script_errors: 0,
        fixtures: Fixtures::default(),
        actions_lost: vec![0; script.parts.len()],
        observer: Observer::new(run.clone(), None),
        run: run.clone(),
    };
    // A test can expect that an object which the script speaks of never comes.
    let files = scripted.iter().flat_map(|config| &config.script).map(|file| &file.text);
    for text in files.chain([&hooks.rulebook.meta]) {
        let spoken_of = script.things.iter().enumerate().filter(|(_, name)| text.contains(*name));
        run.results().known.extend(spoken_of.map(|(at, _)| Subject::Object(at)));
    }
    let loaded = scripted.as_ref().map_or(Ok(None), load_script);
    let loaded = loaded.map_err(|faults| run.results().mishaps.push(faults.to_string()));
    // As in a real session, the script starts with the lands docked and their camps filled.
    let mut session = Session::new(Arc::new(held_until(zero, &scene.rules)))
        .with_script(loaded.unwrap_or_default())
        .script_held_until(zero + 1)
        .seeded(seed)
        .with_hooks(hooks);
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
    enemy_steps: VecDeque<(Tick, EnemyId, Order)>,
    orders: VecDeque<TimedOrder>,
    /// How many of the game's script's errors have been noted.
    script_errors: usize,
    /// As last noted.
    fixtures: Fixtures,
    /// By part, as last noted.
    actions_lost: Vec<u32>,
    observer: Observer,
    run: Arc<Run>,
}

impl SessionHooks for SceneHooks {
    fn before_tick(&mut self, session: &mut Session) {
        let tick = session.world().next_tick();
        if tick == 0 {
            self.equip_players(session);
            self.place_everything(&mut session.stage());
        }
        if let Some(time) = self.run.time(tick.saturating_sub(1)) {
            for error in session.script_errors().iter().skip(self.script_errors) {
                let mishap = format!("the script failed at {} ms: {error}", time * TICK_MS);
                self.run.results().mishaps.push(mishap);
            }
            self.script_errors = session.script_errors().len();
        }
        let Some(time) = self.run.time(tick) else { return };
        if time == 0 {
            self.start_scene(&mut session.stage());
        }
        while let Some(order) = self.orders.pop_front_if(|order| order.at <= time) {
            self.run.give(&order, session);
        }
        let mut stage = session.stage();
        while let Some((_, enemy, order)) = self.enemy_steps.pop_front_if(|(at, ..)| *at <= time) {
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
        self.note_enemies(world);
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
        for trigger in world.triggers() {
            self.note_trigger(time, trigger, world);
        }
        let before = std::mem::replace(&mut self.fixtures, world.fixtures().clone());
        for change in self.fixtures.changes_since(&before) {
            self.run.log_change(time, change);
        }
        if !world.dispatches().is_empty() {
            let boards: Vec<_> = world.boards().collect();
            for (to, dispatch) in world.dispatches() {
                self.observer.hear(dispatch, *to, &boards, Some(time));
            }
        }
        self.note_names(world);
        self.observer.look(time, world);
    }
}

impl SceneHooks {
    /// A trade goes by the session's ledger, so that has to hold what the scene gives.
    fn equip_players(&self, session: &mut Session) {
        let rules = &self.scene.rules;
        for (id, player) in (0..).map(PlayerId).zip(&self.scene.players) {
            session.stage().add_player(id, player.land, player.pos, player.gear);
            let weapon = format!("weapon:{}", rules.weapon(player.gear.weapon).name);
            let armor = format!("armor:{}", rules.armor[player.gear.armor.index()].name);
            let amounts = player.materials.iter();
            let grant = amounts.map(|&(id, n)| (rules.materials[id.index()].clone(), n.into()));
            let (player, grant) = (id.0, toml::Table::from_iter(grant));
            let trade = toml::toml! { order = "trade" player = player give = [weapon, armor] grant = grant };
            if let Err(why) = session.give(trade) {
                self.run.results().mishaps.push(format!("player[{player}] was refused: {why}"));
            }
        }
    }

    /// Before any camp musters, so that ids follow the file.
    fn place_everything(&self, stage: &mut Stage) {
        for (enemy, known) in self.scene.enemies.iter().zip(&self.run.enemy_ids) {
            let id = *known.get_or_init(|| stage.add_enemy(enemy.kind, enemy.land, enemy.pos));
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

    /// A camp is noted while its member lives, since the dead belong to none.
    fn note_enemies(&self, world: &World) {
        let (run, groups) = (&self.run, &mut self.run.results().groups);
        for enemy in &world.view().enemies {
            let kind = &world.rules().kind(enemy.status.kind).name;
            let camp =
                || world.camp_of(enemy.id).and_then(|camp| camp.name.clone()).unwrap_or_default();
            let (known_kind, _) = groups.entry(enemy.id).or_insert_with(|| (String::new(), camp()));
            if known_kind != kind {
                known_kind.clone_from(kind);
                let mut named = run.script.enemies.iter().zip(&run.enemy_ids);
                let first = named.find(|(it, _)| it.is_first_of_kind && it.name == *kind);
                first.map(|(_, id)| id.set(enemy.id));
            }
        }
    }

    /// A script can bring new maps and objects, so their names can be checked only against the run.
    fn note_names(&self, world: &World) {
        let lands = || world.rules().lands.iter();
        for (at, name) in self.run.script.things.iter().enumerate() {
            let mut camps = lands().flat_map(|land| &land.camps);
            let mut doors = lands().flat_map(|land| &land.map.doors);
            let mut objects = lands().flat_map(|land| &land.objects);
            let is_object = objects.any(|it| it.kind == *name || it.label == *name)
                || !self.run.objects(name, world.fixtures()).is_empty();
            let found = [
                camps.any(|it| it.name.as_ref() == Some(name)).then_some(Subject::Camp(at)),
                doors.any(|it| it.name == *name).then_some(Subject::Door(at)),
                is_object.then_some(Subject::Object(at)),
            ];
            self.run.results().known.extend(found.into_iter().flatten());
        }
    }

    fn note_trigger(&self, time: Tick, trigger: &Trigger, world: &World) {
        let (player, text) = match *trigger {
            Trigger::CampCleared { land, camp } => {
                let name = world.rules().land(land).camps[camp].name.as_deref();
                if let Some(camp) = name.and_then(|name| self.run.thing(name)).map(Subject::Camp) {
                    self.observer.tally(EventKind::Cleared, camp);
                    self.run.log(time, camp, "is cleared");
                }
                return;
            }
            Trigger::Entered { player, .. } => (player, "enters a region".into()),
            Trigger::Touched { player, object } => (player, format!("touches object {}", object.0)),
            Trigger::Interacted { player, object } => (player, format!("uses object {}", object.0)),
        };
        self.run.player(player).inspect(|&player| self.run.log(time, player, &text));
    }

    fn set_hp(&self, stage: &mut Stage) {
        for (id, player) in (0..).zip(&self.scene.players) {
            stage.set_player_hp(PlayerId(id), player.hp);
        }
    }
}
