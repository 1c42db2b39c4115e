//! What the Rust contenders share. `README.md` says how each is run and what it prints.

pub mod tape;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

pub const STEP: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// The one argument, in JSON.
#[derive(Deserialize)]
pub struct Job {
    pub tape: PathBuf,
    pub sessions: usize,
    /// In each session.
    pub clients: usize,
    pub steps_per_swing: usize,
    /// With it the process is the clients, and without it the server.
    pub server: Option<SocketAddr>,
}

impl Job {
    pub fn from_args() -> Self {
        let text = std::env::args().nth(1).expect("scripts/compare.py gives the job");
        serde_json::from_str(&text).expect("the job is valid")
    }
}

pub fn say_ready(addr: SocketAddr) {
    println!("{}", json!({ "event": "ready", "addr": addr, "host_pid": std::process::id() }));
}

pub fn say_playing() {
    println!("{}", json!({ "event": "playing" }));
}

/// The updates that each client has had so far, and the fewest bodies that one holds.
pub fn say_tally(since_start: Duration, updates: &[u64], bodies: Option<usize>) {
    let seconds = since_start.as_secs_f64();
    let line =
        json!({ "event": "tally", "seconds": seconds, "updates": updates, "bodies": bodies });
    println!("{line}");
}
