//! The client's end: datagrams in any order, and views and events in the right one.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Receipt;
use super::body::{self, Baselines, Front};
use super::parts::{Joiner, Part};
use crate::codec::{self, DecodeError};
use crate::limits::ACK_WINDOW_FRAMES;
use crate::{Tick, TimedEvent, View};

/// The two baselines in use, and every later view whose acknowledgement the host could still take.
const MAX_VIEWS: usize = 2 + ACK_WINDOW_FRAMES + 1;

/// What one datagram added to a client's knowledge.
#[derive(Debug, Default)]
pub struct News {
    /// The frame's tick and receipt, if no later frame's has come.
    pub receipt: Option<(Tick, Receipt)>,
    /// The events that no earlier datagram gave, in order.
    pub events: Vec<TimedEvent>,
    /// The new newest view.
    pub view: Option<Arc<View>>,
}

/// Turns datagrams into views and events. Whatever is lost, repeated or late, views only move
/// forward and each event comes out once.
pub struct FrameReceiver {
    /// Oldest first, and never empty.
    views: VecDeque<Arc<View>>,
    events_through: Tick,
    joiner: Joiner,
}

impl FrameReceiver {
    /// For a client whose welcome holds `first_view`.
    pub fn new(first_view: Arc<View>) -> Self {
        let events_through = first_view.tick;
        Self { views: [first_view].into(), events_through, joiner: Joiner::default() }
    }

    /// The newest view. Its tick is the one to acknowledge.
    pub fn view(&self) -> &Arc<View> {
        self.views.back().expect("the newest view is never dropped")
    }

    /// Reads one datagram.
    pub fn receive(&mut self, datagram: &[u8]) -> Result<News, DecodeError> {
        let part = Part::parse(datagram, self.events_through)?;
        if part.tick <= self.view().tick {
            return Ok(News::default());
        }
        if part.count == 1 {
            return self.read_frame(part.tick, part.slice);
        }
        if let Some(frame) = self.joiner.add(&part)? {
            return self.read_frame(part.tick, &frame);
        }
        // A telegraph should not wait for the rest of a large frame.
        let front = (part.index == 0).then(|| read_front(part.tick, &mut &*part.slice).ok());
        Ok(front.flatten().map_or_else(News::default, |front| self.news(part.tick, front)))
    }

    fn read_frame(&mut self, tick: Tick, mut bytes: &[u8]) -> Result<News, DecodeError> {
        let front @ (_, Front { older_tick, base_tick, .. }) = read_front(tick, &mut bytes)?;
        let baselines = Baselines { older: self.held(older_tick)?, base: self.held(base_tick)? };
        let view = Arc::new(body::decode_state(baselines, tick, bytes)?);

        // The host's baselines only move forward, each to the newer one or to a later view.
        self.views.retain(|held| held.tick == older_tick || held.tick >= base_tick);
        self.views.push_back(view.clone());
        if self.views.len() > MAX_VIEWS {
            self.views.remove(2);
        }
        Ok(News { view: Some(view), ..self.news(tick, front) })
    }

    fn held(&self, tick: Tick) -> Result<&View, DecodeError> {
        let view = self.views.iter().find(|view| view.tick == tick);
        view.map(Arc::as_ref).ok_or(DecodeError::Invalid("an unknown baseline"))
    }

    fn news(&mut self, tick: Tick, (receipt, Front { mut events, .. }): (Receipt, Front)) -> News {
        if tick <= self.events_through {
            return News::default();
        }
        events.retain(|timed| timed.tick > self.events_through);
        self.events_through = tick;
        News { receipt: Some((tick, receipt)), events, view: None }
    }
}

fn read_front(tick: Tick, bytes: &mut &[u8]) -> Result<(Receipt, Front), DecodeError> {
    Ok((codec::take(bytes)?, body::decode_front(tick, bytes)?))
}
