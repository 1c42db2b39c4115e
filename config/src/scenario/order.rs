//! The `orders` list. The session checks each order as it is given, as it does a script's.

use tidehost_protocol::Tick;
use tidehost_protocol::limits::MAX_HP;
use toml::{Table, Value};

use super::names::{Names, Subject};
use crate::limits::MAX_SCRIPT_ITEMS;
use crate::section::Section;
use crate::value::{Parse, Parsed, expected, text, whole};

/// An order, with a scenario's names in place of ids.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedOrder {
    /// Its place in `orders`, from 0.
    pub index: usize,
    /// The tick before which it is given.
    pub at: Tick,
    /// Whom it is for. For a camp or a kind, it is given once for each living enemy.
    pub subject: Option<Subject>,
    /// The name of the enemy or the object that it makes.
    pub makes: Option<String>,
    /// What it does.
    pub effect: Effect,
}

/// What a [`TimedOrder`] does.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// An order that a script could give, less its subject.
    Give(Table),
    /// What only a scenario can do.
    SetHp(u32),
}

/// By time, and then in the order of the file.
pub(super) fn read_all(root: &mut Section, names: &Names) -> Vec<TimedOrder> {
    let mut orders = root.list("orders", MAX_SCRIPT_ITEMS, |value: &Value| read(value, names));
    orders.iter_mut().enumerate().for_each(|(index, order)| order.index = index);
    orders.sort_by_key(|order| order.at);
    orders
}

fn read(value: &Value, names: &Names) -> Parsed<TimedOrder> {
    let mut table = value.as_table().ok_or_else(|| expected("a table", value))?.clone();
    let at = take(&mut table, "at_ms", names.time())?.ok_or("needs at_ms")?;
    let makes = take(&mut table, "as", text)?;
    let enemy = |value: &Value| match names.subject()(value)? {
        enemy @ Subject::Enemy(_) => Ok(enemy),
        _ => Err(expected("an enemy's name", value)),
    };
    let subjects = [
        take(&mut table, "player", names.player())?.map(Subject::Player),
        take(&mut table, "enemy", enemy)?,
        take(&mut table, "enemies", names.kind())?,
        take(&mut table, "camp", names.camp())?,
        take(&mut table, "object", names.object())?,
    ];
    let mut subjects = subjects.into_iter().flatten();
    let (subject, None) = (subjects.next(), subjects.next()) else {
        return Err("can have only one of player, enemy, enemies, camp and object".into());
    };
    let name = text(table.get("order").ok_or("needs an order, such as order = \"spawn\"")?)?;
    if makes.is_some() && !["spawn", "add_object"].contains(&&*name) {
        return Err("only spawn and add_object make something for `as` to name".into());
    }
    let effect = match &*name {
        "set_hp" => match (take(&mut table, "hp", whole(1..=MAX_HP))?, subject, table.len()) {
            (Some(hp), Some(subject), 1) if !matches!(subject, Subject::Object(_)) => {
                Effect::SetHp(hp)
            }
            _ => return Err("set_hp takes hp, and one of player, enemy, enemies and camp".into()),
        },
        _ => Effect::Give(table),
    };
    Ok(TimedOrder { index: 0, at, subject, makes, effect })
}

fn take<T>(table: &mut Table, key: &str, parse: impl Parse<T>) -> Parsed<Option<T>> {
    table
        .remove(key)
        .map(|value| parse(&value).map_err(|rule| format!("{key}: {rule}")))
        .transpose()
}
