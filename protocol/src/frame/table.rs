//! The delta of one list of a view: who left, who came, and how each row differs from a guess.

use super::coder::{Coder, Field, Fields, Models};
use crate::Tick;

/// An entry in one of a view's sorted lists.
pub(crate) trait Row: Copy + PartialEq {
    const MAX_ROWS: usize;
    /// The largest key that [`Row::blank`] takes.
    const MAX_KEY: u64 = u32::MAX as u64;

    fn key(&self) -> u64;

    /// What a new row is coded against.
    fn blank(key: u64) -> Self;

    /// Whether the row itself says that it changes by `now`.
    fn is_due(&self, _now: Tick) -> bool {
        false
    }

    /// The field table, whose fields are numbered from 3. `self` is the row of the frame before.
    /// The result is `actual` when encoding, and what was read when decoding.
    fn code(
        &self,
        actual: &Self,
        motion: &mut Motion,
        now: Tick,
        f: &mut Fields<impl Coder>,
    ) -> Self;
}

/// What a body did between the last two frames. It predicts the next, so no velocity is sent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    /// How far it moved along each axis.
    pub step: [i8; 2],
    /// How far that was from the guess, within ±4.
    pub error: [i8; 2],
    pub turn: i8,
}

/// When a frame is, and how far apart it and the two before it are.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub now: Tick,
    pub interval: Tick,
    pub last_interval: Tick,
}

impl Timing {
    /// Past this, a body's last step says nothing about its next.
    const MAX_GUESS_TICKS: Tick = 64;

    /// The step that a body makes in this interval, if it keeps its speed.
    #[inline]
    fn scale(self, step: i8) -> i8 {
        if self.interval == self.last_interval {
            return step;
        }
        if self.interval.max(self.last_interval) > Self::MAX_GUESS_TICKS {
            return 0;
        }
        let (interval, last) = (self.interval as i32, self.last_interval.max(1) as i32);
        (i32::from(step) * interval / last).try_into().unwrap_or(0)
    }
}

const COUNT: Field = (0, 0);
const GAP: Field = (1, 0);
const DIFFERS: Field = (2, 0);

/// What both ends have learnt about one table.
#[derive(Default)]
pub(super) struct Table {
    /// For the rows that the frame before had, and for those that are new.
    kept: Models,
    added: Models,
    /// One for each row of the frame before, or none after a restart.
    motions: Vec<Motion>,
}

impl Table {
    /// Writes the rows `actual`. With none, it reads rows and returns them.
    pub(super) fn code<R: Row>(
        &mut self,
        coder: &mut impl Coder,
        timing: Timing,
        base: &[R],
        actual: Option<&[R]>,
    ) -> Vec<R> {
        let (gone, added) = actual.map(|actual| changed_keys(base, actual)).unwrap_or_default();
        let f = &mut Fields { coder, models: &mut self.kept };
        let gone = rising(f, &gone, base.len(), base.len() as u64);
        let room = actual.map_or(R::MAX_ROWS.saturating_sub(base.len() - gone.len()), <[R]>::len);
        let added =
            rising(&mut Fields { coder, models: &mut self.added }, &added, room, R::MAX_KEY + 1);

        let count = base.len() - gone.len() + added.len();
        let mut rows = Vec::with_capacity(if actual.is_some() { 0 } else { count });
        let motions = std::mem::replace(&mut self.motions, Vec::with_capacity(count));
        let (mut gone, mut added) = (gone.into_iter().peekable(), added.into_iter().peekable());
        let mut kept =
            (0..base.len()).filter(|&at| gone.next_if_eq(&(at as u64)).is_none()).peekable();
        for place in 0..count {
            let actual = actual.map(|rows| &rows[place]);
            let mut motion = Motion::default();
            let row = match kept.next_if(|&at| added.peek().is_none_or(|&key| base[at].key() < key))
            {
                Some(at) => {
                    motion = motions.get(at).copied().unwrap_or_default();
                    let f = &mut Fields { coder, models: &mut self.kept };
                    kept_row(&base[at], actual.unwrap_or(&base[at]), &mut motion, timing, f)
                }
                None => {
                    let blank = R::blank(added.next().expect("the count is of both lists"));
                    if kept.peek().is_some_and(|&at| base[at].key() == blank.key()) {
                        coder.fail();
                    }
                    let f = &mut Fields { coder, models: &mut self.added };
                    blank.code(actual.unwrap_or(&blank), &mut Motion::default(), timing.now, f)
                }
            };
            self.motions.push(motion);
            if actual.is_none() {
                rows.push(row);
            }
        }
        rows
    }
}

/// A row at rest mostly stays so, which one flag says.
#[inline]
fn kept_row<R: Row>(
    row: &R,
    actual: &R,
    motion: &mut Motion,
    timing: Timing,
    f: &mut Fields<impl Coder>,
) -> R {
    motion.step = motion.step.map(|step| timing.scale(step));
    let is_at_rest = motion.step == [0, 0] && motion.turn == 0 && !row.is_due(timing.now);
    if is_at_rest && !f.flag(DIFFERS, row != actual) {
        *motion = Motion::default();
        return *row;
    }
    row.code(actual, motion, timing.now, f)
}

/// The places in `base` of the rows that `actual` lacks, and the keys that only `actual` has.
fn changed_keys<R: Row>(base: &[R], actual: &[R]) -> (Vec<u64>, Vec<u64>) {
    let (mut gone, mut added) = (Vec::new(), Vec::new());
    let mut keys = actual.iter().map(R::key).peekable();
    for (place, row) in (0..).zip(base) {
        while let Some(key) = keys.next_if(|&key| key < row.key()) {
            added.push(key);
        }
        if keys.next_if_eq(&row.key()).is_none() {
            gone.push(place);
        }
    }
    added.extend(keys);
    (gone, added)
}

/// Codes a count, then each rising number as the gap that it leaves after the last. There are at
/// most `most`, all below `end`.
fn rising(f: &mut Fields<impl Coder>, actual: &[u64], most: usize, end: u64) -> Vec<u64> {
    let count = f.number(COUNT, 0, actual.len() as u32) as usize;
    let count = f.expect((count <= most).then_some(count)).unwrap_or(0);
    let mut next = 0;
    let code = |at| {
        let number = f.number(GAP, next as i64, actual.get(at).map_or(0, |&n| n as i64)) as u64;
        let number = f.expect((next..end).contains(&number).then_some(number))?;
        next = number + 1;
        Some(number)
    };
    (0..count).map_while(code).collect()
}
