//! The delta of one list of a view: who left, how the rest differ from a guess, and who came.

use super::coder::{BitModel, Coder, Decoder, Encoder, NumberModel};
use crate::Tick;

/// The most fields that any row has.
const MAX_FIELDS: usize = 20;

/// An entry in one of a view's sorted lists.
pub(crate) trait Row: Copy + PartialEq {
    const MAX_ROWS: usize;
    /// The largest key that [`Row::blank`] takes.
    const MAX_KEY: u64 = u32::MAX as u64;

    fn key(&self) -> u64;

    /// What a new row is coded against.
    fn blank(key: u64) -> Self;

    /// The row as it would be now, had it gone on as it went from `older` to `self`.
    fn guess(self, _older: &Self, _ages: Ages) -> Self {
        self
    }

    /// The field table. `self` is the guess; the result is `actual` when encoding, and what was
    /// read when decoding.
    fn code(&self, actual: &Self, fields: &mut Fields<'_, impl Coder>) -> Self;
}

/// When a frame's two baselines were.
#[derive(Clone, Copy)]
pub(crate) struct Ages {
    pub now: Tick,
    /// From the baseline to now, over from the older baseline to the baseline, in 256ths.
    ratio: i64,
}

impl Ages {
    /// Past this, the motion that two baselines show says nothing about the present.
    const MAX_GUESS_TICKS: Tick = 64;

    pub(crate) fn new(now: Tick, baseline: Tick, older: Tick) -> Self {
        let ahead = now - baseline;
        let ratio = match baseline - older {
            span @ 1.. if ahead <= Self::MAX_GUESS_TICKS => ahead * 256 / span,
            _ => 0,
        };
        Self { now, ratio: ratio as i64 }
    }

    /// Carries a coordinate on at the speed that it had.
    pub(crate) fn extrapolate(self, older: i32, baseline: i32) -> i32 {
        let moved = i64::from(baseline) - i64::from(older);
        baseline.wrapping_add(((moved * self.ratio + 128) >> 8) as i32)
    }
}

/// Codes one row's fields, each with a model of its own.
pub(crate) struct Fields<'a, C> {
    pub now: Tick,
    coder: &'a mut C,
    models: &'a mut [NumberModel; MAX_FIELDS],
}

impl<C: Coder> Fields<'_, C> {
    /// Codes field number `field` as its difference from `guess`.
    #[inline]
    pub(crate) fn number(&mut self, field: usize, guess: i64, actual: i64) -> i64 {
        guess.wrapping_add(self.coder.number(&mut self.models[field], actual.wrapping_sub(guess)))
    }

    /// The same for a narrower type, which the result must fit.
    #[inline]
    pub(crate) fn value<T>(&mut self, field: usize, guess: T, actual: T) -> T
    where
        T: Copy + Into<i64> + TryFrom<i64>,
    {
        let value = self.number(field, guess.into(), actual.into());
        self.expect(T::try_from(value).ok()).unwrap_or(guess)
    }

    #[inline]
    pub(crate) fn flag(&mut self, field: usize, actual: bool) -> bool {
        self.coder.flag(&mut self.models[field], actual)
    }

    /// Fails the decoding if `value` is missing.
    pub(crate) fn expect<T>(&mut self, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.coder.fail();
        }
        value
    }
}

/// What the two ends learn about one table during one frame.
#[derive(Default)]
struct Models {
    count: NumberModel,
    gap: NumberModel,
    /// Whether a row differs from its guess; apart for rows at rest, which mostly stay so.
    differs: [BitModel; 2],
    fields: [NumberModel; MAX_FIELDS],
}

impl Models {
    fn row<R: Row>(&mut self, coder: &mut impl Coder, now: Tick, guess: &R, actual: &R) -> R {
        guess.code(actual, &mut Fields { now, coder, models: &mut self.fields })
    }

    /// Codes a row that the baseline has too.
    #[inline]
    fn kept_row<R: Row>(
        &mut self,
        coder: &mut impl Coder,
        ages: Ages,
        (base, older): (&R, Option<&R>),
        actual: &R,
    ) -> R {
        let guess = older.map_or(*base, |older| base.guess(older, ages));
        let differs = &mut self.differs[usize::from(guess != *base)];
        if coder.bit(differs, guess != *actual) {
            self.row(coder, ages.now, &guess, actual)
        } else {
            guess
        }
    }

