//! A datagram that no host sends is refused, and leaves the receiver able to go on.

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

/// What a client makes of golden frame `number` when `spoil` has changed its last datagram.
fn receive_spoilt(number: usize, spoil: impl FnOnce(&mut Vec<u8>)) -> Result<News, DecodeError> {
    let mut frame = FRAMES[number].clone();
    spoil(frame.last_mut().unwrap());
    client_before(number).deliver(&frame)
}

#[test]
fn a_frame_cut_at_any_length() {
    for (number, frame) in FRAMES.iter().enumerate() {
        for length in 0..frame.last().unwrap().len() {
            let cut = receive_spoilt(number, |last| last.truncate(length));
            assert!(cut.is_err(), "frame {number} cut to {length}");
        }
    }
}

#[test]
fn a_frame_followed_by_any_byte() {
    for number in 0..FRAMES.len() {
        for byte in 0..=u8::MAX {
            let trailing = receive_spoilt(number, |last| last.push(byte));
            assert_eq!(trailing.unwrap_err(), DecodeError::TrailingBytes);
        }
    }
}

#[test]
fn a_refused_frame_changes_nothing() {
    let (mut link, whole) = (client_before(3), &FRAMES[3][0]);
    assert!(link.receiver.receive(&[whole, &[0][..]].concat()).is_err());
    let news = link.receiver.receive(whole).unwrap();
    assert_eq!((news.events.len(), news.view.is_some()), (2, true));
}

#[test]
fn a_bad_header_or_baseline() {
    let too_long = [&[9, 0, 1][..], &[0; MAX_DATAGRAM_BYTES - 2]].concat();
    let cases: [(&[&[u8]], _); _] = [
        (&[&[9, 0, 0, 0]], "a bad frame header"),
        (&[&[9, 0, 2, 2]], "a bad frame header"),
        (&[&too_long], "a datagram is too long"),
        (&[&[9, 0, 2, 1, 0], &[9, 0, 3, 2, 0]], "a frame's parts disagree"),
        // Tick 9, one part, an empty receipt, the two ages, and the events.
        (&[&[9, 0, 1, 0, 0, 0, 0, 0]], "an unknown baseline"),
        (&[&[9, 0, 1, 0, 0, 5, 4, 0]], "an unknown baseline"),
        (&[&[9, 0, 1, 0, 0, 10, 0, 0]], "a bad age"),
        (&[&[9, 0, 1, 0, 0, 9, 1, 0]], "a bad age"),
        (&[&[9, 0, 1, 0, 0, 9, 0, 1, 10, 13, 0]], "a bad age"),
    ];
    for (datagrams, words) in cases {
        let datagrams = Vec::from_iter(datagrams.iter().map(|datagram| datagram.to_vec()));
        let error = Link::new(Arc::default()).deliver(&datagrams).unwrap_err();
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
        let first = &FRAMES[number][0];
        let noisy = [&first[..keep.min(first.len())], &noise].concat();
        for spoilt in [noisy, arbitrary::edited(first, &edits)] {
            let (mut link, mut frame) = (client_before(number), FRAMES[number].clone());
            frame[0] = spoilt;
            let before = link.receiver.view().tick;
            let (news, peak) = heap::peak_bytes(|| link.deliver(&frame));
            prop_assert!(peak <= MAX_HEAP_BYTES);
            let view = link.receiver.view();
            prop_assert!(view.enemies.is_sorted_by(|a, b| a.id < b.id));
            prop_assert_eq!(view.tick > before, news.is_ok_and(|news| news.view.is_some()));
        }
    }
}
