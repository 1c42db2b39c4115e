//! An encounter in a world: its clock, its answers, and who comes and goes.

use std::sync::Arc;

use tidehost_config::order::{self, Rejection};
use tidehost_protocol::tactics::Condition::Guarded;
use tidehost_protocol::tactics::{Dispatch, FighterId, Phase, Refusal, Tactic, ZoneId};
use tidehost_protocol::{Event, LandId, PlayerId, Span, Vec2};
use tidehost_sim::limits::TURN_HOLD_TICKS;
use tidehost_sim::{Input, Order, World};

use crate::ring::*;
use crate::visit::*;

#[test]
fn a_silent_player_guards_as_the_turn_ends() {
    let mut visit = Visit::new(&[], 1);
    assert_eq!(visit.board().phase, Phase::Declaring(Span::new(0, 500)));
    visit.declare(A, 1, ATTACK);
    visit.wait_for(500);
    assert_eq!(visit.rounds(), []);
    visit.step(&[]);
    assert_eq!((visit.board().round, visit.row(B).unwrap().states), (2, vec![Guarded]));
    assert_eq!(visit.board().phase, Phase::Declaring(Span::new(500, 500)));
    assert_eq!(visit.world.view().player(A).unwrap().status.hp, 80);
}

#[test]
fn a_round_resolves_once_all_have_chosen_but_not_before_its_shortest() {
    let mut visit = Visit::new(&[], 1);
    assert_eq!(
        [visit.declare(A, 1, GUARD), visit.declare(A, 1, ATTACK), visit.declare(B, 1, GUARD)],
        [None; 3]
    );
    visit.wait_for(100);
    assert_eq!(visit.board().round, 1);
    visit.wait_for(300);
    assert_eq!(blows(&visit.rounds()[0].beats)[0].0, ANA, "the later choice stood");
    visit.declare(A, 2, GUARD);
    visit.declare(B, 2, GUARD);
    assert_eq!(visit.board().round, 3);

    let mut spent = Visit::new(&[("TACTICS__PLAYER__SP", "0")], 1);
    assert_eq!(spent.declare(A, 1, GUARD), Some(Refusal::NoStamina));
    spent.wait_for(101);
    assert_eq!(spent.board().round, 2, "nobody waits for those who must pass");
}

#[test]
fn an_illegal_or_late_declaration_is_answered_and_changes_nothing() {
    let [mut visit, mut quiet] = [(); 2].map(|()| Visit::new(&[], 1));
    for visit in [&mut visit, &mut quiet] {
        visit.wait_for(501);
        visit.declare(A, 2, BRACE);
    }
    for (round, tactic, refusal) in [
        (1, Tactic::Guard, Refusal::Late),
        (3, Tactic::Guard, Refusal::Early),
        (2, Tactic::Attack(FighterId::Player(B)), Refusal::BadTarget),
        (2, Tactic::Attack(FighterId::Foe(255)), Refusal::BadTarget),
        (2, Tactic::Reposition(Some(ANA)), Refusal::BadTarget),
        (2, Tactic::Disengage(REAR), Refusal::BadZone),
        (2, Tactic::Disengage(ZoneId(255)), Refusal::BadZone),
    ] {
        assert_eq!(visit.declare(A, round, Some(tactic)), Some(refusal));
    }
    assert_eq!(visit.declare(PlayerId(9), 2, GUARD), Some(Refusal::NoEncounter));
    quiet.wait_for(visit.world.next_tick());
    assert_eq!(visit.world.digest(), quiet.world.digest());
}

#[test]
fn a_forecast_changes_nothing() {
    let [mut asking, mut quiet] = [(); 2].map(|()| Visit::new(&[CHANCY], 1));
    let rounds = asking.brawl(4, |visit| {
        let before = visit.world.digest();
        assert!(visit.world.forecast(A, Some(FOE)).unwrap().attack.is_some());
        assert_eq!(visit.world.forecast(A, Some(ANA)), Err(Refusal::BadTarget));
        assert_eq!(visit.world.digest(), before);
    });
    assert_eq!(rounds, quiet.brawl(4, |_| {}));
}

