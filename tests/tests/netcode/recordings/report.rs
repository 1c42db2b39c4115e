//! `replay report`, against scenes whose answers are known and against the clients' own figures.

use tidehost_protocol::{Event, Tick, Vec2};
use tidehost_tests::{EAST, PERFECT, Player, SPAWN, STEADY, ms, pass};
use tidehost_tools::bots::Summary;
use tidehost_tools::replay::{FairnessReport, Miss, Reason};

use super::*;

/// The sword's range and the tolerance.
const REACH: f64 = 1.8;

fn report(recording: &[u8], rewind_ticks: Option<Tick>) -> FairnessReport {
    replay::report(Reader::new(recording).unwrap(), rewind_ticks).unwrap()
}

fn arena(toml: &str) -> RecordingRig {
    RecordingRig::new(Config::for_scenario(toml.parse().unwrap(), Path::new("test.toml")).unwrap())
}

/// The miss of one swing to the east, with a dummy at `offset`.
async fn miss(toml: &str, offset: Vec2, link: Link, then: impl FnOnce(&Player)) -> Miss {
    let recorded = arena(toml);
    recorded.rig.add_enemy("dummy", SPAWN + offset).await;
    let ana = recorded.rig.join("Ana", link).await;
    pass(3000).await;
    ana.client().strike(EAST).unwrap();
    then(&ana);
    pass(2000).await;
    let [miss] = report(&recorded.only_recording().await, None).misses.try_into().unwrap();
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
    let recorded = arena("");
    let rig = &recorded.rig;
    let path = SPAWN + EAST.left();
    let enemy = rig.add_enemy("rusher", path - EAST * 14.0).await;
    rig.with_world(move |world| world.stage().order_walk(enemy, path + EAST * 14.0)).await;
    let ana = rig.join("<b>Ana</b>", STEADY).await;
    // It leaves reach 1.5 u past Ana, and walks 0.9 u in a swing.
    ana.until(|_| (rig.view().enemies[0].pos.to_vec2().x > SPAWN.x + 0.85).then_some(())).await;
    ana.client().strike(EAST).unwrap();
    pass(1000).await;
    let recording = recorded.only_recording().await;

    let marked = |ticks| report(&recording, ticks).misses[0].rewind_hits;
    assert_eq!([None, Some(0), Some(20)].map(marked), [None, Some(false), Some(true)]);
    let text = report(&recording, Some(20)).to_string();
    assert!(
        text.contains("* out of reach") && text.contains(&format!("rusher {}", enemy.0)),
        "{text}"
    );
    let would_hit = |ticks| report(&recording, Some(ticks)).what_if_rewind.unwrap().miss_to_hit;
    assert_eq!([0, 2, 20].map(would_hit), [0, 0, 1]);
    let page = report(&recording, Some(20)).to_html();
    assert!(page.contains("&lt;b&gt;Ana") && !page.contains("<b>Ana") && !page.contains("http:"));
}

#[tokio::test(start_paused = true)]
async fn the_figures_agree_with_what_the_clients_measured() {
    let recorded = RecordingRig::new(party());
    let outcomes = recorded.rig.play(fighters(4, 30, STEADY)).await;
    let (clients, recording) = (Summary::of(&outcomes), recorded.only_recording().await);
    let found = report(&recording, Some(0));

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
    let recorded = arena("");
    let enemy = recorded.rig.add_enemy("rusher", SPAWN + EAST).await;
    recorded.rig.with_world(move |world| world.stage().give_brain(enemy)).await;
    let ana = recorded.rig.join("Ana", STEADY).await;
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

    let found = report(&recorded.only_recording().await, None);
    assert_eq!((found.players[0].late_dash_hits, found.players[0].corrections), (1, 1), "{found}");
}

/// Ana kills a dummy `ago_ms` before Bo, who is 140 ms away, begins a swing at it from `distance`.
async fn after_an_allys_kill(toml: &str, distance: f64, ago_ms: u64) -> Miss {
    let recorded = arena(toml);
    let enemy = recorded.rig.add_enemy("dummy", SPAWN + EAST * distance).await;
    recorded.rig.with_world(move |world| world.stage().set_enemy_hp(enemy, 1)).await;
    let (ana, bo) =
        (recorded.rig.join("Ana", PERFECT).await, recorded.rig.join("Bo", STEADY).await);
    ana.client().walk_to(SPAWN + EAST * (distance - 1.0));
    pass(1000).await;
    let swing = ana.client().rulebook().player.swing;
    ana.client().strike(EAST).unwrap();
    pass((swing.windup_ticks + swing.active_ticks) * 10 + ago_ms).await;
    bo.client().strike(EAST).unwrap();
    pass(3000).await;
    let [miss] = report(&recorded.only_recording().await, None).misses.try_into().unwrap();
    miss
}

#[tokio::test(start_paused = true)]
async fn a_target_that_an_ally_killed_first_is_no_fault_of_reach() {
    // Bo's screen still shows it alive. The slow swing outlasts the corpse.
    for toml in ["", "swing.windup_ms = 1200"] {
        for distance in [1.2, REACH + 0.3] {
            for ago_ms in [20, 60, 100] {
                let miss = after_an_allys_kill(toml, distance, ago_ms).await;
                assert_eq!(miss.reason, Reason::AlreadyDead, "{toml} {distance} {ago_ms}");
            }
        }
    }
    // Bo had seen it die, or could never have reached it.
    assert_eq!(after_an_allys_kill("", 1.2, 400).await.reason, Reason::NoTarget);
    assert_eq!(after_an_allys_kill("", 6.0, 60).await.reason, Reason::OutOfReach);
}

#[tokio::test(start_paused = true)]
async fn a_turn_based_session_is_told_in_rounds_and_blows() {
    let toml = include_str!("../../../../config/tactics.toml");
    let toml = format!("{toml}\n[tactics]\nturn_ms = 1000\nmin_turn_ms = 500");
    let recorded = RecordingRig::new(Config::from_toml(&toml, Path::new("tactics.toml")).unwrap());
    recorded.rig.play(fighters(2, 20, STEADY)).await;
    let recording = recorded.only_recording().await;

    let lines = export(&recording).unwrap();
    let rounds =
        lines_of(&lines, "encounter").filter_map(|line| line["what"]["Round"]["beats"].as_array());
    let blows = rounds.clone().flatten().filter_map(|beat| beat["what"].get("Struck"));
    let on = |side| blows.clone().filter(move |blow| blow["target"].get(side).is_some());
    let landed = |side| on(side).filter(|blow| !blow["damage"].is_null()).count();
    assert!(landed("Player") > 0 && landed("Foe") > 0);

    let found = report(&recording, None);
    let taken: u32 = found.players.iter().map(|player| player.hits_taken).sum();
    assert_eq!(taken as usize, landed("Player"));
    let (rounds, dealt, struck) = (rounds.count(), landed("Foe"), on("Foe").count());
    let words = format!(
        "In {rounds} turn-based rounds, players took {taken} hits and landed {dealt} of {struck} blows"
    );
    for text in [found.to_string(), found.to_html()] {
        assert!(text.contains(&words) && !text.contains("0 of 0"), "{text}");
    }
}
