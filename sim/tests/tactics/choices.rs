//! How a foe scores its intents.

use tidehost_protocol::PlayerId;
use tidehost_protocol::tactics::Condition::{Exposed, Fleeing, Guarded, OffBalance};
use tidehost_protocol::tactics::{FighterId, Tactic};
use tidehost_sim::tactics::Intent::{self, *};

use crate::ring::*;

fn score(ring: &Ring, intent: Intent) -> Option<i32> {
    let scores = ring.field.scores(&ring.fighters, &ring.fighters[1]).into_iter();
    scores.filter(|scored| scored.0 == intent).map(|scored| scored.2).max()
}

fn choice(ring: &Ring) -> Option<Tactic> {
    ring.field.choose(&ring.fighters, &ring.fighters[1])
}

/// Neither healthy nor hurt, neither bold nor broken.
fn middling(change: impl FnOnce(&mut Ring)) -> Ring {
    let mut ring = Ring::new();
    (ring.foe().hp, ring.foe().morale) = (60, 50);
    change(&mut ring);
    ring
}

fn add_ally(ring: &mut Ring, hp: u32) {
    ring.field.foes.push(ring.field.foes[0].clone());
    ring.fighters.push(ring.field.new_fighter(FighterId::Foe(1)));
    ring.fighters[2].hp = hp;
}

fn add_player(ring: &mut Ring, hp: u32) -> FighterId {
    let mut player = ring.field.new_fighter(FighterId::Player(PlayerId(1)));
    player.hp = hp;
    ring.fighters.push(player);
    FighterId::Player(PlayerId(1))
}

#[test]
fn each_intent_has_its_base_and_rises_as_the_table_says() {
    let base = Intent::ALL.map(|(intent, ..)| score(&middling(|_| {}), intent));
    assert_eq!(base, [Some(50), Some(30), Some(25), Some(25), Some(30), None, None, None]);

    type Change = fn(&mut Ring);
    let cases: [(Intent, i32, Change); 24] = [
        (Attack, 65, |ring| ring.ana().gain(Exposed)),
        (Attack, 58, |ring| ring.ana().gain(OffBalance)),
        (Attack, 55, |ring| ring.ana().gain(Fleeing)),
        (Attack, 60, |ring| (ring.foe().hp, ring.foe().morale) = (70, 70)),
        (Guard, 45, |ring| ring.foe().hp = 49),
        (Guard, 50, |ring| ring.foe().gain(Exposed)),
        (Guard, 40, |ring| add_ally(ring, 100)),
        (Brace, 50, |ring| ring.foe().gain(OffBalance)),
        (Brace, 40, |ring| ring.foe().gain(Exposed)),
        (Brace, 45, |ring| ring.foe().zone = PASS),
        (Brace, 35, |ring| add_ally(ring, 100)),
        (Disengage, 20, |ring| add_ally(ring, 100)),
        (Disengage, 70, |ring| ring.foe().morale = 29),
        (Disengage, 45, |ring| ring.foe().hp = 24),
        (Disengage, 35, |ring| _ = add_player(ring, 100)),
        (Reposition, 50, |ring| ring.ana().gain(Guarded)),
        (Reposition, 45, |ring| (ring.ana().zone, ring.foe().zone) = (REAR, REAR)),
        (Reposition, 35, |ring| ring.foe().hp = 70),
        (Reposition, 50, |ring| ring.foe().gain(Exposed)),
        (Pressure, 40, |ring| (ring.ana().zone, ring.foe().zone) = (REAR, REAR)),
        (Protect, 36, |ring| add_ally(ring, 39)),
        (Protect, 74, |ring| add_ally(ring, 1)),
        (Finish, 55, |ring| ring.ana().gain(Fleeing)),
        (Finish, 55, |ring| (ring.ana().hp, ()) = (29, ring.ana().gain(Exposed))),
    ];
    for (case, (intent, expected, change)) in cases.into_iter().enumerate() {
        assert_eq!(score(&middling(change), intent), Some(expected), "case {case}");
    }
    assert_eq!(score(&middling(|ring| add_ally(ring, 40)), Protect), None);
    assert_eq!(score(&middling(|ring| ring.ana().hp = 29), Finish), None);
    assert_eq!(score(&middling(|ring| ring.ana().gain(Exposed)), Finish), None);
}

#[test]
fn the_bias_is_added_and_a_tie_goes_to_the_earlier_intent() {
    let biased =
        |bias| choice(&middling(|ring| ring.field.foes[0].pack.bias[Guard as usize] = bias));
    assert_eq!([biased(20), biased(21)], [ATTACKED, GUARD]);
}

#[test]
fn a_foe_goes_for_an_opening_and_otherwise_for_the_weakest() {
    let mut ring = Ring::new();
    let weakest = add_player(&mut ring, 99);
    assert_eq!(choice(&ring), Some(Tactic::Attack(weakest)));
    ring.ana().gain(OffBalance);
    assert_eq!(choice(&ring), ATTACKED);
}

#[test]
fn a_broken_foe_flees_away_from_its_enemies() {
    let mut ring = Ring::new().meet_in(PASS);
    add_player(&mut ring, 100);
    ring.foe().morale = 0;
    assert_eq!(choice(&ring), Some(Tactic::Disengage(REAR)));
    (ring.fighters[2].zone, ring.foe().zone) = (PASS, REAR);
    assert_eq!(choice(&ring), None, "and stays there");
}

#[test]
fn a_foe_closes_on_a_neighbour_unless_it_would_rather_hold() {
    let mut ring = Ring::new();
    ring.foe().zone = REAR;
    assert_eq!(choice(&ring), None);
    ring.foe().zone = PASS;
    assert_eq!(choice(&ring), Some(Tactic::Disengage(FIELD)));
    ring.field.foes[0].pack.bias[Brace as usize] = 20;
    assert_eq!(choice(&ring), None);
}

#[test]
fn a_foe_cannot_see_what_a_player_has_declared() {
    for declared in [ATTACK, GUARD, BRACE, FLEE, FLANK] {
        let (ring, plain) = (middling(|ring| ring.ana().declared = declared), middling(|_| {}));
        let scores = |ring: &Ring| ring.field.scores(&ring.fighters, &ring.fighters[1]);
        assert_eq!(scores(&ring), scores(&plain));
    }
}
