//! The far end of one connection to a fuzzed session: it reads honestly and says anything.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use bytes::Bytes;
use tidehost_host::net::Transport;
use tidehost_protocol::frame::FrameReceiver;
use tidehost_protocol::limits::MAX_NACKED_PARTS;
use tidehost_protocol::tactics::{Ask, Declaration, FighterId, Tactic, ZoneId};
use tidehost_protocol::{
    Action, Angle, CloseReason, Control, Event, FinePoint, Heading, InputPacket,
    LENGTH_PREFIX_BYTES, Message, Nack, NodeId, PlayerId, Pose, Probe, StampedAction, StrikeIntent,
    TICK, Target, View, Welcome,
};
use tidehost_sim::World;

use super::input::FuzzInput;

/// What one connection has been told.
#[derive(Default)]
struct Received {
    frames: Option<FrameReceiver>,
    /// The player and its epoch.
    you: Option<(PlayerId, u32)>,
    actions_sent: u8,
    swings_sent: u16,
}

#[derive(Clone, Default)]
pub(super) struct FuzzClient(Rc<RefCell<Received>>);

impl FuzzClient {
    pub(super) fn view(&self) -> Option<Arc<View>> {
        self.0.borrow().frames.as_ref().map(|frames| frames.view().clone())
    }

    pub(super) fn input(&self, world: &World, input: &mut FuzzInput) -> InputPacket {
        packet(&mut self.0.borrow_mut(), world, input)
    }
}

impl Transport for FuzzClient {
    fn send_datagram(&mut self, datagram: Vec<u8>) {
        let Received { frames, you, .. } = &mut *self.0.borrow_mut();
        let frames = frames.as_mut().expect("the welcome comes first");
        frames.receive(&datagram).expect("a datagram decodes");
        let news = std::iter::from_fn(|| frames.poll().expect("a frame decodes"));
        for timed in news.flat_map(|news| news.events) {
            if let (Event::Placed { player, placement }, Some((me, epoch))) =
                (timed.event, &mut *you)
                && player == *me
            {
                *epoch = placement.epoch;
            }
        }
    }

    fn send_on_stream(&mut self, message: Bytes) {
        let (mut received, message) = (self.0.borrow_mut(), &message[LENGTH_PREFIX_BYTES..]);
        if received.frames.is_some() {
            Control::decode(message).expect("a control message decodes");
        } else {
            let welcome = Welcome::decode(message).expect("a welcome decodes");
            received.you = welcome.you.map(|(player, placement)| (player, placement.epoch));
            received.frames = Some(FrameReceiver::new(welcome.view));
        }
    }

    fn close(&mut self, _: CloseReason) {}
}

/// Each value is near an honest one, unless the input asks for a wild one.
fn packet(received: &mut Received, world: &World, input: &mut FuzzInput) -> InputPacket {
    let (me, epoch) = received.you.unwrap_or_default();
    let at = FinePoint::from(world.player(me).map(|player| player.pos).unwrap_or_default());
    let pose = |input: &mut FuzzInput| Pose {
        epoch: input.near(epoch.into(), 1) as u32,
        stamp: input.near(world.next_tick() as i64, 20) as u64,
        pos: FinePoint {
            x: input.near(at.x.into(), 1500) as i32,
            y: input.near(at.y.into(), 1500) as i32,
        },
        facing: Heading::default(),
    };
    let action = |input: &mut FuzzInput, swings: &mut u16| match input.byte() % 5 {
        0 => Action::Dash,
        1 => Action::Revive(PlayerId(input.near(2, 3) as _)),
        kind => {
            *swings = input.near(i64::from(*swings) + 1, 1) as u16;
            let node = (kind == 2).then(|| NodeId(input.near(2, 3) as _));
            let (aim, target) = (Angle(u16::from(input.byte()) << 8), node.map(Target::Node));
            Action::Strike(StrikeIntent {
                swing_id: *swings,
                aim,
                target: target.unwrap_or(Target::Enemy),
            })
        }
    };
    let choice = input.byte();
    let actions = Vec::from_iter((0..choice.leading_ones()).map(|_| StampedAction {
        pose: pose(input),
        action: action(input, &mut received.swings_sent),
    }));
    let first_action = input.near(received.actions_sent.into(), 1) as u8;
    received.actions_sent = first_action.wrapping_add(actions.len() as u8);
    let newest = received.frames.as_ref().map_or(0, |frames| frames.view().tick);
    InputPacket {
        ack: input.near(newest as i64, 3) as u64,
        nack: (choice % 8 == 2).then(|| Nack {
            newest: input.byte().into(),
            missing: (1..=u16::from(input.byte()).min(MAX_NACKED_PARTS as u16)).collect(),
        }),
        rebuilt: choice / 8,
        probe: (choice % 2 == 1).then(|| Probe::at(TICK * choice.into())),
        first_action,
        actions,
        pose: pose(input),
    }
}

/// A declaration or a question, mostly about fighters, zones and a round that exist.
pub(super) fn ask(world: &World, input: &mut FuzzInput) -> Ask {
    let (choice, number) = (input.byte(), input.near(1, 2));
    let fighter = match choice % 4 {
        0 => FighterId::Player(PlayerId(number as _)),
        _ => FighterId::Foe(number as u8),
    };
    let target = (choice < 224).then_some(fighter);
    let tactic = match choice / 4 % 8 {
        0 => return Ask::Forecast(target),
        1 => Tactic::Guard,
        2 => Tactic::Brace,
        3 => Tactic::Disengage(ZoneId(number as u8)),
        4 => Tactic::Reposition(target),
        _ => Tactic::Attack(fighter),
    };
    let round = world.boards().next().map_or(0, |board| board.round);
    Ask::Declare(Declaration { round: input.near(round.into(), 1) as u32, tactic })
}
