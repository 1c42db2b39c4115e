//! Turn-based encounters, as clients meet them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tidehost_client::bot::{Behavior, Bot};
use tidehost_config::Config;
use tidehost_host::session::Session;
use tidehost_protocol::tactics::{Board, Dispatch, FighterId, Phase, Refusal, Tactic, Upshot};
use tidehost_protocol::{LandId, Vec2};
use tidehost_sim::Rules;
use tidehost_tests::{BAD, Player, Rig, STEADY, pass};
use tidehost_tools::bots::BotPool;
use tidehost_tools::link::Link;
use tidehost_tools::scenario::{self, Scenario};

const WARDEN: FighterId = FighterId::Foe(0);
const BRIDGE: Tactic = Tactic::Disengage(tidehost_protocol::tactics::ZoneId(1));

fn example() -> Arc<Rules> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../config/tactics.toml");
    Config::load_with(Some(&path), [("", ""); 0]).unwrap().rules.into()
}

fn rig(seed: u64) -> Rig {
    Rig::with_setup(vec![Session::new(example()).seeded(seed)].into())
}

async fn go_ashore(player: &Player) {
    player.client().walk_to(Vec2::new(14.0, 6.0));
    player.until(|it| (it.client().me().land != LandId::HOME).then_some(())).await;
    player.client().walk(Vec2::ZERO);
}

async fn round(player: &Player, number: u32) -> Board {
    player.until(|it| it.client().board().filter(|board| board.round == number).cloned()).await
}

async fn next_dispatch(player: &Player) -> Dispatch {
    player.until(|it| it.client().poll_dispatch()).await
}

#[tokio::test(start_paused = true)]
async fn a_forecast_is_what_the_round_then_rolls_and_only_its_asker_hears_it() {
    let rig = rig(1);
    let (ana, bo) = (rig.join("Ana", BAD).await, rig.join("Bo", BAD).await);
    ana.client().ask_forecast(None).unwrap();
    let refused = Dispatch::NoForecast { target: None, refusal: Refusal::NoEncounter };
    assert_eq!(next_dispatch(&ana).await, refused);
    go_ashore(&ana).await;
    ana.client().declare(BRIDGE).unwrap();
    round(&ana, 2).await;
    while ana.client().poll_dispatch().is_some() {}

    ana.client().ask_forecast(Some(WARDEN)).unwrap();
    ana.client().declare(Tactic::Reposition(Some(WARDEN))).unwrap();
    let Dispatch::Forecast(forecast) = next_dispatch(&ana).await else { panic!() };
    assert!(matches!(next_dispatch(&ana).await, Dispatch::Answer { refusal: None, .. }));
    let Dispatch::Round(told) = next_dispatch(&ana).await else { panic!() };
    let rolled = told.beats.iter().find_map(|beat| match beat.what {
        Upshot::Repositioned { chance, .. } => Some(chance),
        _ => None,
    });
    assert_eq!(rolled, Some(forecast.reposition_against_brace));

    pass(1000).await;
    let heard: Vec<_> = std::iter::from_fn(|| bo.client().poll_dispatch()).collect();
    assert!(matches!(&heard[..], [Dispatch::Round(_), Dispatch::Round(last)] if *last == told));
}

#[tokio::test(start_paused = true)]
async fn a_late_joiner_and_a_takeover_get_the_board_in_mid_round() {
    let rig = rig(1);
    let (ana, bo) = (rig.join("Ana", STEADY).await, rig.join("Bo", STEADY).await);
    go_ashore(&ana).await;
    go_ashore(&bo).await;
    ana.client().declare(BRIDGE).unwrap();
    pass(3000).await;

    let cy = rig.join("Cy", BAD).await;
    let again = rig.dial(&rig.invite(), &ana.profile, BAD).await.unwrap();
    let truth = rig.with_world(|world| world.boards().next().unwrap()).await;
    assert_eq!(truth.fighters[0].declared, Some(BRIDGE));
    assert_eq!(round(&again, 1).await, truth);
    assert_eq!(cy.client().boards().next(), Some(&truth));
    assert_eq!(cy.client().board(), None, "there is none at home");
}

#[tokio::test(start_paused = true)]
async fn company_waits_at_home_for_a_person_and_then_plays_beside_them() {
    let rig = rig(1);
    let company = BotPool { is_company: true, ..BotPool::of(2, Duration::from_secs(80)) };
    let person = async {
        pass(60_000).await;
        let ana = rig.join("Ana", STEADY).await;
        let untouched = rig.with_world(|world| world.boards().next().unwrap()).await;
        assert_eq!((untouched.round, untouched.phase), (1, Phase::Waiting));
        go_ashore(&ana).await;
        let declared = |board: &Board| board.fighters.iter().flat_map(|row| row.declared).count();
        ana.until(|it| it.client().board().filter(|board| declared(board) == 2).map(drop)).await;
    };
    tokio::join!(rig.play(company), person);
}

#[tokio::test(start_paused = true)]
async fn bots_win_the_example_on_a_bad_link_and_every_client_agrees() {
    let rig = rig(1);
    let mut party = Vec::new();
    for (seed, behavior) in (0..).zip([Behavior::Fighter, Behavior::Brawler, Behavior::Idle]) {
        party.push((rig.join("Bot", BAD).await, Bot::new(behavior, seed)));
    }
    go_ashore(&party[2].0).await;
    let is_won =
        |(player, _): &(Player, _)| player.client().boards().all(|it| it.phase == Phase::Won);
    for _ in 0..5000 {
        party.iter_mut().for_each(|(player, bot)| bot.think(&mut player.client(), |_, _| {}));
        pass(100).await;
        if party.iter().all(is_won) {
            break;
        }
    }
    pass(2000).await;
    let truth = rig.with_world(|world| world.boards().next().unwrap()).await;
    assert_eq!(truth.phase, Phase::Won);
    for (player, bot) in &mut party {
        bot.think(&mut player.client(), |_, _| {});
        assert_eq!(player.client().boards().next(), Some(&truth));
    }
    assert_eq!(party.iter().map(|(_, bot)| bot.tally().kills).sum::<u64>(), 4);
}

#[test]
fn each_session_has_a_secret_seed_of_its_own_unless_it_is_given_one() {
    let digests =
        |sessions: &[Session]| BTreeSet::from_iter(sessions.iter().map(|it| it.world().digest()));
    assert_eq!(digests(&Session::many(example(), 8)).len(), 8);
    assert_eq!(digests(&[1, 1, 2].map(|seed| Session::new(example()).seeded(seed))).len(), 2);
}

#[test]
fn a_scenarios_seed_fixes_its_rolls_on_any_link() {
    let text = r#"
        duration_ms = 2500
        expect = [{ at_ms = 2400, who = "imp", hp = 99 }]
        player = [{ name = "ana", script = [{ at_ms = 500, declare = "attack", target = "imp" }] }]
        [config]
        tactics.player.hit = 35
        tactics.foes.imp = { pack = "zombie", hp = 99, atk = 1 }
        lands.arena = { ruleset = "tactics", zones = [{ name = "pit", foes = ["imp"] }] }
    "#;
    let scenario = Scenario::from_toml(text, Path::new("rolls.toml")).unwrap();
    let found = |link: Option<Link>| {
        let verdicts =
            (1..=8).map(|seed| scenario::run(&scenario, link.map(Into::into), seed).unwrap());
        Vec::from_iter(verdicts.map(|it| it.misses.first().map(|miss| miss.found.clone())))
    };
    assert!(BTreeSet::from_iter(found(None)).len() > 1);
    assert_eq!(found(None), found(Some(STEADY)));
}
