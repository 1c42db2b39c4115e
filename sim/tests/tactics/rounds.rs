//! The order of a round, the five actions and the four states.

use tidehost_protocol::tactics::Blow::{Attack, Parting, StrikeBack};
use tidehost_protocol::tactics::Condition::{Exposed, Fleeing, Guarded, OffBalance};
use tidehost_protocol::tactics::{Condition, FighterId, Tactic, Upshot};

use crate::ring::*;

#[test]
fn a_proposal_is_a_snapshot_of_both_sides() {
    let mut ring = Ring::with(|field| {
        (field.player.hit, field.player.eva, field.player.spd) = (90, 30, 7);
        let foe = &mut field.foes[0].build;
        (foe.atk, foe.def, foe.eva) = (1, 5, 15);
    });
    (ring.ana().hp, ring.foe().sp) = (61, 2);
    let proposal = ring.forecast(Some(FOE)).attack.unwrap();
    let sides = [proposal.attacker, proposal.defender];
    let sides = sides.map(|s| (s.id, s.hp, s.sp, s.atk, s.def, s.spd, s.hit, s.damage));
    assert_eq!(sides, [(ANA, 61, 5, 12, 2, 7, 75, 7), (FOE, 100, 2, 1, 5, 3, 70, 0)]);
}

#[test]
fn a_defender_strikes_back_once_if_it_lives_even_with_no_stamina() {
    let mut ring = Ring::new();
    ring.foe().sp = 0;
    let beats = ring.play(ATTACK, None);
    assert_eq!(blows(&beats), [(ANA, Attack, Some(10)), (FOE, StrikeBack, Some(10))]);
    assert_eq!((ring.ana().hp, ring.foe().hp), (90, 90));

    (ring.foe().hp, ring.foe().sp) = (4, 5);
    let beats = ring.play(ATTACK, ATTACKED);
    assert_eq!(blows(&beats), [(ANA, Attack, Some(10))]);
    assert!(has(&beats, FOE, Upshot::Fell) && ring.foe().hp == 0);
}

#[test]
fn the_faster_acts_first_and_then_the_lower_id() {
    let first = |spd| {
        let mut ring = Ring::with(|field| field.foes[0].build.spd = spd);
        blows(&ring.play(ATTACK, ATTACKED))[0].0
    };
    assert_eq!([first(2), first(3), first(4)], [ANA, ANA, FOE]);
}

#[test]
fn a_slow_guard_is_up_before_a_fast_attack() {
    let mut ring = Ring::with(|field| field.player.spd = 9);
    assert_eq!(blows(&ring.play(ATTACK, GUARD))[0], (ANA, Attack, Some(5)));
    assert!(!ring.foe().is(Guarded), "it absorbed a hit");
}

#[test]
fn a_slow_runner_gets_a_parting_blow_and_does_not_strike_back() {
    let mut ring = Ring::with(|field| field.player.spd = 9);
    let beats = ring.play_until(ATTACK, FLEE, moved);
    assert_eq!(blows(&beats), [(ANA, Parting, Some(10))]);
    assert_eq!((ring.foe().zone, states(ring.foe())), (PASS, vec![Fleeing]));
}

#[test]
fn a_failed_move_leaves_its_fighter_exposed_to_the_blows_of_that_round() {
    for tactic in [FLEE, FLANK, RECOVER] {
        let mut ring = Ring::new();
        let beats = ring.play_until(tactic, ATTACKED, |beats| !moved(beats));
        assert_eq!(blows(&beats)[0], (FOE, Attack, Some(12)));
        assert_eq!((ring.ana().zone, states(ring.ana())), (FIELD, vec![]), "a hit ends it");
    }
}

#[test]
fn each_action_costs_one_and_every_second_round_gives_one_back() {
    for tactic in [ATTACK, GUARD, BRACE, FLEE, FLANK, RECOVER] {
        let mut ring = Ring::new();
        ring.play(tactic, None);
        assert_eq!((ring.ana().sp, ring.foe().sp), (4, 5));
    }
    let mut ring = Ring::new();
    let rounds: Vec<_> = (0..12)
        .map(|_| (has(&ring.play(GUARD, None), ANA, Upshot::Passed), ring.ana().sp))
        .collect();
    let (passes, stamina): (Vec<_>, Vec<_>) = rounds.into_iter().unzip();
    assert_eq!(stamina, [4, 4, 3, 3, 2, 2, 1, 1, 0, 1, 0, 1]);
    assert_eq!(passes.iter().position(|&passed| passed), Some(9));
    assert_eq!(ring.foe().sp, 5, "five is the most");
}

#[test]
fn a_guard_stops_half_and_more_with_resolve_and_comes_before_the_additions() {
    let damage = |atk: u32, resolve, states: &[Condition]| {
        let ring = Ring::with(|field| {
            (field.player.atk, field.foes[0].build.resolve) = (atk + 2, resolve)
        });
        blows(&ring.given(&[], states).play(ATTACK, None))[0].2.unwrap()
    };
    let by_resolve = [0, 3, 4, 11, 12, 99].map(|resolve| damage(100, resolve, &[Guarded]));
    assert_eq!(by_resolve, [50, 50, 47, 26, 25, 25]);
    assert_eq!(damage(7, 3, &[Guarded]), 3, "rounded down");
    assert_eq!([damage(10, 3, &[OffBalance]), damage(10, 3, &[Exposed])], [11, 12]);
    assert_eq!(damage(10, 3, &[Guarded, OffBalance, Exposed]), 8);
    assert_eq!(damage(10, 3, &[Fleeing]), 10);
}