    /// Writes a count, then each rising number as the gap that it leaves after the last.
    fn write_rising(&mut self, encoder: &mut Encoder, numbers: impl Iterator<Item = u64> + Clone) {
        encoder.number(&mut self.count, numbers.clone().count() as i64);
        let mut next = 0;
        for number in numbers {
            encoder.number(&mut self.gap, (number - next) as i64);
            next = number + 1;
        }
    }

    fn read_rising(&mut self, decoder: &mut Decoder, most: usize, end: u64) -> Option<Vec<u64>> {
        let count = usize::try_from(decoder.number(&mut self.count, 0)).ok()?;
        let mut next = 0;
        let read = |_| {
            let number = next + u64::try_from(decoder.number(&mut self.gap, 0)).ok()?;
            next = number + 1;
            (number < end && !decoder.has_failed()).then_some(number)
        };
        (count <= most).then(|| (0..count).map(read).collect())?
    }
}

/// Finds rows by key in a sorted list, when asked for rising keys.
#[derive(Clone)]
struct Finder<'a, R>(&'a [R]);

impl<'a, R: Row> Finder<'a, R> {
    #[inline]
    fn find(&mut self, key: u64) -> Option<&'a R> {
        while let [first, rest @ ..] = self.0 {
            if first.key() >= key {
                return (first.key() == key).then_some(first);
            }
            self.0 = rest;
        }
        None
    }
}

/// The rows of `rows` whose keys `others` lacks, with their places in `rows`.
fn missing<'a, R: Row>(
    rows: &'a [R],
    others: &'a [R],
) -> impl Iterator<Item = (usize, &'a R)> + Clone {
    let mut others = Finder(others);
    rows.iter().enumerate().filter(move |(_, row)| others.find(row.key()).is_none())
}

pub(crate) fn encode<R: Row>(encoder: &mut Encoder, ages: Ages, [older, base, now]: [&[R]; 3]) {
    let mut models = Models::default();
    let same_keys = base.iter().map(R::key).eq(now.iter().map(R::key));
    let (base_only, now_only) = if same_keys { (&[][..], &[][..]) } else { (base, now) };

    models.write_rising(encoder, missing(base_only, now).map(|(place, _)| place as u64));
    let (mut older, mut actual) = (Finder(older), Finder(now));
    for row in base {
        if let Some(actual) = actual.find(row.key()) {
            models.kept_row(encoder, ages, (row, older.find(row.key())), actual);
        }
    }
    models.write_rising(encoder, missing(now_only, base).map(|(_, row)| row.key()));
    for (_, row) in missing(now_only, base) {
        models.row(encoder, ages.now, &R::blank(row.key()), row);
    }
}

/// Reads what [`encode`] wrote, or fails the decoder.
pub(crate) fn decode<R: Row>(decoder: &mut Decoder, ages: Ages, older: &[R], base: &[R]) -> Vec<R> {
    try_decode(decoder, ages, older, base).unwrap_or_else(|| {
        decoder.fail();
        Vec::new()
    })
}

fn try_decode<R: Row>(
    decoder: &mut Decoder,
    ages: Ages,
    older: &[R],
    base: &[R],
) -> Option<Vec<R>> {
    let mut models = Models::default();
    let mut rows = Vec::with_capacity(base.len());

    let gone = models.read_rising(decoder, base.len(), base.len() as u64)?;
    let (mut gone, mut older) = (gone.into_iter().peekable(), Finder(older));
    for (place, row) in base.iter().enumerate() {
        if gone.next_if_eq(&(place as u64)).is_none() {
            rows.push(models.kept_row(decoder, ages, (row, older.find(row.key())), row));
        }
    }
    let new = models.read_rising(decoder, R::MAX_ROWS - rows.len(), R::MAX_KEY + 1)?;
    for blank in new.iter().copied().map(R::blank) {
        rows.push(models.row(decoder, ages.now, &blank, &blank));
    }
    if !new.is_empty() {
        rows.sort_by_key(R::key);
    }
    rows.is_sorted_by(|a, b| a.key() < b.key()).then_some(rows)
}
