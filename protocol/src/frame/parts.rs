//! Splits a frame into datagrams that fit any QUIC path, and joins them again.

use super::FrameTooLarge;
use crate::Tick;
use crate::codec::{DecodeError, require};
use crate::limits::{MAX_DATAGRAM_BYTES, MAX_FRAME_PARTS};

/// The tick's low 16 bits, the number of parts, and the part's index unless it is the only one.
const MAX_HEADER_BYTES: usize = 4;
const SLICE_BYTES: usize = MAX_DATAGRAM_BYTES - MAX_HEADER_BYTES;
/// Jitter can mix the parts of this many frames.
const MAX_UNFINISHED_FRAMES: usize = 8;

/// Hands `send` the datagrams of the frame made of `receipt` and `body`.
pub(super) fn split(
    tick: Tick,
    mut receipt: &[u8],
    mut body: &[u8],
    mut send: impl FnMut(Vec<u8>),
) -> Result<(), FrameTooLarge> {
    let count = (receipt.len() + body.len()).div_ceil(SLICE_BYTES);
    if count > MAX_FRAME_PARTS {
        return Err(FrameTooLarge);
    }
    for index in 0..count {
        let slice;
        (slice, body) = body.split_at(body.len().min(SLICE_BYTES - receipt.len()));
        let [low, high] = (tick as u16).to_le_bytes();
        let header = [low, high, count as u8, index as u8];
        send([&header[..if count == 1 { 3 } else { 4 }], receipt, slice].concat());
        receipt = &[];
    }
    Ok(())
}

/// One datagram of a frame.
pub(super) struct Part<'a> {
    pub tick: Tick,
    pub index: u8,
    pub count: u8,
    pub slice: &'a [u8],
}

impl<'a> Part<'a> {
    /// Takes the tick to be the one nearest to `near` that has the datagram's low bits.
    pub(super) fn parse(datagram: &'a [u8], near: Tick) -> Result<Self, DecodeError> {
        require(datagram.len() <= MAX_DATAGRAM_BYTES, "a datagram is too long")?;
        let (low_bits, index, count, slice) = match *datagram {
            [low, high, 1, ref slice @ ..] => ([low, high], 0, 1, slice),
            [low, high, count, index, ref slice @ ..] if index < count => {
                ([low, high], index, count, slice)
            }
            _ => return Err(DecodeError::Invalid("a bad frame header")),
        };
        let ahead = u16::from_le_bytes(low_bits).wrapping_sub(near as u16) as i16;
        Ok(Self { tick: near.saturating_add_signed(ahead.into()), index, count, slice })
    }
}

/// The frames of which some parts have come, oldest first.
#[derive(Default)]
pub(super) struct Joiner {
    unfinished: Vec<(Tick, Vec<Option<Vec<u8>>>)>,
}

impl Joiner {
    /// Keeps `part`, and returns its frame if that is now whole.
    pub(super) fn add(&mut self, part: &Part) -> Result<Option<Vec<u8>>, DecodeError> {
        let found = self.unfinished.binary_search_by_key(&part.tick, |(tick, _)| *tick);
        let at = found.unwrap_or_else(|at| {
            self.unfinished.insert(at, (part.tick, vec![None; part.count.into()]));
            at
        });
        let slices = &mut self.unfinished[at].1;
        require(slices.len() == part.count.into(), "a frame's parts disagree")?;
        slices[usize::from(part.index)] = Some(part.slice.to_vec());

        let whole: Option<Vec<_>> = slices.iter().map(Option::as_deref).collect();
        let frame = whole.map(|slices| slices.concat());
        if frame.is_some() {
            self.unfinished.drain(..=at);
        } else if self.unfinished.len() > MAX_UNFINISHED_FRAMES {
            self.unfinished.remove(0);
        }
        Ok(frame)
    }
}
