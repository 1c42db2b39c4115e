//! What a client sends in datagrams. It is all whole numbers, so none can be non-finite.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::codec::{DecodeError, Message, require, within_limit};
use crate::limits::{MAX_DATAGRAM_BYTES, MAX_NACKED_PARTS, MAX_UNACKED_ACTIONS};
use crate::{Angle, FinePoint, Heading, NodeId, ObjectId, PlayerId, Tick};

/// Where a player says that it was, and when. A watcher's is where it looks, with the land's id in
/// place of an epoch.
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
    /// Uses this object.
    Interact(ObjectId),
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
pub struct Probe(pub(crate) [u8; 2]);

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

/// The parts of frames that a client lacks. Part numbers are modulo 8,192.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nack {
    /// The newest part that has arrived.
    pub newest: u16,
    /// How far before that each missing part is, nearest first.
    pub missing: Vec<u16>,
}

/// Everything that a client has to say. Any one packet makes up for all earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputPacket {
    /// The tick of the newest view that the client holds, or of later events that came in order.
    pub ack: Tick,
    /// What it needs before it can read a later one.
    pub nack: Option<Nack>,
    /// How many parts it has rebuilt from parity, modulo [`Self::REBUILT_MODULUS`].
    pub rebuilt: u8,
    /// Asks for a clock sample.
    pub probe: Option<Probe>,
    /// How many actions came before `actions[0]` on this connection, modulo 256.
    pub first_action: u8,
    /// Every action that the host has not acknowledged, oldest first.
    pub actions: Vec<StampedAction>,
    /// The newest pose.
    pub pose: Pose,
}

impl InputPacket {
    /// The count of rebuilt parts shares a byte with three flags.
    pub const REBUILT_MODULUS: u8 = 32;
}

const HAS_PROBE: u8 = 1;
const HAS_ACTIONS: u8 = 2;
const HAS_NACK: u8 = 4;

/// It is sent 33 times a second, so it is packed by hand.
impl Message for InputPacket {
    const MAX_BYTES: usize = MAX_DATAGRAM_BYTES;

    fn encode(&self) -> Vec<u8> {
        let has_actions = self.first_action != 0 || !self.actions.is_empty();
        let flags = (u8::from(self.probe.is_some()) * HAS_PROBE)
            | (u8::from(has_actions) * HAS_ACTIONS)
            | (u8::from(self.nack.is_some()) * HAS_NACK);
        let mut to = Writer(Vec::with_capacity(32));
        to.0.push(self.rebuilt << 3 | flags);
        to.pose(self.pose, Pose::default());
        to.signed(self.pose.stamp.wrapping_sub(self.ack) as i64);
        to.0.extend(self.probe.iter().flat_map(|probe| probe.0));
        if has_actions {
            to.0.push(self.first_action);
            to.unsigned(self.actions.len() as u64);
            self.actions.iter().for_each(|action| to.action(action, self.pose));
        }
        if let Some(Nack { newest, missing }) = &self.nack {
            to.unsigned(*newest);
            to.unsigned(missing.len() as u64);
            missing.iter().for_each(|&back| to.unsigned(back));
        }
        to.0
    }

    fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        within_limit::<Self>(bytes.len())?;
        let mut from = Reader(bytes);
        let ([flags], pose) = (from.bytes()?, from.pose(Pose::default())?);
        let ack = pose.stamp.wrapping_sub(from.signed()? as Tick);
        let mut packet = Self { ack, rebuilt: flags >> 3, pose, ..Self::default() };
        if flags & HAS_PROBE != 0 {
            packet.probe = Some(Probe(from.bytes()?));
        }
        if flags & HAS_ACTIONS != 0 {
            [packet.first_action] = from.bytes()?;
            let count: usize = from.unsigned()?;
            require(count <= MAX_UNACKED_ACTIONS, "too many actions")?;
            packet.actions = (0..count).map(|_| from.action(pose)).collect::<Result<_, _>>()?;
        }
        if flags & HAS_NACK != 0 {
            let (newest, count): (u16, usize) = (from.unsigned()?, from.unsigned()?);
            require(count <= MAX_NACKED_PARTS, "too many missing parts")?;
            let missing = (0..count).map(|_| from.unsigned()).collect::<Result<_, _>>()?;
            packet.nack = Some(Nack { newest, missing });
        }
        if from.0.is_empty() { Ok(packet) } else { Err(DecodeError::TrailingBytes) }
    }
}

