//! Filling a frame. Its lists are reused, so a steady game allocates nothing for them.

use std::ffi::CString;
use std::iter::from_fn;
use std::sync::Arc;

use tidehost_client::protocol::tactics::Dispatch;
use tidehost_client::protocol::{CloseReason, LandMap, PlayerStatus, TICKS_PER_S, Tick};
use tidehost_client::{Client, Connection, ConnectionError, Me, Presence, Relayed, Shown, Status};

use crate::beat::TidehostBeat;
use crate::bodies::{
    TIDEHOST_NONE, TidehostBolt, TidehostEnemy, TidehostNode, TidehostPlayer, TidehostStock,
};
use crate::boundary::c_string;
use crate::event::TidehostEvent;
use crate::frame::{TidehostFrame, TidehostRelayed, TidehostState, TidehostTide};
use crate::game::TidehostHazard;
use crate::geometry::seconds;
use crate::heap::Heap;
use crate::presence::TidehostBody;
use crate::rules::RulesStore;
use crate::scene::SceneStore;
use crate::{answer, game};

/// Owns what a [`TidehostFrame`] points to.
#[derive(Default)]
pub(crate) struct FrameStore {
    pub scene: SceneStore,
    reason: CString,
    rules: Option<RulesStore>,
    rules_version: u32,
    presence: Presence,
    allies: Vec<TidehostPlayer>,
    enemies: Vec<TidehostEnemy>,
    bolts: Vec<TidehostBolt>,
    nodes: Vec<TidehostNode>,
    stocks: Vec<TidehostStock>,
    tides: Vec<TidehostTide>,
    hazards: Vec<TidehostHazard>,
    events: Vec<TidehostEvent>,
    /// The other news since the last poll. In most frames there is none.
    news: Heap,
}

// SAFETY: all that it holds is plain data, and its pointers lead only to what it owns.
unsafe impl Send for FrameStore {}

impl FrameStore {
    pub(crate) fn fill(
        &mut self,
        joined: Option<&Result<Connection, ConnectionError>>,
    ) -> TidehostFrame {
        let (reason, nearest_usable) = (c"".as_ptr(), TIDEHOST_NONE);
        let mut frame = TidehostFrame { reason, nearest_usable, ..TidehostFrame::default() };
        let status = match joined {
            None => return frame,
            Some(Err(error)) => Status::Ended(error.clone()),
            Some(Ok(connection)) => {
                // Read first, so that a frame which says that it has ended has the last events.
                let status = connection.status();
                let mut client = connection.client();
                self.take_news(&mut client, &mut frame);
                self.take_rules(&client, &mut frame);
                self.draw(&client, &mut frame);
                status
            }
        };
        frame.state = match status {
            Status::Playing => TidehostState::Playing,
            Status::Rejoining => TidehostState::Rejoining,
            Status::Ended(error) => {
                frame.close_code = match error {
                    ConnectionError::Closed(reason) => reason.code(),
                    ConnectionError::WrongGame(_) => CloseReason::WrongGame.code(),
                    _ => 0,
                };
                self.reason = c_string(error);
                frame.reason = self.reason.as_ptr();
                TidehostState::Ended
            }
        };
        frame
    }

    fn take_news(&mut self, client: &mut Client, f: &mut TidehostFrame) {
        let news = &mut self.news;
        news.clear();
        let events = from_fn(|| client.poll_event()).map(Into::into);
        (f.events, f.event_count) = refill(&mut self.events, events);
        (f.relayed, f.relayed_count) = news.each(from_fn(|| client.poll_relayed()), relayed);
        (f.messages, f.message_count) = news.each(from_fn(|| client.poll_message()), game::message);

        if !client.fixtures().is_same_as(&self.scene.fixtures) {
            let changes = client.fixtures().changes_since(&self.scene.fixtures);
            (f.property_changes, f.property_change_count) =
                news.some(&changes, game::property_change);
        }

        let dispatches = Vec::from_iter(from_fn(|| client.poll_dispatch()));
        let rounds = dispatches.iter().filter_map(|dispatch| match dispatch {
            Dispatch::Round(round) => Some(round),
            _ => None,
        });
        let beats = rounds.flat_map(|round| round.beats.iter().map(move |beat| (round, beat)));
        (f.beats, f.beat_count) = news.each(beats, TidehostBeat::new);
        (f.answers, f.answer_count) = news.some(&dispatches, answer::answer);
        (f.forecasts, f.forecast_count) = news.some(&dispatches, answer::forecast);
    }

