//! What a script can call. `game.luau` sends every call here by its name.

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, MultiValue, Table, Value};
use tidehost_config::ScriptFile;
use tidehost_protocol::limits::MAX_DURATION_TICKS;
use tidehost_protocol::{EnemyId, Holder, ObjectId, PlayerId, TICK_MS, Tick};

use crate::handlers::Handlers;
use crate::limits::MAX_TIMERS;
use crate::meter::Meter;
use crate::present::Present;
use crate::report::Report;
use crate::timers::Timers;
use crate::{Declined, Host, Script, convert, query, vm};

// What a call costs the host, in steps.
const CALL_STEPS: usize = 10;
const PRINT_STEPS: usize = 100;
const ORDER_STEPS: usize = 30;
/// For each player whom a message to all is written out for.
const RECIPIENT_STEPS: usize = 5;
/// For an order that sends new rules to every client.
const TIDE_STEPS: usize = 1000;
const MAP_STEPS: usize = 8000;

/// What a script has asked to be called for.
#[derive(Default)]
pub(crate) struct Callbacks {
    pub handlers: Handlers,
    pub timers: Timers,
}

/// All that a script can reach during one turn.
pub(crate) struct Api<'a> {
    pub host: &'a mut dyn Host,
    pub script: &'a Script,
    pub meter: &'a Meter,
    pub callbacks: &'a mut Callbacks,
    pub report: &'a mut Report,
    /// The ticks that have been played.
    pub clock: Tick,
}

