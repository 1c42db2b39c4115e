//! Docking and closing a land by hand.

use std::sync::Arc;

use tidehost_host::admin::Reason;
use tidehost_protocol::{Event, LandId, PlayerId};
use tidehost_sim::{Input, Order, Rules, World};
use tidehost_tests::{Rig, SPAWN, STEADY, arena, pass};

use crate::keeper::Keeper;

const LAND: LandId = LandId(1);

fn tidal(dock_at_ms: u32, window_ms: u32, period_ms: u32) -> Rules {
    arena(&format!(
        "[lands.arena]
         tide = {{ dock_at_ms = {dock_at_ms}, window_ms = {window_ms}, period_ms = {period_ms} }}
         camps = [{{ pos = [3, 3], kinds = ['dummy'] }}]"
    ))
}

#[tokio::test(start_paused = true)]
async fn clients_learn_of_a_tide_that_was_moved() {
    let rig = Rig::new(tidal(50_000, 20_000, 90_000));
    let ana = rig.join("Ana", STEADY).await;
    let is_docked = || {
        let client = ana.client();
        client.rulebook().lands[LAND.index()].is_docked(client.tick())
    };
    assert_eq!(rig.refusal("close arena").await, Reason::Conflict);
    assert_eq!(rig.line("dock Arena").await["land"]["turns_in_ms"], 20_000);
    ana.next(|event| event == Event::Docked { land: LAND }).await;
    pass(100).await;
    assert!(is_docked());

    assert_eq!(rig.line("close arena").await["land"]["turns_in_ms"], 70_000);
    ana.next(|event| event == Event::Closed { land: LAND }).await;
    pass(100).await;
    assert!(!is_docked());
    assert_eq!(rig.refusal("close home").await, Reason::Conflict);
    assert_eq!(rig.refusal("dock moon").await, Reason::Unknown);
}

/// Every order at every phase of a short tide, the ticks of its own turns among them.
#[test]
fn a_land_closes_once_for_each_docking_whenever_the_order_comes() {
    for (rules, order) in [tidal(0, 50, 80), tidal(30, 50, 80), tidal(20, 50, 50)]
        .map(Arc::new)
        .iter()
        .flat_map(|rules| [Order::Dock(LAND), Order::Close(LAND)].map(|order| (rules, order)))
    {
        for at in 0..20 {
            let (mut world, mut is_docked) = (World::new(rules.clone()), false);
            for tick in 0..40 {
                if tick == at
                    && rules.land(LAND).map.is_docked(at) == matches!(order, Order::Close(_))
                {
                    world.apply::<Arc<Rules>>(&order);
                }
                for event in world.step([]) {
                    match event {
                        Event::Docked { land: LAND } => {
                            assert!(!std::mem::replace(&mut is_docked, true), "{order:?} at {at}");
                        }
                        Event::Closed { land: LAND } => is_docked = false,
                        _ => {}
                    }
                }
                let found =
                    (world.rules().land(LAND).map.is_docked(tick), world.view().enemies.len());
                assert_eq!(found, (is_docked, is_docked.into()), "{order:?} at {at}, tick {tick}");
            }
        }
    }
}

#[test]
fn a_close_in_the_first_window_puts_players_down_at_home() {
    let (mut world, ana) = (World::new(Arc::new(tidal(0, 20_000, 90_000))), PlayerId(0));
    let gear = world.rules().starting_gear;
    world.stage().add_player(ana, LAND, SPAWN, gear);
    world.step([(ana, Input::Join)]);
    world.apply::<Arc<Rules>>(&Order::Close(LAND));
    world.step([]);
    assert_eq!(world.player(ana).unwrap().status.land, LandId::HOME);
}
