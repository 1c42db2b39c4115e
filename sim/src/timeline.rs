//! When a player may dash or strike. Everything runs from the stamps of earlier actions, so the
//! owner and the host reach the same verdict however late an action arrives.
//!
//! The `rules` are those of the weapon that the latest swing was made with: see [`rules_with`].

use tidehost_protocol::{
    DashRules, PlayerRules, PlayerState, Rulebook, Span, Tick, Timeline, WeaponId,
};

/// The rules of a player whose latest swing was made with `weapon`.
pub fn rules_with(rulebook: &Rulebook, weapon: WeaponId) -> PlayerRules {
    let own = rulebook.weapons.get(weapon.index()).and_then(|weapon| weapon.swing);
    PlayerRules { swing: own.unwrap_or(rulebook.player.swing), ..rulebook.player }
}

/// The state of a standing player on `tick`, and that state's span unless it is idle.
pub fn state(timeline: Timeline, rules: &PlayerRules, tick: Tick) -> (PlayerState, Option<Span>) {
    let windup = timeline.swing.map(|start| Span::new(start, rules.swing.windup_ticks));
    let active = windup.map(|windup| Span::new(windup.end, rules.swing.active_ticks));
    let recovery = active.map(|active| Span::new(active.end, rules.swing.recovery_ticks));
    [
        (PlayerState::Windup, windup),
        (PlayerState::Active, active),
        (PlayerState::Recovery, recovery),
        (PlayerState::Dashing, dash_span(timeline, &rules.dash)),
    ]
    .into_iter()
    .find(|(_, span)| span.is_some_and(|span| span.contains(tick)))
    .unwrap_or((PlayerState::Idle, None))
}

/// The ticks of the latest dash.
pub fn dash_span(timeline: Timeline, rules: &DashRules) -> Option<Span> {
    timeline.dash.map(|start| Span::new(start, rules.duration_ticks))
}

/// The first tick on which the dash's cooldown is over.
pub fn dash_ready(timeline: Timeline, rules: &DashRules) -> Tick {
    timeline.dash.map_or(0, |start| start.saturating_add(rules.cooldown_ticks))
}

/// How far a dash goes on open ground.
pub fn dash_distance(rules: &DashRules) -> f64 {
    rules.speed * rules.duration_ticks as f64 * crate::TICK_S
}

/// From a swing's stamp to its resolution.
pub fn swing_delay(rules: &PlayerRules) -> Tick {
    rules.swing.windup_ticks + rules.swing.active_ticks
}

/// The timeline after a dash on `stamp`, if one is allowed then.
pub fn after_dash(timeline: Timeline, rules: &PlayerRules, stamp: Tick) -> Option<Timeline> {
    let free = matches!(state(timeline, rules, stamp).0, PlayerState::Idle | PlayerState::Windup);
    (free && stamp >= dash_ready(timeline, &rules.dash))
        .then_some(Timeline { dash: Some(stamp), swing: None })
}

/// The timeline after a strike on `stamp`, if one is allowed then.
pub fn after_strike(timeline: Timeline, rules: &PlayerRules, stamp: Tick) -> Option<Timeline> {
    (state(timeline, rules, stamp).0 == PlayerState::Idle)
        .then_some(Timeline { swing: Some(stamp), ..timeline })
}
