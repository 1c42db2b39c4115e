//! What a land holds: camps, nodes and reinforcements.

use tidehost_protocol::limits::MAX_ENEMIES;
use tidehost_protocol::{KindId, MaterialId};
use tidehost_sim::{Camp, Decimal, NodeSite, Reinforcements};
use toml::Value;

use super::context::LandContext;
use super::ground::Ground;
use crate::key::{HOME, Key};
use crate::limits::MAX_COUNT;
use crate::section::{Section, check_name};
use crate::value::{Parsed, decimal, number, one_of, point, text, ticks, whole};

pub(super) fn camp(section: &mut Section, ground: &Ground, context: &LandContext) -> Camp {
    let pos = section.required("pos", point);
    ground.check_place(section, "pos", "camp", pos, 0.0);
    let kinds = kinds(section, "kinds", ground, context);
    let extra_per_player = self::kinds(section, "extra_per_player", ground, context);
    Camp { pos, kinds, extra_per_player, refill_ticks: section.optional("refill_ms", ticks(0)) }
}

fn kinds(
    section: &mut Section,
    name: &'static str,
    ground: &Ground,
    context: &LandContext,
) -> Vec<KindId> {
    if name == "kinds" && section.peek(name).is_none_or(|list| *list == Value::Array(Vec::new())) {
        section.reject(name, "must list at least one kind of enemy");
    }
    let ids = section.list(name, MAX_ENEMIES, one_of("kind of enemy", context.kind_names));
    let listed = context.kinds.iter().zip(0..).filter(|(_, id)| ids.contains(id));
    for (kind, _) in listed.filter(|(kind, _)| ground.map.name == HOME && !kind.attacks.is_empty())
    {
        let [one, many] = ["attack", "attacks"].map(|key| Key::of(&["enemies", &kind.name, key]));
        section.refuse(
            &[section.key(name), one, many],
            format!("home must hold no enemy that attacks, and {:?} does", kind.name),
        );
    }
    ids.into_iter().map(KindId).collect()
}

pub(super) fn node(
    section: &mut Section,
    ground: &Ground,
    materials: &mut Vec<String>,
) -> NodeSite {
    let pos = section.required("pos", point);
    ground.check_place(section, "pos", "node", pos, 0.0);
    let name = section.required("material", material);
    let index = materials.iter().position(|known| *known == name).unwrap_or_else(|| {
        materials.push(name);
        materials.len() - 1
    });
    NodeSite {
        pos,
        material: MaterialId(index as u8),
        charges: section.or("charges", 3, whole(1..=MAX_COUNT)),
        amount: section.or("yield", 1, whole(1..=MAX_COUNT)),
    }
}

fn material(value: &Value) -> Parsed<String> {
    let name = text(value)?;
    check_name(&name).map(|()| name)
}

pub(super) fn reinforcements(
    section: &mut Section,
    ground: &Ground,
    context: &LandContext,
) -> Reinforcements {
    Reinforcements {
        credits_per_s: section.required("credits_per_s", decimal(number(0.0..=Decimal::MAX))),
        interval_ticks: section.required("interval_ms", ticks(1)),
        max_enemies: section.required("max_enemies", whole(0..=MAX_ENEMIES as u32)) as usize,
        kinds: kinds(section, "kinds", ground, context),
    }
}
