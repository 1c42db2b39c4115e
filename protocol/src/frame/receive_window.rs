//! Parts and parity in any order, and whole frames in the right one.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::datagram::{Parity, Part, PartNumber, low_bits};
use crate::codec::require;
use crate::limits::{MAX_FRAME_PARTS, MAX_NACKED_PARTS, MAX_UNACKED_PARTS};
use crate::{DecodeError, InputPacket, Nack};

/// More than this can only wait in a gap that a keyframe will close.
const MAX_WAITING_PARITIES: usize = 32;

/// A whole frame.
pub(super) struct Frame {
    pub is_keyframe: bool,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct ReceiveWindow {
    /// The first part of the next frame.
    next: PartNumber,
    /// Those from `next` on, and the few before it that parity can still cover.
    parts: BTreeMap<PartNumber, Part>,
    /// Those that lack two parts or more.
    parities: VecDeque<(Range<PartNumber>, Parity)>,
    pub rebuilt: u8,
}

impl ReceiveWindow {
    pub(super) fn newest(&self) -> PartNumber {
        self.parts.last_key_value().map_or(0, |(&number, _)| number)
    }

    pub(super) fn add_part(&mut self, number: PartNumber, part: Part) -> Result<(), DecodeError> {
        self.insert(number, part);
        self.rebuild()
    }

    pub(super) fn add_parity(
        &mut self,
        covered: Range<PartNumber>,
        parity: Parity,
    ) -> Result<(), DecodeError> {
        if self.parities.len() == MAX_WAITING_PARITIES {
            self.parities.pop_front();
        }
        self.parities.push_back((covered, parity));
        self.rebuild()
    }

    /// Takes the next frame, if all its parts are here.
    pub(super) fn pop_frame(&mut self) -> Result<Option<Frame>, DecodeError> {
        let run = (self.next..).map_while(|number| self.parts.get(&number));
        let count = run.clone().take_while(|part| part.has_more()).count() + 1;
        require(count <= MAX_FRAME_PARTS, "a frame has too many parts")?;
        let slices = Vec::from_iter(run.take(count).map(|part| &*part.bytes));
        if slices.len() < count {
            return Ok(None);
        }
        let is_keyframe = self.parts[&self.next].starts_keyframe();
        self.next += count as u64;
        Ok(Some(Frame { is_keyframe, bytes: slices.concat() }))
    }

    /// The newest of the parts that later ones show to be missing.
    pub(super) fn nack(&self) -> Option<Nack> {
        let newest = self.newest();
        let gaps = (self.next..newest).rev().filter(|number| !self.parts.contains_key(number));
        let missing = gaps.map(|number| (newest - number) as u16).take(MAX_NACKED_PARTS);
        let missing = Vec::from_iter(missing.take_while(|&back| back < MAX_UNACKED_PARTS as u16));
        (!missing.is_empty()).then(|| Nack { newest: low_bits(newest), missing })
    }

    fn insert(&mut self, number: PartNumber, part: Part) {
        if number < self.next {
            return;
        }
        if part.starts_keyframe() {
            self.next = number;
        }
        self.parts.entry(number).or_insert(part);
        let oldest = self.next.saturating_sub(Parity::MAX_PARTS);
        let oldest = oldest.max(self.newest().saturating_sub(MAX_UNACKED_PARTS as u64));
        while let Some(entry) = self.parts.first_entry().filter(|entry| *entry.key() < oldest) {
            entry.remove();
        }
    }

    /// Uses each parity that lacks one part. The part that it gives can free another.
    fn rebuild(&mut self) -> Result<(), DecodeError> {
        let lacking = |parts: &BTreeMap<_, _>, covered: &Range<_>| {
            Vec::from_iter(covered.clone().filter(|number| !parts.contains_key(number)))
        };
        while let Some(at) = self.parities.iter().position(|(covered, _)| {
            covered.end <= self.next || lacking(&self.parts, covered).len() <= 1
        }) {
            let (covered, mut parity) = self.parities.remove(at).expect("it was just found");
            if let [number] = lacking(&self.parts, &covered)[..]
                && number >= self.next
            {
                self.parts.range(covered).for_each(|(_, part)| parity.toggle(part));
                self.insert(number, parity.into_part()?);
                self.rebuilt = (self.rebuilt + 1) % InputPacket::REBUILT_MODULUS;
            }
        }
        Ok(())
    }
}
