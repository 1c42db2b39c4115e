//! `[weapons.NAME]` and `[armor.NAME]`.

use tidehost_protocol::limits::MAX_HP;
use tidehost_protocol::{Shape, SwingRules};
use tidehost_sim::{Armor, Decimal, Knockback, Weapon};

use super::game::meta;
use crate::layers::SHAPE_KEYS;
use crate::limits::MAX_TARGETS;
use crate::section::Section;
use crate::value::{arc, below_one, count, decimal, distance, number, positive, ticks, whole};

pub(super) fn weapon(name: &str, section: &mut Section, swing: Option<SwingRules>) -> Weapon {
    meta(section);
    Weapon {
        name: name.into(),
        damage: section.required("damage", whole(1..=MAX_HP)),
        damage_modifier: section.or("damage_modifier", 1.0, decimal(positive(Decimal::MAX))),
        stagger: section.required("stagger", decimal(positive(Decimal::MAX))),
        knockback: knockback(section),
        shape: shape(section),
        max_targets: section.or("max_targets", 1, count(MAX_TARGETS)),
        swing,
    }
}

pub(super) fn armor(name: &str, section: &mut Section) -> Armor {
    meta(section);
    let damage_reduction = section.or("damage_reduction", 0.0, decimal(below_one));
    Armor { name: name.into(), damage_reduction }
}

/// The quickest knockback takes one tick.
pub(super) fn knockback(section: &mut Section) -> Knockback {
    Knockback {
        distance: section.or("knockback", 0.0, distance),
        ticks: section.or("knockback_ms", 120, ticks(0)).max(1),
    }
}

fn shape(section: &mut Section) -> Shape {
    let range = section.or("range", 1.6, distance);
    match section.variant("shape", &["arc", "capsule", "box", "sweep"], SHAPE_KEYS) {
        Some("capsule") => Shape::Capsule { range, radius: section.or("radius", 0.4, distance) },
        Some("box") => Shape::Box { range, half_width: section.or("half_width", 0.5, distance) },
        Some("sweep") => sweep(section, range),
        _ => Shape::Arc { range, arc_deg: section.or("arc_deg", 100.0, arc) },
    }
}

fn sweep(section: &mut Section, range: f64) -> Shape {
    let inner = section.or("inner", 0.0, distance);
    if inner > range {
        let rule = format!("inner ({inner}) must be at most range ({range})");
        section.refuse(&[section.key("inner"), section.key("range")], rule);
    }
    let from_deg = section.or("from_deg", -50.0, number(-360.0..=360.0));
    let to_deg = section.or("to_deg", 50.0, number(-360.0..=360.0));
    // The band is the same whichever way the blade travels.
    Shape::Sweep { inner, range, from_deg: from_deg.min(to_deg), to_deg: from_deg.max(to_deg) }
}
