//! Tidehost's wire messages, frame codec and invites: all that a client needs, with no I/O.
//!
//! One reliable stream carries a [`Hello`] and [`ClientMessage`]s up, and a [`Welcome`] and
//! [`Control`]s down. Datagrams carry play: an [`InputPacket`] up and a [frame](frame) down.
//! `docs/protocol.md` gives the bytes.
//!
//! ```
//! use tidehost_protocol::{Invite, JoinSecret, KeyPin, OnlineAddress};
//!
//! let (pin, secret) = (KeyPin([1; 32]), JoinSecret([2; 16]));
//! let invite = Invite { address: "192.0.2.7:7420".into(), pin, secret, online: None };
//! let pasted = format!(" <{invite}> ");
//! assert_eq!(pasted.parse(), Ok(invite));
//! ```

#![warn(unreachable_pub)]

mod checks;
mod close;
mod codec;
mod event;
mod fixtures;
pub mod frame;
mod geometry;
mod handshake;
mod ids;
mod input;
mod interest;
mod invite;
pub mod limits;
mod map;
mod name;
mod pace;
mod rulebook;
pub mod stored;
mod stream;
pub mod tactics;
mod time;
mod view;

pub use close::CloseReason;
pub use codec::{DecodeError, LENGTH_PREFIX_BYTES, Message, prefixed_length};
pub use event::{EpochCause, Event, Placement, TimedEvent, Timeline};
pub use fixtures::{Change, Fixtures, GameMessage, Holder, Object, Value};
pub use geometry::{Angle, FinePoint, Heading, Point, Rect, Vec2};
pub use handshake::{ALPN, Hello, Identity, KNOCK_ALPN, VERSION, Welcome};
pub use ids::{
    ArmorId, BoltId, DoorId, EnemyId, KindId, LandId, MaterialId, NodeId, ObjectId, PlayerId,
    WeaponId,
};
pub use input::{Action, InputPacket, Nack, Pose, Probe, StampedAction, StrikeIntent, Target};
pub use interest::Interest;
pub use invite::{Invite, InviteError, JoinSecret, KeyPin, OnlineAddress};
pub use map::PackedMap;
pub use name::{Name, NameError};
pub use pace::Pace;
pub use rulebook::{
    AttackInfo, DashRules, Door, Game, Gate, KindInfo, LandMap, PlayerRules, Rulebook, Shape,
    SwingRules, Tide, Tolerance, WeaponInfo,
};
pub use stream::{ClientMessage, Control};
pub use time::{Span, TICK, TICK_MS, TICKS_PER_S, Tick};
pub use view::{
    Area, AreaShape, Body, BoltStatus, EnemyPhase, EnemyStatus, Node, PlayerState, PlayerStatus,
    Stock, View,
};
