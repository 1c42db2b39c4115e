//! Other bodies, shown a little in the past so that they move smoothly between frames.

use std::collections::VecDeque;
use std::sync::Arc;

use tidehost_protocol::{Angle, Body, LandId, Vec2, View};

/// How long a frame is held before it is shown: two frames' worth, so that one can be lost
/// without a stutter.
pub const BUFFER_TICKS: f64 = 6.0;
/// The share of each frame's age that goes into the average.
const SMOOTHING: f64 = 1.0 / 32.0;
const MAX_VIEWS: usize = 32;

/// A body as it should be drawn now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown<Id, Status> {
    /// Which.
    pub id: Id,
    /// The place, interpolated.
    pub pos: Vec2,
    /// The way it faces, interpolated.
    pub facing: Angle,
    /// The newest status. It is never held back, since a telegraph has no time to lose.
    pub status: Status,
}

pub(crate) struct Playback {
    /// Oldest first, and never empty.
    views: VecDeque<Arc<View>>,
    /// How old frames are on arrival, on average.
    age_ticks: f64,
}

impl Playback {
    pub(crate) fn new(first_view: Arc<View>) -> Self {
        Self { views: [first_view].into(), age_ticks: 0.0 }
    }

    pub(crate) fn push(&mut self, view: Arc<View>, clock: f64) {
        self.age_ticks += (clock - view.tick as f64 - self.age_ticks) * SMOOTHING;
        self.views.push_back(view);
        let shown = self.shown_tick(clock);
        while self.views.len() > MAX_VIEWS || (self.views.len() > 2 && self.is_past(1, shown)) {
            self.views.pop_front();
        }
    }

    pub(crate) fn newest(&self) -> &Arc<View> {
        &self.views[self.views.len() - 1]
    }

    /// The bodies of the newest view's `table`, each where it was at the tick being shown.
    pub(crate) fn show<Id: Ord + Copy + 'static, Status: Copy + 'static>(
        &self,
        clock: f64,
        table: fn(&View) -> &[Body<Id, Status>],
        land: fn(&Status) -> LandId,
    ) -> impl Iterator<Item = Shown<Id, Status>> {
        let (shown, last) = (self.shown_tick(clock), self.views.len() - 1);
        let next = (0..last).find(|&at| !self.is_past(at, shown)).unwrap_or(last);
        let (from, to) = (&self.views[next.saturating_sub(1)], &self.views[next]);
        let ticks = (to.tick - from.tick).max(1) as f64;
        let share = ((shown - from.tick as f64) / ticks).clamp(0.0, 1.0);

        table(&self.views[last]).iter().map(move |newest| {
            let in_view = |view| {
                let bodies = table(view);
                let body = &bodies[bodies.binary_search_by_key(&newest.id, |body| body.id).ok()?];
                (land(&body.status) == land(&newest.status)).then_some(body)
            };
            let to = in_view(to).unwrap_or(newest);
            let from = in_view(from).unwrap_or(to);
            let turn = f64::from(to.facing.0.wrapping_sub(from.facing.0) as i8) * 256.0 * share;
            Shown {
                id: newest.id,
                pos: from.pos.to_vec2() + (to.pos.to_vec2() - from.pos.to_vec2()) * share,
                facing: Angle(Angle::from(from.facing).0.wrapping_add_signed(turn as i16)),
                status: newest.status,
            }
        })
    }

    fn shown_tick(&self, clock: f64) -> f64 {
        clock - self.age_ticks - BUFFER_TICKS
    }

    fn is_past(&self, view: usize, shown: f64) -> bool {
        self.views[view].tick as f64 <= shown
    }
}
