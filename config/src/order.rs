//! Orders by name: the one vocabulary of scripts, the console, the admin API and scenarios.
//!
//! Each is a table, read as a config is and checked against the world as it is now. Whatever passes
//! is safe to apply. `docs/scripting.md` lists the keys.

use std::path::Path;

use tidehost_protocol::limits::{
    MAX_ENEMIES, MAX_HAZARDS, MAX_HP, MAX_OBJECTS, MAX_PLAYER_PROPERTIES, MAX_PROPERTIES,
    MAX_TEXT_BYTES,
};
use tidehost_protocol::{
    Angle, Area, AreaShape, DoorId, EnemyId, EnemyPhase, GameMessage, Holder, KindId, LandId,
    Object, ObjectId, PlayerId, PlayerState, Point, Value, Vec2,
};
use tidehost_sim::{Attack, Hazard, Order, Property, World};
use toml::Table;

use crate::Faults;
use crate::fault::suggestion;
use crate::key::Key;
use crate::keys::new_map;
pub use crate::keys::new_map::count_items as count_map_items;
use crate::layers::Layers;
use crate::limits::{MAX_SPAWNED_ENEMIES, PLACE_INTERVAL_TICKS};
use crate::section::{Section, check_name};
use crate::validator::Validator;
use crate::value::{
    Parse, Parsed, arc, distance, expected, flag, number, one_of, point, radius, show, text, ticks,
    whole,
};

/// What the key `order` can be.
pub const NAMES: &[&str] = &[
    "spawn",
    "remove",
    "transform",
    "slow",
    "heal",
    "place",
    "hazard",
    "add_object",
    "open_door",
    "shut_door",
    "set_map",
    "trade",
    "dock",
    "close",
    "set",
    "send",
];

/// An order that has passed. `R` is that of [`Order`], and no order by name holds one.
#[derive(Clone, Debug, PartialEq)]
pub enum Checked<R> {
    /// A change to the world alone.
    World(Order<R>),
    /// A change to a property, and whether the save is to keep it; with none, as before.
    #[expect(missing_docs)]
    Set { holder: Holder, key: String, property: Option<Property>, is_saved: Option<bool> },
    /// A change to what a player owns. They may still be short of a material.
    Trade(Trade),
    /// A message to one player, or else to all.
    #[expect(missing_docs)]
    Send { player: Option<PlayerId>, message: GameMessage },
}

/// Materials and gear, by their names in the config.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Trade {
    pub player: PlayerId,
    pub spend: Vec<(String, u32)>,
    pub grant: Vec<(String, u32)>,
    pub weapon: Option<String>,
    pub armor: Option<String>,
}

/// Why an order did not pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It could never be carried out: a key, a name or a value is wrong.
    Mistake(Faults),
    /// The world does not allow it now. Perhaps the enemy has died, or the land is away.
    Refused(Faults),
}

/// Reads `table` as an order for `world`. A fault names the order as its file.
pub fn read<R>(mut table: Table, world: &World) -> Result<Checked<R>, Rejection> {
    let named = table.get("order").and_then(toml::Value::as_str);
    let layers = Layers::only(Table::new(), Path::new(named.unwrap_or("order")));
    let [validator, refusals] = [(); 2].map(|()| Validator::new(&layers));
    let checked = Section::read_root(&validator, &mut table, |section| {
        section.require("order");
        let Some(at) = section.optional("order", one_of("order", NAMES)) else {
            section.skip_rest();
            return None;
        };
        Reader { section, world, refusals: &refusals }.order(NAMES[usize::from(at)])
    });
    Faults::check(validator.into_faults()).map_err(Rejection::Mistake)?;
    Faults::check(refusals.into_faults()).map_err(Rejection::Refused)?;
    Ok(checked.expect("an order with no fault is whole"))
}

/// Each method reads all its keys before it gives up on any, so that none is taken for unknown.
struct Reader<'a, 'b> {
    section: &'a mut Section<'b>,
    world: &'a World,
    refusals: &'a Validator<'a>,
}

