//! A miss's margin, against the hit test itself.

use std::f64::consts::TAU;

use tidehost_protocol::{Shape, Tolerance, Vec2};
use tidehost_sim::shape::{covers, margin};

#[test]
fn a_margin_is_the_distance_to_the_nearest_point_that_is_covered() {
    let (tolerance, mut random) =
        (Tolerance { range: 0.2, arc_deg: 12.0 }, fastrand::Rng::with_seed(1));
    let shapes = [
        Shape::Arc { range: 1.6, arc_deg: 100.0 },
        Shape::Sweep { inner: 0.8, range: 2.0, from_deg: -20.0, to_deg: 150.0 },
        Shape::Capsule { range: 2.0, radius: 0.3 },
        Shape::Box { range: 1.5, half_width: 0.5 },
    ];
    for shape in shapes.into_iter().cycle().take(200) {
        let mut direction = || Vec2::from_radians(random.f64() * TAU);
        let (aim, offset) = (direction(), direction() * 1.5 + direction() * 1.5);
        let margin = margin(shape, tolerance, aim, offset);
        let touches = |radius: f64| {
            let around = |step| offset + Vec2::from_radians(f64::from(step) / 720.0 * TAU) * radius;
            (0..720).any(|step| covers(shape, tolerance, aim, around(step)))
        };
        assert_eq!(margin == 0.0, covers(shape, tolerance, aim, offset));
        assert!(margin == 0.0 || touches(margin + 0.03) && !touches(margin * 0.99), "{shape:?}");
    }
}
