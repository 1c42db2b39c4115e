//! Holds this client to `swings.json`: how it times swings while trades change its weapon. The
//! welcome is that of `movement.json`, with these `swings` for its weapons. `UPDATE_VECTORS=1`
//! rewrites the file.

use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use serde_json::{Value, from_value, json};
use tidehost_client::Client;
use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::{SwingRules, TICK, Vec2, View, WeaponId, Welcome};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/swings.json");
const STEPS: usize = 200;

#[test]
fn the_vectors_are_what_this_client_does() {
    let movement: Value = include_str!("../movement.json").parse().unwrap();
    let mut welcome: Welcome = from_value(movement["welcome"].clone()).unwrap();
    let usual = welcome.rulebook.player.swing;
    let own = |windup_ticks, active_ticks, recovery_ticks| {
        Some(SwingRules { windup_ticks, active_ticks, recovery_ticks, ..usual })
    };
    let swings = [None, own(8, 10, 0), own(45, 20, 50), own(30, 1, 5)];
    let weapons = Arc::make_mut(&mut welcome.rulebook).weapons.iter_mut();
    weapons.zip(swings).for_each(|(weapon, swing)| weapon.swing = swing);

    let (mut view, mut now) = (View::clone(&welcome.view), Instant::now());
    let (mut sender, mut broadcast) =
        (FrameSender::new(welcome.view.clone()), Broadcast::default());
    let mut client = Client::new(welcome, now).unwrap();
    let (mut rng, mut actions, east) = (Rng::with_seed(1), 0_u8, Vec2::new(1.0, 0.0));
    let step = |step| {
        let mut case = match rng.u8(..4) {
            // A view comes in which the player holds this weapon.
            _ if step % 5 == 4 => {
                let weapon = WeaponId(rng.u8(..4));
                (view.tick, view.players[0].status.weapon) = (client.tick(), weapon);
                broadcast.advance(Arc::new(view.clone()), []);
                let sent = client.input();
                actions = actions.wrapping_add(sent.actions.len() as u8);
                sender.acknowledge(&sent);
                let deliver = |datagram: Vec<u8>| client.receive_datagram(&datagram, now).unwrap();
                sender
                    .send_frame(&mut broadcast, Receipt { actions, echo: None }, deliver)
                    .unwrap();
                assert_eq!(client.confirmed_status().weapon, weapon);
                json!({ "weapon": weapon })
            }
            0 => json!({ "dash": east, "allowed": client.dash(east) }),
            _ => json!({ "strike": east, "allowed": client.strike(east).is_some() }),
        };
        let ticks = rng.u32(1..25);
        now += TICK * ticks;
        client.update(now);
        let me = client.me();
        (case["ticks"], case["state"], case["span"]) =
            (json!(ticks), json!(me.state), json!(me.span));
        case.to_string()
    };
    let steps = Vec::from_iter((0..STEPS).map(step)).join(",\n");
    let text =
        format!("{{\"version\": 2,\n\"swings\": {},\n\"steps\": [\n{steps}\n]}}\n", json!(swings));
    if std::env::var_os("UPDATE_VECTORS").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let stored = std::fs::read_to_string(PATH).unwrap();
    text.lines().zip(stored.lines()).for_each(|(made, stored)| assert_eq!(made, stored));
    assert_eq!(text.lines().count(), stored.lines().count());
}