impl Reader<'_, '_> {
    fn order<R>(&mut self, name: &str) -> Option<Checked<R>> {
        let order = match name {
            "spawn" => self.spawn()?,
            "remove" => self.remove()?,
            "transform" => self.transform()?,
            "slow" => {
                let (enemy, ticks) = (self.enemy(), self.needed("ms", ticks(0)));
                let share = self.needed("factor", number(0.0..=1.0));
                Order::Slow { enemy: enemy?, share: share?, ticks: ticks? }
            }
            "heal" => self.heal()?,
            "place" => self.place()?,
            "hazard" => Order::Hazard(self.hazard()?),
            "add_object" => Order::AddObject(self.object()?),
            "open_door" => self.door(false)?,
            "shut_door" => self.door(true)?,
            "set_map" => self.set_map()?,
            "dock" => Order::Dock(self.tidal_land(false)?),
            "close" => Order::Close(self.tidal_land(true)?),
            "trade" => return self.trade().map(Checked::Trade),
            "set" => return self.set(),
            _ => return self.send(),
        };
        Some(Checked::World(order))
    }

    fn spawn<R>(&mut self) -> Option<Order<R>> {
        let (kind, spot) = (self.kind(), self.spot());
        let (kind, (land, pos)) = (kind?, spot?);
        self.check_welcome(kind, land)?;
        self.hold("order", self.world.spawned_enemies() < MAX_SPAWNED_ENEMIES, || {
            format!("orders can have {MAX_SPAWNED_ENEMIES} enemies in a session at once")
        })?;
        self.hold("order", self.world.enemy_count() < MAX_ENEMIES, || {
            format!("a session can have {MAX_ENEMIES} enemies")
        })?;
        let free = self.world.free_spot(kind, land, pos);
        self.hold("pos", free.is_some(), || format!("there is no room near {}", show(pos)))?;
        Some(Order::Spawn { kind, land, pos: free? })
    }

    fn remove<R>(&mut self) -> Option<Order<R>> {
        match self.has("object") {
            true => self.object_id().map(Order::RemoveObject),
            false => self.enemy().map(Order::RemoveEnemy),
        }
    }

    fn transform<R>(&mut self) -> Option<Order<R>> {
        let (enemy, kind) = (self.enemy(), self.kind());
        self.check_welcome(kind?, self.world.enemy(enemy?)?.status.land)?;
        Some(Order::Transform { enemy: enemy?, kind: kind? })
    }

    fn heal<R>(&mut self) -> Option<Order<R>> {
        let (player, hp) = (self.player(), self.needed("hp", whole(0..=MAX_HP)));
        let is_up = self.world.player(player?)?.status.state != PlayerState::Downed;
        self.hold("player", is_up, || "is down, and only an ally can revive them".into())?;
        Some(Order::Heal { player: player?, hp: hp? })
    }

    fn place<R>(&mut self) -> Option<Order<R>> {
        let (player, spot, rules) = (self.player(), self.spot(), self.world.rules());
        let (player, (land, pos)) = (player?, spot?);
        let fits = rules.land(land).terrain.fits(pos, rules.player.radius);
        self.hold("pos", fits, || format!("a player cannot stand at {}", show(pos)))?;
        // Each placement voids the input that is under way.
        let is_due = |last| last + PLACE_INTERVAL_TICKS <= self.world.next_tick();
        self.hold("player", self.world.player(player)?.moved.is_none_or(is_due), || {
            "can be placed once a second, so that they keep control".into()
        })?;
        Some(Order::Place { player, land, pos })
    }

    fn hazard(&mut self) -> Option<Hazard> {
        let (spot, radius) = (self.spot(), self.needed("radius", radius));
        let section = &mut *self.section;
        let (length, arc_deg) =
            (section.optional("length", distance), section.optional("arc_deg", arc));
        let aim_deg = section.or("aim_deg", 0, number(-360.0..=360.0));
        let warning_ticks = section.or("telegraph_ms", 1000, ticks(Attack::MIN_TELEGRAPH_MS));
        let damage = section.required("damage", whole(0..=MAX_HP));
        let ((land, pos), radius) = (spot?, radius?);

        self.insist("land", land != LandId::HOME, || "nothing can hurt a player at home".into())?;
        self.insist("arc_deg", length.zip(arc_deg).is_none(), || {
            "a hazard is a lane with length or a sector with arc_deg, and not both".into()
        })?;
        let (reach, view) =
            (radius + length.unwrap_or(0.0), self.world.rules().session.view_radius);
        self.insist("radius", reach <= view, || {
            format!(
                "the hazard reaches {reach}, which must be at most session.view_radius ({view})"
            )
        })?;
        self.hold("order", self.world.hazard_count() < MAX_HAZARDS, || {
            format!("a session can have {MAX_HAZARDS} hazards at once")
        })?;
        let (steps, turn) =
            (|units| Point::steps(units) as u16, |deg: f64| Angle::from_radians(deg.to_radians()));
        let shape = match (length, arc_deg) {
            (Some(length), _) => AreaShape::Lane { length: steps(length), radius: steps(radius) },
            (_, Some(deg)) => AreaShape::Sector { range: steps(radius), half_arc: turn(deg / 2.0) },
            _ => AreaShape::Circle { radius: steps(radius) },
        };
        let area = Area { origin: pos.into(), aim: turn(aim_deg), shape };
        Some(Hazard { land, area, warning_ticks, damage })
    }

