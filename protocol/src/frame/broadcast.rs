//! What one session has to tell its clients, with each frame encoded once for all who share it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::TooFarBehind;
use super::datagram::Part;
use super::delta::DeltaCoder;
use crate::limits::MAX_FRAME_EVENTS;
use crate::{Interest, Tick, TimedEvent, View};

/// A restart costs all who share a feed about one frame more, so those who wait for one gather.
const MIN_RESTART_INTERVAL_TICKS: Tick = 50;
/// A feed that nobody has asked for in this long is dropped.
const IDLE_FEED_TICKS: Tick = 30;

/// The newest view of one session, and the events that some client may still lack.
#[derive(Default)]
pub struct Broadcast {
    log: Log,
    feeds: Vec<Feed>,
}

#[derive(Default)]
pub(super) struct Log {
    pub view: Arc<View>,
    events: VecDeque<TimedEvent>,
}

/// The run of frames that all clients with one interest share.
pub(super) struct Feed {
    interest: Interest,
    encoder: DeltaCoder,
    /// The newest frame, and the view before it.
    pub parts: Result<Vec<Part>, TooFarBehind>,
    pub base: Arc<View>,
    restart_tick: Tick,
    /// A client holds the newest view but not the history, and can come in only at a restart.
    pub is_restart_wanted: bool,
}

impl Broadcast {
    /// Moves on to a later `view`, with the `events` that led to it.
    pub fn advance(&mut self, view: Arc<View>, events: impl IntoIterator<Item = TimedEvent>) {
        self.feeds.retain(|feed| feed.view().tick + IDLE_FEED_TICKS >= view.tick);
        self.log.view = view;
        self.log.events.extend(events);
    }

    /// The newest view.
    pub fn view(&self) -> &Arc<View> {
        &self.log.view
    }

    /// Lets go of the events up to `tick`, which every client has acknowledged.
    pub fn forget_through(&mut self, tick: Tick) {
        self.log.events.drain(..self.log.count_through(tick));
    }

    pub(super) fn log(&self) -> &Log {
        &self.log
    }

    /// The feed for `interest`, brought up to the newest view. A new one starts from `held`.
    pub(super) fn feed(&mut self, interest: Interest, held: &Arc<View>) -> (&mut Feed, &Log) {
        let (log, now) = (&self.log, self.log.view.tick);
        let at =
            self.feeds.iter().position(|feed| feed.interest == interest).unwrap_or_else(|| {
                self.feeds.push(Feed {
                    interest,
                    encoder: DeltaCoder::new(held.clone()),
                    parts: Ok(Vec::new()),
                    base: held.clone(),
                    restart_tick: now,
                    is_restart_wanted: false,
                });
                self.feeds.len() - 1
            });
        let feed = &mut self.feeds[at];
        if feed.view().tick < now {
            feed.base = feed.view().clone();
            if feed.is_restart_wanted && now >= feed.restart_tick + MIN_RESTART_INTERVAL_TICKS {
                feed.encoder = DeltaCoder::new(feed.base.clone());
                (feed.restart_tick, feed.is_restart_wanted) = (now, false);
            }
            let view = interest.select(&log.view, &feed.base);
            let events = log.events_for(interest, feed.base.tick, &feed.base);
            feed.parts = encode(&mut feed.encoder, view, &Vec::from_iter(events), false);
        }
        (feed, log)
    }
}

impl Log {
    /// The events after `tick` that concern a client with `interest`, which was last sent `held`.
    pub(super) fn events_for(
        &self,
        interest: Interest,
        tick: Tick,
        held: &View,
    ) -> impl Iterator<Item = TimedEvent> {
        let later = self.events.range(self.count_through(tick)..).copied();
        later.filter(move |timed| interest.covers(&timed.event, &self.view, held))
    }

    fn count_through(&self, tick: Tick) -> usize {
        self.events.partition_point(|timed| timed.tick <= tick)
    }
}

impl Feed {
    pub(super) fn view(&self) -> &Arc<View> {
        self.encoder.view()
    }

    /// Whether its newest frame needs nothing but `base` to be read.
    pub(super) fn has_restarted(&self) -> bool {
        self.restart_tick == self.view().tick
    }
}

pub(super) fn encode(
    encoder: &mut DeltaCoder,
    view: Arc<View>,
    events: &[TimedEvent],
    is_keyframe: bool,
) -> Result<Vec<Part>, TooFarBehind> {
    let fitting = &events[..events.len().min(MAX_FRAME_EVENTS)];
    let parts = Part::split(&encoder.encode(view, fitting), is_keyframe);
    if fitting.len() == events.len() { parts } else { Err(TooFarBehind) }
}
