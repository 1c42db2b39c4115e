//! Who and what stands where at time 0.

use tidehost_protocol::limits::{MAX_ENEMIES, MAX_HP, MAX_NAMED_THINGS, MAX_NODES};
use tidehost_protocol::{ArmorId, KindId, LandId, MaterialId, Rect, Tick, Vec2, WeaponId};
use tidehost_sim::{Decimal, Gear, NodeSite, Rules};

use super::names::{Names, NodeChoice, materials, name};
use super::order::TimedOrder;
use super::step::{self, Order};
use crate::limits::{MAX_COUNT, MAX_SCRIPT_ITEMS};
use crate::section::Section;
use crate::value::{decimal, flag, number, one_of, point, show, text, whole};

/// The keys of a `[[player]]` that set the scene.
pub(super) const PLAYER_KEYS: &[&str] = &["pos", "land", "hp", "weapon", "armor", "materials"];

/// The world of a scenario. Ids follow the order of each list.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct Scene {
    pub rules: Rules,
    pub players: Vec<PlayerPlacing>,
    pub enemies: Vec<EnemyPlacing>,
    pub nodes: Vec<(LandId, NodeSite)>,
    pub orders: Vec<TimedOrder>,
    /// Places are not held against lands that are faulty themselves.
    is_ground_sound: bool,
}

/// A `[[player]]`, less its script.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct PlayerPlacing {
    pub land: LandId,
    pub pos: Vec2,
    pub hp: u32,
    pub gear: Gear,
    pub materials: Vec<(MaterialId, u32)>,
}

/// An `[[enemy]]`.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct EnemyPlacing {
    pub name: String,
    pub kind: KindId,
    pub land: LandId,
    pub pos: Vec2,
    /// Its kind's, if none.
    pub hp: Option<u32>,
    pub meter: Decimal,
    pub has_brain: bool,
    pub orders: Vec<(Tick, Order)>,
}

impl Scene {
    pub(super) fn new(rules: Rules, is_ground_sound: bool) -> Self {
        let (players, enemies, nodes, orders) = Default::default();
        Self { rules, players, enemies, nodes, orders, is_ground_sound }
    }

    pub(super) fn read_player(&mut self, section: &mut Section, names: &Names) {
        let (land, pos) = self.place(section, names, true);
        let Rules { weapons, armor, starting_gear, player, .. } = &self.rules;
        let weapons: Vec<_> = weapons.iter().map(|weapon| &weapon.name).collect();
        let armor: Vec<_> = armor.iter().map(|armor| &armor.name).collect();
        let weapon = section.optional("weapon", one_of("weapon", &weapons));
        let armor = section.optional("armor", one_of("armor", &armor));
        let gear = Gear {
            weapon: weapon.map_or(starting_gear.weapon, WeaponId),
            armor: armor.map_or(starting_gear.armor, ArmorId),
        };
        let most_hp = if self.is_ground_sound { player.max_hp } else { MAX_HP };
        let hp = section.optional("hp", whole(1..=most_hp)).unwrap_or(player.max_hp);
        let carried = section.optional("materials", materials).unwrap_or_default().into_iter();
        let materials = carried
            .map(|(name, amount)| (self.material(section, "materials", name), amount))
            .collect();
        self.players.push(PlayerPlacing { land, pos, hp, gear, materials });
    }

    pub(super) fn read_enemies_and_nodes(&mut self, root: &mut Section, names: &Names) {
        self.enemies = root.tables("enemy", MAX_ENEMIES, |section| self.enemy(section, names));
        let taken: usize = self.rules.lands.iter().map(|land| land.nodes.len()).sum();
        self.nodes = root.tables("node", MAX_NODES.saturating_sub(taken), |section| {
            section.optional("name", name);
            let (land, pos) = self.place(section, names, false);
            let material = section.optional("material", name).map(|name| name.to_string());
            section.require("material");
            let material = self.material(section, "material", material.unwrap_or_default());
            let charges = section.or("charges", 3, whole(0..=MAX_COUNT));
            (land, NodeSite { pos, material, charges, amount: 1 })
        });
    }

    fn enemy(&self, section: &mut Section, names: &Names) -> EnemyPlacing {
        let kinds: Vec<_> = self.rules.kinds.iter().map(|kind| &kind.name).collect();
        let kind = section.optional("kind", one_of("kind of enemy", &kinds)).map(KindId);
        section.require("kind");
        let is_harmless = kind.is_some_and(|kind| self.rules.kind(kind).attacks.is_empty());
        let orders = section.tables("script", MAX_SCRIPT_ITEMS, |section| {
            let order = step::enemy(section, names);
            if is_harmless {
                section.forbid("attack", "this kind of enemy has no attack");
            }
            order
        });
        let (land, pos) = self.place(section, names, false);
        let kind_name = kind.map_or("", |kind| kinds[kind.index()]);
        EnemyPlacing {
            name: section.optional("name", name).map_or(kind_name.into(), |name| name.to_string()),
            kind: kind.unwrap_or_default(),
            land,
            pos,
            hp: section.optional("hp", whole(1..=MAX_HP)),
            meter: section.or("meter", 0, decimal(number(0.0..=Decimal::MAX))),
            has_brain: section.or("brain", false, flag),
            orders: orders.into_iter().flatten().collect(),
        }
    }

    /// A player starts at the spawn unless told otherwise, and cannot stand in water.
    fn place(&self, section: &mut Section, names: &Names, is_player: bool) -> (LandId, Vec2) {
        let land = section.optional("land", one_of("land", names.lands.as_deref().unwrap_or(&[])));
        let arena = self.rules.lands_by_id().find(|(_, land)| land.map.name == "arena");
        let land = land.map(LandId).or(arena.map(|(id, _)| id)).unwrap_or_default();
        let pos = section.optional("pos", point);
        if !is_player {
            section.require("pos");
        }
        if !self.is_ground_sound {
            return (land, Vec2::ZERO);
        }
        let map = &self.rules.land(land).map;
        let Some(pos) = pos else { return (land, map.spawn) };
        let is_in = |rects: &[Rect]| rects.iter().any(|rect| rect.contains(pos));
        let faults = [
            (!is_in(&[Rect::spanning(Vec2::ZERO, map.size)]), "off the map"),
            (is_in(&map.walls), "inside a wall"),
            (is_player && is_in(&map.water), "in water"),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|(applies, _)| *applies) {
            let keys = [section.key("pos"), section.key("land")];
            section.refuse(&keys, format!("{} is {fault} on {}", show(pos), map.name));
        }
        (land, pos)
    }

    fn material(&mut self, section: &Section, key: &str, name: String) -> MaterialId {
        let known = &mut self.rules.materials;
        if !known.contains(&name) {
            match known.len() < MAX_NAMED_THINGS {
                true => known.push(name.clone()),
                false => section.reject(key, format!("makes over {MAX_NAMED_THINGS} materials")),
            }
        }
        MaterialId(known.iter().position(|known| *known == name).unwrap_or(0) as u8)
    }
}

/// Refuses each of `keys` that is there, since no client can set a scene.
pub(super) fn forbid(section: &mut Section, keys: &[&'static str]) {
    const RULE: &str =
        "a bot cannot set a live host's scene; remove this, or use `tidehost scenario`";
    for key in keys {
        section.optional(key, |_: &toml::Value| Err::<(), _>(RULE.into()));
    }
}

/// A `[[node]]` that only gives a name to one of a live host's.
pub(super) fn live_node(section: &mut Section) -> NodeChoice {
    section.required("name", text);
    forbid(section, &["land", "material", "charges"]);
    NodeChoice::Near(section.required("pos", point))
}
