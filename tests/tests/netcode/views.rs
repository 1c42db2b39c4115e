//! What a client decodes is what the host had, whatever the link does.

use tidehost_protocol::{EnemyId, Event, KindId, LandId, Tick, TimedEvent, Vec2};
use tidehost_tests::{BAD, LiveWorld, PERFECT, Player, Rig, arena, ms, pass};
use tidehost_tools::link::Link;

const HOSTILE: Link = Link { jitter: ms(40), duplication: 0.1, mtu: Some(1200), ..BAD };
const ENEMIES: u32 = 1024;

fn horde(world: &mut LiveWorld) -> Tick {
    let rusher = world.rules().rulebook().kinds.iter().position(|kind| kind.name == "rusher");
    for number in 0..ENEMIES {
        let pos = Vec2::new(f64::from(2 + number % 32 * 3), f64::from(2 + number / 32 * 3));
        world.stage().add_enemy(KindId(rusher.unwrap() as _), LandId::HOME, pos);
    }
    world.next_tick()
}

/// Sends each enemy somewhere new, so that no frame is small.
fn scatter(world: &mut LiveWorld) {
    let tick = world.next_tick() as f64;
    let enemies: Vec<EnemyId> = world.view().enemies.iter().map(|enemy| enemy.id).collect();
    for (number, &enemy) in (0..).zip(&enemies) {
        let way = Vec2::from_radians(f64::from(number) * tick);
        world.stage().order_walk(enemy, Vec2::new(50.0, 50.0) + way * 45.0);
    }
    for (player, &enemy) in world.view().players.clone().iter().zip(&enemies) {
        world.stage().order_attack(enemy, player.id);
    }
}

#[tokio::test(start_paused = true)]
async fn each_view_and_event_is_the_hosts_under_loss_reordering_and_duplication() {
    let rig = Rig::new(arena("lands.home.size = [100, 100]"));
    let mut players = Vec::new();
    for name in ["Ana", "Bo", "Cy"] {
        players.push((rig.join(name, HOSTILE).await, Vec::new()));
    }
    let start = rig.with_world(horde).await;

    for _ in 0..50 {
        rig.with_world(scatter).await;
        for _ in 0..100 {
            for (player, ticks) in &mut players {
                let view = player.client().view().clone();
                if ticks.last() != Some(&view.tick) {
                    assert!(ticks.last() < Some(&view.tick), "a late frame undid a newer one");
                    assert!(*view == rig.view_at(view.tick), "tick {} differs", view.tick);
                    ticks.push(view.tick);
                }
            }
            pass(1).await;
        }
    }

    for (player, ticks) in &players {
        let (traffic, view) = (player.traffic(), player.client().view().clone());
        assert!(ticks.len() > 80 && view.enemies.len() == ENEMIES as usize, "{}", ticks.len());
        let bytes_per_frame = traffic.down_bytes / ((view.tick - start) / 3);
        assert!(bytes_per_frame > 1200, "frames should need splitting: {bytes_per_frame}");

        let is_covered = |timed: &TimedEvent| (start..=view.tick).contains(&timed.tick);
        let heard = player.unread().map(|seen| TimedEvent { tick: seen.tick, event: seen.event });
        let heard: Vec<_> = heard.filter(is_covered).collect();
        assert!(heard.len() > 10);
        // What is urgent overtakes what was lost, and keeps an order of its own.
        let (told, me) = (Vec::from_iter(rig.events().into_iter().filter(is_covered)), player.id());
        let sorted = |events: &[TimedEvent]| {
            let mut words = Vec::from_iter(events.iter().map(|timed| format!("{timed:?}")));
            words.sort();
            words
        };
        assert_eq!(sorted(&heard), sorted(&told));
        for is_mine in [true, false] {
            let is_in = |timed: &&TimedEvent| match timed.event {
                Event::Telegraph { target, .. } => is_mine && target == me,
                Event::PlayerHit { player, .. } => is_mine == (player == me),
                _ => false,
            };
            assert!(heard.iter().filter(is_in).eq(told.iter().filter(is_in)));
        }
    }
}

/// The oldest that the player's view gets in `seconds` of a horde, in ticks.
async fn greatest_age(rig: &Rig, player: &Player, seconds: u32) -> f64 {
    let mut greatest = 0.0;
    for _ in 0..10 * seconds {
        rig.with_world(scatter).await;
        pass(90).await;
        greatest = f64::max(greatest, rig.clock() - player.client().view().tick as f64);
    }
    greatest
}

#[tokio::test(start_paused = true)]
async fn a_link_too_narrow_for_the_frames_delays_them_by_a_bounded_time() {
    let rig = Rig::new(arena("lands.home.size = [100, 100]"));
    let ana = rig.join("Ana", Link { bytes_per_s: Some(22_000), ..PERFECT }).await;
    rig.with_world(horde).await;
    greatest_age(&rig, &ana, 2).await;
    let age = greatest_age(&rig, &ana, 12).await;
    assert!((15.0..50.0).contains(&age), "{age}");
}

#[tokio::test(start_paused = true)]
async fn a_route_that_grows_longer_is_not_taken_for_a_queue_for_long() {
    let rig = Rig::new(arena("lands.home.size = [100, 100]"));
    let ana = rig.join("Ana", PERFECT).await;
    ana.link.set(Link { rtt: ms(300), ..PERFECT });
    pass(10_000).await;
    rig.with_world(horde).await;
    let age = greatest_age(&rig, &ana, 3).await;
    assert!(age < 19.0, "{age}");
}

#[tokio::test(start_paused = true)]
async fn a_far_player_gets_every_frame_from_the_first_second() {
    let rig = Rig::new(arena("lands.home.size = [100, 100]"));
    rig.with_world(horde).await;
    for rtt in [200, 300].map(ms) {
        let link = Link { rtt, ..PERFECT };
        let ana = rig.dial(&rig.invite(), &Player::profile("Ana"), link).await.unwrap();
        greatest_age(&rig, &ana, 2).await;
        let views = ana.client().views_received();
        assert!(views >= 60, "{views} views in 2 s at {rtt:?}");
    }
}
