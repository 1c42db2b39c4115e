//! An adaptive binary arithmetic coder, with one interface for both directions.
//!
//! Most of a delta is "as predicted", which whole bits cannot say cheaply enough: here such an
//! answer costs a small fraction of a bit. The models go on learning from frame to frame.

use crate::DecodeError;

/// Writes or reads bits. Code written against this trait is at once the encoder and the decoder.
pub(crate) trait Coder {
    /// The encoder writes `bit` and returns it. The decoder ignores it and returns what it reads.
    fn bit_with_odds(&mut self, chance_of_one: u16, bit: bool) -> bool;

    /// Whether the decoder has run out of bytes, or met a value that no encoder writes.
    fn has_failed(&self) -> bool;

    fn fail(&mut self);

    #[inline]
    fn bit(&mut self, model: &mut BitModel, bit: bool) -> bool {
        let bit = self.bit_with_odds(model.chance_of_one, bit);
        model.learn(bit);
        bit
    }

    /// Codes the low `count` bits of `value` at even odds, highest first.
    #[inline]
    fn digits(&mut self, count: usize, value: u64) -> u64 {
        (0..count).rev().fold(0, |high, place| {
            high << 1 | u64::from(self.bit_with_odds(EVEN, value >> place & 1 == 1))
        })
    }

    /// Codes `value` as: is it zero, its sign, its width in unary, and its digits after the first.
    #[inline]
    fn number(&mut self, model: &mut NumberModel, value: i64) -> i64 {
        if !self.bit(&mut model.nonzero, value != 0) {
            return 0;
        }
        let negative = self.bit(&mut model.negative, value < 0);
        let magnitude = value.unsigned_abs();
        let mut digits = 0;
        while digits < 63 {
            let wider = &mut model.wider[digits.min(WIDTH_MODELS - 1)];
            if !self.bit(wider, magnitude >> digits > 1) {
                break;
            }
            digits += 1;
        }
        let magnitude = (1 << digits | self.digits(digits, magnitude)) as i64;
        if negative { magnitude.wrapping_neg() } else { magnitude }
    }
}

const CERTAIN: i32 = 1 << 16;
const EVEN: u16 = 1 << 15;
const WIDTH_MODELS: usize = 8;

/// The chance that the next bit in one context is 1, in 65,536ths.
#[derive(Clone, Copy)]
pub(crate) struct BitModel {
    chance_of_one: u16,
    seen: u8,
}

impl Default for BitModel {
    fn default() -> Self {
        Self { chance_of_one: EVEN, seen: 0 }
    }
}

impl BitModel {
    /// Moves about 1 / (seen + 2) of the way: fast at first, and then a 64th.
    #[inline]
    fn learn(&mut self, bit: bool) {
        let shift = (self.seen + 2).ilog2();
        let chance = i32::from(self.chance_of_one);
        let step = if bit { (CERTAIN - chance) >> shift } else { -(chance >> shift) };
        self.chance_of_one = (chance + step) as u16;
        self.seen += u8::from(self.seen < 62);
    }
}

/// The contexts of one numeric field.
#[derive(Clone, Copy, Default)]
pub(crate) struct NumberModel {
    nonzero: BitModel,
    negative: BitModel,
    wider: [BitModel; WIDTH_MODELS],
    /// The value that [`Fields::repeated`] last coded.
    last: i64,
}

/// A model for each field and each context of that field, made when it is first used.
#[derive(Default)]
pub(crate) struct Models(Vec<Vec<NumberModel>>);

impl Models {
    #[inline]
    fn get(&mut self, (field, context): Field) -> &mut NumberModel {
        #[inline]
        fn grown<T: Default>(list: &mut Vec<T>, at: usize) -> &mut T {
            if at >= list.len() {
                list.resize_with(at + 1, T::default);
            }
            &mut list[at]
        }
        grown(grown(&mut self.0, field), context)
    }
}

/// A field's number, and the context that it is coded in.
pub(crate) type Field = (usize, usize);

/// Codes fields against guesses. Each call returns `actual` when encoding, and what was read when
/// decoding.
pub(crate) struct Fields<'a, C> {
    pub coder: &'a mut C,
    pub models: &'a mut Models,
}

