//! What the benchmark's party costs on the wire, with all headers, at any distance.

use std::time::Duration;

use tidehost_config::Config;
use tidehost_protocol::{LandId, PlayerId};
use tidehost_tests::{BAD, PERFECT, Rig, ms};
use tidehost_tools::bench::{Arena, Size};
use tidehost_tools::bots::{BotPool, Summary};
use tidehost_tools::link::{Link, Links};

/// The best peer's bytes a second in `party`, from `docs/performance.md`.
const PEER_DOWN: f64 = 8435.0;
const PEER_UP: f64 = 2927.0;

async fn party(links: Vec<Link>) -> Summary {
    let (clients, enemies, seconds) = (5, 24, 30);
    let config = Arena::new(Size { sessions: 1, clients, enemies, enemies_elsewhere: 0 }, 3, None)
        .unwrap()
        .config();
    let rig = Rig::new(Config::from_toml(&config, "fight.toml".as_ref()).unwrap().rules);
    rig.with_world(move |world| {
        let (rules, land) = (world.rules().clone(), LandId(1));
        for (id, camp) in (0..clients as u32).zip(rules.land(land).camps.iter().cycle()) {
            world.stage().add_player(PlayerId(id), land, camp.pos, rules.starting_gear);
        }
    })
    .await;
    let pool = BotPool::of(clients, Duration::from_secs(seconds));
    let run = Summary::of(&rig.play(BotPool { links: Links::new(links).unwrap(), ..pool }).await);
    assert!(run.hits > clients as u64 * seconds, "{run}");
    run
}

fn mixed() -> Vec<Link> {
    let link = |rtt| Link { rtt: ms(rtt), jitter: ms(10), loss: 0.01, ..PERFECT };
    [20, 80, 140, 250].map(link).into()
}

#[tokio::test(start_paused = true)]
async fn a_party_costs_the_same_at_any_distance_and_a_little_more_with_loss() {
    let clean = |rtt| (vec![Link { rtt: ms(rtt), ..PERFECT }], 0.4, 1.0);
    let mut missed = Vec::new();
    for (links, down, up) in
        [clean(0), clean(20), clean(300), (mixed(), 0.45, 1.0), (vec![BAD], 0.55, 1.0)]
    {
        let run = party(links.clone()).await;
        let ratios = [run.down_bytes_per_s as f64 / PEER_DOWN, run.up_bytes_per_s as f64 / PEER_UP];
        missed.extend(
            (ratios[0] > down || ratios[1] > up).then(|| format!("{}: {ratios:?}", links[0])),
        );
    }
    assert_eq!(missed, [""; 0]);
}
