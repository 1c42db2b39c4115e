//! Stamps and orders of arrival that a script cannot make.

use tidehost_protocol::{Action, Event, PlayerState};
use tidehost_sim::Input;

use crate::table::{ANA, BO, Table, act, pose, strike};

#[test]
fn ac9_a_thousand_repeats_are_identical_in_any_order_of_arrival() {
    let fight = |repeat: usize| {
        let mut table = Table::with("bulwark");
        let mut inputs = [(ANA, strike(1, 0)), (BO, strike(1, 0))];
        inputs.rotate_left(repeat % 2);
        table.world.stage().order_attack(table.enemy, BO);
        table.on(1, &inputs);
        table.on(21, &[]);
        (table.world.enemy(table.enemy).unwrap(), table.world.view().clone(), table.events)
    };
    let first = fight(0);
    assert_eq!(first.0.hp, 100 - 2 * 28);
    (1..1000).for_each(|repeat| assert_eq!(fight(repeat), first));
}

#[test]
fn ac32_the_enemys_blow_applies_first() {
    let mut table = Table::with("rusher");
    table.world.stage().set_enemy_hp(table.enemy, 1);
    table.world.stage().set_player_hp(ANA, 1);
    table.world.stage().order_attack(table.enemy, ANA);
    table.on(31, &[(ANA, strike(31, 0))]);
    table.on(51, &[]);
    let order = table.events.iter().filter_map(|(tick, event)| match event {
        Event::PlayerHit { player: ANA, .. } => Some((*tick, "ana is hit")),
        Event::EnemyHit { .. } => Some((*tick, "it is hit")),
        Event::Downed { .. } => Some((*tick, "ana is down")),
        _ => None,
    });
    let expected = [(51, "ana is hit"), (51, "it is hit"), (51, "ana is down")];
    assert_eq!(order.collect::<Vec<_>>(), expected);
}

#[test]
fn input_up_to_a_second_early_waits_and_earlier_input_is_dropped() {
    let mut table = Table::with("dummy");
    table.on(10, &[(ANA, strike(110, 0)), (BO, strike(111, 0))]);
    table.on(109, &[]);
    assert_eq!(table.world.player(ANA).unwrap().status.state, PlayerState::Idle);
    assert_eq!(table.hits_through(200), [130]);
}

#[test]
fn a_leave_comes_after_the_early_input_before_it() {
    let mut table = Table::with("dummy");
    table.on(10, &[(ANA, strike(15, 0)), (ANA, Input::Leave)]);
    assert_eq!(table.hits_through(50), [35]);
    assert!(!table.world.player(ANA).unwrap().present);
}

#[test]
fn an_action_stamped_before_the_previous_one_is_ignored() {
    let mut table = Table::with("dummy");
    table.on(50, &[(ANA, act(50, Action::Dash)), (ANA, strike(45, 0))]);
    assert!(table.hits_through(100).is_empty());
}

#[test]
fn a_pose_older_than_the_newest_is_ignored_and_is_no_correction() {
    let mut table = Table::with("dummy");
    table.on(50, &[(ANA, Input::Pose(pose(50, 9.0))), (ANA, Input::Pose(pose(49, 25.0)))]);
    assert_eq!((table.x(ANA), table.events), (9.0, vec![]));
}

#[test]
fn a_swing_id_counts_once_on_each_connection() {
    let mut table = Table::with("dummy");
    table.on(10, &[(ANA, strike(10, 7))]);
    table.on(60, &[(ANA, strike(60, 7))]);
    table.on(100, &[(ANA, Input::Join)]);
    let Input::Act(mut again) = strike(110, 7) else { unreachable!() };
    again.pose.epoch = 2;
    table.on(110, &[(ANA, Input::Act(again))]);
    assert_eq!(table.hits_through(200), [30, 130]);
}

#[test]
fn silence_earns_two_seconds_of_walking_at_most() {
    let mut table = Table::with("dummy");
    table.on(900, &[(ANA, Input::Pose(pose(900, 23.5))), (BO, Input::Pose(pose(900, 23.6)))]);
    assert_eq!((table.x(ANA), table.x(BO)), (23.5, 10.0));
}

#[test]
fn time_spent_dashing_earns_no_walking() {
    let mut table = Table::with("dummy");
    table.on(10, &[(ANA, act(10, Action::Dash)), (BO, act(10, Action::Dash))]);
    table.on(24, &[(ANA, Input::Pose(pose(24, 14.58))), (BO, Input::Pose(pose(24, 14.62)))]);
    assert_eq!((table.x(ANA), table.x(BO)), (14.58, 10.0));
}
