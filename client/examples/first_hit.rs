//! Joins a session, walks through a gate, and fights until it has read a telegraph and landed a hit.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use tidehost_client::protocol::{Event, LandId, TICK_MS, Vec2};
use tidehost_client::{Client, Connection, Profile, Status};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args());
    let [_, invite, folder] = &arguments[..] else { Err("usage: first_hit INVITE FOLDER")? };
    let profile = Profile { name: "Rust".parse()?, secret: Profile::secret_in(Path::new(folder))? };
    let connection = Connection::open(&invite.parse()?, profile).await?;

    let (mut has_hit, mut was_warned) = (false, false);
    while !(has_hit && was_warned) {
        tokio::time::sleep(Duration::from_millis(16)).await;
        if let Status::Ended(reason) = connection.status() {
            Err(reason.to_string())?;
        }
        let mut client = connection.client();
        while let Some(confirmed) = client.poll_event() {
            match confirmed.event {
                Event::Telegraph { enemy, warning_ticks, .. } => {
                    println!(
                        "telegraph: enemy {} warns for {} ms",
                        enemy.0,
                        warning_ticks * TICK_MS
                    );
                    was_warned = true;
                }
                Event::EnemyHit { enemy, by, damage, .. } if by == client.id() => {
                    println!("hit: enemy {} took {damage}", enemy.0);
                    has_hit = true;
                }
                _ => {}
            }
        }
        steer(&mut client);
    }
    connection.leave().await;
    Ok(())
}

fn steer(client: &mut Client) {
    let (me, enemy) = (client.me(), client.enemies().next());
    if me.land == LandId::HOME {
        client.walk_to(client.rulebook().lands[0].gates[0].area.centre());
    } else if let Some(toward) = enemy.map(|enemy| enemy.pos - me.pos) {
        client.walk(if toward.length() > 1.2 { toward } else { Vec2::ZERO });
        client.strike(toward);
    }
}
