//! Players who come, go and declare anything at all, under a tide.

use fastrand::Rng;
use tidehost_protocol::tactics::{Declaration, Dispatch, FighterId, Phase, Tactic, ZoneId};
use tidehost_sim::Input;

use crate::visit::*;

const WORLD: [(&str, &str); 7] = [
    TIDE,
    CHANCY,
    ("PLAYER__MAX_HP", "30"),
    ("TACTICS__TURN_MS", "300"),
    ("TACTICS__MIN_TURN_MS", "100"),
    ("TACTICS__PLAYER__HOOKS", "['ki', 'bloodlust']"),
    ("TACTICS__FOES__THUG__HP", "60"),
];

fn any_tactic(rng: &mut Rng) -> Tactic {
    let target = [FighterId::Foe(0), FighterId::Foe(0), FighterId::Foe(1), FighterId::Player(B)];
    let target = target[rng.usize(..target.len())];
    match rng.u8(..8) {
        0 => Tactic::Guard,
        1 => Tactic::Brace,
        2 => Tactic::Disengage(ZoneId(rng.u8(..4))),
        3 => Tactic::Reposition(rng.bool().then_some(target)),
        _ => Tactic::Attack(target),
    }
}

#[test]
fn the_board_always_agrees_with_the_bodies_and_no_round_stalls() {
    let (mut wins, mut rounds) = (0, 0);
    for seed in 0..12 {
        let (mut visit, mut rng) = (Visit::new(&WORLD, seed), Rng::with_seed(seed));
        while visit.world.next_tick() < 4000 {
            let player = [A, B][rng.usize(..2)];
            let round = visit.world.boards().next().map_or(1, |board| board.round);
            let declaration =
                Declaration { round: round + rng.u32(..8) / 7, tactic: any_tactic(&mut rng) };
            match rng.u8(..) {
                0 => visit.step(&[(player, Input::Leave)]),
                1..4 => visit.step(&[(player, Input::Join)]),
                4..7 => visit.cross(player),
                7..60 => visit.step(&[(player, Input::Declare(declaration))]),
                _ => visit.step(&[]),
            }
            let (Some(board), view) = (visit.world.boards().next(), visit.world.view()) else {
                continue;
            };
            let ashore = view.players.iter().filter(|body| body.status.land == RING);
            let bodies =
                Vec::from_iter(ashore.map(|body| (FighterId::Player(body.id), body.status.hp)));
            let rows = board.fighters.iter().filter(|row| row.foe.is_none());
            assert_eq!(Vec::from_iter(rows.map(|row| (row.id, row.hp))), bodies, "seed {seed}");
            assert!(board.fighters.iter().all(|row| row.sp <= 5 && row.hp <= row.max_hp));
            assert!(board.fighters.iter().all(|row| row.foe.is_none() || row.declared.is_none()));
            match board.phase {
                Phase::Declaring(turn) => assert!(turn.contains(view.tick), "seed {seed}"),
                Phase::Waiting => assert_eq!(bodies, []),
                Phase::Won => assert!(board.fighters.last().is_some_and(|foe| foe.hp == 0)),
            }
        }
        let is_won =
            |told: &Dispatch| matches!(told, Dispatch::Board(it) if it.phase == Phase::Won);
        wins += u32::from(visit.told.iter().any(|(_, told)| is_won(told)));
        rounds += visit.rounds().len();
    }
    assert!(wins > 3 && rounds > 200, "{wins} wins in {rounds} rounds");
}