    /// Also the bodies that have come and gone, which point into the rules.
    fn take_rules(&mut self, client: &Client, f: &mut TidehostFrame) {
        let book = client.rulebook();
        self.rules.take_if(|store| !Arc::ptr_eq(&store.source, book));
        self.rules_version += u32::from(self.rules.is_none());
        let rules = self.rules.get_or_insert_with(|| RulesStore::new(book.clone()));
        (f.rules, f.rules_version) = (rules.rules, self.rules_version);

        let turnover = self.presence.update(client);
        let body = |heap: &mut Heap, seen| TidehostBody::new(heap, seen, rules.kind_metas);
        (f.gone, f.gone_count) = self.news.each(turnover.gone, body);
        (f.appeared, f.appeared_count) = self.news.each(turnover.appeared, body);
    }

    fn draw(&mut self, client: &Client, f: &mut TidehostFrame) {
        let (book, view) = (client.rulebook(), client.view());
        let Me { land, pos, velocity, facing, aim, state, span, dash_ready, .. } = client.me();
        let status = PlayerStatus { land, aim, state, span, ..client.confirmed_status() };
        f.me = Shown { id: client.id(), pos, velocity, facing, status }.into();
        (f.dash_ready_at, f.actions_lost) = (seconds(dash_ready), status.actions_lost);
        f.now = client.clock() / TICKS_PER_S as f64;
        f.round_trip = client.round_trip().as_secs_f64();
        f.nearest_usable = client.nearest_usable().map_or(TIDEHOST_NONE, |id| id.0);
        self.scene.fill(client, land, f);

        let enemies = client.enemies().map(|enemy| TidehostEnemy::new(enemy, book));
        let nodes = view.nodes.iter().filter(|node| node.land == land);
        let tides = book.lands.iter().map(|land| tide(land, client.tick()));
        let hazards = client.hazards().map(|hazard| TidehostHazard {
            id: hazard.id.0,
            area: hazard.area.into(),
            period: Some(hazard.span).into(),
        });
        (f.allies, f.ally_count) = refill(&mut self.allies, client.allies().map(Into::into));
        (f.enemies, f.enemy_count) = refill(&mut self.enemies, enemies);
        (f.bolts, f.bolt_count) = refill(&mut self.bolts, client.bolts().map(Into::into));
        (f.nodes, f.node_count) = refill(&mut self.nodes, nodes.map(Into::into));
        (f.stocks, f.stock_count) = refill(&mut self.stocks, view.stocks.iter().map(Into::into));
        (f.tides, f.tide_count) = refill(&mut self.tides, tides);
        (f.hazards, f.hazard_count) = refill(&mut self.hazards, hazards);
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> (*const T, u32) {
    list.clear();
    list.extend(items);
    (list.as_ptr(), list.len() as u32)
}

fn relayed(heap: &mut Heap, Relayed { from, payload }: Relayed) -> TidehostRelayed {
    let (bytes, length) = heap.list(payload);
    TidehostRelayed { bytes, length, sender: from.0 }
}

fn tide(land: &LandMap, now: Tick) -> TidehostTide {
    let is_docked = land.is_docked(now);
    let window = land.tide.map(|tide| tide.window(now));
    let turn = window.map(|window| if is_docked { window.end } else { window.start });
    TidehostTide { turns_at: turn.map_or(f64::INFINITY, seconds), is_docked }
}
