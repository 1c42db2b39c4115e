//! `[enemies.NAME.attack]` and `[[enemies.NAME.attacks]]`.

use tidehost_protocol::limits::{MAX_ATTACKS, MAX_HP, MAX_SPEED};
use tidehost_sim::{Attack, AttackStyle, Decimal, KindAttack};

use super::game::name;
use super::gear::knockback;
use crate::key::Key;
use crate::layers::ATTACK_STYLE_KEYS;
use crate::section::Section;
use crate::value::{arc, decimal, distance, millis, number, radius, ticks, to_ticks, whole};

const MIN_TELEGRAPH_AND_ACTIVE_MS: f64 = 500.0;
/// An enemy could keep stepping across a narrower band between `min_range` and `range`.
const MIN_RANGE_BAND: f64 = 1.0;
/// Lets decimal lengths that add up to exactly the view radius pass, despite binary rounding.
const ROUNDING: f64 = 1e-9;

/// The list, or the one attack of the short form. `hp` is the kind's.
pub(super) fn attacks(
    kind_name: &str,
    section: &mut Section,
    hp: u32,
    view_radius: f64,
) -> Vec<KindAttack> {
    let only = section.optional_table("attack", |section| {
        let name = section.or("name", "attack", name);
        with_conditions(name, attack(kind_name, section, view_radius), section, hp)
    });
    let mut names = Vec::new();
    let list = section.tables("attacks", MAX_ATTACKS, |section| {
        let name = section.required("name", name);
        if names.contains(&name) {
            section.reject("name", format!("the name {name:?} is used twice"));
        }
        names.push(name.clone());
        with_conditions(name, attack(kind_name, section, view_radius), section, hp)
    });
    if only.is_some() {
        section.forbid("attacks", "a kind has either attack or attacks, not both");
    }
    only.map_or(list, |only| vec![only])
}

fn with_conditions(name: String, attack: Attack, section: &mut Section, hp: u32) -> KindAttack {
    let min_range = section.or("min_range", 0.0, distance);
    if min_range > 0.0 && min_range > attack.range - MIN_RANGE_BAND + ROUNDING {
        let rule = format!(
            "min_range ({min_range}) must be at least {MIN_RANGE_BAND} under range ({})",
            attack.range
        );
        section.refuse(&[section.key("min_range"), section.key("range")], rule);
    }
    let share = || decimal(number(0.0..=1.0));
    let least: Decimal = section.or("min_hp_fraction", 0.0, share());
    let most: Decimal = section.or("max_hp_fraction", 1.0, share());
    let (least, most) = (least.times(hp), most.times(hp));
    if least.max(1) > most && hp > 0 {
        section.refuse(
            &[section.key("min_hp_fraction"), section.key("max_hp_fraction")],
            format!(
                "the attack is never used: it needs at least {} and at most {most} HP",
                least.max(1)
            ),
        );
    }
    // A reload can leave an enemy with more than its kind's HP.
    let most = if most == hp { u32::MAX } else { most };
    KindAttack { name, min_range, hp: least..=most, attack }
}

fn attack(kind_name: &str, section: &mut Section, view_radius: f64) -> Attack {
    let (style, usual_range) = style(section);
    let range = section.or("range", usual_range, distance);
    check_reach(kind_name, section, style, range, view_radius);

    let telegraph_ms = section.or("telegraph_ms", 600, millis(Attack::MIN_TELEGRAPH_MS));
    let commit_ms = section.or("commit_ms", 0, millis(0));
    let active_ms = section.or("active_ms", 100, millis(1));
    let warning_ms = telegraph_ms + active_ms;
    if warning_ms < MIN_TELEGRAPH_AND_ACTIVE_MS {
        section.refuse(
            &[section.key("active_ms"), section.key("telegraph_ms")],
            format!(
                "telegraph_ms + active_ms must be at least {MIN_TELEGRAPH_AND_ACTIVE_MS}, \
                 not {warning_ms}"
            ),
        );
    }
    if commit_ms > telegraph_ms {
        section.refuse(
            &[section.key("commit_ms"), section.key("telegraph_ms")],
            format!("commit_ms ({commit_ms}) must be at most telegraph_ms ({telegraph_ms})"),
        );
    }
    Attack {
        style,
        damage: section.required("damage", whole(0..=MAX_HP)),
        range,
        knockback: knockback(section),
        telegraph_ticks: to_ticks(telegraph_ms),
        commit_ticks: to_ticks(commit_ms),
        active_ticks: to_ticks(active_ms),
        recovery_ticks: section.or("recovery_ms", 600, ticks(0)),
        cooldown_ticks: section.or("cooldown_ms", 0, ticks(0)),
    }
}

/// The style, and its default range.
fn style(section: &mut Section) -> (AttackStyle, f64) {
    match section.variant("kind", &["melee", "throw", "bolt", "lunge"], ATTACK_STYLE_KEYS) {
        Some("throw") => (AttackStyle::Throw { radius: section.or("radius", 1.2, radius) }, 8.0),
        Some("bolt") => {
            let bolt = AttackStyle::Bolt {
                speed: section.or("speed", 14.0, number(0.1..=MAX_SPEED)),
                radius: section.or("radius", 0.15, distance),
                arc_deg: section.or("arc_deg", 30.0, arc),
            };
            (bolt, 10.0)
        }
        Some("lunge") => {
            let lunge = AttackStyle::Lunge {
                arc_deg: section.or("arc_deg", 60.0, arc),
                lunge_range: section.or("lunge_range", 3.5, distance),
                lunge_distance: section.or("lunge_distance", 2.0, distance),
                lunge_cooldown_ticks: section.or("lunge_cooldown_ms", 2500, ticks(0)),
            };
            (lunge, 1.5)
        }
        _ => (AttackStyle::Melee { arc_deg: section.or("arc_deg", 90.0, arc) }, 1.5),
    }
}

fn check_reach(kind_name: &str, section: &Section, style: AttackStyle, range: f64, view: f64) {
    let (names, reach): (&[&str], _) = match style {
        AttackStyle::Melee { .. } | AttackStyle::Bolt { .. } => (&["range"], range),
        AttackStyle::Throw { radius } => (&["range", "radius"], range + radius),
        AttackStyle::Lunge { lunge_distance: leap, .. } => {
            (&["range", "lunge_distance"], range + leap)
        }
    };
    if reach > view + ROUNDING {
        let mut keys: Vec<_> = names.iter().map(|name| section.key(name)).collect();
        keys.push(Key::of(&["session", "view_radius"]));
        let (sum, reach) = (names.join(" + "), reach as f32);
        section.refuse(
            &keys,
            format!(
                "the attack of {kind_name:?} reaches {reach} ({sum}), \
                 which must be at most session.view_radius ({view})"
            ),
        );
    }
}
