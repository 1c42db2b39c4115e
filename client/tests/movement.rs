//! Holds this client to `movement.json`, which a client in another language can be held to as well.
//! `UPDATE_VECTORS=1` rewrites the file.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, from_value, json};
use tidehost_client::Client;
use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::{Event, PlayerStatus, Rulebook, TICK, TimedEvent, Vec2, View, Welcome};
use tidehost_sim::shape;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/movement.json");
const STEPS: usize = 300;
const BLOWS: usize = 120;

fn placement(epoch: u32, downed: bool, dash: Option<u64>) -> Value {
    json!({
        "epoch": epoch, "cause": "Joined", "land": 0, "pos": { "x": 4000, "y": 3000 },
        "downed": downed, "timeline": { "dash": dash, "swing": null },
    })
}

/// A small yard, so that most steps meet something: a pillar, a thin wall, a gap, a pond and
/// two doors.
fn welcome() -> Value {
    let rect =
        |[x0, y0, x1, y1]: [f64; 4]| json!({ "min": Vec2::new(x0, y0), "max": Vec2::new(x1, y1) });
    let walls = [[2.0, 2.0, 3.0, 3.0], [5.0, 1.0, 5.05, 4.0], [5.0, 4.85, 6.0, 6.0]].map(rect);
    let water = [[0.0, 4.5, 2.0, 6.0], [2.0, 4.5, 3.5, 5.0]].map(rect);
    let doors = [("gap", [5.0, 4.0, 5.05, 4.85]), ("hatch", [2.5, 1.0, 4.5, 2.5])]
        .map(|(name, area)| json!({ "name": name, "area": rect(area) }));
    let weapons = [
        json!({ "Arc": { "range": 1.6, "arc_deg": 100.0 } }),
        json!({ "Capsule": { "range": 2.0, "radius": 0.5 } }),
        json!({ "Box": { "range": 1.5, "half_width": 0.75 } }),
        json!({ "Sweep": { "inner": 0.8, "range": 2.0, "from_deg": -90.0, "to_deg": 45.0 } }),
    ]
    .map(|shape| json!({ "name": "blade", "shape": shape, "swing": null }));
    json!({
        "you": [0, placement(0, false, None)],
        "names": [],
        "rulebook": {
            "player": {
                "max_hp": 100, "radius": 0.4, "speed": 6.0, "crawl_speed": 1.5, "revive_range": 1.5,
                "dash": { "speed": 22.0, "duration_ticks": 14, "cooldown_ticks": 45 },
                "swing": {
                    "windup_ticks": 10, "active_ticks": 11, "recovery_ticks": 20,
                    "tolerance": { "range": 0.2, "arc_deg": 12.0 },
                },
            },
            "view_radius": 12.0, "weapons": weapons, "armor": ["none"], "kinds": [], "materials": [], "game": { "name": "", "version": "" }, "meta": "",
            "lands": [{
                "name": "yard", "size": Vec2::new(8.0, 6.0), "spawn": Vec2::new(4.0, 3.0),
                "walls": walls, "water": water, "gates": [], "tide": null,
                "doors": doors,
            }],
        },
        "maps": [], "ongoing": [], "changes": [],
        "view": {
            "tick": 1000,
            "players": [{
                "id": 0, "pos": { "x": 160, "y": 120 }, "facing": 0,
                "status": PlayerStatus { hp: 100, ..PlayerStatus::default() },
            }],
            "enemies": [], "bolts": [], "nodes": [], "stocks": [],
        },
    })
}

/// Each coordinate is a multiple of 1/16, which JSON holds exactly, up to `most`.
fn vector(rng: &mut Rng, most: i32) -> Vec2 {
    let mut coordinate = || f64::from(rng.i32(-16 * most..=16 * most)) / 16.0;
    Vec2::new(coordinate(), coordinate())
}

