//! Orders: every change to a running world that is not a player's input.

use std::borrow::Borrow;
use std::mem::discriminant;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidehost_protocol::{
    ArmorId, DoorId, EnemyId, EpochCause, Holder, KindId, LandId, Object, ObjectId, PlayerId, Tick,
    Tide, Vec2, WeaponId,
};

use crate::tactics::{Battlefield, Seed};
use crate::world::{State, TickContext};
use crate::{
    EnemyKind, Gear, Hazard, Land, Layout, Property, Rules, Staging, World, doors, hazard,
};

/// A change that the host makes between two ticks. The orders and the [`Input`](crate::Input)s of
/// each tick are all that a replay needs.
///
/// `R` holds a set of [`Rules`] in whatever form its owner can store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Order<R = Arc<Rules>> {
    /// Sets all that a player owns, with `materials` by id. The player may be away, or yet to join.
    Outfit { player: PlayerId, weapon: WeaponId, armor: ArmorId, materials: Vec<u32> },
    /// Starts a land's window on the next tick. Its tide goes on from there.
    Dock(LandId),
    /// Ends a land's window on the next tick. Its tide goes on from there.
    Close(LandId),
    /// Swaps in rules that have no [`Rules::fixed_differences`]. Tides, doors and maps stay as
    /// orders left them.
    Retune(R),
    /// Sets what the encounters that begin from now on roll from.
    Seed(Seed),
    /// Adds an enemy that belongs to no camp.
    Spawn { kind: KindId, land: LandId, pos: Vec2 },
    /// Takes an enemy away, with no death.
    RemoveEnemy(EnemyId),
    /// Changes an enemy's kind once no attack of its is under way. It keeps its share of HP.
    Transform { enemy: EnemyId, kind: KindId },
    /// Has an enemy walk at this `share` of its speed for a time.
    Slow { enemy: EnemyId, share: f64, ticks: Tick },
    /// Adds to the HP of a player who is not down.
    Heal { player: PlayerId, hp: u32 },
    /// Puts a player somewhere.
    Place { player: PlayerId, land: LandId, pos: Vec2 },
    /// Announces damage on an area.
    Hazard(Hazard),
    /// Adds an object, which lasts until its land closes.
    AddObject(Object),
    /// Takes an object away.
    RemoveObject(ObjectId),
    /// Sets a property, or with none removes it.
    Set { holder: Holder, key: String, property: Option<Property> },
    /// Shuts or opens a door, until its land next closes.
    Door { land: LandId, door: DoorId, is_shut: bool },
    /// Replaces the map of a land that [is away](World::is_away).
    SetMap { land: LandId, layout: Box<Layout> },
    /// Sets the scene of a scenario, a benchmark or a test.
    Stage(Staging),
}

/// What an order has made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Outcome {
    Done,
    Enemy(EnemyId),
    Object(ObjectId),
}

impl World {
    /// Carries out an order before the next tick. Its ids are trusted, as the rules' are.
    pub fn apply<R: Borrow<Arc<Rules>>>(&mut self, order: &Order<R>) -> Outcome {
        match *order {
            Order::Outfit { player, weapon, armor, ref materials } => {
                let player = self.state.players.get_or_insert(player, &self.rules);
                player.equip(Gear { weapon, armor }, &self.rules, self.next_tick);
                player.materials.copy_from_slice(materials);
            }
            Order::Dock(land) => self.move_tide(land, |_| 0),
            Order::Close(land) => {
                self.move_tide(land, |tide| tide.period_ticks - tide.window_ticks);
            }
            Order::Retune(ref rules) => self.retune(rules.borrow().clone()),
            Order::Stage(staging) => return self.apply_staging(staging),
            Order::Seed(seed) => self.state.encounters.seed = seed,
            Order::Spawn { kind, land, pos } => {
                let id =
                    self.early(|state, ctx| state.enemies.spawn_by_order(kind, (land, pos), ctx));
                return Outcome::Enemy(id);
            }
            Order::RemoveEnemy(id) => self.early(|state, ctx| state.enemies.remove(id, ctx)),
            Order::Transform { enemy, kind } => {
                self.early(|state, ctx| state.enemies.transform(enemy, kind, ctx));
            }
            Order::Slow { enemy, share, ticks } => {
                self.state.enemies.slow(enemy, share, self.next_tick + ticks);
            }
            Order::Heal { player, hp } => self.state.players[player].heal_by(hp, &self.rules),
            Order::Place { player, land, pos } => self.early(|state, ctx| {
                state.players[player].moved = Some(ctx.tick);
                state.players[player].arrive_at((land, pos), EpochCause::Moved, ctx);
            }),
            Order::Hazard(hazard) => self.early(|state, ctx| hazard::announce(state, hazard, ctx)),
            Order::AddObject(ref object) => {
                return Outcome::Object(self.state.add_object(object.clone()));
            }
            Order::RemoveObject(id) => self.state.remove_object(id),
            Order::Set { holder, ref key, ref property } => {
                self.state.set_property(holder, key, property.clone());
            }
            Order::Door { land, door, is_shut } => self.set_door(land, door, is_shut),
            Order::SetMap { land, ref layout } => self.set_map(land, layout),
        }
        Outcome::Done
    }

