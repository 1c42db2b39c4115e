//! Getting in from far away, over a narrow link, and through loss.

use std::sync::Arc;
use std::time::Duration;

use tidehost_client::bot::Behavior::Wander;
use tidehost_client::quic::Preflight;
use tidehost_protocol::{CloseReason, Hello, JoinSecret};
use tidehost_sim::Rules;
use tidehost_tests::{BAD, PERFECT, Player, Rig, STEADY, arena, ms, party};
use tidehost_tools::bots::{BotPool, Summary};
use tidehost_tools::link::{Link, SimulatedLink};
use tokio::time::Instant;

/// A land with that many walls, of no pattern that would pack well.
fn forest(walls: usize) -> Rules {
    let mut rng = fastrand::Rng::with_seed(1);
    let walls = Vec::from_iter((0..walls).map(|_| {
        let [x, y] = [(); 2].map(|()| 30.0 + 560.0 * rng.f64());
        [x, y, x + 0.5 + rng.f64(), y + 0.5 + rng.f64()]
    }));
    arena(&format!("lands.home = {{ size = [600, 600], spawn = [15, 15], walls = {walls:?} }}"))
}

#[tokio::test(start_paused = true)]
async fn a_large_world_downloads_at_the_links_speed_however_long_that_takes() {
    let rig = Rig::new(forest(20_000));
    let bytes = rig.join("Ana", PERFECT).await.traffic().down_bytes as f64;
    for (rtt, seconds) in [(20, 2.0), (300, 2.0), (40, 15.0), (300, 15.0), (140, 60.0)] {
        let link = Link { rtt: ms(rtt), bytes_per_s: Some((bytes / seconds) as u64), ..PERFECT };
        let wanderer =
            BotPool { behaviors: vec![Wander], links: link.into(), ..BotPool::of(1, ms(5000)) };
        let outcomes = rig.play(wanderer).await;
        assert_eq!(outcomes[0].error, None, "{link}");
        let limit = Duration::from_secs_f64(1.3 * seconds) + 4 * link.rtt;
        assert!(outcomes[0].first_view < Some(limit), "{link}: {:?}", outcomes[0].first_view);
        let run = Summary::of(&outcomes);
        assert!(run.strikes + run.dashes > 0 && run.views_per_s.p50 >= Some(30.0), "{link}: {run}");
        assert_eq!((run.actions_lost, run.corrections), (0, 0), "{link}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_clock_is_right_from_the_first_view() {
    let rig = Rig::new(arena(""));
    for rtt in [0, 20, 140, 300].map(ms) {
        let link = Link { rtt, ..PERFECT };
        let ana = rig.dial(&rig.invite(), &Player::profile("Ana"), link).await.unwrap();
        let error = ana.client().clock() - rig.clock();
        assert!(error.abs() < 1.0, "{error} ticks at {rtt:?}");
    }
}

/// The answer is a close, which QUIC does not send again unless it is prompted.
#[tokio::test(start_paused = true)]
async fn a_knock_gets_its_answer_whatever_is_lost() {
    let rig = Rig::new(party());
    let (invite, mut slowest) = (rig.invite(), Duration::ZERO);
    let good = Player::profile("Ana").hello(&invite);
    let bad = Hello { secret: JoinSecret(Default::default()), ..good.clone() };
    let answers = [(good, Ok(())), (bad, Err(CloseReason::WrongSecret.into()))];
    for link in [Link { loss: 0.05, ..STEADY }, BAD, Link { rtt: ms(20), loss: 0.1, ..PERFECT }] {
        for (seed, (hello, answer)) in (0..200).zip(answers.iter().cycle()) {
            let network = Arc::new(SimulatedLink::new(Some(&rig.network), link, seed));
            let preflight = Preflight::reach(network, &invite).await.unwrap();
            let knocked = Instant::now();
            assert_eq!(&preflight.knock(hello).await, answer, "seed {seed} on {link}");
            slowest = slowest.max(knocked.elapsed());
        }
    }
    assert!(slowest < ms(2000), "{slowest:?}");
}

#[tokio::test(start_paused = true)]
async fn a_knock_is_made_again_if_the_host_has_forgotten_it() {
    let rig = Rig::new(party());
    let (invite, link) = (rig.invite(), rig.link(STEADY));
    let hello = Player::profile("Ana").hello(&invite);
    let preflight = Preflight::reach(Arc::new(link.clone()), &invite).await.unwrap();
    let (answer, ()) = tokio::join!(preflight.knock(&hello), async {
        // The hello is on its way, and the answer has not left.
        tokio::time::sleep(ms(30)).await;
        link.set(Link { loss: 1.0, ..STEADY });
        tokio::time::sleep(ms(5000)).await;
        link.set(STEADY);
    });
    assert_eq!(answer, Ok(()));
}
