//! Every limit of the product. `scripts/limits.py` makes `docs/limits.md` from this file.

use std::time::Duration;

use crate::{TICKS_PER_S, Tick};

// A session

/// Players connected to one session at once.
pub const MAX_PLAYERS: usize = 128;
/// Connections that only watch one session.
pub const MAX_WATCHERS: usize = 16;
/// Players whose HP and place one session keeps, those who are away included.
pub const MAX_KNOWN_PLAYERS: usize = 1024;
/// Enemies in one session, on all its lands together.
pub const MAX_ENEMIES: usize = 8192;
/// Bolts in flight in one session.
pub const MAX_BOLTS: usize = 8192;
/// Harvest nodes in one session.
pub const MAX_NODES: usize = 4096;
/// Enemies that one swing can hit.
pub const MAX_TARGETS: usize = 8;
/// Sessions in one process.
pub const MAX_SESSIONS: usize = 4096;

// A config

/// Lands in one world.
pub const MAX_LANDS: usize = 64;
/// Entries in each of the lists of weapons, armor, enemy kinds and materials.
pub const MAX_NAMED_THINGS: usize = 64;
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
/// The gates of home, or the shores of another land.
pub const MAX_GATES: usize = 256;
/// The smallest body or bolt, in units.
pub const MIN_RADIUS: f64 = 0.01;
/// A node's charges or yield, a kind's cost, or any other count in a config.
pub const MAX_COUNT: u32 = 1_000_000;
/// A config, scenario, map, tileset or key file.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// The keys and values of a TOML file, counted as its `,`, `.`, `=`, `[` and `{`.
pub const MAX_TOML_ITEMS: usize = 1 << 20;
/// A Tiled map with its tilesets and templates, counting a template each time that it is used.
pub const MAX_MAP_BYTES: u64 = 4 * MAX_FILE_BYTES;
/// The cells of all the tile layers of one Tiled map.
pub const MAX_MAP_CELLS: u64 = 8 << 20;
/// The tiles of all the tilesets of one Tiled map.
pub const MAX_TILESET_TILES: u64 = 1 << 18;
/// How deep the XML of a Tiled file can nest.
pub const MAX_XML_DEPTH: usize = 32;
/// The attributes of one element of a Tiled file.
pub const MAX_XML_ATTRIBUTES: usize = 64;

// An encounter

/// Zones on one tactics land.
pub const MAX_ZONES: usize = 16;
/// Foes on one tactics land.
pub const MAX_FOES: usize = 64;
/// Hooks of one fighter.
pub const MAX_HOOKS: usize = 4;
/// A fighter's stamina.
pub const MAX_STAMINA: u8 = 5;
/// A fighter's `hit`, `eva`, `spd` or `resolve`, or the size of a pack's bias.
pub const MAX_RATING: u32 = 1000;
/// Rounds and answers that a client keeps for a game that does not read them. It loses the oldest.
pub const MAX_UNREAD_DISPATCHES: usize = 256;
/// The shortest round.
pub const MIN_TURN_MS: u32 = 100;
/// The least time between two boards of one land, unless a round resolves.
pub const BOARD_INTERVAL_TICKS: Tick = 10;

// A scenario

/// How long a scenario or a script can run: an hour.
pub const MAX_SCENARIO_TICKS: Tick = 3600 * TICKS_PER_S;
/// The steps of one script, or the expectations of one file.
pub const MAX_SCRIPT_ITEMS: usize = 65_536;

// The wire

/// A player's name, in bytes of UTF-8.
pub const MAX_NAME_BYTES: usize = 32;
/// A hello.
pub const MAX_HELLO_BYTES: usize = 256;
/// A message that a client writes after its hello.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 1024;
/// What a player can have the host relay in one message.
pub const MAX_RELAY_BYTES: usize = 256;
/// Relayed messages that a client keeps for a game that does not read them. It loses the oldest.
pub const MAX_UNREAD_RELAYS: usize = 1024;
/// A welcome or a control message.
pub const MAX_STREAM_MESSAGE_BYTES: usize = 4 << 20;
/// A datagram's payload. With QUIC's own bytes it fits a 1,200-byte path.
pub const MAX_DATAGRAM_BYTES: usize = 1150;
/// Datagrams that one frame can be split into.
pub const MAX_FRAME_PARTS: usize = 255;
/// Actions that a client can have unacknowledged, all of which travel in every input packet.
pub const MAX_UNACKED_ACTIONS: usize = 24;
/// How many of the newest frames a client can acknowledge: a round trip of 2.5 s at one a tick.
pub const ACK_WINDOW_FRAMES: usize = 256;
/// How long a client can go without acknowledging a frame before it is dropped.
pub const MAX_ACK_AGE_TICKS: Tick = 12 * TICKS_PER_S;
/// How long a silent connection lasts.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