    /// Makes a change as if the next tick had begun with it.
    pub(crate) fn early<T>(&mut self, change: impl FnOnce(&mut State, &mut TickContext) -> T) -> T {
        let Self { rules, state, next_tick, .. } = self;
        let (mut events, mut triggers) = Default::default();
        let ctx = &mut TickContext {
            tick: *next_tick,
            rules,
            events: &mut events,
            triggers: &mut triggers,
        };
        let made = change(state, ctx);
        state.early_events.append(&mut events);
        state.early_triggers.append(&mut triggers);
        made
    }

    /// Makes the land dock next after `wait` ticks. A land with no tide stays as it is.
    fn move_tide(&mut self, land: LandId, wait: impl FnOnce(Tide) -> u64) {
        let (map, tick) = (&self.rules.land(land).map, self.next_tick());
        let Some(tide) = map.tide else { return };
        if tick.checked_sub(1).is_some_and(|last| map.is_docked(last)) {
            self.state.sent_away.push(land);
        }
        // The remainder gives the same schedule, and stays within what the wire allows.
        let dock_at = (tick + wait(tide)) % tide.period_ticks;
        Arc::make_mut(&mut self.rules).lands[land.index()].map.tide =
            Some(Tide { dock_at, ..tide });
    }

    fn retune(&mut self, mut rules: Arc<Rules>) {
        for (id, land) in self.rules.lands_by_id() {
            if rules.land(id).map.tide != land.map.tide {
                Arc::make_mut(&mut rules).lands[id.index()].map.tide = land.map.tide;
            }
            if land.is_replaced {
                let new = &mut Arc::make_mut(&mut rules).lands[id.index()];
                new.replace_layout(land.layout(), land.terrain.clone());
            } else if self.state.enemies.has_own_roadmaps(id) {
                Arc::make_mut(&mut rules).lands[id.index()].terrain = land.terrain.clone();
            }
            doors::set_shut_doors(&mut rules, id, land.terrain.shut_doors());
        }
        self.state.players.iter_mut().for_each(|player| player.cap_hp(rules.player.max_hp));
        self.state.encounters.retune(&rules);
        if rules.is_format_1() {
            self.state.enemies.reread_attacks(&rules);
        }
        self.rules = rules;
    }
}

impl Rules {
    /// What `new` changes that a running world is built on, in the config's words.
    pub fn fixed_differences(&self, new: &Self) -> Vec<String> {
        let lists = self.names().into_iter().zip(new.names());
        let lists = lists.filter(|(old, new)| old != new);
        let mut found: Vec<_> =
            lists.map(|((list, _), _)| format!("the names or the order of the {list}")).collect();
        if !found.is_empty() {
            return found;
        }
        found.extend((self.game != new.game).then(|| "game.name or game.version".into()));
        found.extend((self.player.radius != new.player.radius).then(|| "player.radius".into()));
        for (old, new) in self.kinds.iter().zip(&new.kinds) {
            let styles = |kind: &EnemyKind| {
                Vec::from_iter(kind.attacks.iter().map(|it| discriminant(&it.attack.style)))
            };
            let attacks = if old.attacks.len().max(new.attacks.len()) > 1 {
                "attacks"
            } else {
                "attack.kind"
            };
            let keys =
                [("radius", old.radius != new.radius), (attacks, styles(old) != styles(new))];
            let changed = keys.into_iter().filter(|&(_, differs)| differs);
            found.extend(changed.map(|(key, _)| format!("enemies.{}.{key}", old.name)));
        }
        let lands = self.lands.iter().zip(&new.lands).filter(|(old, new)| !old.is_laid_out_as(new));
        found.extend(lands.map(|(land, _)| format!("lands.{}", land.map.name)));
        found
    }

    /// The lists that ids point into.
    fn names(&self) -> [(&str, Vec<&String>); 5] {
        [
            ("weapons", self.weapons.iter().map(|weapon| &weapon.name).collect()),
            ("armor", self.armor.iter().map(|armor| &armor.name).collect()),
            ("enemies", self.kinds.iter().map(|kind| &kind.name).collect()),
            ("materials", self.materials.iter().collect()),
            ("lands", self.lands.iter().map(|land| &land.map.name).collect()),
        ]
    }
}

impl Land {
    fn is_laid_out_as(&self, other: &Self) -> bool {
        (self.layout(), &self.reinforcements) == (other.layout(), &other.reinforcements)
            && self.battlefield.as_deref().map(Battlefield::layout)
                == other.battlefield.as_deref().map(Battlefield::layout)
    }
}