#[test]
fn the_rolls_follow_from_the_seed_and_survive_a_snapshot() {
    let rounds = |seed| Visit::new(&[CHANCY], seed).brawl(4, |_| {});
    assert_ne!(rounds(1), rounds(2));
    assert_ne!(Visit::new(&[], 1).world.digest(), Visit::new(&[], 2).world.digest());
    let restored = Visit::new(&[CHANCY], 1).brawl(4, |visit| {
        visit.world = World::restore(visit.world.rules().clone(), &visit.world.snapshot()).unwrap();
    });
    assert_eq!(restored, rounds(1));
}

#[test]
fn a_rejoin_in_mid_round_resumes_it_and_the_absent_sit_it_out() {
    let mut visit = Visit::new(&[], 1);
    visit.declare(A, 1, FLEE);
    let before = visit.row(A);
    visit.step(&[(A, Input::Leave)]);
    assert_eq!((visit.row(A), visit.declare(A, 1, GUARD)), (None, Some(Refusal::NoEncounter)));
    visit.step(&[(A, Input::Join)]);
    assert_eq!(visit.row(A), before);

    visit.step(&[(A, Input::Leave)]);
    visit.declare(B, 1, GUARD);
    visit.wait_for(501);
    visit.step(&[(A, Input::Join), (B, Input::Leave)]);
    assert_eq!(visit.row(A).map(|row| (row.hp, row.sp, row.declared)), Some((100, 5, None)));
    visit.step(&[(A, Input::Leave)]);
    visit.wait_for(2000);
    assert_eq!((visit.board().round, visit.board().phase), (2, Phase::Waiting));
}

#[test]
fn a_dropped_players_turn_is_held_until_a_rejoin_or_for_a_while() {
    for rejoins in [true, false] {
        let mut visit = Visit::new(&[("TACTICS__TURN_MS", "30000")], 1);
        visit.declare(A, 1, GUARD);
        let dropped = visit.world.next_tick();
        visit.step(&[(A, Input::Leave)]);
        visit.declare(B, 1, GUARD);
        visit.wait_for(dropped + TURN_HOLD_TICKS - u64::from(rejoins));
        assert_eq!(visit.board().round, 1);
        visit.step(if rejoins { &[(A, Input::Join)] } else { &[] });
        let has_acted = visit.rounds()[0].beats.iter().any(|it| it.who == FighterId::Player(A));
        assert_eq!((visit.board().round, has_acted), (2, rejoins));
        assert!(visit.world.recent_rounds().eq(&visit.rounds()));
    }
}

#[test]
fn going_home_restores_no_stamina_and_nothing_hits_on_arrival() {
    let mut visit = Visit::new(&[], 1);
    visit.brawl(1, |_| {});
    visit.cross(A);
    assert_eq!(visit.row(A), None);
    visit.wait_for(570);
    visit.cross(A);
    let arrived = visit.row(A).unwrap();
    visit.wait_for(601);
    assert_eq!((visit.board().round, arrived.sp), (3, 4));
    assert_eq!(visit.row(A), Some(arrived));
}

#[test]
fn nothing_hits_one_whom_an_order_brings_and_a_move_on_the_land_takes_no_turn_away() {
    let place = |player| -> Order { Order::Place { player, land: RING, pos: Vec2::new(4.0, 4.0) } };
    let mut visit = Visit::new(&[], 1);
    visit.cross(A);
    visit.wait_for(490);
    visit.world.apply(&place(A));
    visit.world.apply(&place(B));
    visit.wait_for(501);
    let hp = [A, B].map(|player| visit.row(player).unwrap().hp);
    assert!(visit.board().round == 2 && hp[0] == 100 && hp[1] < 100, "{hp:?}");
}

