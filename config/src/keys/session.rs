//! `[host]` and `[session]`.

use std::net::{Ipv6Addr, SocketAddr};

use tidehost_protocol::limits::{MAX_DISTANCE, MAX_PLAYERS, MAX_RECORDINGS_MIB, MAX_SESSIONS};
use tidehost_sim::SessionRules;
use toml::Value;

use crate::HostSettings;
use crate::key::Key;
use crate::section::Section;
use crate::value::{Parsed, count, expected, millis, positive, text, ticks, to_ticks, whole};

/// What is left of a swing however far it is backdated.
const MIN_SWING_AFTER_ARRIVAL_MS: f64 = 80.0;

pub(super) fn host(section: &mut Section) -> HostSettings {
    HostSettings {
        bind: section.optional("bind", socket_addr).unwrap_or((Ipv6Addr::UNSPECIFIED, 0).into()),
        public_addr: section.optional("public_addr", text).filter(|addr| !addr.is_empty()),
        sessions: section.required("sessions", count(MAX_SESSIONS)),
        recordings_mib: section
            .required("recordings_mib", whole(0..=MAX_RECORDINGS_MIB as u32))
            .into(),
    }
}

fn socket_addr(value: &Value) -> Parsed<SocketAddr> {
    let addr = value.as_str().and_then(|text| text.parse().ok());
    addr.ok_or_else(|| expected("an IP address and a port, such as \"0.0.0.0:7420\"", value))
}

/// `swing_ms` is the windup and the active phase together.
pub(super) fn session(section: &mut Section, swing_ms: f64) -> SessionRules {
    let backdate_ms = section.required("max_backdate_ms", millis(0));
    let most_ms = swing_ms - MIN_SWING_AFTER_ARRIVAL_MS;
    if backdate_ms > most_ms {
        let swing = |name| Key::of(&["swing", name]);
        section.refuse(
            &[section.key("max_backdate_ms"), swing("windup_ms"), swing("active_ms")],
            format!(
                "session.max_backdate_ms ({backdate_ms}) must be at most \
                 swing.windup_ms + swing.active_ms - {MIN_SWING_AFTER_ARRIVAL_MS} ({most_ms})"
            ),
        );
    }
    SessionRules {
        max_players: section.required("max_players", count(MAX_PLAYERS)),
        view_radius: section.required("view_radius", positive(MAX_DISTANCE)),
        max_backdate_ticks: to_ticks(backdate_ms),
        stale_after_ticks: section.required("stale_after_ms", ticks(0)),
        close_warning_ticks: section.required("close_warning_ms", ticks(0)),
    }
}
