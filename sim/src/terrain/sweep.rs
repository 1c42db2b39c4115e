//! When a moving point or circle first meets a rectangle.

use tidehost_protocol::{Rect, Vec2};

/// A step that leans into a surface by less than this runs along it.
const GRAZE: f64 = 1e-10;

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The share of the step that comes before it.
    pub at: f64,
    /// The unit vector out of the surface.
    pub normal: Vec2,
}

/// The share of `step` after which a point at `from` is first in `rect`.
pub(crate) fn entry(from: Vec2, step: Vec2, rect: Rect) -> Option<f64> {
    let (mut enter, mut exit) = (0.0_f64, 1.0_f64);
    for (from, step, min, max) in
        [(from.x, step.x, rect.min.x, rect.max.x), (from.y, step.y, rect.min.y, rect.max.y)]
    {
        if step != 0.0 {
            let (a, b) = ((min - from) / step, (max - from) / step);
            (enter, exit) = (enter.max(a.min(b)), exit.min(a.max(b)));
        } else if from < min || from > max {
            return None;
        }
    }
    (enter <= exit).then_some(enter)
}

/// The first contact of a circle with `rect`. A circle that already overlaps it can leave or run
/// along it, but cannot go deeper.
pub(super) fn sweep_circle(from: Vec2, step: Vec2, radius: f64, rect: Rect) -> Option<Contact> {
    let mut at = entry(from, step, rect.grown(radius))?;
    let nearest = rect.nearest(from + step * at);
    let outward = from + step * at - nearest;
    // The grown rectangle has square corners where the true outline has round ones.
    if outward.x != 0.0 && outward.y != 0.0 && outward.length_squared() > radius * radius {
        at = circle_entry(from - nearest, step, radius)?;
    }
    let touch = from + step * at;
    let normal = (touch - rect.nearest(touch)).direction()?;
    (step.dot(normal) < -GRAZE).then_some(Contact { at, normal })
}

/// The share of `step` after which a point at `offset` from a circle's centre reaches it.
#[inline]
pub(crate) fn circle_entry(offset: Vec2, step: Vec2, radius: f64) -> Option<f64> {
    let closing = -offset.dot(step);
    let gap = offset.length_squared() - radius * radius;
    // Most are simply too far. Testing that first gives a branch that the processor predicts.
    if gap > 2.0 * closing {
        return None;
    }
    let discriminant = closing * closing - step.length_squared() * gap;
    if closing <= 0.0 || discriminant < 0.0 {
        return None;
    }
    let at = (closing - discriminant.sqrt()) / step.length_squared();
    (at <= 1.0).then_some(at.max(0.0))
}