    fn object(&mut self) -> Option<Object> {
        let land = self.docked_land();
        let object = read_object(self.section, land.unwrap_or_default());
        self.check_on_land(land?, object.pos)?;
        self.hold("order", self.world.fixtures().objects.len() < MAX_OBJECTS, || {
            format!("a session can have {MAX_OBJECTS} objects")
        })?;
        Some(object)
    }

    /// Its land need be named only if another has a door of the same name.
    fn door<R>(&mut self, is_shut: bool) -> Option<Order<R>> {
        let (world, is_named) = (self.world, self.section.peek("land").is_some());
        let (on, name) = (is_named.then(|| self.land()), self.needed("door", text));
        let name = name.filter(|_| on != Some(None))?;
        let lands =
            world.rules().lands_by_id().filter(|&(id, _)| on.is_none_or(|on| on == Some(id)));
        let doors = Vec::from_iter(lands.flat_map(|(id, land)| {
            (0..).zip(&land.map.doors).map(move |(door, it)| (id, DoorId(door), &it.name))
        }));
        let mut found = doors.iter().filter(|door| *door.2 == name);
        let first = found.next();
        self.insist("door", first.is_some(), || {
            let names = Vec::from_iter(doors.iter().map(|door| door.2));
            format!("unknown door {name:?}; {}", suggestion(&name, &names))
        })?;
        self.insist("door", found.next().is_none(), || {
            format!("more than one land has a door named {name:?}, so give the land too")
        })?;
        first.map(|&(land, door, _)| Order::Door { land, door, is_shut })
    }

    fn set_map<R>(&mut self) -> Option<Order<R>> {
        let table =
            |it: &toml::Value| it.as_table().cloned().ok_or_else(|| expected("a table", it));
        let (land, map) = (self.land(), self.needed("map", table));
        let (land, map, rules) = (land?, map?, self.world.rules());
        self.insist("land", rules.land(land).map.tide.is_some(), || {
            "has no tide, so it is always docked, and only a land that is away takes a map".into()
        })?;
        self.hold("land", self.world.is_away(land), || {
            "is docked; give it a map once it has closed".into()
        })?;
        match new_map::read(map, land, rules) {
            Ok(layout) => return Some(Order::SetMap { land, layout: layout.into() }),
            Err(Rejection::Mistake(faults)) => {
                faults.iter().for_each(|it| _ = self.insist("order", false, || it.to_string()));
            }
            Err(Rejection::Refused(faults)) => {
                faults.iter().for_each(|it| _ = self.hold("order", false, || it.to_string()));
            }
        }
        None
    }

    /// Docking a land that holds an encounter starts that again, so it need not be away.
    fn tidal_land(&mut self, must_be_docked: bool) -> Option<LandId> {
        let id = self.land()?;
        let land = self.world.rules().land(id);
        self.insist("land", land.map.tide.is_some(), || {
            "has no tide, so it is always docked".into()
        })?;
        let can_move = land.map.is_docked(self.world.next_tick()) == must_be_docked
            || (!must_be_docked && land.battlefield.is_some());
        let state = if must_be_docked { "away" } else { "docked" };
        self.hold("land", can_move, || format!("is {state} already")).map(|()| id)
    }

    fn trade(&mut self) -> Option<Trade> {
        let (player, rules) = (self.player(), self.world.rules());
        let [spend, grant] = ["spend", "grant"]
            .map(|name| self.section.optional(name, amounts(&rules.materials)).unwrap_or_default());
        let weapons = Vec::from_iter(rules.weapons.iter().map(|weapon| weapon.name.as_str()));
        let armors = Vec::from_iter(rules.armor.iter().map(|armor| armor.name.as_str()));
        let [weapon, armor] =
            self.section.optional("give", gear([&weapons, &armors])).unwrap_or_default();
        Some(Trade { player: player?, spend, grant, weapon, armor })
    }

