//! A datagram that no host sends is refused, in little memory and never with a panic.

use std::sync::{Arc, LazyLock};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use tidehost_protocol::frame::{Broadcast, News, Receipt};
use tidehost_protocol::limits::{MAX_DATAGRAM_BYTES, MAX_PLAYERS};
use tidehost_protocol::{Body, DecodeError, PlayerId, View};

use crate::link::Link;
use crate::refusals::MAX_HEAP_BYTES;
use crate::{arbitrary, goldens, heap};

static FIRST_VIEW: LazyLock<Arc<View>> = LazyLock::new(|| goldens::welcome().view);
static FRAMES: LazyLock<Vec<Vec<Vec<u8>>>> =
    LazyLock::new(|| goldens::cases("frames").iter().map(goldens::datagrams).collect());

/// A client that has had every golden frame before number `next`.
fn client_before(next: usize) -> Link {
    let mut link = Link::new(FIRST_VIEW.clone());
    link.deliver(&FRAMES[..next].concat()).unwrap();
    link
}

/// What a client makes of golden case `number` when `spoil` has changed the last part of its frame.
fn receive_spoilt(number: usize, spoil: impl FnOnce(&mut Vec<u8>)) -> Result<News, DecodeError> {
    let mut datagrams = FRAMES[number].clone();
    spoil(datagrams.iter_mut().rfind(|datagram| datagram[0] < 0x80).unwrap());
    client_before(number).deliver(&datagrams)
}

/// The golden cases whose own frames are read as they arrive.
fn whole_frames() -> impl Iterator<Item = usize> {
    let cases = goldens::cases("frames").iter().enumerate();
    cases.filter(|(_, case)| case["gives"]["tick"] == case["view"]["tick"]).map(|(at, _)| at)
}

#[test]
fn a_frame_cut_at_any_length_or_followed_by_any_byte() {
    assert!(whole_frames().count() > 5);
    for number in whole_frames() {
        let length = FRAMES[number].iter().rfind(|datagram| datagram[0] < 0x80).unwrap().len();
        for length in (0..length).rev().take(100) {
            let cut = receive_spoilt(number, |last| last.truncate(length));
            assert!(cut.is_err(), "frame {number} cut to {length}");
        }
        for byte in (0..=u8::MAX).step_by(15) {
            let trailing = receive_spoilt(number, |last| last.push(byte));
            assert_eq!(trailing.unwrap_err(), DecodeError::TrailingBytes);
        }
    }
}

#[test]
fn a_bad_header_parity_or_age() {
    let cases: [(&[u8], _); _] = [
        (&[0], "a bad datagram header"),
        (&[0xe0, 0], "a bad datagram header"),
        (&[0x1f, 0xff, 0], "a bad datagram header"),
        (&[0x80, 0, 0], "a bad datagram header"),
        (&[0; MAX_DATAGRAM_BYTES + 1], "a datagram is too long"),
        (&[0x80, 0, 0, 9, 1, 2], "parity does not match its parts"),
        // A receipt of tick 9, the age of the last frame, and an event.
        (&[0xa0, 9, 0, 10], "a bad age"),
        (&[0xa0, 9, 0, 1, 21, 13, 0], "a bad age"),
    ];
    for (datagram, words) in cases {
        let error = Link::new(Arc::default()).deliver(&[datagram.to_vec()]).unwrap_err();
        assert_eq!(error, DecodeError::Invalid(words));
    }
}

#[test]
fn more_rows_than_a_table_may_have() {
    let (mut link, mut broadcast) = (Link::new(Arc::default()), Broadcast::default());
    let players = (0..=MAX_PLAYERS as u32).map(|id| Body { id: PlayerId(id), ..Body::default() });
    broadcast.advance(View { tick: 1, players: players.collect(), ..View::default() }.into(), []);
    let datagrams = link.frame(&mut broadcast, Receipt::default());
    assert!(matches!(link.deliver(&datagrams), Err(DecodeError::Malformed(_))));
}

proptest! {
    #![proptest_config(arbitrary::seeded(1024))]

    #[test]
    fn random_or_mutated_frames_never_panic_or_take_much_memory(
        which: Index, noise in vec(any::<u8>(), 0..200), keep in 0..16_usize, edits in arbitrary::edits(),
    ) {
        let number = which.index(FRAMES.len());
        let Some(first) = FRAMES[number].first() else { return Ok(()) };
        let noisy = [&first[..keep.min(first.len())], &noise].concat();
        for spoilt in [noisy, arbitrary::edited(first, &edits)] {
            let (mut link, mut frame) = (client_before(number), FRAMES[number].clone());
            frame[0] = spoilt;
            let before = link.receiver.view().tick;
            let (_, peak) = heap::peak_bytes(|| link.deliver(&frame));
            prop_assert!(peak <= MAX_HEAP_BYTES);
            // Nor may anything panic if the caller goes on after an error.
            let _ = link.deliver(&FRAMES[number..].concat());
            let view = link.receiver.view();
            prop_assert!(view.tick >= before && view.enemies.is_sorted_by(|a, b| a.id < b.id));
        }
    }
}