impl<C: Coder> Fields<'_, C> {
    /// Codes the difference from `guess`. The result must fit its type.
    #[inline]
    pub(crate) fn number<T>(&mut self, field: Field, guess: T, actual: T) -> T
    where
        T: Copy + Into<i64> + TryFrom<i64>,
    {
        let from: i64 = guess.into();
        let error = self.coder.number(self.models.get(field), actual.into().wrapping_sub(from));
        self.expect(T::try_from(from.wrapping_add(error)).ok()).unwrap_or(guess)
    }

    /// The same, with the value that this field last had in this context as the guess.
    pub(crate) fn repeated<T>(&mut self, field: Field, actual: T) -> T
    where
        T: Copy + Into<i64> + TryFrom<i64>,
    {
        let last = self.models.get(field).last;
        let value = self.number(field, last, actual.into());
        self.models.get(field).last = value;
        self.expect(T::try_from(value).ok()).unwrap_or(actual)
    }

    #[inline]
    pub(crate) fn flag(&mut self, field: Field, actual: bool) -> bool {
        self.coder.bit(&mut self.models.get(field).nonzero, actual)
    }

    /// Fails the decoding if `value` is missing.
    #[inline]
    pub(crate) fn expect<T>(&mut self, value: Option<T>) -> Option<T> {
        if value.is_none() {
            self.coder.fail();
        }
        value
    }
}

/// The code words that are still possible, both ends included.
struct Interval {
    low: u32,
    high: u32,
}

impl Interval {
    const WHOLE: Self = Self { low: 0, high: u32::MAX };

    /// The highest code word that means 1.
    #[inline]
    fn split(&self, chance_of_one: u16) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(chance_of_one)) >> 16) as u32
    }

    #[inline]
    fn keep(&mut self, split: u32, bit: bool) {
        (self.low, self.high) = if bit { (self.low, split) } else { (split + 1, self.high) };
    }

    /// Shifts out the top byte, once both ends agree on it.
    #[inline]
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = (self.low >> 24) as u8;
        (byte == (self.high >> 24) as u8).then(|| {
            (self.low, self.high) = (self.low << 8, self.high << 8 | 0xff);
            byte
        })
    }

    /// The fewest bytes that land between the ends whatever follows them. No state is then the
    /// start of another, so one that is cut short or runs on is always refused.
    fn tail(&self) -> impl Iterator<Item = u8> {
        let of_length = |length: usize| {
            let unspelt = u32::MAX.unbounded_shr(8 * length as u32);
            let last = self.low.checked_add(unspelt)? | unspelt;
            (last <= self.high).then(|| last.to_be_bytes().into_iter().take(length))
        };
        (1..=4).find_map(of_length).expect("four bytes can spell the low end")
    }
}

pub(crate) struct Encoder<'a> {
    interval: Interval,
    bytes: &'a mut Vec<u8>,
}

impl<'a> Encoder<'a> {
    pub(crate) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { interval: Interval::WHOLE, bytes }
    }

    pub(crate) fn finish(self) {
        self.bytes.extend(self.interval.tail());
    }
}

impl Coder for Encoder<'_> {
    #[inline]
    fn bit_with_odds(&mut self, chance_of_one: u16, bit: bool) -> bool {
        self.interval.keep(self.interval.split(chance_of_one), bit);
        while let Some(byte) = self.interval.settled_byte() {
            self.bytes.push(byte);
        }
        bit
    }

    fn has_failed(&self) -> bool {
        false
    }

    fn fail(&mut self) {
        unreachable!("every value of a view can be written");
    }
}

pub(crate) struct Decoder<'a> {
    interval: Interval,
    bytes: &'a [u8],
    /// The four bytes from `settled` on.
    word: u32,
    settled: usize,
    failed: bool,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let word = u32::from_be_bytes(std::array::from_fn(|at| byte_or_zero(bytes, at)));
        Self { interval: Interval::WHOLE, bytes, word, settled: 0, failed: false }
    }

    pub(crate) fn finish(self) -> Result<(), DecodeError> {
        let tail = Vec::from_iter(self.interval.tail());
        let rest = self.bytes.get(self.settled..).filter(|_| !self.failed);
        match rest.and_then(|rest| rest.strip_prefix(&tail[..])) {
            Some([]) => Ok(()),
            Some(_) => Err(DecodeError::TrailingBytes),
            None => Err(DecodeError::Malformed("a frame is cut short or holds a bad value".into())),
        }
    }
}

impl Coder for Decoder<'_> {
    #[inline]
    fn bit_with_odds(&mut self, chance_of_one: u16, _: bool) -> bool {
        let split = self.interval.split(chance_of_one);
        let bit = self.word <= split;
        self.interval.keep(split, bit);
        while self.interval.settled_byte().is_some() {
            self.word = self.word << 8 | u32::from(byte_or_zero(self.bytes, self.settled + 4));
            self.settled += 1;
        }
        bit
    }

    fn has_failed(&self) -> bool {
        self.failed || self.settled >= self.bytes.len()
    }

    fn fail(&mut self) {
        self.failed = true;
    }
}

fn byte_or_zero(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}
