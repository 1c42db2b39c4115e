//! A client's first view is the present, even in the middle of an attack.

use tidehost_protocol::{EnemyId, EnemyPhase, PlayerId, Span};

use crate::scene::{Scene, Telegraph};

/// A kind for each attack, and how far from its target it stands.
const ATTACKS: [(&str, f64); 4] =
    [("bulwark", 2.0), ("spacer", 6.0), ("shooter", 8.0), ("crawler", 3.0)];

fn attack(kind: &str, distance: f64) -> (Scene, PlayerId, EnemyId, Telegraph) {
    let mut scene = Scene::new("");
    let (player, enemy) = (scene.player(30.0 - distance, 15.0), scene.puppet(kind, 30.0, 15.0));
    let telegraph = scene.order_attack(enemy, player);
    (scene, player, enemy, telegraph)
}

#[test]
fn every_view_of_an_attack_has_its_phase_its_times_and_its_area() {
    for (kind, distance) in ATTACKS {
        let (mut scene, _, enemy, told) = attack(kind, distance);
        let attack = scene.world.rules().kind(scene.kind(kind)).attacks[0].attack;
        let warning = Span::new(told.began, attack.telegraph_ticks);
        for (phase, span, area) in [
            (EnemyPhase::Telegraph, warning, Some(told.area)),
            (EnemyPhase::Active, Span { start: warning.end, end: told.resolves }, Some(told.area)),
            (EnemyPhase::Recovery, Span::new(told.resolves, attack.recovery_ticks), None),
        ] {
            for tick in span.start..span.end {
                scene.run_through(tick);
                let shown = scene.world.view().enemy(enemy).unwrap().status;
                let shown = (shown.phase, shown.span, shown.area);
                assert_eq!(shown, (phase, Some(span), area), "{kind} on tick {tick}");
            }
        }
    }
}

#[test]
fn one_who_joins_inside_an_announced_area_is_not_hurt_by_it() {
    for (kind, distance) in ATTACKS {
        let (mut scene, target, ..) = attack(kind, distance);
        scene.run(10);
        let latecomer = scene.player(30.2 - distance, 15.0);
        scene.run(200);
        assert_eq!((scene.hits(target).len(), scene.hits(latecomer).len()), (1, 0), "{kind}");
    }
}

#[test]
fn a_bolt_is_in_every_view_of_its_flight() {
    let (mut scene, player, _, told) = attack("shooter", 8.0);
    scene.run_through(told.resolves);
    let mut last_x = 30.0;
    while scene.hits(player).is_empty() {
        let [bolt] = scene.world.view().bolts[..] else { panic!("not one bolt") };
        let x = bolt.pos.to_vec2().x;
        assert!((last_x - x - 0.14).abs() < 0.03 && bolt.status.kind == scene.kind("shooter"));
        last_x = x;
        scene.run(1);
    }
    assert!(last_x < 23.0 && scene.world.view().bolts.is_empty());
}
