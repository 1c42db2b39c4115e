//! Bots against the built-in boss.

use std::collections::BTreeSet;

use tidehost_protocol::Event;
use tidehost_tests::{BAD, PERFECT, Rig, arena, ms};
use tidehost_tools::bots::BotPool;

const LAIR: &str = "lands.home.gates = [{ to = 'arena', area = [17, 13, 19, 17] }]
    lands.arena.camps = [{ pos = [24, 15], kinds = ['tide_warden'] }]";

#[tokio::test(start_paused = true)]
async fn bots_beat_the_tide_warden_and_meet_both_its_attacks() {
    for (bots, link) in [(1, PERFECT), (1, BAD), (3, BAD)] {
        let rig = Rig::new(arena(LAIR));
        rig.play(BotPool { links: link.into(), ..BotPool::of(bots, ms(45_000)) }).await;
        let (mut warnings, mut fell_at) = (BTreeSet::new(), None);
        for timed in rig.events() {
            match timed.event {
                Event::Telegraph { warning_ticks, .. } => drop(warnings.insert(warning_ticks)),
                Event::EnemyDied { .. } => fell_at = Some(timed.tick),
                Event::Died { .. } => panic!("one of {bots} bots died on {link}"),
                _ => {}
            }
        }
        println!("{bots} bots on {link}: it fell on tick {fell_at:?}");
        assert!(fell_at.is_some(), "{bots} bots on {link}");
        assert_eq!(warnings, BTreeSet::from([80, 90]), "{bots} bots on {link}");
    }
}