    fn set<R>(&mut self) -> Option<Checked<R>> {
        let holders = [
            self.has("player").then(|| self.player().map(Holder::Player)),
            self.has("enemy").then(|| self.body().map(Holder::Enemy)),
            self.has("object").then(|| self.object_id().map(Holder::Object)),
        ];
        let (section, world) = (&mut *self.section, self.world);
        let (key, value) = (section.required("key", name), section.optional("value", value));
        let [is_private, is_saved] = ["private", "saved"].map(|name| section.optional(name, flag));

        let mut holders = holders.into_iter().flatten();
        let holder = holders.next().unwrap_or(Some(Holder::Session))?;
        self.insist("order", holders.next().is_none(), || {
            "name at most one of player, enemy and object".into()
        })?;
        self.insist(
            "saved",
            is_saved != Some(true) || matches!(holder, Holder::Session | Holder::Player(_)),
            || "only a property of the session or of a player can be saved".into(),
        )?;
        let old = world.property(holder, &key);
        let is_private = is_private.unwrap_or(old.is_some_and(|old| old.is_private));
        let is_new = value.is_some() && old.is_none();
        self.hold("key", !is_new || world.has_room_for_property(holder), || match holder {
            Holder::Player(_) => format!("a player can have {MAX_PLAYER_PROPERTIES} properties"),
            _ => format!("a session can have {MAX_PROPERTIES} properties besides its players'"),
        })?;
        let property = value.map(|value| Property { value, is_private });
        Some(Checked::Set { holder, key, property, is_saved })
    }

    fn send<R>(&mut self) -> Option<Checked<R>> {
        let player = self.has("player").then(|| self.player()).flatten();
        let (name, value) = (self.needed("name", name), self.section.optional("value", value));
        Some(Checked::Send { player, message: GameMessage { name: name?, value } })
    }

    fn player(&mut self) -> Option<PlayerId> {
        self.id("player", |id| self.world.player(PlayerId(id)).is_some()).map(PlayerId)
    }

    fn enemy(&mut self) -> Option<EnemyId> {
        let id = self.body()?;
        let is_alive = self.world.enemy(id)?.status.phase != EnemyPhase::Dead;
        self.hold("enemy", is_alive, || "is dead".into()).map(|()| id)
    }

    /// An enemy, living or newly dead.
    fn body(&mut self) -> Option<EnemyId> {
        self.id("enemy", |id| self.world.enemy(EnemyId(id)).is_some()).map(EnemyId)
    }

    fn object_id(&mut self) -> Option<ObjectId> {
        let objects = &self.world.fixtures().objects;
        self.id("object", |id| objects.contains_key(&ObjectId(id))).map(ObjectId)
    }

    fn id(&mut self, name: &'static str, exists: impl Fn(u32) -> bool) -> Option<u32> {
        let id = self.needed(name, whole(0..=u32::MAX))?;
        self.hold(name, exists(id), || format!("there is none with the id {id}")).map(|()| id)
    }

    fn has(&self, name: &str) -> bool {
        self.section.peek(name).is_some()
    }

    fn kind(&mut self) -> Option<KindId> {
        let names = Vec::from_iter(self.world.rules().kinds.iter().map(|kind| &kind.name));
        self.needed("kind", one_of("kind of enemy", &names)).map(KindId)
    }

    fn land(&mut self) -> Option<LandId> {
        let names = Vec::from_iter(self.world.rules().lands.iter().map(|land| &land.map.name));
        self.needed("land", one_of("land", &names)).map(LandId)
    }

    fn docked_land(&mut self) -> Option<LandId> {
        let land = self.land()?;
        let is_docked = self.world.rules().land(land).map.is_docked(self.world.next_tick());
        self.hold("land", is_docked, || "is not docked".into()).map(|()| land)
    }

    fn spot(&mut self) -> Option<(LandId, Vec2)> {
        let (land, pos) = (self.docked_land(), self.needed("pos", point));
        self.check_on_land(land?, pos?).and(land.zip(pos))
    }

    fn check_on_land(&self, land: LandId, pos: Vec2) -> Option<()> {
        let size = self.world.rules().land(land).map.size;
        let is_on = (0.0..=size.x).contains(&pos.x) && (0.0..=size.y).contains(&pos.y);
        self.hold("pos", is_on, || {
            format!("{} is off the land, which ends at {}", show(pos), show(size))
        })
    }

