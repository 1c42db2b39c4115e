//! `[enemies.NAME]` and `[stagger]`.

use tidehost_protocol::limits::MAX_HP;
use tidehost_sim::{Decimal, EnemyKind, Senses, StaggerRules};

use super::attack::attacks;
use super::game::meta;
use crate::limits::{MAX_CANCELS, MAX_COUNT};
use crate::section::Section;
use crate::value::{arc, decimal, distance, flag, number, positive, radius, speed, ticks, whole};

/// A whole turn in one tick.
const MAX_TURN_DEG_PER_S: f64 = 36_000.0;

pub(super) fn stagger(section: &mut Section) -> StaggerRules {
    StaggerRules {
        decay_per_s: section.required("decay_per_s", decimal(number(0.0..=Decimal::MAX))),
        diminish_window_ticks: section.required("diminish_window_ms", ticks(0)),
        duration_ticks: section.required("duration_ms", ticks(0)),
        immunity_ticks: section.required("immunity_ms", ticks(0)),
        max_cancels: section.optional("max_cancels", whole(1..=MAX_CANCELS)).map(|most| most as u8),
    }
}

pub(super) fn kind(name: &str, section: &mut Section, view_radius: f64) -> EnemyKind {
    meta(section);
    let hp = section.required("hp", whole(1..=MAX_HP));
    EnemyKind {
        name: name.into(),
        hp,
        radius: section.or("radius", 0.4, radius),
        speed: section.or("speed", 3.0, speed),
        turn_deg_per_s: section.or("turn_deg_per_s", 540.0, number(1.0..=MAX_TURN_DEG_PER_S)),
        preferred_distance: section.or("preferred_distance", 0.0, distance),
        stagger_threshold: section.or("stagger_threshold", 100, decimal(positive(Decimal::MAX))),
        immovable: section.or("immovable", false, flag),
        interruptible: section.or("interruptible", false, flag),
        protected: section.or("protected", false, flag),
        cooperates: section.or("cooperates", false, flag),
        cost: section.or("cost", 1, whole(1..=MAX_COUNT)),
        senses: Senses {
            sight: section.or("sight", 10.0, distance),
            fov_deg: section.or("fov_deg", 360.0, arc),
            reaction_ticks: section.or("reaction_ms", 250, ticks(0)),
            pursuit_ticks: section.or("pursuit_ms", 5000, ticks(0)),
            alert_ticks: section.or("alert_ms", 1000, ticks(0)),
        },
        show_hp: section.or("show_hp", false, flag),
        attacks: attacks(name, section, hp, view_radius),
    }
}
