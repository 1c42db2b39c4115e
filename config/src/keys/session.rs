//! `[host]` and `[session]`.

use std::net::{Ipv6Addr, SocketAddr};

use tidehost_protocol::Invite;
use tidehost_protocol::limits::{MAX_DISTANCE, MAX_PLAYERS, MAX_SESSIONS};
use tidehost_sim::SessionRules;
use toml::Value;

use super::player::{SwingMs, check_backdate};
use crate::key::Key;
use crate::limits::MAX_RECORDINGS_MIB;
use crate::section::Section;
use crate::value::{Parsed, count, expected, millis, positive, text, ticks, to_ticks, whole};

/// Where and how much a process hosts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostSettings {
    /// The UDP address to listen on.
    pub bind: SocketAddr,
    /// The address that invites carry, if the host is not reached at its own.
    pub public_addr: Option<String>,
    /// How many sessions the process holds.
    pub sessions: usize,
    /// The cap on the recordings in the data folder.
    pub recordings_mib: u64,
}

pub(super) fn host(section: &mut Section) -> HostSettings {
    HostSettings {
        bind: section.optional("bind", socket_addr).unwrap_or((Ipv6Addr::UNSPECIFIED, 0).into()),
        public_addr: section.optional("public_addr", public_addr).flatten(),
        sessions: section.or("sessions", 1, count(MAX_SESSIONS)),
        recordings_mib: section
            .or("recordings_mib", 512, whole(0..=MAX_RECORDINGS_MIB as u32))
            .into(),
    }
}

/// An empty one is none, so that a variable can take back what a file gave.
fn public_addr(value: &Value) -> Parsed<Option<String>> {
    let addr = Some(text(value)?).filter(|addr| !addr.is_empty());
    let rule = |_| expected("a host and a port, such as \"example.org:7420\"", value);
    addr.as_deref().map(Invite::check_address).transpose().map_err(rule)?;
    Ok(addr)
}

fn socket_addr(value: &Value) -> Parsed<SocketAddr> {
    let addr = value.as_str().and_then(|text| text.parse().ok());
    addr.ok_or_else(|| expected("an IP address and a port, such as \"0.0.0.0:7420\"", value))
}

/// The rules, and `max_backdate_ms` as it was typed.
pub(super) fn session(section: &mut Section, swing_ms: SwingMs) -> (SessionRules, f64) {
    let backdate_ms = section.required("max_backdate_ms", millis(0));
    check_backdate(section, &Key::of(&["swing"]), swing_ms, backdate_ms);
    let rules = SessionRules {
        max_players: section.required("max_players", count(MAX_PLAYERS)),
        view_radius: section.required("view_radius", positive(MAX_DISTANCE)),
        interest_radius: section.or("interest_radius", 64.0, positive(MAX_DISTANCE)),
        max_backdate_ticks: to_ticks(backdate_ms),
        stale_after_ticks: section.required("stale_after_ms", ticks(0)),
        close_warning_ticks: section.required("close_warning_ms", ticks(0)),
    };
    (rules, backdate_ms)
}
