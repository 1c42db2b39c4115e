//! Each chance: the number that the rules give, the forecast's, and that of 100,000 seeded rounds.

use tidehost_protocol::tactics::Condition::{Exposed, Fleeing, Guarded, OffBalance};
use tidehost_protocol::tactics::{Beat, Tactic, Upshot};
use tidehost_sim::tactics::{Battlefield, Dice};

use crate::ring::*;

const ROLLS: u32 = 100_000;

/// Whether something happened in a round; none if the roll for it was never made.
pub type Outcome<'a> = &'a dyn Fn(&[Beat]) -> Option<bool>;

/// Plays one round over and over until each outcome has been rolled for [`ROLLS`] times.
#[track_caller]
pub fn assert_rates(mut ring: Ring, [ana, foe]: [Option<Tactic>; 2], expected: &[(u8, Outcome)]) {
    let (before, mut counts) = (ring.fighters.clone(), vec![(0, 0); expected.len()]);
    while counts.iter().any(|&(rolls, _)| rolls < ROLLS) {
        ring.fighters.clone_from_slice(&before);
        let beats = ring.play(ana, foe);
        for ((rolls, hits), (_, outcome)) in counts.iter_mut().zip(expected) {
            if let Some(happened) = outcome(&beats) {
                (*rolls, *hits) = (*rolls + 1, *hits + u32::from(happened));
            }
        }
    }
    for ((rolls, hits), &(chance, _)) in counts.into_iter().zip(expected) {
        // Three standard errors, which a chance that is off by one would miss by as much again.
        let rate = 100.0 * f64::from(hits) / f64::from(rolls);
        assert!((rate - f64::from(chance)).abs() < 0.5, "{rate}% is not {chance}%");
    }
}

pub fn moves(beats: &[Beat]) -> Option<bool> {
    Some(moved(beats))
}

/// Whether the `nth` blow landed. If it did, it took `damage`.
fn lands(nth: usize, damage: u32) -> impl Fn(&[Beat]) -> Option<bool> {
    move |beats| Some(blows(beats)[nth].2.inspect(|&dealt| assert_eq!(dealt, damage)).is_some())
}

fn shaky(field: &mut Battlefield) {
    (field.player.hit, field.player.eva) = (70, 10);
    (field.foes[0].build.hit, field.foes[0].build.eva) = (60, 5);
}

#[test]
fn rolls_are_1_to_100_and_succeed_at_or_under_the_chance() {
    let (mut dice, mut counts) = (Dice::new(7.into(), 0), [0; 102]);
    (0..ROLLS).for_each(|_| counts[usize::from(dice.roll())] += 1);
    assert_eq!((counts[0], counts[101]), (0, 0));
    assert!(counts[1..=100].iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    assert!((0..ROLLS).all(|_| dice.succeed(100) && !dice.succeed(0)));
}

#[test]
fn an_attack_and_its_strike_back_land_as_forecast_in_every_state() {
    for (ana, foe, expected) in [
        (&[][..], &[][..], [(65, 10), (50, 10)]),
        (&[OffBalance], &[Exposed], [(70, 12), (60, 11)]),
        (&[Fleeing, Exposed], &[OffBalance, Fleeing], [(85, 11), (65, 12)]),
    ] {
        let ring = Ring::with(shaky).given(ana, foe);
        let proposal = ring.forecast(Some(FOE)).attack.unwrap();
        assert_eq!([proposal.attacker, proposal.defender].map(|s| (s.chance, s.damage)), expected);
        let [(hit, dealt), (back, taken)] = expected;
        assert_rates(ring, [ATTACK, None], &[(hit, &lands(0, dealt)), (back, &lands(1, taken))]);
    }
}

#[test]
fn a_hit_into_a_guard_unbalances_by_the_defenders_resolve() {
    let ring = |resolve| Ring::with(|field| field.foes[0].build.resolve = resolve);
    let stumble = |ring: Ring| ring.forecast(Some(FOE)).attack.unwrap().attacker.stumble;
    let chances = [0, 1, 2, 5, 10, 11].map(|resolve| stumble(ring(resolve).given(&[], &[Guarded])));
    assert_eq!((chances, stumble(ring(5))), ([30, 30, 32, 38, 48, 48], 0));
    let stumbles = |beats: &[Beat]| Some(has(beats, ANA, Upshot::Gained(OffBalance)));
    assert_rates(ring(5), [ATTACK, GUARD], &[(38, &stumbles)]);
}

#[test]
fn a_disengage_goes_by_speed_and_resolve_and_a_brace_intercepts_it() {
    let ring = |spd, resolve| Ring::with(|f| (f.player.spd, f.player.resolve) = (spd, resolve));
    let chances = [(0, 0), (3, 4), (10, 1)].map(|(spd, resolve)| {
        let forecast = ring(spd, resolve).forecast(None);
        (forecast.disengage, forecast.disengage_intercepted)
    });
    assert_eq!(chances, [(40, 20), (63, 43), (90, 70)]);
    assert_rates(ring(3, 4), [FLEE, GUARD], &[(63, &moves)]);
    assert_rates(ring(3, 4), [FLEE, BRACE], &[(43, &moves)]);
}

#[test]
fn a_reposition_is_helped_by_a_guard_and_hindered_by_a_brace() {
    let chances = |ring: Ring| {
        let it = ring.forecast(Some(FOE));
        [it.reposition, it.reposition_against_guard, it.reposition_against_brace, it.outflank]
    };
    assert_eq!(chances(Ring::new()), [60, 75, 40, 60]);
    assert_eq!(chances(Ring::new().given(&[], &[Guarded])), [75, 75, 40, 60]);
    assert_eq!(chances(Ring::with(|field| field.player.spd = 20)), [90, 100, 70, 60]);
    let hindered = Ring::with(|field| field.player.spd = 0).given(&[OffBalance], &[]);
    assert_eq!(chances(hindered.meet_in(PASS)), [10, 25, 0, 60]);

    let outflanks = |beats: &[Beat]| moved(beats).then(|| outflanked(beats));
    assert_rates(Ring::new(), [FLANK, GUARD], &[(75, &moves), (60, &outflanks)]);
    assert_rates(Ring::new(), [FLANK, BRACE], &[(40, &moves)]);
    assert_rates(Ring::new(), [FLANK, None], &[(60, &moves)]);
}

#[test]
fn a_reposition_is_harder_off_balance_and_at_a_chokepoint() {
    for (ring, chance) in
        [(Ring::new().given(&[OffBalance], &[]), 40), (Ring::new().meet_in(PASS), 45)]
    {
        assert_eq!(ring.forecast(None).reposition, chance);
        assert_rates(ring, [RECOVER, None], &[(chance, &moves)]);
    }
}