#[test]
fn attacking_drops_the_guard_before_the_strike_back() {
    let mut ring = Ring::new().given(&[Guarded], &[]);
    assert_eq!(ring.forecast(Some(FOE)).attack.unwrap().defender.damage, 10);
    assert_eq!(blows(&ring.play(ATTACK, None))[1], (FOE, StrikeBack, Some(10)));
    assert_eq!(states(ring.ana()), []);
}

#[test]
fn a_miss_ends_no_state() {
    let mut ring = Ring::with(|field| field.player.hit = 0).given(&[], &[Guarded, Exposed]);
    ring.play_until(ATTACK, None, |beats| blows(beats)[0].2.is_none());
    assert_eq!(states(ring.foe()), [Guarded, Exposed]);
}

#[test]
fn a_states_rounds_count_from_the_next() {
    let lasts = |mut ring: Ring, state| {
        (0..9).take_while(|_| ring.ana().is(state) && (ring.play(None, None), true).1).count()
    };
    let after = |ana, foe, state| {
        let mut ring = Ring::new();
        ring.play_until(ana, foe, |beats| has(beats, ANA, Upshot::Gained(state)));
        lasts(ring, state)
    };
    assert_eq!(after(GUARD, None, Guarded), 2);
    assert_eq!(after(BRACE, None, Guarded), 2);
    assert_eq!(after(ATTACK, GUARD, OffBalance), 1);
    assert_eq!(after(FLEE, None, Fleeing), 2);
    assert_eq!(after(FLEE, None, Exposed), 9, "time does not end it");
}

#[test]
fn a_guard_or_a_brace_clears_off_balance_and_a_recovery_clears_exposed_too() {
    for tactic in [GUARD, BRACE] {
        let mut ring = Ring::new().given(&[OffBalance, Exposed], &[]);
        ring.play(tactic, None);
        assert_eq!(states(ring.ana()), [Guarded, Exposed]);
    }
    let mut ring = Ring::new().given(&[OffBalance, Exposed], &[]);
    ring.play_until(RECOVER, None, moved);
    assert_eq!(states(ring.ana()), []);
}

#[test]
fn being_outflanked_takes_a_standing_guard_and_keeps_a_new_one_down() {
    for (states_before, tactic) in [(&[Guarded][..], None), (&[], GUARD), (&[Guarded], BRACE)] {
        let mut ring = Ring::new().given(&[], states_before);
        ring.play_until(FLANK, tactic, outflanked);
        assert_eq!(states(ring.foe()), [Exposed]);
    }
    let mut ring = Ring::new();
    ring.play_until(FLANK, GUARD, |beats| moved(beats) && !outflanked(beats));
    assert_eq!(states(ring.foe()), [Guarded]);
}

#[test]
fn braced_lasts_one_round_and_takes_stamina() {
    let intercepted = |beats: Vec<_>| {
        let is = |beat: &tidehost_protocol::tactics::Beat| {
            matches!(beat.what, Upshot::Disengaged { intercepted: true, .. })
        };
        beats.iter().any(is)
    };
    assert!(intercepted(Ring::new().play(FLEE, BRACE)));
    let mut ring = Ring::new();
    ring.play(None, BRACE);
    assert!(!intercepted(ring.play(FLEE, None)));
    let mut ring = Ring::new();
    ring.foe().sp = 0;
    assert!(!intercepted(ring.play(FLEE, BRACE)));
}

#[test]
fn an_action_whose_target_is_gone_costs_nothing() {
    let mut ring = Ring::with(|field| field.foes.push(field.foes[0].clone()));
    (ring.ana().hp, ring.fighters[2].declared) = (1, ATTACKED);
    assert!(has(&ring.play(None, ATTACKED), FighterId::Foe(1), Upshot::Lapsed));
    assert_eq!(ring.fighters[2].sp, 5);

    let mut ring = Ring::with(|field| field.foes[0].build.spd = 4);
    assert!(has(&ring.play_until(FLANK, FLEE, moved), ANA, Upshot::Lapsed));
    assert_eq!(ring.ana().sp, 5);
}

#[test]
fn leaving_a_zone_with_no_enemy_needs_no_roll_and_two_who_would_swap_meet() {
    let mut ring = Ring::new();
    ring.foe().zone = PASS;
    assert_eq!(ring.forecast(None).disengage, 100);
    let beats = ring.play(FLEE, Some(Tactic::Disengage(FIELD)));
    assert!(has(&beats, FOE, Upshot::Lapsed));
    assert_eq!((ring.ana().zone, ring.foe().zone, states(ring.ana())), (PASS, PASS, vec![]));
}

#[test]
fn morale_falls_with_wounds_and_allies_and_rises_with_fallen_enemies() {
    let mut ring = Ring::with(|field| field.foes.push(field.foes[0].clone()));
    assert_eq!(ring.foe().morale, 70);
    ring.play(ATTACK, None);
    assert_eq!((ring.foe().morale, ring.fighters[2].morale), (64, 70));
    ring.foe().hp = 1;
    ring.play(ATTACK, None);
    assert_eq!(ring.fighters[2].morale, 55);
    (ring.ana().hp, ring.fighters[2].morale, ring.fighters[2].declared) = (1, 90, ATTACKED);
    ring.play(None, None);
    assert_eq!(ring.fighters[2].morale, 100);
}
