//! The game's own messages, which the host passes between players.

use std::sync::Arc;

use quinn::{EndpointConfig, RecvStream, SendStream};
use tidehost_client::quic::{Network, pinned_config};
use tidehost_client::{ConnectionError, Relayed, SendError, Status};
use tidehost_host::net::limits::{CONTROL_QUEUE_DEPTH, RELAY_BYTES_PER_S, RELAY_OVERHEAD_BYTES};
use tidehost_protocol::limits::{MAX_CLIENT_MESSAGE_BURST, MAX_RELAY_BYTES};
use tidehost_protocol::{ClientMessage, CloseReason, Hello, InputPacket, Message, Pose};
use tidehost_quic::{now, transport_config};
use tidehost_tests::{BAD, PERFECT, Player, Rig, STEADY, arena, ms, pass};

fn unread(player: &Player) -> Vec<Relayed> {
    std::iter::from_fn(|| player.client().poll_relayed()).collect()
}

/// A client that keeps to no limit, and reads nothing from the stream. `bytes` follow its hello at once.
async fn write_raw(
    rig: &Rig,
    watch: bool,
    bytes: &[u8],
) -> (quinn::Connection, SendStream, RecvStream) {
    let (invite, addr) = (rig.invite(), rig.host.addr());
    let endpoint = rig.link(PERFECT).endpoint(EndpointConfig::default(), addr).unwrap();
    let (mut config, mut transport) = (pinned_config(invite.pin), transport_config());
    transport.stream_receive_window(4096_u32.into());
    config.transport_config(Arc::new(transport));
    let connecting = endpoint.connect_with(config, addr, "tidehost");
    let connection = connecting.unwrap().await.unwrap();
    let hello = Hello { watch, ..Player::profile("Raw").hello(&invite) };
    let (mut send, receive) = connection.open_bi().await.unwrap();
    send.write_all(&[&hello.encode_prefixed(), bytes].concat()).await.unwrap();
    (connection, send, receive)
}

#[tokio::test(start_paused = true)]
async fn the_whole_session_and_no_other_gets_each_message_in_order() {
    let rig = Rig::with_sessions(arena(""), 2);
    let (ana, bo) = (rig.join("Ana", BAD).await, rig.join("Bo", BAD).await);
    let cy = rig.dial(&rig.host.invites()[1], &Player::profile("Cy"), STEADY).await.unwrap();

    let payloads = [vec![], b"hello".to_vec(), vec![255; MAX_RELAY_BYTES]];
    payloads.iter().for_each(|payload| ana.client().relay(payload.clone()).unwrap());
    pass(2000).await;
    let expected = payloads.map(|payload| Relayed { from: ana.id(), payload });
    assert_eq!([unread(&ana), unread(&bo)], [expected.clone(), expected]);
    assert_eq!(unread(&cy), []);

    ana.client().relay("bye").unwrap();
    ana.connection.leave().await;
    assert_eq!(bo.until(|bo| bo.client().poll_relayed()).await.payload, b"bye");
}

#[tokio::test(start_paused = true)]
async fn the_library_refuses_what_is_too_long_or_too_fast() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    let too_long = ana.client().relay(vec![0; MAX_RELAY_BYTES + 1]);
    assert!(matches!(too_long, Err(SendError::Invalid(_))));

    (0..MAX_CLIENT_MESSAGE_BURST).for_each(|_| ana.client().relay("a").unwrap());
    pass(1).await;
    assert_eq!(ana.client().relay("a"), Err(SendError::TooFast));
    pass(1000).await;
    assert_eq!(unread(&ana).len(), MAX_CLIENT_MESSAGE_BURST as usize);
    assert_eq!(ana.client().relay("a"), Ok(()));
}

#[tokio::test(start_paused = true)]
async fn a_flood_is_read_at_the_limit_and_a_watcher_is_not_heard() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", PERFECT).await;
    let flood = ClientMessage::Relay(vec![7]).encode_prefixed().repeat(1000);
    let _held = (write_raw(&rig, false, &flood).await, write_raw(&rig, true, &flood).await);
    pass(2000).await;
    assert!((75..=80).contains(&unread(&ana).len()), "a burst of 40, and 20 a second");
}

#[tokio::test(start_paused = true)]
async fn a_bad_message_puts_its_sender_out_and_an_unfinished_one_does_not() {
    let rig = Rig::new(arena(""));
    let too_long = ClientMessage::Relay(vec![0; MAX_RELAY_BYTES + 1]).encode_prefixed();
    for bytes in [&too_long[..], &[255; 4], &[1, 0, 0, 0, 200]] {
        let (connection, ..) = &write_raw(&rig, false, bytes).await;
        assert_eq!(ConnectionError::from(connection.closed().await), CloseReason::Malformed.into());
    }
    let (connection, mut send, _receive) = write_raw(&rig, false, &[9, 0, 0, 0, 0]).await;
    pass(1000).await;
    send.finish().unwrap();
    pass(1000).await;
    assert_eq!(connection.close_reason(), None);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_is_behind_with_its_reading_misses_relays_and_stays_in() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", PERFECT).await;
    let (slow, ..) = &write_raw(&rig, false, &[]).await;
    let mut relayed = 0;
    while relayed < CONTROL_QUEUE_DEPTH + 50 {
        let frame = slow.read_datagram().await.expect("it is still in");
        let ack = u16::from_le_bytes([frame[0], frame[1]]).into();
        let pose = Pose { epoch: u32::MAX, ..Pose::default() };
        slow.send_datagram(InputPacket { ack, pose, ..Default::default() }.encode().into())
            .unwrap();
        let _ = ana.client().relay(vec![0; MAX_RELAY_BYTES]);
        relayed += unread(&ana).len();
    }
    // A name has to reach everyone, and there is room left for it.
    rig.join("Bo", PERFECT).await;
    assert_eq!(slow.close_reason(), None);
}

#[tokio::test(start_paused = true)]
async fn a_session_that_all_sends_at_the_limit_takes_turns_and_delays_no_frame() {
    let rig = Rig::new(arena("session.max_players = 33"));
    let mut senders = Vec::new();
    for _ in 0..32 {
        senders.push(rig.dial(&rig.invite(), &Player::profile("Bo"), STEADY).await.unwrap());
    }
    let ana = rig.join("Ana", STEADY).await;

    let (end, mut oldest_view) = (now() + ms(4000), 0.0_f64);
    while now() < end {
        for sender in &senders {
            let _ = sender.client().relay(vec![0; MAX_RELAY_BYTES]);
        }
        pass(5).await;
        oldest_view = oldest_view.max(rig.clock() - ana.client().view().tick as f64);
    }
    // Half the round trip, and the time between two frames.
    assert!(oldest_view <= 7.0 + 3.5, "{oldest_view}");
    assert!(senders.iter().chain([&ana]).all(|player| player.status() == Status::Playing));

    let heard = unread(&ana);
    let cost = heard.len() as u32 * (MAX_RELAY_BYTES as u32 + RELAY_OVERHEAD_BYTES);
    assert!((4 * RELAY_BYTES_PER_S..5 * RELAY_BYTES_PER_S).contains(&cost), "{cost}");
    for sender in &senders {
        assert!(heard.iter().filter(|relayed| relayed.from == sender.id()).count() >= 2);
    }
}
