//! A client that sends nonsense, floods or stops reading harms only itself.

use tidehost_host::net::limits::MAX_INPUT_BURST;
use tidehost_protocol::limits::MAX_ACK_AGE_TICKS;
use tidehost_protocol::limits::MAX_UNACKED_ACTIONS;
use tidehost_protocol::{
    Action, Angle, CloseReason, EpochCause, Event, FinePoint, InputPacket, NodeId, PlayerId, Pose,
    StampedAction, StrikeIntent, TICK_MS, Target, Tick, Vec2,
};
use tidehost_tests::{Player, Rig, SPAWN, STEADY, arena, pass};

use super::raw::{Raw, assert_plays_on};

async fn scene() -> (Rig, Player, Raw, Pose) {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    let (raw, pose) = Raw::join(&rig, &rig.invite()).await;
    (rig, ana, raw, pose)
}

fn epoch_of_raw(rig: &Rig) -> u32 {
    let placed = rig.events().into_iter().rev().find_map(|timed| match timed.event {
        Event::Placed { player: PlayerId(1), placement } => Some(placement.epoch),
        _ => None,
    });
    placed.unwrap()
}

#[tokio::test(start_paused = true)]
async fn extreme_numbers_and_a_far_position_are_neither_stored_nor_passed_on() {
    let (rig, ana, raw, honest) = scene().await;
    let target = Target::Node(NodeId(u32::MAX));
    let strike = Action::Strike(StrikeIntent { swing_id: u16::MAX, aim: Angle(u16::MAX), target });
    let places = [(15_000, 15_000), (i32::MIN, i32::MAX), (i32::MAX, 15_000), (29_000, 1000)];
    let mut first_action = 0;
    for (x, y) in places {
        for stamp in [Some(0), Some(Tick::MAX), Some(1 << 63), None] {
            let (stamp, epoch) = (stamp.unwrap_or(rig.view().tick), epoch_of_raw(&rig));
            let pose = Pose { epoch, stamp, pos: FinePoint { x, y }, ..honest };
            let actions = [strike, Action::Dash, Action::Revive(PlayerId(u32::MAX))];
            let actions = actions.map(|action| StampedAction { pose, action }).into();
            raw.send(&InputPacket {
                ack: Tick::MAX,
                first_action,
                actions,
                pose,
                ..Default::default()
            });
            first_action += 3;
            for _ in 0..20 {
                pass(10).await;
                let seen = ana.client().view().players.clone();
                let mut bodies = seen.into_iter().chain(rig.view().players);
                assert!(bodies.all(|body| body.pos == SPAWN.into()), "{pose:?}");
            }
        }
    }
    let corrections = ana.unread().filter(|seen| {
        matches!(seen.event, Event::Placed { placement, .. }
            if placement.cause == EpochCause::Correction && placement.pos == SPAWN.into())
    });
    assert_eq!(corrections.count(), 3);
    assert_plays_on(&rig, &ana).await;
}

#[tokio::test(start_paused = true)]
async fn a_game_that_hands_its_client_non_finite_numbers_moves_nobody() {
    let rig = Rig::new(arena(""));
    let ana = rig.join("Ana", STEADY).await;
    for number in [f64::NAN, f64::INFINITY, f64::MIN] {
        ana.client().unchecked().claim(Vec2::new(number, number));
        pass(400).await;
        assert_eq!((rig.view().players[0].pos, ana.client().me().pos), (SPAWN.into(), SPAWN));
    }
    assert_plays_on(&rig, &ana).await;
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_packets_or_of_actions_drops_only_its_sender() {
    for actions in [0, MAX_UNACKED_ACTIONS] {
        let (rig, ana, raw, pose) = scene().await;
        let dashes = vec![StampedAction { pose, action: Action::Dash }; actions];
        for sent in 0..2 * MAX_INPUT_BURST as usize / (1 + actions) {
            let first_action = (sent * actions) as u8;
            raw.send(&InputPacket {
                first_action,
                actions: dashes.clone(),
                pose,
                ..InputPacket::default()
            });
            pass(1).await;
        }
        assert_eq!(raw.closed().await, CloseReason::Flooding.into());
        assert!(rig.clock() - (rig.view().tick as f64) < 1.5, "a tick was lost");
        assert_plays_on(&rig, &ana).await;
        assert_eq!(rig.view().players.len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_stops_reading_is_dropped_alone() {
    let (rig, ana, raw, pose) = scene().await;
    while raw.connection.close_reason().is_none() {
        assert!(rig.view().tick < pose.stamp + MAX_ACK_AGE_TICKS + 50);
        raw.send(&InputPacket { pose, ..InputPacket::default() });
        pass(3 * TICK_MS).await;
    }
    assert_eq!(raw.closed().await, CloseReason::NotReading.into());
    assert_plays_on(&rig, &ana).await;
    assert_eq!(rig.view().players.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_message_past_its_limit_is_refused_before_its_bytes_come() {
    let (rig, ana, raw, pose) = scene().await;
    let actions = vec![StampedAction { pose, action: Action::Dash }; MAX_UNACKED_ACTIONS + 1];
    raw.send(&InputPacket { actions, pose, ..InputPacket::default() });
    assert_eq!(raw.closed().await, CloseReason::Malformed.into());

    let mut raw = Raw::connect(&rig).await.unwrap();
    raw.write(&u32::MAX.to_le_bytes()).await;
    assert_eq!(raw.closed().await, CloseReason::Malformed.into());
    assert_plays_on(&rig, &ana).await;
}
