//! The whole numbers that stand for places, directions and times.

use std::f64::consts::TAU;
use std::time::Duration;

use proptest::prelude::*;
use tidehost_protocol::{Angle, FinePoint, Heading, Point, Probe, Span, Tide, Vec2};

proptest! {
    #![proptest_config(crate::arbitrary::seeded(256))]

    #[test]
    fn a_place_is_rounded_to_the_nearest_step(x in -1024.0..1024.0, y in -1024.0..1024.0) {
        let place = Vec2::new(x, y);
        prop_assert!(Point::from(place).to_vec2().distance(place) < 0.018);
        prop_assert!(FinePoint::from(place).to_vec2().distance(place) < 0.00071);
    }

    #[test]
    fn a_direction_is_rounded_to_the_nearest_step(radians in -TAU..TAU) {
        let (angle, unit) = (Angle::from_radians(radians), Vec2::from_radians(radians));
        prop_assert!(angle.unit().distance(unit) <= TAU / 131_072.0);
        prop_assert!(Angle::from(Heading::from(angle)).unit().distance(angle.unit()) <= TAU / 512.0);
    }

    #[test]
    fn an_echo_leaves_the_round_trip_whatever_the_two_clocks_show(
        client_ms in 0..100_000_u64, host_ms in 10..100_000_u64,
        held_ms in -10..50_i64, round_trip_ms in 10..8000_u64,
    ) {
        let at = |ms| Probe::at(Duration::from_millis(ms));
        let echo = at(client_ms).held(at(host_ms), at(host_ms.strict_add_signed(held_ms)));
        let now = at((client_ms + round_trip_ms).strict_add_signed(held_ms));
        prop_assert_eq!(echo.until(now), Duration::from_millis(round_trip_ms));
        prop_assert_eq!(now.until(echo), Duration::ZERO);
    }
}

#[test]
fn a_tide_gives_the_docking_that_holds_a_tick_or_else_the_next() {
    let tide = Tide { dock_at: 100, window_ticks: 30, period_ticks: 50 };
    for (tick, start) in [(0, 100), (100, 100), (129, 100), (130, 150), (179, 150), (180, 200)] {
        assert_eq!(tide.window(tick), Span::new(start, 30), "tick {tick}");
    }
}