fn event(rng: &mut Rng, step: usize, tick: u64) -> Value {
    let epoch = step as u32;
    match step % 100 {
        40 => {
            json!({ "Placed": { "player": 0, "placement": placement(epoch, false, Some(tick - 1)) } })
        }
        80 => json!({ "Placed": { "player": 0, "placement": placement(epoch, true, None) } }),
        90 => json!({ "Revived": { "player": 0, "by": 1 } }),
        turn if turn % 10 == 5 => {
            json!({ "Door": { "land": 0, "door": turn / 10 % 2, "is_shut": rng.u8(..3) > 0 } })
        }
        _ => json!({ "Knockback": {
            "player": 0, "direction": rng.u16(..), "distance": rng.u32(..2000), "ticks": rng.u64(..25),
        } }),
    }
}

fn steps(welcome: Welcome, rng: &mut Rng) -> Vec<Value> {
    let (first, mut now) = (welcome.view.clone(), Instant::now());
    let (mut sender, mut broadcast) = (FrameSender::new(first.clone()), Broadcast::default());
    let mut client = Client::new(welcome, now).unwrap();
    let mut actions = 0_u8;
    let step = |step| {
        let (way, tick) = (vector(rng, 1), client.tick());
        let mut case = match rng.u8(..5) {
            _ if step % 5 == 0 && step > 0 => {
                let json = event(rng, step, tick);
                let event: Event = from_value(json.clone()).unwrap();
                let view = Arc::new(View { tick, ..View::clone(&first) });
                broadcast.advance(view, [TimedEvent { tick, event }]);
                let sent = client.input();
                actions = actions.wrapping_add(sent.actions.len() as u8);
                sender.acknowledge(&sent);
                let deliver = |datagram: Vec<u8>| client.receive_datagram(&datagram, now).unwrap();
                sender
                    .send_frame(&mut broadcast, Receipt { actions, echo: None }, deliver)
                    .unwrap();
                json!({ "event": json })
            }
            0 => json!({ "dash": way, "allowed": client.dash(way) }),
            1 => json!({ "strike": way, "allowed": client.strike(way).is_some() }),
            2 => {
                client.face(way);
                json!({ "face": way })
            }
            _ => {
                client.walk(way);
                json!({ "walk": way })
            }
        };
        let ticks = rng.u32(1..25);
        now += TICK * ticks;
        client.update(now);
        case["ticks"] = json!(ticks);
        let pose = client.input().pose;
        case["pos"] = json!(pose.pos);
        case["facing"] = json!(pose.facing);
        case["next_input_ms"] = json!((client.input_due() - now).as_millis());
        case["state"] = json!(client.me().state);
        case
    };
    (0..STEPS).map(step).collect()
}

fn blows(rulebook: &Rulebook, rng: &mut Rng) -> Vec<Value> {
    let blow = |case: usize| {
        let (weapon, aim, offset) = (case % rulebook.weapons.len(), vector(rng, 1), vector(rng, 2));
        let (shape, tolerance) = (rulebook.weapons[weapon].shape, rulebook.player.swing.tolerance);
        let covers = shape::covers(shape, tolerance, aim.direction()?, offset);
        Some(json!({ "weapon": weapon, "aim": aim, "offset": offset, "covers": covers }))
    };
    (0..BLOWS).filter_map(blow).collect()
}

#[test]
fn the_vectors_are_what_this_client_does() {
    let (json, rng) = (welcome(), &mut Rng::with_seed(1));
    let welcome: Welcome = from_value(json.clone()).unwrap();
    let lines = |cases: Vec<Value>| Vec::from_iter(cases.iter().map(Value::to_string)).join(",\n");
    let blows = lines(blows(&welcome.rulebook, rng));
    let steps = lines(steps(welcome, rng));
    let text = format!(
        "{{\"version\": 2,\n\"welcome\": {json},\n\"steps\": [\n{steps}\n],\n\"blows\": [\n{blows}\n]}}\n"
    );
    if std::env::var_os("UPDATE_VECTORS").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let stored = std::fs::read_to_string(PATH).unwrap();
    text.lines().zip(stored.lines()).for_each(|(made, stored)| assert_eq!(made, stored));
    assert_eq!(text.lines().count(), stored.lines().count());
}
