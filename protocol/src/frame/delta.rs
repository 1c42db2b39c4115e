//! A frame's bytes: a view and its events, coded against all that the frames before it taught.

use std::sync::Arc;

use super::coder::{Coder, Decoder, Encoder, Fields, Models};
use super::events;
use super::table::{Table, Timing};
use crate::{DecodeError, Tick, TimedEvent, View};

/// The chance that a frame is a restart, in 65,536ths.
const RESTART_ODDS: u16 = 1024;
/// No session runs this long, and every client can count this far.
const MAX_TICK: Tick = 1 << 48;

/// One end of a run of frames. The writer's and the reader's go through the same states.
pub(super) struct DeltaCoder {
    /// That of the last frame.
    view: Arc<View>,
    /// None when the next frame is a restart, which needs nothing but `view` to be read.
    history: Option<Box<History>>,
}

#[derive(Default)]
struct History {
    interval: Tick,
    timing: Models,
    tables: [Table; 5],
    events: Models,
}

impl DeltaCoder {
    /// Its first frame is a restart from `view`.
    pub(super) fn new(view: Arc<View>) -> Self {
        Self { view, history: None }
    }

    pub(super) fn view(&self) -> &Arc<View> {
        &self.view
    }

    /// The frame of a later `view`, and of the `events` since the last.
    pub(super) fn encode(&mut self, view: Arc<View>, events: &[TimedEvent]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(32 + view.enemies.len());
        let mut encoder = Encoder::new(&mut bytes);
        self.code(&mut encoder, Some(&view), events);
        encoder.finish();
        self.view = view;
        bytes
    }

    /// Moves on to a frame's view, and returns its events.
    pub(super) fn decode(&mut self, bytes: &[u8]) -> Result<Vec<TimedEvent>, DecodeError> {
        let mut decoder = Decoder::new(bytes);
        let (view, events) = self.code(&mut decoder, None, &[]);
        decoder.finish()?;
        self.view = Arc::new(view);
        Ok(events)
    }

    fn code(
        &mut self,
        coder: &mut impl Coder,
        actual: Option<&View>,
        events: &[TimedEvent],
    ) -> (View, Vec<TimedEvent>) {
        if coder.bit_with_odds(RESTART_ODDS, self.history.is_none()) {
            self.history = None;
        }
        let (base, history) = (&self.view, self.history.get_or_insert_default());
        let interval = actual.map_or(0, |view| view.tick - base.tick) as i64;
        let mut f = Fields { coder, models: &mut history.timing };
        let interval = f.repeated((0, 0), interval) as Tick;
        let now = base.tick.checked_add(interval).filter(|&now| interval > 0 && now < MAX_TICK);
        let Some(now) = f.expect(now) else { return Default::default() };
        let last_interval = std::mem::replace(&mut history.interval, interval);
        let timing = Timing { now, interval, last_interval };

        let [players, enemies, bolts, nodes, stocks] = &mut history.tables;
        let read = View {
            tick: now,
            players: players.code(coder, timing, &base.players, actual.map(|v| &v.players[..])),
            enemies: enemies.code(coder, timing, &base.enemies, actual.map(|v| &v.enemies[..])),
            bolts: bolts.code(coder, timing, &base.bolts, actual.map(|v| &v.bolts[..])),
            nodes: nodes.code(coder, timing, &base.nodes, actual.map(|v| &v.nodes[..])),
            stocks: stocks.code(coder, timing, &base.stocks, actual.map(|v| &v.stocks[..])),
        };
        let f = &mut Fields { coder, models: &mut history.events };
        let events = events::code(f, base.tick, actual.unwrap_or(&read), events);
        (read, events)
    }
}
