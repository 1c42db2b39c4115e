//! A sample of the figures in `docs/fairness.md`. `scripts/fairness.sh` takes them in full.

use std::time::Duration;

use tidehost_client::bot::Behavior::{self, Brawler, Fighter, Wander};
use tidehost_client::bot::Counts;
use tidehost_config::Config;
use tidehost_sim::Rules;
use tidehost_tests::{BAD, PERFECT, Rig, STEADY, ms, party};
use tidehost_tools::bots::{BotPool, Summary};
use tidehost_tools::link::{Link, Links};

async fn play(rules: Rules, behaviors: &[Behavior], link: Link, seconds: u64) -> Summary {
    let pool = BotPool::of(behaviors.len(), Duration::from_secs(seconds));
    let outcomes = Rig::new(rules)
        .play(BotPool { behaviors: behaviors.into(), links: link.into(), ..pool })
        .await;
    assert!(outcomes.iter().all(|outcome| outcome.error.is_none()), "{outcomes:?}");
    Summary::of(&outcomes)
}

#[tokio::test(start_paused = true)]
async fn a_steady_140_ms() {
    let run = play(party(), &[Fighter; 5], STEADY, 40).await;
    assert!(run.confirm_ms.samples > 150 && run.warning_ms.samples > 50, "{run:?}");
    assert!(run.confirm_ms.p50 <= Some(75.0) && run.confirm_ms.p99 <= Some(90.0), "{run}");
    assert!(run.warning_ms.min >= Some(320.0), "{run:?}");
    assert!(run.first_view_ms.max <= Some(2.0 * 140.0 + 30.0), "{run}");
    assert_eq!((run.actions_lost, run.corrections), (0, 0));
}

/// The targets for a steady link, from the first second on.
fn assert_fair(run: &Summary, rtt_ms: f64) {
    let about = format!("at {rtt_ms} ms: {run:?}");
    assert!(run.confirm_ms.samples > 10 && run.warning_ms.samples > 3, "{about}");
    assert!(run.views_per_s.min >= Some(30.0), "{about}");
    assert!(run.confirm_ms.p50 <= Some(f64::max(rtt_ms / 2.0 + 10.0, rtt_ms - 80.0)), "{about}");
    assert!(run.warning_ms.p1 >= Some(400.0 - rtt_ms / 2.0 - 15.0), "{about}");
    assert_eq!((run.actions_lost, run.corrections), (0, 0), "{about}");
}

#[tokio::test(start_paused = true)]
async fn a_party_at_any_distance() {
    // A wanderer acts from its first view on.
    let bots = [Fighter, Fighter, Fighter, Wander, Wander];
    for rtt_ms in [20, 75, 180, 245, 300] {
        let run = play(party(), &bots, Link { rtt: ms(rtt_ms), ..PERFECT }, 10).await;
        assert_fair(&run, rtt_ms as f64);
        assert!(run.first_view_ms.max <= Some(2.0 * rtt_ms as f64 + 50.0), "{run}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_horde_with_each_player_at_another_distance() {
    let horde = include_str!("../../../scripts/fairness-horde.toml");
    let rules = Config::from_toml(horde, "horde.toml".as_ref()).unwrap().rules;
    let round_trips = [20, 200, 300];
    let links = round_trips.map(|rtt_ms| Link { rtt: ms(rtt_ms), ..PERFECT });
    let pool = BotPool { links: Links::new(links.into()).unwrap(), ..BotPool::of(3, ms(8000)) };
    for (outcome, rtt_ms) in Rig::new(rules).play(pool).await.into_iter().zip(round_trips) {
        assert!(outcome.first_view >= Some(ms(2 * rtt_ms)), "{outcome:?}");
        assert_fair(&Summary::of(&[outcome]), rtt_ms as f64);
    }
}

#[tokio::test(start_paused = true)]
async fn jitter_and_loss() {
    let run = play(party(), &[Fighter; 5], BAD, 90).await;
    assert!(run.confirm_ms.samples > 300 && run.warning_ms.samples > 100, "{run:?}");
    assert!(run.confirm_ms.p99 <= Some(150.0) && run.warning_ms.p1 >= Some(260.0), "{run}");
    assert!(run.actions_lost * 1000 < run.strikes + run.dashes, "{run}");
    assert_eq!(run.corrections, 0);
}

#[tokio::test(start_paused = true)]
async fn a_hello_that_overtakes_the_handshake_waits_for_no_timeout() {
    let mut rules = party();
    rules.session.max_players = 40;
    let run = play(rules, &[Fighter; 40], Link { loss: 0.0, ..BAD }, 0).await;
    assert!(run.first_view_ms.max < Some(5.0 * 140.0), "{run}");
}

#[tokio::test(start_paused = true)]
async fn a_party_costs_under_5000_bytes_a_second() {
    let run = play(party(), &[Fighter; 5], PERFECT, 20).await;
    assert!(run.hits > 100 && run.down_bytes_per_s < 5000, "{run}");
}

#[tokio::test(start_paused = true)]
async fn dodging_takes_under_a_quarter_of_the_damage_for_each_kill() {
    let mut damage_per_kill = Vec::new();
    for behavior in [Fighter, Brawler] {
        let run = play(party(), &[behavior; 2], STEADY, 60).await;
        assert!(run.kills > 20, "{run}");
        damage_per_kill.push(run.damage_taken as f64 / run.kills as f64);
    }
    assert!(damage_per_kill[0] < damage_per_kill[1] / 4.0, "{damage_per_kill:?}");
}

#[tokio::test(start_paused = true)]
async fn honest_bots_are_never_corrected_whatever_befalls_them() {
    let course = include_str!("../../../scripts/fairness-course.toml");
    let rules = Config::from_toml(course, "course.toml".as_ref()).unwrap().rules;
    let run = play(rules, &[Fighter, Brawler, Wander, Wander, Wander], BAD, 200).await;
    let Counts { dashes, knockbacks, downs, deaths, crossings, deposits, wall_ticks, .. } =
        run.counts;
    let befell = [dashes, knockbacks, downs, deaths, crossings, deposits, wall_ticks];
    assert!(!befell.contains(&0), "{run:?}");
    assert_eq!(run.corrections, 0);
}
