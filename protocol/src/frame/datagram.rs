//! The three datagrams that a host sends. Each starts with 3 bits of kind and 13 of a number.

use std::sync::Arc;

use super::{Receipt, TooFarBehind};
use crate::codec::{self, DecodeError, require};
use crate::limits::{MAX_DATAGRAM_BYTES, MAX_FRAME_PARTS};
use crate::{Event, Probe, Tick, TimedEvent};

/// Parts are numbered from 0 on each connection.
pub(super) type PartNumber = u64;

/// The kinds below 4 are parts, with these flags.
const HAS_MORE: u16 = 1;
const STARTS_KEYFRAME: u16 = 2;
const PARITY: u16 = 4;
const RECEIPT: u16 = 5;
const RECEIPT_WITH_ECHO: u16 = 6;

const NUMBER_BITS: u32 = 13;
/// How far a number can be past the one that its reader knows.
pub(super) const MAX_AHEAD: u64 = (1 << (NUMBER_BITS - 1)) - 1;
const LENGTH_BITS: u32 = 11;
/// This leaves room for a parity's two words.
const MAX_PART_BYTES: usize = MAX_DATAGRAM_BYTES - 4;

fn word(high: u16, number: u64) -> [u8; 2] {
    (high << NUMBER_BITS | low_bits(number)).to_be_bytes()
}

/// All that travels of a part's number or a tick.
pub(super) fn low_bits(number: u64) -> u16 {
    (number % (1 << NUMBER_BITS)) as u16
}

/// The number nearest to `near` that has these low bits, unless that is negative.
pub(super) fn widen(low_bits: u16, near: u64) -> Option<u64> {
    let spare = u16::BITS - NUMBER_BITS;
    let ahead = (low_bits.wrapping_sub(near as u16) << spare) as i16 >> spare;
    near.checked_add_signed(ahead.into())
}

/// A slice of a frame that fits any QUIC path. All clients that are sent it share its bytes.
#[derive(Clone)]
pub(super) struct Part {
    flags: u16,
    pub bytes: Arc<[u8]>,
}

impl Part {
    /// Two parts are halves, since parity is as long as the longest part that it covers.
    pub(super) fn split(frame: &[u8], is_keyframe: bool) -> Result<Vec<Self>, TooFarBehind> {
        let count = frame.len().div_ceil(MAX_PART_BYTES);
        let slices =
            frame.chunks(if count == 2 { frame.len().div_ceil(2) } else { MAX_PART_BYTES });
        let last = slices.len() - 1;
        let parts = slices.enumerate().map(|(at, slice)| Self {
            flags: (u16::from(at < last) * HAS_MORE)
                | (u16::from(is_keyframe && at == 0) * STARTS_KEYFRAME),
            bytes: slice.into(),
        });
        (count <= MAX_FRAME_PARTS).then(|| parts.collect()).ok_or(TooFarBehind)
    }

    pub(super) fn has_more(&self) -> bool {
        self.flags & HAS_MORE != 0
    }

    pub(super) fn starts_keyframe(&self) -> bool {
        self.flags & STARTS_KEYFRAME != 0
    }

    pub(super) fn datagram(&self, number: PartNumber) -> Vec<u8> {
        [&word(self.flags, number)[..], &self.bytes].concat()
    }
}

/// The XOR of up to eight parts in a row, from which any one of them can be rebuilt.
#[derive(Default)]
pub(super) struct Parity {
    /// The XOR of their flags and lengths.
    shape: u16,
    bytes: Vec<u8>,
}

impl Parity {
    pub(super) const MAX_PARTS: u64 = 8;

    /// Puts a part in, or takes one out.
    pub(super) fn toggle(&mut self, part: &Part) {
        self.shape ^= part.flags << LENGTH_BITS | part.bytes.len() as u16;
        self.bytes.resize(self.bytes.len().max(part.bytes.len()), 0);
        self.bytes.iter_mut().zip(&*part.bytes).for_each(|(sum, byte)| *sum ^= byte);
    }

    /// The one part that is still in it.
    pub(super) fn into_part(self) -> Result<Part, DecodeError> {
        let bytes = self.bytes.get(..usize::from(self.shape % (1 << LENGTH_BITS)));
        let bytes = bytes.ok_or(DecodeError::Invalid("parity does not match its parts"))?;
        Ok(Part { flags: self.shape >> LENGTH_BITS, bytes: bytes.into() })
    }

