//! `[player]`, `[dash]`, `[swing]` and `[downed]`.

use tidehost_protocol::limits::MAX_HP;
use tidehost_protocol::{DashRules, PlayerRules, SwingRules, Tolerance};
use tidehost_sim::DownedRules;

use crate::key::Key;
use crate::section::Section;
use crate::value::{
    decimal, distance, millis, number, positive, radius, speed, ticks, to_ticks, whole,
};

/// The host never rewinds, so a swing must be long enough to hide its own trip there.
const MIN_SWING_MS: f64 = 180.0;
/// What is left of a swing however far it is backdated.
const MIN_SWING_AFTER_ARRIVAL_MS: f64 = 80.0;
/// A dash must be back in time for the next telegraph.
const MAX_DASH_COOLDOWN_MS: f64 = 600.0;

/// All but the revive range, which [`downed`] fills in.
pub(super) fn body(section: &mut Section, dash: DashRules, swing: SwingRules) -> PlayerRules {
    PlayerRules {
        max_hp: section.required("max_hp", whole(1..=MAX_HP)),
        radius: section.required("radius", radius),
        speed: section.required("speed", speed),
        crawl_speed: section.required("crawl_speed", speed),
        revive_range: 0.0,
        dash,
        swing,
    }
}

pub(super) fn dash(section: &mut Section) -> DashRules {
    let duration_ms = section.required("duration_ms", millis(1));
    let cooldown_ms = section.required("cooldown_ms", number(0.0..=MAX_DASH_COOLDOWN_MS));
    if cooldown_ms < duration_ms {
        section.refuse(
            &[section.key("cooldown_ms"), section.key("duration_ms")],
            format!("cooldown_ms ({cooldown_ms}) must be at least duration_ms ({duration_ms})"),
        );
    }
    DashRules {
        speed: section.required("speed", speed),
        duration_ticks: to_ticks(duration_ms),
        cooldown_ticks: to_ticks(cooldown_ms),
    }
}

/// A swing's windup and active phase as they were typed.
#[derive(Clone, Copy)]
pub(super) struct SwingMs {
    windup: f64,
    active: f64,
}

pub(super) fn swing(section: &mut Section) -> (SwingRules, SwingMs) {
    let ms = SwingMs {
        windup: section.required("windup_ms", millis(1)),
        active: section.required("active_ms", millis(1)),
    };
    check_length(section, ms);
    let swing = SwingRules {
        windup_ticks: to_ticks(ms.windup),
        active_ticks: to_ticks(ms.active),
        recovery_ticks: section.required("recovery_ms", ticks(0)),
        tolerance: Tolerance {
            range: section.required("range_tolerance", distance),
            arc_deg: section.required("arc_tolerance_deg", number(0.0..=180.0)),
        },
    };
    (swing, ms)
}

/// A weapon's swing, if it sets any phase. The rest is as `[swing]` has it.
pub(super) fn own_swing(
    section: &mut Section,
    usual: SwingRules,
    usual_ms: SwingMs,
    backdate_ms: f64,
) -> Option<SwingRules> {
    let windup = section.optional("windup_ms", millis(1));
    let active = section.optional("active_ms", millis(1));
    let recovery = section.optional("recovery_ms", ticks(0));
    let ms = SwingMs {
        windup: windup.unwrap_or(usual_ms.windup),
        active: active.unwrap_or(usual_ms.active),
    };
    if windup.or(active).is_some() {
        check_length(section, ms);
        check_backdate(section, section.own_key(), ms, backdate_ms);
    }
    (windup.or(active).is_some() || recovery.is_some()).then(|| SwingRules {
        windup_ticks: to_ticks(ms.windup),
        active_ticks: to_ticks(ms.active),
        recovery_ticks: recovery.unwrap_or(usual.recovery_ticks),
        ..usual
    })
}

fn check_length(section: &Section, ms: SwingMs) {
    let swing_ms = ms.windup + ms.active;
    if swing_ms < MIN_SWING_MS {
        section.refuse(
            &[section.key("windup_ms"), section.key("active_ms")],
            format!("windup_ms + active_ms must be at least {MIN_SWING_MS}, not {swing_ms}"),
        );
    }
}

/// `swing` is the table that has the swing's keys.
pub(super) fn check_backdate(section: &Section, swing: &Key, ms: SwingMs, backdate_ms: f64) {
    let most_ms = ms.windup + ms.active - MIN_SWING_AFTER_ARRIVAL_MS;
    if backdate_ms > most_ms {
        let [windup, active] = ["windup_ms", "active_ms"].map(|name| swing.child(name));
        let rule = format!(
            "session.max_backdate_ms ({backdate_ms}) must be at most \
             {windup} + {active} - {MIN_SWING_AFTER_ARRIVAL_MS} ({most_ms})"
        );
        section.refuse(&[Key::of(&["session", "max_backdate_ms"]), windup, active], rule);
    }
}

pub(super) fn downed(section: &mut Section, player: &mut PlayerRules) -> DownedRules {
    player.revive_range = section.required("revive_range", distance);
    let revive_hp_fraction = section.required("revive_hp_fraction", decimal(positive(1.0)));
    if revive_hp_fraction.times(player.max_hp) == 0 {
        section.refuse(
            &[section.key("revive_hp_fraction"), Key::of(&["player", "max_hp"])],
            "downed.revive_hp_fraction of player.max_hp must round to at least 1 HP",
        );
    }
    DownedRules {
        bleed_out_ticks: section.required("bleed_out_ms", ticks(0)),
        revive_ticks: section.required("revive_ms", ticks(0)),
        revive_hp_fraction,
    }
}