#[test]
fn no_order_hurts_in_real_time_where_players_take_turns() {
    let visit = Visit::new(&[], 1);
    for keys in ["order = 'hazard'\nradius = 1\ndamage = 1", "order = 'spawn'\nkind = 'rusher'"] {
        let table = format!("{keys}\nland = 'ring'\npos = [4, 4]").parse().unwrap();
        let Err(Rejection::Mistake(faults)) = order::read::<()>(table, &visit.world) else {
            panic!("{keys}")
        };
        assert!(faults.to_string().contains("tactics land"), "{faults}");
    }
}

#[test]
fn one_who_comes_down_from_another_land_dies_in_the_next_round() {
    let mut visit = Visit::new(&[], 1);
    visit.world.stage().set_player_hp(A, 0);
    visit.wait_for(501);
    assert!(visit.world.events().contains(&Event::Died { player: A }));
}

#[test]
fn a_player_at_0_hp_washes_up_at_home_whole_even_beside_an_ally() {
    let mut visit = Visit::new(&[], 1);
    visit.world.stage().set_player_hp(A, 3);
    visit.wait_for(501);
    assert!(visit.world.events().contains(&Event::Died { player: A }));
    let status = visit.world.player(A).unwrap().status;
    assert_eq!((status.land, status.hp, visit.row(A)), (LandId::HOME, 100, None));
    visit.cross(A);
    assert_eq!(visit.row(A).unwrap().sp, 5);
}

#[test]
fn the_last_foes_fall_wins_it() {
    let mut visit = Visit::new(&[("TACTICS__FOES__THUG__HP", "20")], 1);
    visit.brawl(1, |_| {});
    visit.wait_for(2000);
    assert_eq!((visit.board().phase, visit.rounds()), (Phase::Won, vec![]));
    assert_eq!(visit.declare(A, 2, GUARD), Some(Refusal::NoEncounter));
}

#[test]
fn the_close_beats_a_round_due_on_its_tick_and_the_next_docking_is_fresh() {
    let mut visit = Visit::new(&[TIDE], 1);
    visit.wait_for(1000);
    visit.world.stage().set_player_hp(A, 1);
    visit.step(&[]);
    assert_eq!(visit.world.dispatches(), [(None, Dispatch::Cleared(RING))]);
    assert!(!visit.world.events().contains(&Event::Died { player: A }));
    visit.wait_for(1101);
    let board = visit.board();
    assert_eq!((board.round, board.phase, board.fighters[0].hp), (1, Phase::Waiting, 100));
}

#[test]
fn each_docking_rolls_its_own() {
    let mut visit = Visit::new(&[TIDE, CHANCY], 1);
    let first = visit.brawl(4, |_| {});
    visit.wait_for(1300);
    [A, B].into_iter().for_each(|player| visit.cross(player));
    assert_ne!(visit.brawl(4, |_| {}), first);
}

#[test]
fn a_player_who_keeps_changing_its_mind_cannot_flood_the_others() {
    let mut visit = Visit::new(&[], 1);
    for tactic in [GUARD, BRACE].into_iter().cycle().take(100) {
        visit.declare(A, 1, tactic);
    }
    assert_eq!(visit.told.iter().filter(|(to, _)| to.is_none()).count(), 11);
}

#[test]
fn a_reload_tunes_numbers_but_not_the_cast() {
    let mut visit = Visit::new(&[], 1);
    let weaker = rules(&[("TACTICS__FOES__THUG__HP", "30"), ("TACTICS__PLAYER__ATK", "22")]);
    assert_eq!(visit.world.rules().fixed_differences(&weaker), [""; 0]);
    visit.world.apply(&Order::Retune(Arc::new(weaker)));
    let proposal = visit.world.forecast(A, Some(FOE)).unwrap().attack.unwrap();
    assert_eq!((proposal.defender.hp, proposal.attacker.damage), (30, 20));
    let hooked = rules(&[("TACTICS__PLAYER__HOOKS", "['ki']")]);
    assert_eq!(visit.world.rules().fixed_differences(&hooked), ["lands.ring"]);
}
