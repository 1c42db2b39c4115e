//! Seeded duels. The tables in `docs/tactics.md` are what these print, and must stay so.

use std::collections::BTreeSet;

use tidehost_protocol::tactics::{Beat, FighterId, Tactic, Upshot};
use tidehost_sim::tactics::{Battlefield, Dice};

use crate::ring::*;

const DOCS: &str = include_str!("../../../docs/tactics.md");
const PACKS: &str = "assassin samurai feral beast pirate colonial vampire hunter ice-agent zombie \
                     undead criminal drone alien spirit";

fn assert_documented(rows: &[String]) {
    let table = rows.join("\n");
    println!("{table}");
    assert!(DOCS.contains(&table), "docs/tactics.md should have these rows:\n{table}");
}

fn fallible(field: &mut Battlefield) {
    (field.player.hit, field.foes[0].build.hit) = (75, 75);
}

/// Over 4,000 duels of these rounds: the mean damage to the foe, and how often Ana outflanked it.
fn duel(rounds: &[[Option<Tactic>; 2]]) -> (f64, f64) {
    const DUELS: u32 = 4000;
    let (mut ring, mut damage, mut outflanks) = (Ring::with(fallible), 0, 0);
    let fresh = ring.fighters.clone();
    for _ in 0..DUELS {
        ring.fighters.clone_from_slice(&fresh);
        for &[ana, foe] in rounds {
            let beats = ring.play(ana, foe);
            outflanks += u32::from(outflanked(&beats));
            let own = blows(&beats).into_iter().filter(|blow| blow.0 == ANA);
            damage += own.filter_map(|blow| blow.2).sum::<u32>();
        }
    }
    (f64::from(damage) / f64::from(DUELS), 100.0 * f64::from(outflanks) / f64::from(DUELS))
}

#[test]
fn each_soft_counter_shows() {
    let (plain, _) = duel(&[[ATTACK, None]]);
    let (blunted, _) = duel(&[[ATTACK, GUARD]]);
    let (_, open) = duel(&[[FLANK, None]]);
    let (_, guarding) = duel(&[[FLANK, GUARD]]);
    let (_, braced) = duel(&[[FLANK, BRACE]]);
    let (after_waiting, _) = duel(&[[None, GUARD], [ATTACK, None]]);
    let (after_flanking, _) = duel(&[[FLANK, GUARD], [ATTACK, None]]);
    let (fleeing, _) = duel(&[[ATTACK, FLEE]]);
    assert!(blunted < 0.55 * plain);
    assert!(guarding > open + 5.0 && after_flanking > 1.5 * after_waiting);
    assert!(braced < open - 8.0 && braced < 0.6 * guarding);
    assert!(fleeing > 1.2 * plain);
    assert_documented(&[
        format!(
            "| guard blunts attack | damage of an attack | {plain:.1} on one who waits | {blunted:.1} on one who guards |"
        ),
        format!(
            "| reposition beats guard | repositions that outflank | {open:.0}% on one who waits | {guarding:.0}% on one who guards |"
        ),
        format!(
            "| | damage of an attack in the round after a guard | {after_waiting:.1} after waiting | {after_flanking:.1} after a reposition |"
        ),
        format!(
            "| brace resists reposition | repositions that outflank | {guarding:.0}% on one who guards | {braced:.0}% on one who braces |"
        ),
        format!(
            "| attack punishes disengage | damage of an attack | {plain:.1} on one who waits | {fleeing:.1} on one who disengages |"
        ),
    ]);
}

/// Ana follows the foe, and then takes one of her actions at random, an attack as often as not.
fn sparring_choice(ring: &mut Ring, whim: &mut Dice) -> Option<Tactic> {
    let (here, there) = (ring.ana().zone, ring.foe().zone);
    match whim.roll() {
        _ if here != there => Some(Tactic::Disengage(if here == PASS { there } else { PASS })),
        ..=50 => ATTACK,
        51..=75 => GUARD,
        76..=90 => FLANK,
        _ => Some(Tactic::Disengage(ring.field.zone(here).links[0])),
    }
}

/// The foe's share of each of the five actions while it is engaged, and of the wins, in percent.
fn habits(pack: &str) -> ([u32; 5], u32) {
    const DUELS: u32 = 300;
    let mut field = field(&[("TACTICS__FOES__THUG__PACK", pack)]);
    fallible(&mut field);
    (field.player.hp, field.foes[0].build.hp) = (50, 50);
    let mut ring = Ring::with(|own| *own = field);
    let (fresh, mut whim) = (ring.fighters.clone(), Dice::new(2.into(), 0));
    let (mut counts, mut wins) = ([0; 5], 0);
    for zone in [FIELD, PASS, REAR].into_iter().cycle().take(DUELS as usize) {
        (ring.fighters, ring.round) = (fresh.clone(), 0);
        ring = ring.meet_in(zone);
        while ring.fighters.iter().all(|fighter| fighter.hp > 0) {
            let is_engaged = ring.fighters[0].zone == ring.fighters[1].zone;
            let (ana, foe) = (
                sparring_choice(&mut ring, &mut whim),
                ring.field.choose(&ring.fighters, &ring.fighters[1]),
            );
            let passed = |beats: Vec<Beat>| has(&beats, FighterId::Foe(0), Upshot::Passed);
            if !passed(ring.play(ana, foe)) && is_engaged {
                counts[match foe.unwrap() {
                    Tactic::Attack(_) => 0,
                    Tactic::Guard => 1,
                    Tactic::Brace => 2,
                    Tactic::Disengage(_) => 3,
                    Tactic::Reposition(_) => 4,
                }] += 1;
            }
        }
        wins += u32::from(ring.foe().hp > 0);
    }
    let percent = |part: u32, whole: u32| (100 * part + whole / 2) / whole;
    (counts.map(|count| percent(count, counts.iter().sum())), percent(wins, DUELS))
}

#[test]
fn the_packs_behave_differently() {
    let packs: Vec<_> = PACKS.split_whitespace().map(|pack| (pack, habits(pack))).collect();
    let row = |(pack, (shares, wins)): &(&str, ([u32; 5], u32))| {
        format!("| {pack} | {} | {wins} |", shares.map(|share| share.to_string()).join(" | "))
    };
    assert_documented(&packs.iter().map(row).collect::<Vec<_>>());

    let share = |name, action: usize| packs.iter().find(|pack| pack.0 == name).unwrap().1.0[action];
    assert_eq!(share("zombie", 0), 100);
    assert!(share("samurai", 1) + share("samurai", 2) > 30 && share("colonial", 2) > 20);
    assert!(share("criminal", 3) > 20 && share("assassin", 4) > 10);
    assert!(packs.iter().map(|pack| pack.1.0).collect::<BTreeSet<_>>().len() >= 12);
}
