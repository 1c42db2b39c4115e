//! The world as a script sees it: plain tables, each a copy of how a thing stands now.

use mlua::{Lua, Table};
use tidehost_protocol::{DoorId, EnemyId, LandId, ObjectId, PlayerId, PlayerState};
use tidehost_sim::EnemyFacts;

use crate::Host;
use crate::convert::vector;

/// A table with these fields.
macro_rules! record {
    ($lua:expr; $($name:literal = $value:expr),* $(,)?) => {{
        let table = $lua.create_table_with_capacity(0, [$($name),*].len())?;
        $(table.raw_set($name, $value)?;)*
        table
    }};
}

#[derive(Clone, Copy)]
pub(crate) struct Present<'a> {
    pub lua: &'a Lua,
    pub host: &'a dyn Host,
}

impl Present<'_> {
    /// A player who may be away.
    pub(crate) fn player(self, id: PlayerId) -> mlua::Result<Option<Table>> {
        let (world, rules) = (self.host.world(), self.host.world().rules());
        let Some((facts, (name, key))) = world.player(id).zip(self.host.person(id)) else {
            return Ok(None);
        };
        let (status, materials) = (facts.status, rules.materials.iter().map(String::as_str));
        Ok(Some(record!(self.lua;
            "type" = "player",
            "id" = id.0,
            "key" = key,
            "name" = name.to_string(),
            "land" = self.land_name(status.land),
            "pos" = vector(facts.pos),
            "hp" = status.hp,
            "max_hp" = rules.player.max_hp,
            "is_present" = facts.present,
            "is_downed" = status.state == PlayerState::Downed,
            "weapon" = rules.weapon(status.weapon).name.as_str(),
            "armor" = rules.armor[status.armor.index()].name.as_str(),
            "materials" = self.lua.create_table_from(materials.zip(facts.materials))?,
        )))
    }

    pub(crate) fn enemy(self, id: EnemyId, facts: EnemyFacts) -> mlua::Result<Table> {
        let kind = self.host.world().rules().kind(facts.status.kind);
        Ok(record!(self.lua;
            "type" = "enemy",
            "id" = id.0,
            "kind" = kind.name.as_str(),
            "land" = self.land_name(facts.status.land),
            "pos" = vector(facts.pos),
            "hp" = facts.hp,
            "max_hp" = kind.hp,
            "target" = facts.target.map(|player| player.0),
        ))
    }

    pub(crate) fn object(self, id: ObjectId) -> mlua::Result<Option<Table>> {
        let Some(object) = self.host.world().fixtures().objects.get(&id) else { return Ok(None) };
        Ok(Some(record!(self.lua;
            "type" = "object",
            "id" = id.0,
            "kind" = object.kind.as_str(),
            "land" = self.land_name(object.land),
            "pos" = vector(object.pos),
            "radius" = object.radius,
            "label" = object.label.as_str(),
            "usable" = object.usable,
        )))
    }

    /// A new map may have come since it was cleared, and have fewer camps.
    pub(crate) fn camp(self, land: LandId, at: usize) -> mlua::Result<Option<Table>> {
        let Some(camp) = self.host.world().rules().land(land).camps.get(at) else {
            return Ok(None);
        };
        Ok(Some(record!(self.lua;
            "name" = camp.name.as_deref(),
            "land" = self.land_name(land),
            "pos" = vector(camp.pos),
        )))
    }

    pub(crate) fn region(self, land: LandId, at: usize) -> mlua::Result<Option<Table>> {
        let Some(region) = self.host.world().rules().land(land).regions.get(at) else {
            return Ok(None);
        };
        Ok(Some(record!(self.lua; "name" = region.name.as_str(), "land" = self.land_name(land))))
    }

    pub(crate) fn land(self, id: LandId) -> mlua::Result<Table> {
        let world = self.host.world();
        let map = &world.rules().land(id).map;
        let doors = (0..)
            .map(DoorId)
            .zip(map.doors.iter())
            .map(|(at, door)| (door.name.as_str(), world.is_shut(id, at)));
        Ok(record!(self.lua;
            "name" = map.name.as_str(),
            "size" = vector(map.size),
            "spawn" = vector(map.spawn),
            "is_docked" = map.is_docked(world.next_tick()),
            "shut" = self.lua.create_table_from(doors)?,
        ))
    }

    /// What the config has, by name, with the figures that a game is likely to weigh.
    pub(crate) fn rules(self) -> mlua::Result<Table> {
        let (lua, rules) = (self.lua, self.host.world().rules());
        let (weapons, armor, enemies) =
            (lua.create_table()?, lua.create_table()?, lua.create_table()?);
        for weapon in &rules.weapons {
            let damage = weapon.damage_modifier.times(weapon.damage);
            weapons.raw_set(weapon.name.as_str(), record!(lua; "damage" = damage))?;
        }
        for piece in &rules.armor {
            let reduction = f64::from(piece.damage_reduction.times(10_000)) / 1e4;
            armor.raw_set(piece.name.as_str(), record!(lua; "damage_reduction" = reduction))?;
        }
        for kind in &rules.kinds {
            enemies.raw_set(
                kind.name.as_str(),
                record!(lua; "hp" = kind.hp, "radius" = kind.radius),
            )?;
        }
        Ok(record!(lua;
            "weapons" = weapons,
            "armor" = armor,
            "enemies" = enemies,
            "materials" = lua.create_sequence_from(rules.materials.iter().map(String::as_str))?,
            "lands" = lua.create_sequence_from(rules.lands.iter().map(|land| land.map.name.as_str()))?,
        ))
    }

    fn land_name(&self, land: LandId) -> &str {
        &self.host.world().rules().land(land).map.name
    }
}
