//! Orders by name: the one vocabulary of scripts, the console, the admin API and scenarios.
//!
//! Each is a table, read as a config is and checked against the world as it is now. Whatever passes
//! is safe to apply. `docs/scripting.md` lists the keys.

mod game;
mod reader;
mod world;

use std::path::Path;

use tidehost_protocol::{GameMessage, Holder, PlayerId};
use tidehost_sim::{Order, Property, World};
use toml::Table;

use crate::Faults;
pub use crate::keys::new_map::count_items as count_map_items;
use crate::layers::Layers;
use crate::section::Section;
use crate::validator::Validator;
use crate::value::{number, one_of, ticks};
use reader::Reader;
pub(crate) use world::read_object;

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
}
