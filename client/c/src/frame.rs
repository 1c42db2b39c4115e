//! What one poll gives. Its lists are reused, so a steady game allocates nothing for them.

use std::ffi::{CString, c_char};
use std::iter::from_fn;
use std::sync::Arc;

use tidehost_client::protocol::{LandMap, PlayerStatus, TICKS_PER_S, Tick};
use tidehost_client::{Client, Connection, ConnectionError, Me, Relayed, Shown, Status};

use crate::bodies::{TidehostBolt, TidehostEnemy, TidehostNode, TidehostPlayer, TidehostStock};
use crate::boundary::c_string;
use crate::event::TidehostEvent;
use crate::geometry::seconds;
use crate::rules::{RulesStore, TidehostRules};

/// How a client stands.
#[repr(C)]
#[derive(Default)]
pub enum TidehostState {
    /// On its way in. The frame is empty.
    #[default]
    Connecting,
    /// In the session.
    Playing,
    /// The link dropped, and the library is joining again as the same player.
    Rejoining,
    /// Out for good, for the frame's `reason`.
    Ended,
}

/// Whether a land can be reached.
#[repr(C)]
pub struct TidehostTide {
    /// When it next closes or docks; infinite for a land with no tide.
    turns_at: f64,
    /// Whether the gates to it are open.
    is_docked: bool,
}

/// What a player had the host pass on.
#[repr(C)]
pub struct TidehostRelayed {
    /// The sender's bytes, which nobody has checked.
    bytes: *const u8,
    length: u32,
    /// The sender, whom the host vouches for.
    sender: u32,
}

/// The session at one moment.
#[repr(C)]
#[derive(Default)]
pub struct TidehostFrame {
    state: TidehostState,
    /// Once it has ended, the host's close code from docs/protocol.md, or else 0.
    close_code: u32,
    /// Once it has ended, why, in words for the player. Until then it is empty.
    reason: *const c_char,
    /// The host's clock, as near as can be told.
    now: f64,
    /// The ping, in seconds.
    round_trip: f64,
    /// When the dash's cooldown is over.
    dash_ready_at: f64,
    /// This player, whose moves and actions show at once.
    me: TidehostPlayer,
    /// How many of its actions the host has refused.
    actions_lost: u32,
    /// Rises each time that the rules come, from 0 when there are none.
    rules_version: u32,
    /// Null until the client has joined.
    rules: *const TidehostRules,
    /// The other players, on every land.
    allies: *const TidehostPlayer,
    /// Those on this player's land, by rising id.
    enemies: *const TidehostEnemy,
    /// Those on this player's land.
    bolts: *const TidehostBolt,
    /// Those on this player's land.
    nodes: *const TidehostNode,
    /// What every player carries.
    stocks: *const TidehostStock,
    /// One for each of the rules' lands.
    tides: *const TidehostTide,
    /// Those since the last poll, oldest first.
    events: *const TidehostEvent,
    /// Those since the last poll, oldest first.
    relayed: *const TidehostRelayed,
    ally_count: u32,
    enemy_count: u32,
    bolt_count: u32,
    node_count: u32,
    stock_count: u32,
    tide_count: u32,
    event_count: u32,
    relayed_count: u32,
}

/// Owns what a [`TidehostFrame`] points to.
#[derive(Default)]
pub(crate) struct FrameStore {
    reason: CString,
    rules: Option<RulesStore>,
    rules_version: u32,
    allies: Vec<TidehostPlayer>,
    enemies: Vec<TidehostEnemy>,
    bolts: Vec<TidehostBolt>,
    nodes: Vec<TidehostNode>,
    stocks: Vec<TidehostStock>,
    tides: Vec<TidehostTide>,
    events: Vec<TidehostEvent>,
    payloads: Vec<Relayed>,
    relayed: Vec<TidehostRelayed>,
}

// SAFETY: all that it holds is plain data, and its pointers lead only to what it owns.
unsafe impl Send for FrameStore {}

impl FrameStore {
    pub(crate) fn fill(
        &mut self,
        joined: Option<&Result<Connection, ConnectionError>>,
    ) -> TidehostFrame {
        let mut frame = TidehostFrame { reason: c"".as_ptr(), ..TidehostFrame::default() };
        let status = match joined {
            None => return frame,
            Some(Err(error)) => Status::Ended(error.clone()),
            Some(Ok(connection)) => {
                // Read first, so that a frame which says that it has ended has the last events.
                let status = connection.status();
                self.draw(&mut connection.client(), &mut frame);
                status
            }
        };
        frame.state = match status {
            Status::Playing => TidehostState::Playing,
            Status::Rejoining => TidehostState::Rejoining,
            Status::Ended(error) => {
                if let ConnectionError::Closed(reason) = error {
                    frame.close_code = reason.code();
                }
                self.reason = c_string(error);
                frame.reason = self.reason.as_ptr();
                TidehostState::Ended
            }
        };
        frame
    }

    fn draw(&mut self, client: &mut Client, f: &mut TidehostFrame) {
        let events = from_fn(|| client.poll_event()).map(Into::into);
        (f.events, f.event_count) = refill(&mut self.events, events);
        refill(&mut self.payloads, from_fn(|| client.poll_relayed()));
        let relayed = self.payloads.iter().map(|Relayed { from, payload }| TidehostRelayed {
            bytes: payload.as_ptr(),
            length: payload.len() as u32,
            sender: from.0,
        });
        (f.relayed, f.relayed_count) = refill(&mut self.relayed, relayed);

        let (book, view) = (client.rulebook(), client.view());
        self.rules.take_if(|store| !Arc::ptr_eq(&store.source, book));
        self.rules_version += u32::from(self.rules.is_none());
        f.rules = self.rules.get_or_insert_with(|| RulesStore::new(book.clone())).rules;
        f.rules_version = self.rules_version;

        let Me { land, pos, facing, state, span, dash_ready, .. } = client.me();
        let status = PlayerStatus { land, state, span, ..client.confirmed_status() };
        f.me = Shown { id: client.id(), pos, facing, status }.into();
        (f.dash_ready_at, f.actions_lost) = (seconds(dash_ready), status.actions_lost);
        f.now = client.clock() / TICKS_PER_S as f64;
        f.round_trip = client.round_trip().as_secs_f64();

        let enemies = client.enemies().map(|enemy| TidehostEnemy::new(enemy, book));
        let nodes = view.nodes.iter().filter(|node| node.land == land);
        let tides = book.lands.iter().map(|land| tide(land, client.tick()));
        (f.allies, f.ally_count) = refill(&mut self.allies, client.allies().map(Into::into));
        (f.enemies, f.enemy_count) = refill(&mut self.enemies, enemies);
        (f.bolts, f.bolt_count) = refill(&mut self.bolts, client.bolts().map(Into::into));
        (f.nodes, f.node_count) = refill(&mut self.nodes, nodes.map(Into::into));
        (f.stocks, f.stock_count) = refill(&mut self.stocks, view.stocks.iter().map(Into::into));
        (f.tides, f.tide_count) = refill(&mut self.tides, tides);
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> (*const T, u32) {
    list.clear();
    list.extend(items);
    (list.as_ptr(), list.len() as u32)
}

fn tide(land: &LandMap, now: Tick) -> TidehostTide {
    let is_docked = land.is_docked(now);
    let window = land.tide.map(|tide| tide.window(now));
    let turn = window.map(|window| if is_docked { window.end } else { window.start });
    TidehostTide { turns_at: turn.map_or(f64::INFINITY, seconds), is_docked }
}
