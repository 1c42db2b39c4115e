//! `[tactics]`. `docs/tactics.md` lists its keys.

use tidehost_protocol::Tick;
use tidehost_protocol::limits::{MAX_HP, MAX_NAMED_THINGS, MAX_STAMINA};
use tidehost_sim::limits::MAX_HOOKS;
use tidehost_sim::tactics::{Build, Foe, HOOKS, Intent, Pack};
use toml::Value;

use crate::limits::{MAX_RATING, MIN_TURN_MS};
use crate::section::Section;
use crate::value::{Parsed, expected, millis, one_of, to_ticks, whole};

/// What all encounters share.
pub(super) struct Ruleset {
    pub(super) turn_ticks: Tick,
    pub(super) min_turn_ticks: Tick,
    pub(super) player: Build,
    /// Each is named for its kind, and is in no zone yet.
    pub(super) kinds: Vec<Foe>,
}

pub(super) fn ruleset(section: &mut Section, max_hp: u32) -> Ruleset {
    let turn_ms = section.required("turn_ms", millis(MIN_TURN_MS));
    let min_turn_ms = section.required("min_turn_ms", millis(MIN_TURN_MS));
    let player = section.table("player", |section| {
        let rule = "a player brings its own HP to an encounter; set player.max_hp";
        section.optional("hp", |_: &Value| Err::<(), _>(rule.into()));
        build(section, max_hp)
    });
    let [pack_names, kind_names] =
        ["packs", "foes"].map(|name| section.names(name, MAX_NAMED_THINGS));
    let packs = section.named("packs", &pack_names, pack);
    let kinds = section.named("foes", &kind_names, |name, section| {
        let hp = section.required("hp", whole(1..=MAX_HP));
        let pack = usize::from(section.required("pack", one_of("pack", &pack_names)));
        let pack = packs.get(pack).cloned().unwrap_or_default();
        Foe { name: name.into(), build: build(section, hp), pack, ..Foe::default() }
    });
    Ruleset { turn_ticks: to_ticks(turn_ms), min_turn_ticks: to_ticks(min_turn_ms), player, kinds }
}

fn build(section: &mut Section, hp: u32) -> Build {
    let mut hooks = section.list("hooks", MAX_HOOKS, one_of("hook", &HOOKS.map(|it| it.name())));
    hooks.sort_unstable();
    if hooks.array_windows().any(|[a, b]| a == b) {
        section.reject("hooks", "must not name a hook twice");
    }
    let rating = || whole(0..=MAX_RATING);
    Build {
        hp,
        sp: section.or("sp", MAX_STAMINA, whole(0..=MAX_STAMINA.into())) as u8,
        atk: section.required("atk", whole(0..=MAX_HP)),
        def: section.or("def", 0, whole(0..=MAX_HP)),
        hit: section.or("hit", 85, rating()),
        eva: section.or("eva", 5, rating()),
        spd: section.or("spd", 3, rating()),
        resolve: section.or("resolve", 3, rating()),
        hooks: hooks.into_iter().map(|index| HOOKS[usize::from(index)]).collect(),
    }
}

fn pack(name: &str, section: &mut Section) -> Pack {
    Pack {
        name: name.into(),
        bias: Intent::ALL.map(|(_, intent, _)| section.or(intent, 0, bias)),
        flees_under: section.or("flees_under", 30, whole(0..=100)),
    }
}

fn bias(value: &Value) -> Parsed<i32> {
    let bias = value.as_integer().filter(|bias| bias.unsigned_abs() <= MAX_RATING.into());
    let rule = || format!("a whole number from -{MAX_RATING} to {MAX_RATING}");
    bias.map(|bias| bias as i32).ok_or_else(|| expected(&rule(), value))
}