/// Writes numbers as LEB128, and signed ones zigzagged.
struct Writer(Vec<u8>);

impl Writer {
    fn unsigned(&mut self, value: impl Into<u64>) {
        let mut value = value.into();
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    fn signed(&mut self, value: impl Into<i64>) {
        let value = value.into();
        self.unsigned((value << 1 ^ value >> 63) as u64);
    }

    fn pose(&mut self, pose: Pose, base: Pose) {
        self.signed(pose.epoch.wrapping_sub(base.epoch) as i32);
        self.signed(pose.stamp.wrapping_sub(base.stamp) as i64);
        self.signed(pose.pos.x.wrapping_sub(base.pos.x));
        self.signed(pose.pos.y.wrapping_sub(base.pos.y));
        self.0.push(pose.facing.0);
    }

    fn action(&mut self, &StampedAction { pose, action }: &StampedAction, base: Pose) {
        self.pose(pose, base);
        let (kind, id) = match action {
            Action::Strike(StrikeIntent { target: Target::Enemy, .. }) => (0, None),
            Action::Strike(StrikeIntent { target: Target::Node(node), .. }) => (1, Some(node.0)),
            Action::Dash => (2, None),
            Action::Revive(player) => (3, Some(player.0)),
            Action::Interact(object) => (4, Some(object.0)),
        };
        self.0.push(kind);
        if let Action::Strike(intent) = action {
            self.unsigned(intent.swing_id);
            self.0.extend(intent.aim.0.to_le_bytes());
        }
        id.into_iter().for_each(|id| self.unsigned(id));
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], DecodeError> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(|| malformed("it ends early"))?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn unsigned<T: TryFrom<u128>>(&mut self) -> Result<T, DecodeError> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let [byte] = self.bytes()?;
            value |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(value).map_err(|_| malformed("a number is too large"));
            }
        }
        Err(malformed("a number is too large"))
    }

    fn signed(&mut self) -> Result<i64, DecodeError> {
        self.unsigned().map(|value: u64| (value >> 1) as i64 ^ -((value & 1) as i64))
    }

    fn pose(&mut self, base: Pose) -> Result<Pose, DecodeError> {
        let epoch = base.epoch.wrapping_add(self.signed()? as u32);
        let stamp = base.stamp.wrapping_add(self.signed()? as Tick);
        let x = base.pos.x.wrapping_add(self.signed()? as i32);
        let y = base.pos.y.wrapping_add(self.signed()? as i32);
        let [facing] = self.bytes()?;
        Ok(Pose { epoch, stamp, pos: FinePoint { x, y }, facing: Heading(facing) })
    }

    fn action(&mut self, base: Pose) -> Result<StampedAction, DecodeError> {
        let pose = self.pose(base)?;
        let action = match self.bytes()? {
            [kind @ (0 | 1)] => Action::Strike(StrikeIntent {
                swing_id: self.unsigned()?,
                aim: Angle(u16::from_le_bytes(self.bytes()?)),
                target: match kind {
                    0 => Target::Enemy,
                    _ => Target::Node(NodeId(self.unsigned()?)),
                },
            }),
            [2] => Action::Dash,
            [3] => Action::Revive(PlayerId(self.unsigned()?)),
            [4] => Action::Interact(ObjectId(self.unsigned()?)),
            _ => return Err(malformed("an unknown action")),
        };
        Ok(StampedAction { pose, action })
    }
}

fn malformed(why: &str) -> DecodeError {
    DecodeError::Malformed(why.into())
}
