//! Other bodies, shown a little in the past so that they move smoothly between frames.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use tidehost_protocol::{
    Angle, Body, LandId, PlayerId, PlayerStatus, TICKS_PER_S, Tick, Vec2, View,
};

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
    /// In units a second, over the last few frames, since one frame's step is too coarse.
    pub velocity: Vec2,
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
    /// When the host last placed each player, if that is after the oldest view.
    placed: BTreeMap<PlayerId, Tick>,
}

impl Playback {
    pub(crate) fn new(first_view: Arc<View>) -> Self {
        Self { views: [first_view].into(), age_ticks: 0.0, placed: BTreeMap::new() }
    }

    pub(crate) fn push(&mut self, view: Arc<View>, clock: f64) {
        self.age_ticks += (clock - view.tick as f64 - self.age_ticks) * SMOOTHING;
        self.views.push_back(view);
        let shown = self.shown_tick(clock);
        while self.views.len() > MAX_VIEWS || (self.views.len() > 2 && self.is_past(1, shown)) {
            self.views.pop_front();
        }
        self.placed.retain(|_, tick| *tick > self.views[0].tick);
    }

    pub(crate) fn note_placement(&mut self, player: PlayerId, tick: Tick) {
        self.placed.insert(player, tick);
    }

    /// Whether the views that a velocity is taken from have the player on both sides of a jump.
    pub(crate) fn was_just_placed(&self, player: PlayerId) -> bool {
        self.placed.contains_key(&player)
    }

    pub(crate) fn newest(&self) -> &Arc<View> {
        &self.views[self.views.len() - 1]
    }

    /// The bodies of the newest view's `table`, each where it was at the tick being shown.
    pub(crate) fn show<Id: Ord + Copy + 'static, Status: Copy + 'static>(
        &self,
        clock: f64,
        table: fn(&View) -> &[Body<Id, Status>],
        land: impl Fn(&Status) -> LandId,
    ) -> impl Iterator<Item = Shown<Id, Status>> {
        let (shown, last) = (self.shown_tick(clock), self.views.len() - 1);
        let next = (0..last).find(|&at| !self.is_past(at, shown)).unwrap_or(last);
        let (from, to) = (&self.views[next.saturating_sub(1)], &self.views[next]);
        let ticks = (to.tick - from.tick).max(1) as f64;
        let share = ((shown - from.tick as f64) / ticks).clamp(0.0, 1.0);
        // With no frame left to show, every body stands still.
        let (newest, is_starved) = (&self.views[last], self.is_past(last, shown));
        let window = (newest.tick - from.tick).max(1) as f64;
        let per_second = if is_starved { 0.0 } else { TICKS_PER_S as f64 / window };

        let (mut earlier, mut later) = (table(from), table(to));
        table(newest).iter().map(move |newest| {
            let is_here = |body: &&Body<Id, Status>| land(&body.status) == land(&newest.status);
            let to = seek(&mut later, newest.id).filter(is_here).unwrap_or(newest);
            let from = seek(&mut earlier, newest.id).filter(is_here).unwrap_or(to);
            let turn = f64::from(to.facing.0.wrapping_sub(from.facing.0) as i8) * 256.0 * share;
            Shown {
                id: newest.id,
                pos: from.pos.to_vec2() + (to.pos.to_vec2() - from.pos.to_vec2()) * share,
                velocity: (newest.pos.to_vec2() - from.pos.to_vec2()) * per_second,
                facing: Angle(Angle::from(from.facing).0.wrapping_add_signed(turn as i16)),
                status: newest.status,
            }
        })
    }

    /// The way that a player has gone in the dash of this `status`. Until two views show that, it
    /// is the way that the dash turned it.
    pub(crate) fn dash_direction(&self, player: PlayerId, status: PlayerStatus) -> Option<Angle> {
        let bodies = self.views.iter().filter_map(|view| view.player(player));
        let mut in_dash = bodies.filter(|body| body.status.span == status.span);
        let first = in_dash.next()?;
        let gone = in_dash.next_back().map(|last| last.pos.to_vec2() - first.pos.to_vec2());
        Some(gone.and_then(Vec2::direction).map_or(first.facing.into(), Angle::of))
    }

    fn shown_tick(&self, clock: f64) -> f64 {
        clock - self.age_ticks - BUFFER_TICKS
    }

    fn is_past(&self, view: usize, shown: f64) -> bool {
        self.views[view].tick as f64 <= shown
    }
}

/// Finds a body, and drops those before it. Every table is in order of id, so one pass finds all.
#[inline]
fn seek<'a, Id: Ord, Status>(
    bodies: &mut &'a [Body<Id, Status>],
    id: Id,
) -> Option<&'a Body<Id, Status>> {
    while let [first, rest @ ..] = *bodies
        && first.id <= id
    {
        *bodies = rest;
        if first.id == id {
            return Some(first);
        }
    }
    None
}
