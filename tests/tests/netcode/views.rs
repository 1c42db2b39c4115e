//! What a client decodes is what the host had, whatever the link does.

use tidehost::link::Link;
use tidehost_protocol::{EnemyId, KindId, LandId, TimedEvent, Vec2};
use tidehost_sim::World;
use tidehost_tests::{BAD, Rig, arena, ms, pass};

const HOSTILE: Link = Link { jitter: ms(40), duplication: 0.1, mtu: Some(1200), ..BAD };
const ENEMIES: u32 = 512;

/// Sends each enemy somewhere new, so that no frame is small.
fn scatter(world: &mut World) {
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
    let horde = |world: &mut World| {
        let rusher = world.rules().rulebook().kinds.iter().position(|kind| kind.name == "rusher");
        for number in 0..ENEMIES {
            let pos = Vec2::new(f64::from(2 + number % 32 * 3), f64::from(2 + number / 32 * 6));
            world.stage().add_enemy(KindId(rusher.unwrap() as _), LandId::HOME, pos);
        }
        world.next_tick()
    };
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
        assert_eq!(heard, Vec::from_iter(rig.events().into_iter().filter(is_covered)));
    }
}
