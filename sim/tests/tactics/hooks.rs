//! The two hooks that ship, and one of a genre's own that uses all four points.

use tidehost_protocol::tactics::Condition::{Exposed, OffBalance};
use tidehost_protocol::tactics::{Beat, Tactic, Upshot};
use tidehost_sim::tactics::{
    Bloodlust, Bonus, CompletedAction, Defence, Footwork, Hook, HookEffect, Ki,
};

use crate::chances::{assert_rates, moves};
use crate::ring::*;

#[derive(Debug)]
struct Sumo;

impl Hook for Sumo {
    fn name(&self) -> &'static str {
        "sumo"
    }

    fn before_action(&self, _: u32, _: Tactic) -> Bonus {
        Bonus { hit: 7, damage: 3, topple: 100, guard: 5, reposition: 4 }
    }

    fn on_defence(&self, _: u32) -> Defence {
        Defence { less_damage: 2, resistance: 25 }
    }

    fn on_movement(&self, _: u32) -> Footwork {
        Footwork { chance: -31, cover: 40 }
    }

    fn after_action(&self, pool: &mut u32, _: CompletedAction) -> HookEffect {
        *pool += 1;
        HookEffect { stamina: 1, remark: Some("stamps") }
    }
}

fn ana_with(hook: &'static dyn Hook) -> Ring {
    Ring::with(|field| field.player.hooks.push(hook))
}

#[test]
fn ki_betters_three_guards_or_repositions() {
    let mut ring = ana_with(&Ki);
    ring.play(ATTACK, None);
    assert_eq!((ring.ana().pools[0], ring.forecast(None).guard), (3, 60));
    assert!(has(&ring.play(RECOVER, None), ANA, Upshot::Remark("spends ki".into())));
    ring.ana().lose(Exposed);
    assert_eq!(blows(&ring.play(BRACE, ATTACKED))[0].2, Some(4));
    ring.play(GUARD, None);
    ring.foe().lose(OffBalance);
    assert_eq!(ring.ana().pools[0], 0);
    assert_eq!(
        blows(&ring.play(None, ATTACKED))[0].2,
        Some(4),
        "the last point stays in its guard"
    );
    assert_eq!((ring.forecast(None).guard, ring.forecast(None).reposition), (50, 60));

    assert_eq!(ana_with(&Ki).forecast(None).reposition, 75);
    assert_rates(ana_with(&Ki), [RECOVER, None], &[(75, &moves)]);
}

#[test]
fn bloodlust_grows_with_each_attack_in_a_row_and_leaving_resets_it() {
    let mut ring = ana_with(&Bloodlust);
    let attack = |ring: &mut Ring| blows(&ring.play(ATTACK, None))[0].2.unwrap();
    assert_eq!([(); 5].map(|()| attack(&mut ring)), [10, 11, 12, 13, 13]);
    assert_eq!(blows(&ring.play(None, ATTACKED))[1].2, Some(10), "a strike back is no action");
    ring.play_until(FLEE, None, moved);
    assert_eq!((ring.ana().pools[0], ring.ana().sp), (0, 1));

    let mut ring = ana_with(&Bloodlust);
    attack(&mut ring);
    ring.play(GUARD, None);
    assert_eq!(attack(&mut ring), 10);
}

#[test]
fn all_four_points_are_called_and_hooks_add_up() {
    let mut ring = Ring::with(|field| {
        (field.player.hit, field.player.hooks) = (80, vec![&Ki as _, &Sumo as _])
    });
    let forecast = ring.forecast(Some(FOE));
    let (ana, foe) = forecast.attack.map(|it| (it.attacker, it.defender)).unwrap();
    assert_eq!((ana.chance, ana.damage, ana.topple, foe.damage), (87, 13, 100, 8));
    assert_eq!((forecast.guard, forecast.shrug), (65, 95));
    assert_eq!((forecast.disengage, forecast.reposition), (30, 48));

    let beats = ring.play_until(ATTACK, None, |beats| blows(beats)[0].2.is_some());
    assert!(has(&beats, ANA, Upshot::Remark("stamps".into())) && ring.foe().is(OffBalance));
    assert_eq!(
        (ring.ana().hp, ring.foe().hp, ring.ana().sp, ring.ana().pools),
        (92, 87, 5, [3, 1, 0, 0])
    );

    let covered =
        |beats: &[Beat]| (!moved(beats)).then(|| !has(beats, ANA, Upshot::Gained(Exposed)));
    assert_rates(ana_with(&Sumo), [FLEE, None], &[(30, &moves), (40, &covered)]);
}

#[test]
fn a_brace_shrugs_off_off_balance_and_more_often_at_a_chokepoint() {
    for (zone, chance) in [(FIELD, 70), (PASS, 85)] {
        let ring = Ring::with(|field| field.foes[0].build.hooks.push(&Sumo)).meet_in(zone);
        assert_eq!(ring.forecast(None).shrug, chance);
        let shrugged = Upshot::Shrugged { at_chokepoint: zone == PASS };
        let shrugs = |beats: &[Beat]| Some(has(beats, ANA, shrugged.clone()));
        assert_rates(ring, [BRACE, ATTACKED], &[(chance, &shrugs)]);
    }
    let mut ring = Ring::with(|field| field.foes[0].build.hooks.push(&Sumo));
    ring.play(GUARD, ATTACKED);
    assert!(ring.ana().is(OffBalance), "a guard alone shrugs off nothing");
}
