//! The orders that change enemies, players and lands. These checks keep the locked rules.

use std::collections::BTreeSet;

use tidehost_protocol::limits::{MAX_ENEMIES, MAX_HAZARDS, MAX_HP, MAX_OBJECTS};
use tidehost_protocol::{Angle, Area, AreaShape, DoorId, LandId, Object, PlayerState, Point};
use tidehost_sim::{Attack, Hazard, Order};

use super::{Reader, Rejection};
use crate::fault::suggestion;
use crate::keys::new_map;
use crate::limits::{MAX_SPAWNED_ENEMIES, PLACE_INTERVAL_TICKS};
use crate::section::Section;
use crate::value::{
    arc, distance, expected, flag, name, number, point, radius, short_text, show, text, ticks,
    whole,
};

impl Reader<'_, '_> {
    pub(super) fn spawn<R>(&mut self) -> Option<Order<R>> {
        let (kind, spot) = (self.kind(), self.spot());
        let (kind, (land, pos)) = (kind?, spot?);
        self.check_kind_on(kind, land)?;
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

    pub(super) fn remove<R>(&mut self) -> Option<Order<R>> {
        match self.has("object") {
            true => self.object_id().map(Order::RemoveObject),
            false => self.enemy().map(Order::RemoveEnemy),
        }
    }

    pub(super) fn transform<R>(&mut self) -> Option<Order<R>> {
        let (enemy, kind) = (self.enemy(), self.kind());
        self.check_kind_on(kind?, self.world.enemy(enemy?)?.status.land)?;
        Some(Order::Transform { enemy: enemy?, kind: kind? })
    }

    pub(super) fn heal<R>(&mut self) -> Option<Order<R>> {
        let (player, hp) = (self.player(), self.needed("hp", whole(0..=MAX_HP)));
        let is_up = self.world.player(player?)?.status.state != PlayerState::Downed;
        self.hold("player", is_up, || "is down, and only an ally can revive them".into())?;
        Some(Order::Heal { player: player?, hp: hp? })
    }

    pub(super) fn place<R>(&mut self) -> Option<Order<R>> {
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

    pub(super) fn hazard(&mut self) -> Option<Hazard> {
        let (spot, radius) = (self.spot(), self.needed("radius", radius));
        let section = &mut *self.section;
        let (length, arc_deg) =
            (section.optional("length", distance), section.optional("arc_deg", arc));
        let aim_deg = section.or("aim_deg", 0, number(-360.0..=360.0));
        let warning_ticks = section.or("telegraph_ms", 1000, ticks(Attack::MIN_TELEGRAPH_MS));
        let damage = section.required("damage", whole(0..=MAX_HP));
        let ((land, pos), radius) = (spot?, radius?);

        self.insist("land", land != LandId::HOME, || "nothing can hurt a player at home".into())?;
        self.insist("land", self.world.rules().land(land).battlefield.is_none(), || {
            "is a tactics land, on which only a round can hurt a player".into()
        })?;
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

    pub(super) fn object(&mut self) -> Option<Object> {
        let land = self.docked_land();
        let object = read_object(self.section, land.unwrap_or_default());
        self.check_on_land(land?, object.pos)?;
        self.hold("order", self.world.fixtures().objects.len() < MAX_OBJECTS, || {
            format!("a session can have {MAX_OBJECTS} objects")
        })?;
        Some(object)
    }

    /// Its land need be named only if another has a door of the same name.
    pub(super) fn door<R>(&mut self, is_shut: bool) -> Option<Order<R>> {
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
            let names = Vec::from_iter(BTreeSet::from_iter(doors.iter().map(|door| door.2)));
            format!("unknown door {name:?}; {}", suggestion(&name, &names))
        })?;
        self.insist("door", found.next().is_none(), || {
            format!("more than one land has a door named {name:?}, so give the land too")
        })?;
        let &(land, door, _) = first?;
        self.check_stays(land).map(|()| Order::Door { land, door, is_shut })
    }

    pub(super) fn set_map<R>(&mut self) -> Option<Order<R>> {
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
    pub(super) fn tidal_land(&mut self, must_be_docked: bool) -> Option<LandId> {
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
