//! `replay report`, against scenes whose answers are known and against the clients' own figures.

use tidehost_protocol::{Event, Tick, Vec2};
use tidehost_tests::{EAST, PERFECT, Player, SPAWN, STEADY, ms, pass};
use tidehost_tools::bots::Summary;
use tidehost_tools::replay::{FairnessReport, Miss, Reason};

use super::*;

/// The sword's range and the tolerance.
const REACH: f64 = 1.8;

fn report(tape: &[u8], rewind_ticks: Option<Tick>) -> FairnessReport {
    replay::report(Reader::new(tape).unwrap(), rewind_ticks).unwrap()
}

fn arena(toml: &str) -> Studio {
    Studio::new(Config::for_scenario(toml.parse().unwrap(), Path::new("test.toml")).unwrap())
}

/// The miss of one swing to the east, with a dummy at `offset`.
async fn miss(toml: &str, offset: Vec2, link: Link, then: impl FnOnce(&Player)) -> Miss {
    let studio = arena(toml);
    studio.rig.add_enemy("dummy", SPAWN + offset).await;
    let ana = studio.rig.join("Ana", link).await;
    pass(3000).await;
    ana.client().strike(EAST).unwrap();
    then(&ana);
    pass(2000).await;
    let [miss] = report(&studio.only_tape().await, None).misses.try_into().unwrap();
    miss
}

#[tokio::test(start_paused = true)]
async fn each_miss_has_its_reason_and_margin() {
    let wall = "lands.home.walls = [[15.6, 14, 15.8, 16]]";
    let sweep = "[weapons.scythe]\ndamage = 1\nstagger = 1\nshape = 'sweep'\ninner = 1.0\n\
                 range = 2.0\nfrom_deg = -60.0\nto_deg = 60.0\n[player]\nweapon = 'scythe'";
    // The arc's edge is at 62 degrees, so a point to the north is sin 28 from it.
    let scenes = [
        ("", EAST * (REACH + 0.5), Reason::OutOfReach, 0.5),
        ("", EAST.left(), Reason::OffAim, 0.4695),
        (wall, EAST * 1.5, Reason::BehindWall, 0.0),
        (sweep, EAST * 0.75, Reason::TooClose, 0.25),
    ];
    for (toml, offset, reason, margin) in scenes {
        let miss = miss(toml, offset, PERFECT, |_| ()).await;
        assert!(
            miss.reason == reason && (miss.margin_u.unwrap() - margin).abs() < 0.002,
            "{miss:?}"
        );
    }
    assert_eq!(miss("", EAST * 14.0, PERFECT, |_| ()).await.reason, Reason::NoTarget);
    let dash = |ana: &Player| assert!(ana.client().dash(EAST.left()));
    assert_eq!(miss("", EAST, PERFECT, dash).await.reason, Reason::Dashed);

    let stale = miss("", EAST, Link { rtt: ms(800), ..PERFECT }, |_| ()).await;
    assert!(
        stale.reason == Reason::Stale && matches!(stale.margin_ms, Some(100..=120)),
        "{stale:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_rewind_would_hit_the_enemy_that_has_just_walked_out_of_reach() {
    let studio = arena("");
    let rig = &studio.rig;
    let path = SPAWN + EAST.left();
    let enemy = rig.add_enemy("rusher", path - EAST * 14.0).await;
    rig.with_world(move |world| world.stage().order_walk(enemy, path + EAST * 14.0)).await;
    let ana = rig.join("<b>Ana</b>", STEADY).await;
    // It leaves reach 1.5 u past Ana, and walks 0.9 u in a swing.
    ana.until(|_| (rig.view().enemies[0].pos.to_vec2().x > SPAWN.x + 0.85).then_some(())).await;
    ana.client().strike(EAST).unwrap();
    pass(1000).await;
    let tape = studio.only_tape().await;

    let would_hit = |ticks| report(&tape, Some(ticks)).what_if_rewind.unwrap().miss_to_hit;
    assert_eq!([0, 2, 20].map(would_hit), [0, 0, 1]);
    let page = report(&tape, Some(20)).to_html();
    assert!(page.contains("&lt;b&gt;Ana") && !page.contains("<b>Ana") && !page.contains("http:"));
}

#[tokio::test(start_paused = true)]
async fn the_figures_agree_with_what_the_clients_measured() {
    let studio = Studio::new(party());
    let outcomes = studio.rig.play(fighters(4, 30, STEADY)).await;
    let (clients, tape) = (Summary::of(&outcomes), studio.only_tape().await);
    let found = report(&tape, Some(0));

    // With no rewind, the report's judge must be the sim's.
    let what_if = found.what_if_rewind.unwrap();
    assert!(what_if.swings > 100 && what_if.judged_otherwise == 0, "{what_if:?}");
    let swings: u64 = found.players.iter().map(|player| u64::from(player.swings)).sum();
    assert!(clients.strikes.abs_diff(swings) <= 4, "{swings}: {clients}");
    for player in &found.players {
        assert!((130.0..=150.0).contains(&player.round_trip_ms.p50.unwrap()), "{found}");
        assert_eq!(player.corrections, 0);
    }
    let least = found.players.iter().filter_map(|player| player.warning_left_ms.min);
    let slack = clients.warning_ms.min.unwrap() - least.fold(f64::MAX, f64::min);
    assert!((-10.0..=40.0).contains(&slack), "{slack}: {found}");
    let is_refused = |miss: &&Miss| miss.reason == Reason::Refused;
    assert_eq!(found.misses.iter().find(is_refused), None);
}

#[tokio::test(start_paused = true)]
async fn corrections_and_late_dash_hits_are_counted() {
    let studio = arena("");
    let enemy = studio.rig.add_enemy("rusher", SPAWN + EAST).await;
    studio.rig.with_world(move |world| world.stage().give_brain(enemy)).await;
    let ana = studio.rig.join("Ana", STEADY).await;
    ana.client().strike(EAST).unwrap();
    pass(600).await;
    ana.unread().for_each(drop);
    let began = ana.next(|event| matches!(event, Event::Telegraph { .. })).await.tick;
    // Made 30 ms before the blow, and 70 ms on its way.
    ana.until(|ana| (ana.client().tick() >= began + 47).then_some(())).await;
    assert!(ana.client().dash(EAST * -1.0));
    pass(1000).await;
    ana.client().unchecked().claim(Vec2::new(28.0, 28.0));
    pass(500).await;

    let found = report(&studio.only_tape().await, None);
    assert_eq!((found.players[0].late_dash_hits, found.players[0].corrections), (1, 1), "{found}");
}
