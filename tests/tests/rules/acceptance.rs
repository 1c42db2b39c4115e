//! The acceptance criteria that a scenario file can hold, by number. The others are tests named in
//! the same way: here, in `netcode` and in the config crate.

use crate::files::{holds, holds_over_quic};

macro_rules! criteria {
    ($($name:ident: $check:ident $files:expr;)*) => {$(
        #[test]
        fn $name() {
            $files.into_iter().for_each($check);
        }
    )*};
}

criteria! {
    ac1_a_dash_starts_invulnerability_and_the_cooldown:
        holds ["dash-through-a-blow", "dash-cooldown"];
    ac2_a_dash_revokes_a_windup: holds ["commitment", "stamps/revoke-by-the-resolution-tick"];
    ac3_nothing_cancels_active: holds ["commitment", "lockout", "player/hit-locks-nothing"];
    ac4_invulnerability_and_the_cooldown_end_on_their_tick:
        holds ["player/invulnerability-edges", "dash-cooldown"];
    ac5_an_early_dash_is_refused: holds ["player/refused-dash"];
    ac6_gear_changes_no_timing: holds ["player/gear-changes-no-timing"];
    ac7_ac7b_ac8_sword_hands_and_unreduced_damage: holds ["striking/damage"];
    ac10_an_enemy_at_46_degrees_and_1_75_u_is_hit: holds ["striking/tolerance"];
    ac11_ac29_an_ally_is_unharmed_and_shields_nothing: holds ["allies-and-walls"];
    ac12_a_dead_enemy_is_not_hit: holds ["striking/the-dead-are-not-hit"];
    ac13_tolerances_are_the_same_at_any_latency: holds_over_quic ["striking/tolerance"];
    ac14_the_same_positions_give_the_same_outcome:
        holds_over_quic ["striking/same-outcome", "no-history"];
    ac15_a_quick_hit_counts_half: holds ["stagger/quick-hit", "stagger-meter"];
    ac16_exactly_the_threshold_staggers: holds ["stagger/threshold"];
    ac17_only_the_longest_knockback_applies: holds ["longest-knockback"];
    ac17b_a_tie_of_knockbacks_goes_to_the_lowest_id: holds ["stagger/knockback-tie"];
    ac18_a_stagger_waits_for_the_attack: holds ["stagger-waits", "stagger/knockback-waits"];
    ac19_immunity_holds: holds ["stagger/immunity"];
    ac26_a_player_with_an_ally_is_downed: holds ["down-before-resolution", "downed/together"];
    ac27_a_player_alone_dies: holds ["downed/alone", "downed/last-one-standing"];
    ac28_nothing_is_lost: holds ["downed/nothing-is-lost"];
    ac30_hp_stops_at_0: holds ["downed/together"];
    ac31_two_hits_on_one_tick_both_apply: holds ["two-hits-one-tick"];
    ac32_mutual_killing_blows_both_apply: holds ["mutual-kill"];
    ac33_ac34_the_close_comes_first_and_cancels_attacks: holds_over_quic ["tide/close-on-a-link"];
    ac35_the_close_stands_the_downed_up: holds_over_quic ["tide/close-on-a-link"];
    ac36_docking_is_read_at_resolution: holds_over_quic ["tide/docking-is-read-at-resolution"];
    ac40_a_swing_outlives_a_disconnect: holds_over_quic ["swing-outlives-disconnect"];
    ac41_each_way_of_rejoining:
        holds_over_quic ["rejoin", "joining/timer-ran-out", "joining/land-closed", "joining/takeover"];
    ac42_nobody_is_downed_at_home: holds ["downed/never-at-home", "downed/crawl-home"];
}
