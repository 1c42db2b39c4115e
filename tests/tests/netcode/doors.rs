//! Doors and new maps as clients meet them, and bots among doors and hazards.

use std::time::Duration;

use fastrand::Rng;
use tidehost_client::bot::{Behavior, Counts};
use tidehost_protocol::{DoorId, EpochCause, Event, LandId, Vec2};
use tidehost_tests::{BAD, EAST, PERFECT, Rig, SPAWN, STEADY, arena, ms, pass};
use tidehost_tools::bots::BotPool;
use tidehost_tools::link::Link;

const ARENA: LandId = LandId(1);
/// Two steps east of the spawn.
const GATE: &str = "lands.home.gates = [{ to = 'arena', area = [17, 14, 19, 16] }]\n";

async fn order(rig: &Rig, words: &str) -> Result<(), String> {
    let reply = rig.host.console().run(format!("order {words}").parse().unwrap()).await;
    reply.map(drop).map_err(|refusal| refusal.message)
}

fn corrections(rig: &Rig) -> usize {
    let is_correction = |event| matches!(event, Event::Placed { placement, .. } if placement.cause == EpochCause::Correction);
    rig.events().iter().filter(|timed| is_correction(timed.event)).count()
}

#[tokio::test(start_paused = true)]
async fn nobody_is_corrected_or_trapped_by_doors_that_move_on_any_link() {
    // A small room, so that every walk and dash meets a door: one thick, one thin, one in a corner.
    let rig = Rig::new(arena(
        "session.max_players = 12\n[lands.home]\nsize = [6, 4]\nspawn = [1, 1]\nwalls = [[2, 0, 3, 1]]
         doors = [{ name = 'd0', area = [2, 1, 3, 4] }, { name = 'd1', area = [4, 0, 4.02, 2.5] },
                  { name = 'd2', area = [4.5, 2.5, 6, 4] }]",
    ));
    let mut players = Vec::new();
    for (rtt, loss) in
        [20, 80, 140, 300].into_iter().flat_map(|rtt| [0.0, 0.05, 0.15].map(|loss| (rtt, loss)))
    {
        let link = Link { rtt: ms(rtt), jitter: ms(rtt / 7), loss, ..PERFECT };
        players.push(rig.join(&format!("{rtt} {loss}"), link).await);
    }
    let (mut rng, mut shut_in) = (Rng::with_seed(1), vec![0; players.len()]);
    for round in 0..1500 {
        // First on nearly every tick, and then about every half second.
        if round < 200 || rng.u8(..8) == 0 {
            let verb = if rng.bool() { "open" } else { "shut" };
            order(&rig, &format!("{verb}_door door=d{}", rng.u8(..3))).await.unwrap();
        }
        for (player, count) in players.iter().zip(&mut shut_in) {
            let (mut client, way) = (player.client(), Vec2::from_radians(rng.f64() * 6.3));
            *count += u32::from(!client.terrain().fits(client.me().pos, 0.3));
            match rng.u8(..30) {
                0 => _ = client.dash(way),
                1..3 => client.walk(way),
                _ => {}
            }
        }
        pass(if round < 200 { 1 } else { 20 }).await;
    }
    assert!(shut_in.iter().all(|&count| count > 0), "{shut_in:?}");
    assert_eq!(corrections(&rig), 0);
}

#[tokio::test(start_paused = true)]
async fn a_shut_door_stops_a_client_and_a_cheat_and_a_late_joiner_knows_of_it() {
    let rig = Rig::new(arena(
        "lands.home.doors = [{ name = 'a', area = [16, 0, 16.1, 30], open = true }]",
    ));
    let ana = rig.join("Ana", BAD).await;
    order(&rig, "shut_door door=a").await.unwrap();
    let ben = rig.join("Ben", BAD).await;
    for player in [&ana, &ben] {
        assert!(player.client().is_shut(LandId::HOME, DoorId(0)));
        player.client().walk(EAST);
        pass(1000).await;
        assert!((player.client().me().pos.x - 15.6).abs() < 1e-3);
        player.client().walk(Vec2::ZERO);
    }
    assert_eq!(corrections(&rig), 0);
    ana.client().unchecked().claim(SPAWN + EAST * 1.6);
    pass(500).await;
    assert_eq!(corrections(&rig), 1);

    order(&rig, "open_door door=a").await.unwrap();
    ben.client().walk(EAST);
    pass(1500).await;
    assert!(rig.view().player(ben.id()).unwrap().pos.to_vec2().x > 18.0);
}

#[tokio::test(start_paused = true)]
async fn a_new_map_reaches_those_present_and_those_who_join_and_cannot_come_on_every_tick() {
    let tide = "{ dock_at_ms = 600_000, window_ms = 60_000, period_ms = 700_000 }";
    let rig = Rig::new(arena(&format!(
        "{GATE}lands.arena.walls = [[1, 1, 2, 2]]\nlands.arena.tide = {tide}"
    )));
    let ana = rig.join("Ana", BAD).await;
    let set_map = |walls| {
        let doors = "[{name=\"a\",area=[45,0,46,50]}]";
        format!(
            "set_map land=arena 'map={{size=[50,50],spawn=[40,40],walls={walls},doors={doors}}}'"
        )
    };
    for (walls, count) in [("[]", 0), ("[[3,3,4,4],[5,5,6,6.5]]", 2)] {
        order(&rig, &set_map(walls)).await.unwrap();
        let late = rig.join(&format!("Late {count}"), BAD).await;
        let map = rig.with_world(|world| world.rules().land(ARENA).map.clone()).await;
        assert_eq!(map.walls.len(), count);
        for player in [&ana, &late] {
            assert_eq!(player.client().rulebook().lands[1], map);
            assert!(player.client().is_shut(ARENA, DoorId(0)));
        }
    }

    let (start, mut taken) = (rig.view().tick, 0);
    for _ in 0..200 {
        match order(&rig, &set_map("[]")).await {
            Ok(()) => taken += 1,
            Err(why) => assert!(why.contains("try again in"), "{why}"),
        }
        pass(10).await;
    }
    assert!((10..=9 + (rig.view().tick - start) / 12).contains(&taken), "{taken}");

    order(&rig, "dock land=arena").await.unwrap();
    ana.client().walk(EAST);
    pass(3000).await;
    let me = ana.client().me();
    assert!(me.land == ARENA && (me.pos.x - 44.6).abs() < 1e-3, "{me:?}");
    assert_eq!(corrections(&rig), 0);
    assert!(order(&rig, &set_map("[]")).await.unwrap_err().contains("is docked"));
}

