//! Whatever is written is read back the same.

use std::fmt::Debug;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use tidehost_protocol::frame::{Broadcast, Receipt};
use tidehost_protocol::limits::*;
use tidehost_protocol::*;

use crate::link::Link;
use crate::{LoneEvent, arbitrary};

fn assert_round_trip<M: Message + Debug + PartialEq>(message: M) {
    let bytes = message.encode_prefixed();
    let (prefix, body) = bytes.split_first_chunk().unwrap();
    assert_eq!(prefixed_length::<M>(*prefix), Ok(body.len()));
    assert_eq!(M::decode(body), Ok(message));
}

proptest! {
    #![proptest_config(arbitrary::seeded(128))]

    #[test]
    fn hellos(hello in arbitrary::hello()) {
        assert_round_trip(hello);
    }

    #[test]
    fn welcomes(welcome in arbitrary::welcome()) {
        assert_round_trip(welcome);
    }

    #[test]
    fn controls(control in arbitrary::control()) {
        assert_round_trip(control);
    }

    #[test]
    fn inputs(input in arbitrary::input()) {
        assert_round_trip(input);
    }

    #[test]
    fn events(event in arbitrary::event()) {
        assert_round_trip(LoneEvent(event));
    }

    #[test]
    fn any_sequence_of_views_with_any_frames_lost_or_unacknowledged(
        (first, mut tick) in (arbitrary::view(), prop_oneof![Just(0), 0..1_u64 << 47]),
        steps in vec((
            arbitrary::view(),
            prop_oneof![1..5_u64, 1..150_u64],
            vec(arbitrary::event(), 0..3),
            arbitrary::receipt(),
            [prop::bool::weighted(0.8), prop::bool::weighted(0.7)],
        ), 1..8),
    ) {
        let mut link = Link::new(Arc::new(View { tick, ..first }));
        let (mut broadcast, mut told) = (Broadcast::default(), Vec::new());
        let mut heard = Vec::new();
        // The last steps are empty and arrive, which repairs all before them.
        let healing = (View::default(), 1, Vec::new(), Receipt::default(), [true; 2]);
        let steps = steps.into_iter().chain([(); 3].map(|()| healing.clone()));
        let mut views = Vec::new();
        for (view, ticks, events, receipt, [arrives, is_acknowledged]) in steps {
            tick += ticks;
            let events = events.into_iter().map(|event| TimedEvent { tick, event });
            told.extend(events.clone());
            views.push(Arc::new(View { tick, ..view }));
            broadcast.advance(views[views.len() - 1].clone(), events);
            let datagrams = link.frame(&mut broadcast, receipt);
            if arrives {
                let news = link.deliver(&datagrams).unwrap();
                prop_assert!(news.view.is_none_or(|view| views.contains(&view)));
                prop_assert!(receipt.echo.is_none() || news.receipt == Some(receipt));
                heard.extend(news.events);
            }
            if is_acknowledged {
                link.acknowledge();
                broadcast.forget_through(link.sender.acked_tick());
            }
        }
        prop_assert_eq!(link.receiver.view(), broadcast.view());
        prop_assert_eq!(heard, told);
    }
}

#[test]
fn the_longest_input_packet_fits_a_datagram() {
    let pos = FinePoint { x: i32::MIN, y: i32::MIN };
    let pose = Pose { epoch: u32::MAX, stamp: Tick::MAX, pos, facing: Heading(0) };
    let target = Target::Node(NodeId(u32::MAX));
    let action = Action::Strike(StrikeIntent { swing_id: u16::MAX, aim: Angle(u16::MAX), target });
    let far = Pose { epoch: 1 << 31, stamp: 1 << 62, ..Pose::default() };
    let actions = vec![StampedAction { pose: far, action }; MAX_UNACKED_ACTIONS];
    let nack = Some(Nack { newest: u16::MAX, missing: vec![u16::MAX; MAX_NACKED_PARTS] });
    let probe = Some(Probe::at(TICK));
    assert_round_trip(InputPacket {
        ack: 1 << 62,
        nack,
        rebuilt: 0,
        probe,
        first_action: 0,
        actions,
        pose,
    });
}

#[test]
fn a_view_with_every_table_full_fits_a_frame() {
    fn bodies<Id, S: Default>(count: usize, id: fn(u32) -> Id) -> Vec<Body<Id, S>> {
        let pos = |n| Point { x: n as i32 * 7919 % 40_960, y: n as i32 * 104_729 % 40_960 };
        let body =
            |n| Body { id: id(n), pos: pos(n), facing: Heading(n as u8), status: S::default() };
        (0..count as u32).map(body).collect()
    }
    let stock = |n: usize| Stock {
        player: PlayerId((n / MAX_NAMED_THINGS) as u32),
        material: MaterialId((n % MAX_NAMED_THINGS) as u8),
        amount: n as u32,
    };
    let view = Arc::new(View {
        tick: 1,
        players: bodies(MAX_PLAYERS, PlayerId),
        enemies: bodies(MAX_ENEMIES, EnemyId),
        bolts: bodies(MAX_BOLTS, BoltId),
        nodes: (0..MAX_NODES as u32).map(|id| Node { id: NodeId(id), ..Node::default() }).collect(),
        stocks: (0..MAX_PLAYERS * MAX_NAMED_THINGS).map(stock).collect(),
    });
    let (mut link, mut broadcast) = (Link::new(Arc::default()), Broadcast::default());
    broadcast.advance(view.clone(), []);
    let datagrams = link.frame(&mut broadcast, Receipt::default());
    assert!(link.deliver(&datagrams).unwrap().view == Some(view));
}