// What one client can cost the host

/// Input packets a second from one client, sustained. An honest one sends about 35.
pub const MAX_INPUTS_PER_S: u32 = 250;
/// Input packets at once from one client, as when a stalled link lets go.
pub const MAX_INPUT_BURST: u32 = 500;
/// Stream messages a second from one client, sustained. The host reads no faster.
pub const MAX_CLIENT_MESSAGES_PER_S: u32 = 20;
/// Stream messages at once from one client.
pub const MAX_CLIENT_MESSAGE_BURST: u32 = 40;
/// What one session relays in a second, from all its players together. Half can go at once.
pub const RELAY_BYTES_PER_S: u32 = 8 << 10;
/// What each relayed message counts for beyond its payload: about a packet's headers.
pub const RELAY_OVERHEAD_BYTES: u32 = 64;
/// How far ahead of the host's tick an input can be stamped and still wait for its turn.
pub const MAX_EARLY_TICKS: Tick = TICKS_PER_S;
/// Poses and actions that can wait for their tick, for each player.
pub const MAX_WAITING_INPUTS: usize = 256;
/// Connections that have not said hello yet.
pub const MAX_PENDING_HANDSHAKES: usize = 256;
/// The same, with those that were sent away and that QUIC has yet to forget.
pub const MAX_STRANGERS: usize = 2048;
/// How long a connection can take to say hello.
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(8);
/// How long a browser gets to take in why its session is being closed.
pub const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// Control messages that can wait for a client that is slow to read them.
pub const CONTROL_QUEUE_DEPTH: usize = 2 * MAX_PLAYERS;

// A benchmark

/// The clients of one benchmark, in all its sessions. Each has a socket of its own.
pub const MAX_BENCH_BOTS: usize = 4096;
/// How long a benchmark can warm up, and how long it can measure. It keeps a note of every frame.
pub const MAX_BENCH_TIME: Duration = Duration::from_secs(600);

// Hosting

/// How long the owner of a listen session can be gone before it ends.
pub const OWNER_ABSENCE: Duration = Duration::from_secs(60);
/// How long `--open-port` waits for a router to answer.
pub const ROUTER_SEARCH_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a router forwards the port of a host that was killed, if it takes leases.
pub const PORT_LEASE: Duration = Duration::from_secs(20 * 60);
/// Connections to one HTTP server. Past it, the oldest is closed.
pub const MAX_HTTP_CONNECTIONS: usize = 128;
/// An HTTP request's first line and headers.
pub const MAX_HTTP_HEAD_BYTES: usize = 32 << 10;
/// How long an HTTP connection can take over its TLS handshake, or over a request's headers.
pub const HTTP_HEAD_TIMEOUT: Duration = Duration::from_secs(8);
/// How long an HTTP connection can last.
pub const HTTP_CONNECTION_TIMEOUT: Duration = Duration::from_secs(60);

// The console and the save

/// A console command, as a line of text or as `tidehost admin` sends it.
pub const MAX_COMMAND_BYTES: usize = 16 << 10;
/// Commands that can wait for the console. Past it, each caller waits for room.
pub const CONSOLE_QUEUE_DEPTH: usize = 32;
/// Calls of `tidehost admin` at once. Past it, the oldest is cut off.
pub const MAX_ADMIN_CONNECTIONS: usize = 128;
/// How long one call of `tidehost admin` can take.
pub const ADMIN_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a kicked player stays out: long enough for a client that missed the close to try again.
pub const KICK_TICKS: Tick = 20 * TICKS_PER_S;
/// Bans on one host.
pub const MAX_BANS: usize = 10_000;
/// Players in the save, over all sessions. At it, new players are refused, and nobody is dropped.
pub const MAX_SAVED_PLAYERS: usize = 32_768;
/// The save. From half of it on, new players are refused, so that those in it have room to grow.
pub const MAX_SAVE_BYTES: usize = 32 << 20;
/// The least time between two writes of the save, unless a command waits for one.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(3);

