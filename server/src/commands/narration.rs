//! The demo's running account, as the first bot hears it. It states facts and blames nobody.

use std::net::SocketAddr;
use std::sync::Arc;

use serde_json::json;
use tidehost_client::Client;
use tidehost_client::bot::Behavior;
use tidehost_protocol::{EnemyId, EpochCause, Event, LandId, PlayerId, TICK_MS};
use tidehost_tools::bots::{BotPool, EventCallback, bot_name};

use super::Output;

/// Too frequent for a person to read.
const FOR_PROGRAMS_ONLY: [&str; 2] = ["telegraph", "staggered"];

/// Where the session is, and who plays how.
pub(super) fn introduction(pool: &BotPool, host: SocketAddr) -> String {
    let place = match pool.network {
        Some(_) => "in memory, on a virtual clock".into(),
        None => format!("at {host}"),
    };
    let mut words = format!("A session over QUIC {place}, with {}.\n", pool.links);
    for (behavior, habit) in [
        (Behavior::Fighter, "Dodging, with a 250 ms reaction"),
        (Behavior::Brawler, "Never dodging"),
        (Behavior::Wander, "Wandering"),
        (Behavior::Idle, "Standing still"),
    ] {
        let bots = (0..pool.behaviors.len()).filter(|&bot| pool.behaviors[bot] == behavior);
        let names: Vec<_> = bots.map(bot_name).collect();
        if !names.is_empty() {
            words += &format!("  {habit}: {}\n", names.join(", "));
        }
    }
    words
}

/// Prints events as the first bot hears them. It states facts and blames nobody.
pub(super) fn event_printer(output: Output) -> EventCallback {
    Arc::new(move |bot, client, confirmed| {
        let Some((kind, text)) = (bot == 0).then(|| describe(client, confirmed.event)).flatten()
        else {
            return;
        };
        let at_ms = confirmed.tick * TICK_MS;
        output.data(kind, &json!({ "at_ms": at_ms, "text": text }));
        if !FOR_PROGRAMS_ONLY.contains(&kind) {
            output.words(format_args!("{:7.2} s  {text}", at_ms as f64 / 1000.0));
        }
    })
}

fn describe(client: &Client, event: Event) -> Option<(&'static str, String)> {
    let book = client.rulebook();
    let player =
        |id: PlayerId| client.name(id).map_or(format!("player {}", id.0), ToString::to_string);
    let land = |id: LandId| book.lands[id.index()].name.escape_debug();
    let enemy = |id: EnemyId| {
        let kind = client.view().enemy(id).map(|enemy| &book.kinds[enemy.status.kind.index()].name);
        format!("{} {}", kind.map_or("enemy", String::as_str).escape_debug(), id.0)
    };
    Some(match event {
        Event::Telegraph { enemy: id, target, .. } => {
            ("telegraph", format!("{} winds up at {}", enemy(id), player(target)))
        }
        Event::EnemyHit { enemy: id, by, damage, .. } => {
            ("hit", format!("{} hits {} for {damage}", player(by), enemy(id)))
        }
        Event::PlayerHit { player: id, by, damage } => {
            ("hit", format!("{} hits {} for {damage}", enemy(by), player(id)))
        }
        Event::Staggered { enemy: id } => ("staggered", format!("{} staggers", enemy(id))),
        Event::EnemyDied { enemy: id } => ("died", format!("{} falls", enemy(id))),
        Event::Downed { player: id } => ("downed", format!("{} is down", player(id))),
        Event::Revived { player: id, by } => {
            ("revived", format!("{} gets {} up", player(by), player(id)))
        }
        Event::Died { player: id } => ("died", format!("{} washes up at home", player(id))),
        Event::Harvested { player: id, material, amount, .. } => {
            let material = book.materials[material.index()].escape_debug();
            ("harvested", format!("{} gathers {amount} {material}", player(id)))
        }
        Event::Placed { player: id, placement } => match placement.cause {
            EpochCause::Crossing => {
                ("crossed", format!("{} reaches {}", player(id), land(placement.land)))
            }
            EpochCause::Deposit => ("deposited", format!("the tide carries {} home", player(id))),
            EpochCause::Correction => ("correction", format!("{} is put back", player(id))),
            _ => return None,
        },
        Event::Docked { land: id } => ("tide", format!("{} docks", land(id))),
        Event::Closing { land: id, in_ticks } => {
            ("tide", format!("{} leaves in {} s", land(id), in_ticks * TICK_MS / 1000))
        }
        Event::Closed { land: id } => ("tide", format!("{} leaves with the tide", land(id))),
        Event::Knockback { .. } | Event::Left { .. } | Event::LateDashHit { .. } => return None,
    })
}
