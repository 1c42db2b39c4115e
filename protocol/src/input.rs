//! What a client sends in datagrams. It is all whole numbers, so none can be non-finite.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::codec::{DecodeError, Message, require};
use crate::limits::{MAX_DATAGRAM_BYTES, MAX_UNACKED_ACTIONS};
use crate::{Angle, FinePoint, Heading, NodeId, PlayerId, Tick};

/// Where a player says that it was, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    /// The epoch of the newest [`Placement`](crate::Placement) that the client had.
    pub epoch: u32,
    /// The host's tick, as the client reckoned it.
    pub stamp: Tick,
    /// The place at the start of that tick.
    pub pos: FinePoint,
    /// The way it faced.
    pub facing: Heading,
}

/// What a swing is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// Whichever enemies are in the weapon's shape when the swing resolves.
    Enemy,
    /// This node, and no enemy.
    Node(NodeId),
}

/// The one message of fighting and harvesting, sent as the windup starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StrikeIntent {
    /// Counts up on one connection, and wraps. It comes back in the swing's events.
    pub swing_id: u16,
    /// The direction of the swing, which nothing changes afterwards.
    pub aim: Angle,
    /// What it is for.
    pub target: Target,
}

/// Something that a player does besides walking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Starts a swing.
    Strike(StrikeIntent),
    /// Starts a dash. The poses that follow show where it went.
    Dash,
    /// Starts to revive this ally.
    Revive(PlayerId),
}

/// An action with the pose in which it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs)]
pub struct StampedAction {
    pub pose: Pose,
    pub action: Action,
}

/// A reading of the client's own clock, in quarter milliseconds that wrap every 16 s.
///
/// The host sends it back moved on by the time that it held it, which leaves the round trip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe([u8; 2]);

impl Probe {
    const STEP_MICROS: u32 = 250;

    /// The reading of a clock that shows `time`.
    pub fn at(time: Duration) -> Self {
        let step = u128::from(Self::STEP_MICROS);
        Self((((time.as_micros() + step / 2) / step) as u16).to_le_bytes())
    }

    /// This reading, moved on by the time from `from` to `to` (which may be negative).
    pub fn held(self, from: Self, to: Self) -> Self {
        Self(self.steps().wrapping_add(to.steps().wrapping_sub(from.steps())).to_le_bytes())
    }

    /// The time from this reading to `later`; zero if rounding put `later` just before it.
    pub fn until(self, later: Self) -> Duration {
        let steps = later.steps().wrapping_sub(self.steps()) as i16;
        Duration::from_micros(Self::STEP_MICROS.into()) * steps.max(0) as u32
    }

    fn steps(self) -> u16 {
        u16::from_le_bytes(self.0)
    }
}

/// Everything that a client has to say. Any one packet makes up for all earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputPacket {
    /// The tick of the newest view that the client holds.
    pub ack: Tick,
    /// Asks for a clock sample.
    pub probe: Option<Probe>,
    /// How many actions came before `actions[0]` on this connection, modulo 256.
    pub first_action: u8,
    /// Every action that the host has not acknowledged, oldest first.
    pub actions: Vec<StampedAction>,
    /// The newest pose.
    pub pose: Pose,
}

impl Message for InputPacket {
    const MAX_BYTES: usize = MAX_DATAGRAM_BYTES;

    fn check(&self) -> Result<(), DecodeError> {
        require(self.actions.len() <= MAX_UNACKED_ACTIONS, "too many actions")
    }
}