// Recordings

/// The most that `host.recordings_mib` can be: a tebibyte.
pub const MAX_RECORDINGS_MIB: usize = 1 << 20;
/// The size at which a session in the data folder goes on in a new file.
pub const MAX_RECORDING_PART_BYTES: u64 = 64 << 20;
/// How long a session in the data folder is recorded after its last player has gone.
pub const RECORDING_IDLE_TICKS: Tick = 30 * TICKS_PER_S;
/// How long after a full or slow disk a session in the data folder tries a new file.
pub const RECORDING_RETRY_TICKS: Tick = 60 * TICKS_PER_S;
/// The size at which a session hands a block to the writer, if no keyframe has come first.
pub const RECORDING_BLOCK_BYTES: usize = 15 << 10;
/// Blocks that can wait for the disk, over all sessions. Past it, recordings stop.
pub const MAX_RECORDING_QUEUE_BYTES: usize = 32 << 20;
/// How long a stopping host waits for the disk to take the last blocks.
pub const RECORDING_FLUSH_TIMEOUT: Duration = Duration::from_secs(5);
/// One block, unpacked. The largest hold a config or a snapshot.
pub const MAX_RECORDING_BLOCK_BYTES: usize = 32 << 20;
/// How many times its own size a recording can unpack to, two of the largest blocks aside.
pub const MAX_RECORDING_GROWTH: u64 = 100;
/// The inputs of one tick, which is over twice what a full queue of full packets holds.
pub const MAX_RECORDED_INPUTS: usize = 1 << 19;
/// The furthest that `replay report --what-if-rewind` rewinds.
pub const MAX_WHAT_IF_REWIND: Duration = Duration::from_millis(200);
/// The memory that `replay verify` and `replay report` can take.
pub const MAX_RERUN_BYTES: usize = 1 << 30;
/// How long `replay` lets the ticks of one block take, which is five seconds of play at most.
pub const RERUN_PATIENCE: Duration = Duration::from_secs(60);

// Operating

/// What a backend calls a party, an account or a request.
pub const MAX_TAG_BYTES: usize = 128;
/// The newest `--once` keys of one player, which are known again when they are repeated.
pub const MAX_ONCE_KEYS: usize = 32;
/// Parcels that are not settled. At it `collect` takes no more, and nothing is dropped.
pub const MAX_PARCELS: usize = 8192;
/// Parcels in one reply. Their ids fit one `settle`.
pub const MAX_LISTED_PARCELS: usize = 256;
/// How long a party's session lasts with no player in it, unless `--party-absence` is given.
pub const PARTY_ABSENCE: Duration = Duration::from_secs(300);
/// How long the sim thread can go without a tick before the host counts as unhealthy.
pub const MAX_TICK_SILENCE: Duration = Duration::from_secs(2);
/// The shortest token of the admin API.
pub const MIN_TOKEN_BYTES: usize = 32;
/// The longest token of the admin API.
pub const MAX_TOKEN_BYTES: usize = 1024;
/// How long `tidehost probe` waits for a host, and a host for Agones' sidecar.
pub const LOCAL_HTTP_TIMEOUT: Duration = Duration::from_secs(3);

// The sim thread

/// Requests that can wait for the sim thread. Past it, each connection waits for room.
pub const REQUEST_QUEUE_DEPTH: usize = 8192;
/// Finished ticks that can wait for the edge. Past it, a tick's news goes out with the next.
pub const REPORT_QUEUE_DEPTH: usize = 8;
/// Events of one session that can wait for the edge. Past it, its clients have to rejoin.
pub const MAX_UNREPORTED_EVENTS: usize = 65_536;
/// Ticks that the sim thread makes up when it is more than twice as many behind. It lets the rest go.
pub const MAX_CATCH_UP_TICKS: u32 = 5;
