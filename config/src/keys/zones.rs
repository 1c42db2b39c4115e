//! A land's `ruleset` and `zones`.

use std::sync::Arc;

use tidehost_protocol::limits::{MAX_FOES, MAX_ZONES};
use tidehost_protocol::tactics::{Zone, ZoneId};
use tidehost_sim::tactics::{Battlefield, Foe};
use toml::Value;

use super::tactics::Ruleset;
use crate::section::{Section, check_name};
use crate::value::{Parsed, one_of, text};

const TAGS: [&str; 2] = ["chokepoint", "backline"];

/// None for a land of real-time combat.
pub(super) fn battlefield(
    land: &mut Section,
    is_home: bool,
    ruleset: &Ruleset,
) -> Option<Arc<Battlefield>> {
    let chosen = land.optional("ruleset", one_of("ruleset", &["real-time", "tactics"]));
    if chosen != Some(1) {
        let is_mistyped = chosen.is_none() && land.peek("ruleset").is_some();
        let rule = "only a land with ruleset = \"tactics\" has zones";
        land.optional("zones", |_: &Value| if is_mistyped { Ok(()) } else { Err(rule.into()) });
        return None;
    }
    if is_home {
        land.reject("ruleset", "home is safe, so it holds no encounter");
    }
    for key in ["camps", "reinforcements"] {
        if land.peek(key).is_some_and(|value| *value != Value::Array(Vec::new())) {
            let rule = format!("a tactics land has no {key}; its foes stand in its zones");
            land.refuse(&[land.key(key), land.key("ruleset")], rule);
        }
    }
    let (zones, foes) = zones(land, ruleset);
    let Ruleset { turn_ticks, min_turn_ticks, .. } = *ruleset;
    let player = ruleset.player.clone();
    Some(Arc::new(Battlefield { turn_ticks, min_turn_ticks, zones, player, foes }))
}

fn zones(land: &mut Section, ruleset: &Ruleset) -> (Vec<Zone>, Vec<Foe>) {
    // A link can name a zone that comes later.
    let listed = land.peek("zones").and_then(Value::as_array).into_iter().flatten();
    let names: Vec<_> = listed
        .map(|zone| zone.get("name").and_then(Value::as_str).unwrap_or("?").to_owned())
        .collect();
    let kinds: Vec<_> = ruleset.kinds.iter().map(|kind| &kind.name).collect();
    let (mut foes, mut count, mut is_sound) = (Vec::new(), 0, true);

    land.require("zones");
    let mut zones = land.tables("zones", MAX_ZONES, |section| {
        let (id, name) = (ZoneId(count), section.required("name", zone_name));
        count += 1;
        if names[..id.index()].contains(&name) {
            section.reject("name", format!("the name {name:?} is used twice"));
        }
        let tags = section.list("tags", TAGS.len(), one_of("tag", &TAGS));
        let links = section.list("links", MAX_ZONES, one_of("zone", &names));
        if links.contains(&id.0) {
            section.reject("links", "a zone cannot link to itself");
        }
        let here = section.list("foes", MAX_FOES, one_of("kind of foe", &kinds));
        // What is wrong with one item must not be blamed on the whole as well.
        is_sound &=
            [("links", links.len()), ("foes", here.len())].into_iter().all(|(key, read)| {
                section.peek(key).is_none_or(|typed| typed.as_array().map(Vec::len) == Some(read))
            });
        foes.extend(
            here.into_iter()
                .map(|kind| Foe { zone: id, ..ruleset.kinds[usize::from(kind)].clone() }),
        );
        let links = links.into_iter().map(ZoneId).collect();
        Zone { name, chokepoint: tags.contains(&0), backline: tags.contains(&1), links }
    });
    link_both_ways(&mut zones);

    let refuse = |rule: String| land.refuse(&[land.key("zones")], rule);
    if is_sound && !(1..=MAX_FOES).contains(&foes.len()) {
        refuse(format!("must hold 1 to {MAX_FOES} foes in all, not {}", foes.len()));
    }
    if let Some(zone) = cut_off(&zones).filter(|_| is_sound) {
        refuse(format!(
            "no links lead to {:?} from {:?}, where players arrive",
            zone.name, zones[0].name
        ));
    }
    foes.truncate(MAX_FOES);
    number_namesakes(&mut foes, &kinds);
    (zones, foes)
}

fn zone_name(value: &Value) -> Parsed<String> {
    let name = text(value)?;
    check_name(&name).map(|()| name)
}

fn link_both_ways(zones: &mut [Zone]) {
    let typed: Vec<_> = zones.iter().map(|zone| zone.links.clone()).collect();
    for (id, zone) in (0..).map(ZoneId).zip(zones) {
        let is_linked =
            |to: &ZoneId| typed[id.index()].contains(to) || typed[to.index()].contains(&id);
        zone.links = (0..typed.len() as u8).map(ZoneId).filter(is_linked).collect();
    }
}

/// A foe there could never be beaten.
fn cut_off(zones: &[Zone]) -> Option<&Zone> {
    let (mut reached, mut next) = (vec![ZoneId::ENTRY], 0);
    while let Some(zone) = reached.get(next) {
        let new: Vec<_> =
            zones.get(zone.index())?.links.iter().filter(|to| !reached.contains(to)).collect();
        reached.extend(new);
        next += 1;
    }
    (0..).zip(zones).find(|&(id, _)| !reached.contains(&ZoneId(id))).map(|(_, zone)| zone)
}

/// Two of a kind become `raider 1` and `raider 2`. A number is skipped if a kind has that name.
fn number_namesakes(foes: &mut [Foe], kinds: &[&String]) {
    for &kind in kinds {
        let namesakes: Vec<_> = foes.iter_mut().filter(|foe| foe.name == *kind).collect();
        let names = (1..).map(|n| format!("{kind} {n}")).filter(|name| !kinds.contains(&name));
        if namesakes.len() > 1 {
            namesakes.into_iter().zip(names).for_each(|(foe, name)| foe.name = name);
        }
    }
}
