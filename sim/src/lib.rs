//! Tidehost's combat rules, as a deterministic simulation: [`World::step`] takes one tick's
//! inputs and gives its events. There is no async, no clock and no socket here.
//!
//! The same rules and inputs give the same bits on every platform. `clippy.toml` keeps out what
//! would break that. `docs/rules.md` states the rules.
//!
//! A client predicts with [`timeline`], [`Terrain`] and [`Push`], which the host checks with.
//!
//! ```
//! use tidehost_config::Config;
//! use tidehost_protocol::PlayerId;
//! use tidehost_sim::{Input, World};
//!
//! let rules = Config::from_toml("", "game.toml".as_ref()).unwrap().rules;
//! let mut world = World::new(rules.into());
//! world.step([(PlayerId(0), Input::Join)]);
//! assert_eq!(world.view().players.len(), 1);
//! ```

#![warn(unreachable_pub)]

mod combat;
mod decimal;
mod doors;
mod enemy;
mod facts;
mod harvest;
mod hazard;
mod layout;
pub mod limits;
mod objects;
mod order;
mod player;
mod properties;
mod rules;
pub mod shape;
mod snapshot;
mod stage;
pub mod tactics;
mod terrain;
mod tide;
pub mod timeline;
mod world;

pub use combat::Push;
pub use decimal::Decimal;
pub use enemy::Meter;
pub use facts::{EnemyFacts, PlayerFacts, SwingFacts};
pub use hazard::Hazard;
pub use layout::{Layout, Region};
pub use order::{Order, Outcome};
pub use player::Input;
pub use properties::Property;
pub use rules::{
    Armor, Attack, AttackStyle, Camp, DownedRules, EnemyKind, Gear, KindAttack, Knockback, Land,
    NodeSite, Reinforcements, Rules, Senses, SessionRules, StaggerRules, Weapon,
};
pub use snapshot::RULE_CODE;
pub use stage::{Stage, Staging};
pub use terrain::{DoorSet, Terrain};
pub use world::{Trigger, World};

/// The seconds in one tick, for turning a speed into a step.
pub const TICK_S: f64 = 1.0 / tidehost_protocol::TICKS_PER_S as f64;