    fn check_welcome(&self, kind: KindId, land: LandId) -> Option<()> {
        let (rules, kind) = (self.world.rules(), self.world.rules().kind(kind));
        self.insist("kind", rules.land(land).can_route(kind.radius, &rules.kinds), || {
            format!(
                "the land is too large to find routes for {:?} during play; list that kind in its \
                 reinforcements, which can have max_enemies = 0",
                kind.name
            )
        })?;
        self.insist("kind", land != LandId::HOME || kind.attacks.is_empty(), || {
            format!("home must hold no enemy that attacks, and {:?} does", kind.name)
        })
    }

    fn needed<T>(&mut self, name: &'static str, parse: impl Parse<T>) -> Option<T> {
        self.section.require(name);
        self.section.optional(name, parse)
    }

    /// Finds a mistake in the key `name`, unless the `rule` holds.
    fn insist(&self, name: &str, holds: bool, rule: impl FnOnce() -> String) -> Option<()> {
        if !holds {
            self.section.refuse(&[self.key(name)], rule());
        }
        holds.then_some(())
    }

    /// The same for a rule about the world as it is now.
    fn hold(&self, name: &str, holds: bool, rule: impl FnOnce() -> String) -> Option<()> {
        if !holds {
            self.refusals.refuse(&[self.key(name)], rule());
        }
        holds.then_some(())
    }

    fn key(&self, name: &str) -> Key {
        if name == "order" { Key::default() } else { self.section.key(name) }
    }
}

/// The keys of an object, in an order or on a land.
pub(crate) fn read_object(section: &mut Section, land: LandId) -> Object {
    Object {
        kind: section.required("kind", name),
        label: section.or("label", "", short_text),
        land,
        pos: section.required("pos", point),
        radius: section.or("radius", 0.5, distance),
        usable: section.or("usable", false, flag),
    }
}

fn name(value: &toml::Value) -> Parsed<String> {
    text(value).and_then(|name| check_name(&name).map(|()| name))
}

fn short_text(value: &toml::Value) -> Parsed<String> {
    let too_long = || expected(&format!("at most {MAX_TEXT_BYTES} bytes long"), value);
    Some(text(value)?).filter(|text| text.len() <= MAX_TEXT_BYTES).ok_or_else(too_long)
}

/// What a property or a message holds.
pub(crate) fn value(value: &toml::Value) -> Parsed<Value> {
    match *value {
        toml::Value::Boolean(flag) => Ok(Value::Flag(flag)),
        toml::Value::Integer(whole) => Ok(Value::Number(whole as f64)),
        toml::Value::Float(number) if number.is_finite() => Ok(Value::Number(number)),
        toml::Value::String(_) => short_text(value).map(Value::Text),
        _ => Err(expected("true, false, a finite number or a string", value)),
    }
}

fn amounts(materials: &[String]) -> impl Parse<Vec<(String, u32)>> {
    move |value: &toml::Value| {
        let table = value.as_table().ok_or_else(|| expected("a table of amounts", value))?;
        let amount = |(name, amount): (&String, _)| {
            one_of("material", materials)(&name.as_str().into())?;
            Ok((name.clone(), whole(0..=u32::MAX)(amount)?))
        };
        table.iter().map(amount).collect()
    }
}

/// One name or a list, as a weapon and an armor. A name that is both takes `weapon:` or `armor:`.
fn gear(names: [&[&str]; 2]) -> impl Parse<[Option<String>; 2]> {
    const PREFIXES: [&str; 2] = ["weapon:", "armor:"];
    move |value: &toml::Value| {
        let mut slots = [None, None];
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let typed = text(item)?;
            let bare = |slot: usize| typed.strip_prefix(PREFIXES[slot]).unwrap_or(&typed);
            let slot = match [0, 1].map(|slot| names[slot].contains(&bare(slot))) {
                [true, true] => return Err(format!("put weapon: or armor: before {typed:?}")),
                [false, false] => {
                    return Err(format!(
                        "unknown gear {typed:?}; {}",
                        suggestion(&typed, &names.concat())
                    ));
                }
                [_, is_armor] => usize::from(is_armor),
            };
            if slots[slot].replace(bare(slot).to_owned()).is_some() {
                return Err("a player has one weapon and one armor".into());
            }
        }
        Ok(slots)
    }
}