#[tokio::test(start_paused = true)]
async fn a_new_map_does_not_wait_for_earlier_changes_to_be_paid_for() {
    let tide = "{ window_ms = 60_000, period_ms = 700_000 }";
    let meta = "x".repeat(60_000);
    let rig = Rig::new(arena(&format!("game.meta.text = '{meta}'\nlands.arena.tide = {tide}")));
    let ana = rig.join("Ana", PERFECT).await;
    order(&rig, "close land=arena").await.unwrap();
    pass(200).await;
    order(&rig, "set_map land=arena map={size=[50,50],walls=[[1,1,2,2]]}").await.unwrap();
    pass(500).await;
    assert_eq!(ana.client().rulebook().lands[1].walls.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn those_who_wait_in_a_gate_have_the_new_map_when_they_cross() {
    let tide = "{ dock_at_ms = 600_000, window_ms = 60_000, period_ms = 700_000 }";
    let rig = Rig::new(arena(&format!("{GATE}lands.arena.tide = {tide}")));
    let mut players = Vec::new();
    for rtt in [20, 50, 80, 110, 140, 200, 250, 300] {
        players.push(rig.join(&rtt.to_string(), Link { rtt: ms(rtt), ..BAD }).await);
    }
    for round in 0..15 {
        players.iter().for_each(|player| player.client().walk_to(SPAWN + EAST * 3.0));
        pass(1200).await;
        // Each spawn has a wall just east of it, where the map before had none.
        let y = 5 + round % 2 * 10;
        let map = format!("size=[30,30],spawn=[5.1,{y}],walls=[[5.5,{},6,{}]]", y - 1, y + 1);
        order(&rig, &format!("set_map land=arena map={{{map}}}")).await.unwrap();
        players.iter().for_each(|player| player.client().walk(EAST * 0.1));
        order(&rig, "dock land=arena").await.unwrap();
        pass(2000).await;
        assert!(players.iter().all(|player| player.client().me().land == ARENA));
        order(&rig, "close land=arena").await.unwrap();
        pass(1000).await;
    }
    assert_eq!(corrections(&rig), 0);
}

async fn play(rig: &Rig, behavior: Behavior, seconds: u64) -> Counts {
    let pool = BotPool::of(1, Duration::from_secs(seconds));
    let pool = BotPool { behaviors: vec![behavior], links: STEADY.into(), ..pool };
    rig.play(pool).await[0].tally.counts
}

#[tokio::test(start_paused = true)]
async fn a_bot_leaves_what_a_door_shuts_off_until_it_opens_and_then_goes_on_by_a_gate() {
    // The nearest enemy is behind the door.
    let rig = Rig::new(arena(&format!(
        "{GATE}enemies.dummy.hp = 20\nlands.moon.size = [9, 9]\n[lands.arena]
         walls = [[17, 0, 18, 3], [17, 6, 18, 30]]\ndoors = [{{ name = 'a', area = [17, 3, 18, 6] }}]
         camps = [{{ pos = [20, 15], kinds = ['dummy'] }}, {{ pos = [2, 27], kinds = ['dummy'] }}]
         gates = [{{ to = 'moon', area = [27, 27, 30, 30] }}]"
    )));
    let keeper = async {
        pass(10_000).await;
        let living = rig.with_world(|world| [0, 1].map(|camp| world.living_in_camp(ARENA, camp)));
        assert_eq!(living.await, [1, 0]);
        order(&rig, "open_door door=a").await.unwrap();
    };
    let (counts, ()) = tokio::join!(play(&rig, Behavior::Fighter, 25), keeper);
    assert_eq!((counts.kills, counts.crossings, counts.corrections), (2, 2, 0));
    assert!(counts.wall_ticks < 20, "{counts:?}");
}

#[tokio::test(start_paused = true)]
async fn a_fighter_steps_out_of_the_hazards_that_a_brawler_takes() {
    for (behavior, hits) in [(Behavior::Fighter, 0), (Behavior::Brawler, 6)] {
        let rig = Rig::new(arena(GATE));
        let game = async {
            pass(2000).await;
            for shape in ["radius=1.5", "radius=1 length=6", "radius=3 arc_deg=90"].repeat(2) {
                let Vec2 { x, y } = rig.view().players[0].pos.to_vec2();
                let place = format!("land=arena pos=[{},{y}]", x - 0.5);
                order(&rig, &format!("hazard {place} {shape} telegraph_ms=800 damage=1"))
                    .await
                    .unwrap();
                pass(1500).await;
            }
        };
        assert_eq!(tokio::join!(play(&rig, behavior, 12), game).0.hits_taken, hits);
    }
}
