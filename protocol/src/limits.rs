//! Every limit of the product. `scripts/limits.py` makes `docs/limits.md` from this file.

use std::time::Duration;

use crate::{TICKS_PER_S, Tick};

// A session

/// Players connected to one session at once.
pub const MAX_PLAYERS: usize = 128;
/// Players whose HP and place one session keeps, those who are away included.
pub const MAX_KNOWN_PLAYERS: usize = 1024;
/// Enemies in one session, on all its lands together.
pub const MAX_ENEMIES: usize = 8192;
/// Bolts in flight in one session.
pub const MAX_BOLTS: usize = 8192;
/// Harvest nodes in one session.
pub const MAX_NODES: usize = 4096;
/// Objects in one session.
pub const MAX_OBJECTS: usize = 1024;
/// Properties of one session, its enemies and its objects together.
pub const MAX_PROPERTIES: usize = 4096;
/// Properties of one player.
pub const MAX_PLAYER_PROPERTIES: usize = 32;
/// Hazards in one session that have yet to fall.
pub const MAX_HAZARDS: usize = 256;
/// Sessions in one process.
pub const MAX_SESSIONS: usize = 4096;

// A config

/// Lands in one world.
pub const MAX_LANDS: usize = 64;
/// Entries in each of the lists of weapons, armor, enemy kinds and materials.
pub const MAX_NAMED_THINGS: usize = 64;
/// Attacks of one kind of enemy.
pub const MAX_ATTACKS: usize = 8;
/// Doors on one land.
pub const MAX_DOORS: usize = 32;
/// All the `meta` tables of a config together, as JSON.
pub const MAX_META_BYTES: usize = 64 << 10;
/// The longer side of a land, and any other distance in a config, in units.
pub const MAX_DISTANCE: f64 = 1024.0;
/// Any speed in a config, in units a second.
pub const MAX_SPEED: f64 = 1000.0;
/// Any duration in a config: 30 days.
pub const MAX_DURATION_TICKS: Tick = 30 * 24 * 3600 * TICKS_PER_S;
/// Any HP or damage in a config.
pub const MAX_HP: u32 = 1_000_000;
/// Rectangles of wall and water in one world.
pub const MAX_OBSTACLES: usize = 65_536;
/// A config, scenario, map, tileset or key file.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

// An encounter

/// Zones on one tactics land.
pub const MAX_ZONES: usize = 16;
/// Foes on one tactics land.
pub const MAX_FOES: usize = 64;
/// A fighter's stamina.
pub const MAX_STAMINA: u8 = 5;
/// Rounds and answers that a client keeps for a game that does not read them. It loses the oldest.
pub const MAX_UNREAD_DISPATCHES: usize = 256;

// The wire

/// A player's name, any name in a config, a property's key or a message's name, in bytes of UTF-8.
pub const MAX_NAME_BYTES: usize = 32;
/// The text of a property, of an object's label or of a game's message, in bytes of UTF-8.
pub const MAX_TEXT_BYTES: usize = 256;
/// A hello.
pub const MAX_HELLO_BYTES: usize = 256;
/// A message that a client writes after its hello.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 1024;
/// What a player can have the host relay in one message.
pub const MAX_RELAY_BYTES: usize = 256;
/// Relays, and likewise a script's messages, that a client keeps unread. It loses the oldest.
pub const MAX_UNREAD_RELAYS: usize = 1024;
/// A welcome or a control message.
pub const MAX_STREAM_MESSAGE_BYTES: usize = 4 << 20;
/// A datagram's payload. With QUIC's own bytes it fits a 1,200-byte path.
pub const MAX_DATAGRAM_BYTES: usize = 1150;
/// Datagrams that one frame can be split into.
pub const MAX_FRAME_PARTS: usize = 255;
/// Actions that a client can have unacknowledged, all of which travel in every input packet.
pub const MAX_UNACKED_ACTIONS: usize = 24;
/// Parts of frames that a client can have unacknowledged. Past it, the client is dropped.
pub const MAX_UNACKED_PARTS: usize = 2048;
/// Lost parts that one input packet can ask for. A client that lacks this many gets a keyframe.
pub const MAX_NACKED_PARTS: usize = 16;
/// The events of one frame.
pub const MAX_FRAME_EVENTS: usize = 65_536;
/// How long a client can go without acknowledging a frame before it is dropped.
pub const MAX_ACK_AGE_TICKS: Tick = 12 * TICKS_PER_S;
/// How long a silent connection lasts.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

// What one client can cost the host

/// Stream messages a second from one client, sustained. The host reads no faster.
pub const MAX_CLIENT_MESSAGES_PER_S: u32 = 20;
/// Stream messages at once from one client.
pub const MAX_CLIENT_MESSAGE_BURST: u32 = 40;
/// How far ahead of the host's tick an input can be stamped and still wait for its turn.
pub const MAX_EARLY_TICKS: Tick = TICKS_PER_S;

// The sim thread

/// Ticks that the sim thread makes up when it is more than twice as many behind. It lets the rest go.
pub const MAX_CATCH_UP_TICKS: u32 = 5;