    pub(super) fn datagram(&self, first: PartNumber, count: u64) -> Vec<u8> {
        [&word(PARITY, first)[..], &word(count as u16 - 1, self.shape.into()), &self.bytes].concat()
    }
}

/// An event in a receipt, ahead of its frame or in case that is lost.
#[derive(Clone, Copy)]
pub(super) struct EarlyEvent {
    pub timed: TimedEvent,
    /// If not, it is there only to keep the order, and counts only after the frame before it.
    pub is_urgent: bool,
}

/// A receipt as it travels.
pub(super) struct ReceiptDatagram {
    pub tick: Tick,
    pub receipt: Receipt,
    /// That of the last frame that was sent.
    pub frame_tick: Tick,
    pub events: Vec<EarlyEvent>,
}

impl ReceiptDatagram {
    /// Events that do not fit are left to their frames.
    pub(super) fn datagram(&self) -> Vec<u8> {
        let Receipt { actions, echo } = self.receipt;
        let kind = if echo.is_some() { RECEIPT_WITH_ECHO } else { RECEIPT };
        let mut bytes = Vec::with_capacity(8 + 16 * self.events.len());
        bytes.extend(word(kind, self.tick).into_iter().chain([actions]));
        bytes.extend(echo.iter().flat_map(|echo| echo.0));
        if !self.events.is_empty() {
            codec::append(&(self.tick - self.frame_tick), &mut bytes);
        }
        for &EarlyEvent { timed: TimedEvent { tick, event }, is_urgent } in &self.events {
            let length = bytes.len();
            codec::append(&((self.tick - tick) * 2 + u64::from(is_urgent), event), &mut bytes);
            if bytes.len() > MAX_DATAGRAM_BYTES {
                bytes.truncate(length);
                break;
            }
        }
        bytes
    }

    fn parse(tick: Tick, has_echo: bool, mut bytes: &[u8]) -> Result<Self, DecodeError> {
        let before = |age| tick.checked_sub(age).ok_or(DecodeError::Invalid("a bad age"));
        let actions = codec::take(&mut bytes)?;
        let echo = has_echo.then(|| codec::take::<Probe>(&mut bytes)).transpose()?;
        let frame_tick = before(if bytes.is_empty() { 0 } else { codec::take(&mut bytes)? })?;
        let mut events = Vec::new();
        while !bytes.is_empty() {
            let (tag, event): (u64, Event) = codec::take(&mut bytes)?;
            let timed = TimedEvent { tick: before(tag / 2)?, event };
            events.push(EarlyEvent { timed, is_urgent: tag % 2 == 1 });
        }
        Ok(Self { tick, receipt: Receipt { actions, echo }, frame_tick, events })
    }
}

pub(super) enum Datagram {
    Part(PartNumber, Part),
    Parity(std::ops::Range<PartNumber>, Parity),
    Receipt(ReceiptDatagram),
}

impl Datagram {
    /// Takes its number to be the one nearest to `near_part`, or for a receipt to `near_tick`.
    pub(super) fn parse(
        mut bytes: &[u8],
        near_part: PartNumber,
        near_tick: Tick,
    ) -> Result<Self, DecodeError> {
        const BAD_HEADER: DecodeError = DecodeError::Invalid("a bad datagram header");
        fn take_word(bytes: &mut &[u8]) -> Result<(u16, u16), DecodeError> {
            let word;
            (word, *bytes) = bytes.split_first_chunk().ok_or(BAD_HEADER)?;
            let word = u16::from_be_bytes(*word);
            Ok((word >> NUMBER_BITS, low_bits(word.into())))
        }
        require(bytes.len() <= MAX_DATAGRAM_BYTES, "a datagram is too long")?;
        let (kind, number) = take_word(&mut bytes)?;
        let near = if kind <= PARITY { near_part } else { near_tick };
        let number = widen(number, near).ok_or(BAD_HEADER)?;
        match kind {
            ..PARITY => Ok(Self::Part(number, Part { flags: kind, bytes: bytes.into() })),
            PARITY => {
                let (more, shape) = take_word(&mut bytes)?;
                let parts = number..number + 1 + u64::from(more);
                Ok(Self::Parity(parts, Parity { shape, bytes: bytes.to_vec() }))
            }
            RECEIPT | RECEIPT_WITH_ECHO => {
                ReceiptDatagram::parse(number, kind == RECEIPT_WITH_ECHO, bytes).map(Self::Receipt)
            }
            _ => Err(BAD_HEADER),
        }
    }
}