impl Api<'_> {
    pub(crate) fn call(
        &mut self,
        lua: &Lua,
        name: &str,
        arguments: MultiValue,
    ) -> mlua::Result<MultiValue> {
        self.meter.charge(lua, CALL_STEPS)?;
        let (present, meter) = (Present { lua, host: self.host }, self.meter);
        macro_rules! arguments {
            ($usage:literal) => {
                FromLuaMulti::from_lua_multi(arguments, lua)
                    .map_err(|_| mistake(format!("game.{name} takes {}", $usage)))?
            };
        }
        match name {
            "on" => {
                let (event, handler, filter) =
                    arguments!("an event's name, perhaps a filter, and a function");
                let rules = self.host.world().rules();
                self.callbacks.handlers.add(&event, filter, handler, rules)?.into_lua_multi(lua)
            }
            "after" | "every" => self
                .set_timer(name == "every", arguments!("milliseconds and a function"))?
                .into_lua_multi(lua),
            "cancel" => {
                let id: Option<u64> = arguments!("a timer");
                id.into_iter().for_each(|id| self.callbacks.timers.cancel(id));
                Ok(MultiValue::new())
            }
            "time" => (self.clock * TICK_MS).into_lua_multi(lua),
            "get" => {
                let (subject, key): (Value, LuaString) = arguments!("a holder and a key");
                let key = convert::paid_text(lua, meter, &key)?;
                let value = self.host.world().property(holder(&subject)?, &key).map(|it| &it.value);
                convert::from_value(lua, value)?.into_lua_multi(lua)
            }
            "rules" => query::rules(present, meter)?.into_lua_multi(lua),
            "land" => query::land(present, meter, arguments!("a land's name"))?.into_lua_multi(lua),
            "player" => present.player(PlayerId(arguments!("an id")))?.into_lua_multi(lua),
            "enemy" => query::enemy(present, EnemyId(arguments!("an id")))?.into_lua_multi(lua),
            "object" => present.object(ObjectId(arguments!("an id")))?.into_lua_multi(lua),
            "players" => {
                query::players(present, meter, arguments!("a filter"))?.into_lua_multi(lua)
            }
            "enemies" => {
                query::enemies(present, meter, arguments!("a filter"))?.into_lua_multi(lua)
            }
            "objects" => {
                query::objects(present, meter, arguments!("a filter"))?.into_lua_multi(lua)
            }
            "order" => self.order(lua, FromLuaMulti::from_lua_multi(arguments, lua)?),
            "print" => {
                meter.charge(lua, PRINT_STEPS)?;
                let text = convert::shortened_text(&LuaString::from_lua_multi(arguments, lua)?);
                self.report.print(self.clock, &text);
                Ok(MultiValue::new())
            }
            "resolve" => self.resolve(lua, arguments.into_iter().next())?.into_lua_multi(lua),
            "load" => {
                let file = String::from_lua_multi(arguments, lua)?;
                vm::load_file(lua, &file, self.script.bytecode(&file).unwrap_or_default())?
                    .into_lua_multi(lua)
            }
            _ => unreachable!("the prelude calls nothing else"),
        }
    }

    fn set_timer(&mut self, repeats: bool, (ms, function): (f64, Function)) -> mlua::Result<u64> {
        if !(0.0..=(MAX_DURATION_TICKS * TICK_MS) as f64).contains(&ms) {
            return Err(mistake(format!("a timer must be from 0 ms to 30 days, not {ms} ms")));
        }
        // Never this tick, or a timer that sets itself would leave no end to the turn.
        let ticks = ((ms / TICK_MS as f64).ceil() as Tick).max(1);
        let id = self.callbacks.timers.set(self.clock + ticks, repeats.then_some(ticks), function);
        id.ok_or_else(|| mistake(format!("a script can have at most {MAX_TIMERS} timers")))
    }

    /// `subject` is what the order is about: a holder, or else the name that `name_key` takes.
    fn order(
        &mut self,
        lua: &Lua,
        (name, keys, subject, name_key): (String, Value, Value, Option<String>),
    ) -> mlua::Result<MultiValue> {
        let in_words = |why| mistake(format!("game.{name}: {why}"));
        let mut order = match keys {
            Value::Nil => toml::Table::new(),
            Value::Table(keys) => convert::to_order(lua, self.meter, &keys)
                .map_err(|error| in_words(vm::cause(&error)))?,
            other => {
                return Err(in_words(format!(
                    "its keys must be a table, not a {}",
                    convert::type_name(&other)
                )));
            }
        };
        let entry = match (name_key.filter(|key| !key.is_empty()), subject) {
            (Some(key), Value::String(text)) => {
                Some((key, convert::paid_text(lua, self.meter, &text)?.into()))
            }
            (Some(key), _) => {
                return Err(in_words(format!("its first argument must be a {key}'s name")));
            }
            (None, subject) => {
                match holder(&subject).map_err(|error| in_words(vm::cause(&error)))? {
                    Holder::Session => None,
                    Holder::Player(id) => Some(("player".into(), id.0.into())),
                    Holder::Enemy(id) => Some(("enemy".into(), id.0.into())),
                    Holder::Object(id) => Some(("object".into(), id.0.into())),
                }
            }
        };
        let steps = match &*name {
            "set_map" => MAP_STEPS,
            "dock" | "close" => TIDE_STEPS,
            "send" if entry.is_none() => RECIPIENT_STEPS * self.host.world().view().players.len(),
            _ => 0,
        };
        self.meter.charge_order(lua, ORDER_STEPS + steps)?;
        order.extend(entry.into_iter().chain([("order".into(), name.as_str().into())]));

        let given = self.meter.untimed(|| self.host.give(order));
        let present = Present { lua, host: self.host };
        match given {
            Ok(Some(id)) if name == "spawn" => {
                query::enemy(present, EnemyId(id))?.into_lua_multi(lua)
            }
            Ok(Some(id)) if name == "add_object" => {
                present.object(ObjectId(id))?.into_lua_multi(lua)
            }
            Ok(_) => true.into_lua_multi(lua),
            Err(Declined::Refusal(why)) if name == "spawn" || name == "add_object" => {
                (Value::Nil, why).into_lua_multi(lua)
            }
            Err(Declined::Refusal(why)) => (false, why).into_lua_multi(lua),
            Err(Declined::Mistake(why)) => Err(mistake(why.replace('\n', "; "))),
        }
    }

    /// The file that the running one means by `path`.
    fn resolve(&self, lua: &Lua, path: Option<Value>) -> mlua::Result<String> {
        let Some(Value::String(path)) = path else { return Err(mistake("require takes a path")) };
        let path = convert::shortened_text(&path);
        let from = vm::running_line(lua).map(|(file, _)| file).unwrap_or_default();
        match ScriptFile::resolve(&from, &path) {
            Some(file) if self.script.bytecode(&file).is_some() => Ok(file),
            Some(file) => Err(mistake(format!(
                "there is no file {file:?} in the script's folder, or no require names it in quotes"
            ))),
            None => Err(mistake(format!("{path:?} is not a path inside the script's folder"))),
        }
    }
}

/// A player, an enemy or an object as [`Present`] gives them, or `game.session`.
fn holder(value: &Value) -> mlua::Result<Holder> {
    let read = |table: &Table| {
        let (kind, id) = (table.raw_get::<LuaString>("type").ok()?, table.raw_get("id").ok());
        match &*kind.as_bytes() {
            b"session" => Some(Holder::Session),
            b"player" => id.map(|id| Holder::Player(PlayerId(id))),
            b"enemy" => id.map(|id| Holder::Enemy(EnemyId(id))),
            b"object" => id.map(|id| Holder::Object(ObjectId(id))),
            _ => None,
        }
    };
    value.as_table().and_then(read).ok_or_else(|| {
        let found = convert::type_name(value);
        mistake(format!(
            "expected a player, an enemy, an object or game.session, not a {found} value"
        ))
    })
}

pub(crate) fn mistake(message: impl ToString) -> mlua::Error {
    mlua::Error::runtime(message.to_string())
}
