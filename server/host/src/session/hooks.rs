//! The hook by which scenarios, benchmarks and tests get into a session.

use tidehost_sim::World;

use super::{Request, Session};
use crate::storage::Order;

/// Sets a scene and watches it, from inside the process. Nothing on the network can reach one.
pub trait SessionHooks: Send {
    /// Called as each request is taken.
    fn on_request(&mut self, _request: &Request) {}
    /// Called as each order is taken.
    fn on_order(&mut self, _order: &Order) {}
    /// Called before each tick. The hooks do not hear of the orders that they give here.
    fn before_tick(&mut self, _session: &mut Session) {}
    /// Called after each tick.
    fn after_tick(&mut self, _world: &World) {}
}
