//! Finding players, enemies, objects and lands for a script.

use mlua::{LuaString, Table, Value};
use tidehost_protocol::{EnemyId, EnemyPhase, LandId, Vec2};

use crate::api::mistake;
use crate::convert;
use crate::meter::Meter;
use crate::present::Present;

/// For making one thing's table.
const FOUND_STEPS: usize = 15;
const LOOKS_PER_STEP: usize = 2;

/// Which things a script wants. Each part may be left out.
#[derive(Default)]
struct Filter {
    land: Option<LandId>,
    kind: Option<LuaString>,
    near: Option<Vec2>,
    within: Option<f64>,
}

impl Filter {
    fn read(present: Present, table: Option<Table>) -> mlua::Result<Self> {
        let mut filter = Self::default();
        let Some(table) = table else { return Ok(filter) };
        let usage = || mistake("a filter can have a land, a kind, and near (a vector) with within");
        table.for_each(|key: Value, value: Value| {
            match (key.as_string().map(LuaString::as_bytes).as_deref(), value) {
                (Some(b"land"), Value::String(name)) => {
                    filter.land = Some(land_id(present, &name)?)
                }
                (Some(b"kind"), Value::String(name)) => filter.kind = Some(name),
                (Some(b"near"), Value::Vector(at)) => {
                    filter.near = Some(Vec2::new(at.x().into(), at.y().into()))
                }
                (Some(b"within"), Value::Number(reach)) => filter.within = Some(reach),
                (Some(b"within"), Value::Integer(reach)) => filter.within = Some(reach as f64),
                _ => return Err(usage()),
            }
            Ok(())
        })?;
        if filter.near.is_some() == filter.within.is_some() { Ok(filter) } else { Err(usage()) }
    }

    fn takes(&self, land: LandId, kind: &str, pos: Vec2) -> bool {
        self.land.is_none_or(|wanted| wanted == land)
            && self.kind.as_ref().is_none_or(|wanted| *wanted == kind)
            && self.near.zip(self.within).is_none_or(|(near, within)| near.distance(pos) <= within)
    }
}

/// Those who are connected.
pub(crate) fn players(
    present: Present,
    meter: &Meter,
    filter: Option<Table>,
) -> mlua::Result<Table> {
    let (filter, all) = (Filter::read(present, filter)?, &present.host.world().view().players);
    // An order may have moved one since the view was made.
    let is_taken = |&id: &_| {
        present
            .host
            .world()
            .player(id)
            .is_some_and(|it| filter.takes(it.status.land, "player", it.pos))
    };
    let found = all.iter().map(|body| body.id).filter(is_taken);
    list(present, meter, all.len(), found.map(|id| present.player(id)))
}

/// Those that live.
pub(crate) fn enemies(
    present: Present,
    meter: &Meter,
    filter: Option<Table>,
) -> mlua::Result<Table> {
    let (filter, world) = (Filter::read(present, filter)?, present.host.world());
    let is_known =
        |typed: &LuaString| world.rules().kinds.iter().any(|it| *typed == it.name.as_str());
    if let Some(typed) = filter.kind.as_ref().filter(|typed| !is_known(typed)) {
        return Err(mistake(format!(
            "there is no kind of enemy {:?}",
            convert::shortened_text(typed)
        )));
    }
    let all = world.enemy_places().filter_map(|(id, _)| Some((id, world.enemy(id)?)));
    let found = all.filter(|(_, facts)| {
        let (status, kind) = (facts.status, &world.rules().kind(facts.status.kind).name);
        status.phase != EnemyPhase::Dead && filter.takes(status.land, kind, facts.pos)
    });
    let found = found.map(|(id, facts)| present.enemy(id, facts).map(Some));
    list(present, meter, world.enemy_places().count(), found)
}

pub(crate) fn objects(
    present: Present,
    meter: &Meter,
    filter: Option<Table>,
) -> mlua::Result<Table> {
    let (filter, all) = (Filter::read(present, filter)?, &present.host.world().fixtures().objects);
    let found = all.iter().filter(|(_, it)| filter.takes(it.land, &it.kind, it.pos));
    list(present, meter, all.len(), found.map(|(&id, _)| present.object(id)))
}

/// None once it has died.
pub(crate) fn enemy(present: Present, id: EnemyId) -> mlua::Result<Option<Table>> {
    let facts =
        present.host.world().enemy(id).filter(|facts| facts.status.phase != EnemyPhase::Dead);
    facts.map(|facts| present.enemy(id, facts)).transpose()
}

pub(crate) fn land(present: Present, meter: &Meter, name: LuaString) -> mlua::Result<Table> {
    meter.charge(present.lua, FOUND_STEPS)?;
    present.land(land_id(present, &name)?)
}

pub(crate) fn rules(present: Present, meter: &Meter) -> mlua::Result<Table> {
    let rules = present.host.world().rules();
    meter.charge(
        present.lua,
        FOUND_STEPS * (rules.weapons.len() + rules.armor.len() + rules.kinds.len()),
    )?;
    present.rules()
}

fn list(
    present: Present,
    meter: &Meter,
    looks: usize,
    found: impl Iterator<Item = mlua::Result<Option<Table>>>,
) -> mlua::Result<Table> {
    meter.charge(present.lua, looks / LOOKS_PER_STEP)?;
    let list = present.lua.create_table()?;
    for thing in found.filter_map(Result::transpose) {
        meter.charge(present.lua, FOUND_STEPS)?;
        list.raw_push(thing?)?;
    }
    Ok(list)
}

fn land_id(present: Present, name: &LuaString) -> mlua::Result<LandId> {
    let mut lands = present.host.world().rules().lands_by_id();
    let found = lands.find(|(_, land)| *name == land.map.name.as_str()).map(|(id, _)| id);
    found.ok_or_else(|| mistake(format!("there is no land {:?}", convert::shortened_text(name))))
}
