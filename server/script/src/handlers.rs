//! The functions that a script has given to `game.on`, and which of them want a piece of news.

use std::collections::BTreeMap;

use mlua::{Function, LuaString, Table, Value};
use tidehost_protocol::{Event, WeaponId};
use tidehost_sim::{Rules, Trigger, World};

use crate::api::mistake;
use crate::convert;
use crate::inbox::{EVENTS, News};
use crate::limits::MAX_HANDLERS;

/// By event.
#[derive(Default)]
pub(crate) struct Handlers(BTreeMap<&'static str, Vec<Handler>>);

struct Handler {
    function: Function,
    /// Hits are most of what happens. One that this filter stops never wakes the script.
    kind: Option<String>,
    weapon: Option<WeaponId>,
}

impl Handlers {
    pub(crate) fn add(
        &mut self,
        event: &LuaString,
        filter: Option<Table>,
        function: Function,
        rules: &Rules,
    ) -> mlua::Result<()> {
        let Some(event) = EVENTS.into_iter().find(|name| event == name) else {
            return Err(unknown("event", &convert::shortened_text(event), EVENTS));
        };
        let mut handler = Handler { function, kind: None, weapon: None };
        if let Some(filter) = filter {
            filter.for_each(|key: Value, name: Value| handler.narrow(event, &key, &name, rules))?;
        }
        let handlers = self.0.entry(event).or_default();
        if handlers.len() >= MAX_HANDLERS {
            return Err(mistake(format!("an event can have at most {MAX_HANDLERS} handlers")));
        }
        handlers.push(handler);
        Ok(())
    }

    /// In the order in which they were added.
    pub(crate) fn wanting(&self, news: &News, world: &World) -> impl Iterator<Item = &Function> {
        let handlers = news.name().and_then(|name| self.0.get(name)).into_iter().flatten();
        handlers.filter(move |handler| handler.wants(news, world)).map(|handler| &handler.function)
    }
}

impl Handler {
    /// Takes one key of a filter.
    fn narrow(
        &mut self,
        event: &str,
        key: &Value,
        name: &Value,
        rules: &Rules,
    ) -> mlua::Result<()> {
        let [key, name] = [key, name].map(|text| text.as_string().map(convert::shortened_text));
        match (event, key.as_deref(), name) {
            ("touch" | "interact", Some("kind"), Some(name)) => self.kind = Some(name),
            ("enemy_hit" | "enemy_staggered" | "enemy_died", Some("kind"), Some(name)) => {
                position("kind of enemy", &name, rules.kinds.iter().map(|kind| &*kind.name))?;
                self.kind = Some(name);
            }
            ("enemy_hit", Some("weapon"), Some(name)) => {
                let at = position("weapon", &name, rules.weapons.iter().map(|it| &*it.name))?;
                self.weapon = Some(WeaponId(at as u8));
            }
            _ => {
                return Err(mistake(
                    "a filter can name the kind of an event's enemy or object, and the weapon of an enemy_hit",
                ));
            }
        }
        Ok(())
    }

    fn wants(&self, news: &News, world: &World) -> bool {
        let kind = || match news {
            News::Event(_, enemy) => enemy.map(|it| &world.rules().kind(it.status.kind).name),
            News::Trigger(Trigger::Touched { object, .. } | Trigger::Interacted { object, .. }) => {
                world.fixtures().objects.get(object).map(|object| &object.kind)
            }
            _ => None,
        };
        let weapon = || match *news {
            News::Event(Event::EnemyHit { by, .. }, _) => {
                world.view().player(by).map(|it| it.status.weapon)
            }
            _ => None,
        };
        (self.kind.is_none() || self.kind.as_ref() == kind())
            && (self.weapon.is_none() || self.weapon == weapon())
    }
}

fn position<'a>(
    sort: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> mlua::Result<usize> {
    known.clone().position(|known| known == name).ok_or_else(|| unknown(sort, name, known))
}

fn unknown<'a>(sort: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> mlua::Error {
    let known = Vec::from_iter(known).join(", ");
    mistake(format!("there is no {sort} {name:?}; expected one of {known}"))
}
