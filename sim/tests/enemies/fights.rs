//! Seeded fights on generated maps. `FIGHT_SEEDS` says how many, and `FIGHT_FIRST_SEED` where to start.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use tidehost_protocol::{KindId, Rect, TICKS_PER_S, Vec2};
use tidehost_sim::{Camp, Decimal, Reinforcements, Rules, Terrain};

use crate::arena::{ARENA, Fight, rules};
use crate::oracle::route_length;
use crate::referee::Referee;
use crate::scene::Scene;

const FIGHT_TICKS: u64 = 30 * TICKS_PER_S;
/// In these a ranged enemy comes round a wall too near its target, and backing off would hide it.
const HARD_CHASES: [u64; 3] = [444, 713, 715];

fn seeds() -> Range<u64> {
    let read =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    let first = read("FIGHT_FIRST_SEED", 0);
    first..first + read("FIGHT_SEEDS", 4)
}

/// An arena of walls and water, on whole tiles for even seeds and anywhere for odd ones.
fn generate(seed: u64, rng: &mut Rng) -> Rules {
    let mut rules = Arc::unwrap_or_clone(rules("player.max_hp = 300"));
    let land = &mut rules.lands[ARENA.index()];
    let snap = |value: f64| if seed.is_multiple_of(2) { value.ceil() } else { value };
    land.map.size = Vec2::new(rng.u32(30..60).into(), rng.u32(24..44).into());
    for _ in 0..rng.u32(4..40) {
        let min = Vec2::new(snap(rng.f64() * land.map.size.x), snap(rng.f64() * land.map.size.y));
        let longest = if rng.u8(..8) == 0 { 40.0 } else { 9.0 };
        let (long, short) = (snap(0.2 + rng.f64() * longest), snap(0.2 + rng.f64() * 2.5));
        let size = if rng.bool() { Vec2::new(long, short) } else { Vec2::new(short, long) };
        let rects = if rng.bool() { &mut land.map.walls } else { &mut land.map.water };
        *rects = rects.iter().copied().chain([Rect::spanning(min, min + size)]).collect();
    }
    land.terrain = Terrain::new(&land.map);
    rules
}

fn open_ground(rules: &Rules, rng: &mut Rng) -> Vec2 {
    let land = rules.land(ARENA);
    let anywhere = || Vec2::new(rng.f64() * land.map.size.x, rng.f64() * land.map.size.y);
    std::iter::repeat_with(anywhere).find(|&pos| land.terrain.fits(pos, 1.0)).unwrap()
}

fn fighters(rules: &Rules, count: Range<usize>, rng: &mut Rng) -> Vec<KindId> {
    let armed = (0..).map(KindId).zip(&rules.kinds).filter(|(_, kind)| !kind.attacks.is_empty());
    let armed: Vec<_> = armed.map(|(id, _)| id).collect();
    (0..rng.usize(count)).map(|_| armed[rng.usize(..armed.len())]).collect()
}

fn fight(seed: u64) -> Fight {
    let rng = &mut Rng::with_seed(seed);
    let mut rules = generate(seed, rng);
    for _ in 0..rng.u32(2..5) {
        let camp = Camp {
            name: None,
            pos: open_ground(&rules, rng),
            kinds: fighters(&rules, 2..7, rng),
            extra_per_player: fighters(&rules, 0..2, rng),
            refill_ticks: rng.bool().then(|| rng.u64(..300)),
        };
        rules.lands[ARENA.index()].camps.push(camp);
    }
    let (credits_per_s, kinds) = (Decimal::from_typed(2.0).unwrap(), fighters(&rules, 1..4, rng));
    rules.lands[ARENA.index()].reinforcements =
        Some(Reinforcements { credits_per_s, interval_ticks: 300, max_enemies: 20, kinds });
    let posts: Vec<_> = (0..rng.u32(1..6)).map(|_| open_ground(&rules, rng)).collect();
    Fight::new(Arc::new(rules), &posts, seed)
}

#[test]
fn every_tick_of_a_fight_is_fair() {
    let (mut hits, mut retired, mut fouls) = (0, 0, Vec::new());
    for seed in seeds() {
        let (mut fight, mut referee) = (fight(seed), Referee::default());
        fouls.extend((0..FIGHT_TICKS).find_map(|tick| {
            fight.run(1);
            let foul = referee.check(&fight.world, &fight.events).err()?;
            Some(format!("seed {seed}, tick {tick}: {foul}"))
        }));
        (hits, retired) = (hits + referee.hits, retired + referee.vanished);
    }
    println!("{} fights: {hits} hits on players, {retired} enemies retired", seeds().count());
    assert!(fouls.is_empty(), "{}", fouls.join("\n"));
    assert!(hits > 0);
}

/// Each enemy catches sight of a player, who is then put somewhere else on the land.
#[test]
fn a_chaser_gets_to_attack_wherever_a_route_leads() {
    let (mut chases, mut failures) = (0, Vec::new());
    for seed in seeds().chain(HARD_CHASES.into_iter().filter(|seed| !seeds().contains(seed))) {
        let rng = &mut Rng::with_seed(seed);
        let mut rules = generate(seed, rng);
        rules.kinds.iter_mut().for_each(|kind| kind.senses.pursuit_ticks = 1_000_000);
        let rules = Arc::new(rules);
        for id in fighters(&rules, 4..5, rng) {
            let (kind, from, to) =
                (rules.kind(id), open_ground(&rules, rng), open_ground(&rules, rng));
            let Some(length) = route_length(&rules.land(ARENA).terrain, kind, from, to) else {
                continue;
            };
            let mut scene = Scene::with_rules(rules.clone());
            let (player, enemy) =
                (scene.player(from.x, from.y), scene.enemy(&kind.name, from.x, from.y));
            scene.run(1);
            scene.put(player, to.x, to.y);
            scene.run(((3.0 + 1.5 * length / kind.speed) * TICKS_PER_S as f64) as u64);
            chases += 1;
            if scene.telegraphs(enemy).is_empty() {
                let end = scene.world.enemy(enemy).map(|enemy| enemy.pos);
                failures.push(format!(
                    "seed {seed}: {} from {from:?} to {to:?} ended at {end:?}",
                    kind.name
                ));
            }
        }
    }
    println!("{chases} chases");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(chases > 0);
}

#[test]
fn the_order_of_different_players_inputs_changes_nothing() {
    let seed = (0..).find(|&seed| fight(seed).inputs.len() >= 4).unwrap();
    let (mut plain, mut shuffled, mut rng) = (fight(seed), fight(seed), Rng::with_seed(seed));
    for _ in 0..FIGHT_TICKS {
        let mut ranks = [0, 1, 2, 3, 4];
        rng.shuffle(&mut ranks);
        shuffled.inputs.sort_by_key(|(player, _)| ranks[player.index()]);
        plain.run(1);
        shuffled.run(1);
        assert_eq!((plain.world.view(), &plain.events), (shuffled.world.view(), &shuffled.events));
    }
}
