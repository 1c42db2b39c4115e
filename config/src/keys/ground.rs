//! Whether a place on a land can be stood on.

use tidehost_protocol::{Gate, LandMap, Rect, Vec2};
use tidehost_sim::Terrain;

use super::Purpose;
use crate::key::Key;
use crate::limits::MIN_RADIUS;
use crate::section::Section;
use crate::value::show;

/// The spacing of the places that are tried in an area.
const SAMPLE_STEP: f64 = 0.5;

/// A land's obstacles with every door open, and the keys that drew them.
pub(super) struct Ground {
    pub(super) map: LandMap,
    pub(super) terrain: Terrain,
    key: Key,
}

impl Ground {
    pub(super) fn new(map: LandMap, terrain: Terrain) -> Self {
        Self { terrain, key: Key::of(&["lands", &map.name]), map }
    }

    fn bounds(&self) -> Rect {
        Rect::spanning(Vec2::ZERO, self.map.size)
    }

    /// Refuses the key `name` of `section` unless a body of `radius` can stand at `pos`.
    pub(super) fn check_place(
        &self,
        section: &Section,
        name: &str,
        what: &str,
        pos: Vec2,
        radius: f64,
    ) {
        let covers = |rects: &[Rect]| rects.iter().any(|rect| rect.contains(pos));
        let (cause, trouble) = if self.terrain.fits(pos, radius.max(MIN_RADIUS)) {
            return;
        } else if !self.bounds().contains(pos) {
            (self.key.child("size"), "is off the map".into())
        } else if covers(&self.map.walls) {
            (self.key.child("walls"), "is inside a wall".into())
        } else if covers(&self.map.water) {
            (self.key.child("water"), "is in water".into())
        } else if radius > 0.0 {
            let trouble =
                format!("must be player.radius ({radius}) from walls, water and the edge");
            (Key::of(&["player", "radius"]), trouble)
        } else {
            return;
        };
        self.refuse(section, name, cause, format!("the {what} at {} {trouble}", show(pos)));
    }

    /// Refuses the key `name` of `section` unless `area` is on the map and has open ground.
    pub(super) fn check_area(
        &self,
        section: &Section,
        name: &str,
        what: &str,
        area: Rect,
        purpose: Purpose,
    ) {
        // An order's areas must be reachable, which says as much at less cost.
        let (cause, trouble) = if !check_on_map(section, name, what, area, &self.map)
            || purpose == Purpose::Order
            || samples(area).any(|pos| self.terrain.clearance(pos, SAMPLE_STEP) > 0.0)
        {
            return;
        } else if self.map.water.iter().any(|water| water.contains(area.centre())) {
            ("water", "is in water")
        } else {
            ("walls", "is inside a wall")
        };
        let rule = format!("the {what} from {} to {} {trouble}", show(area.min), show(area.max));
        self.refuse(section, name, self.key.child(cause), rule);
    }

    fn refuse(&self, section: &Section, name: &str, cause: Key, rule: String) {
        section.refuse(&[section.key(name), cause, self.key.child("size")], rule);
    }

    pub(super) fn gate_at(&self, pos: Vec2) -> Option<&Gate> {
        self.map.gates.iter().find(|gate| gate.area.contains(pos))
    }

    /// The place nearest to `wanted` where a body of `radius` can stand outside every gate.
    pub(super) fn free_spot(&self, wanted: Vec2, radius: f64) -> Option<Vec2> {
        let is_free = |&pos: &Vec2| self.terrain.fits(pos, radius) && self.gate_at(pos).is_none();
        let by_distance = |a: &Vec2, b: &Vec2| a.distance(wanted).total_cmp(&b.distance(wanted));
        Some(wanted)
            .filter(is_free)
            .or_else(|| samples(self.bounds()).filter(is_free).min_by(by_distance))
    }
}

/// Whether all of `area` is on the map. If not, it refuses the key `name` of `section`.
pub(super) fn check_on_map(
    section: &Section,
    name: &str,
    what: &str,
    Rect { min, max }: Rect,
    map: &LandMap,
) -> bool {
    let bounds = Rect::spanning(Vec2::ZERO, map.size);
    let is_on_map = bounds.contains(min) && bounds.contains(max);
    if !is_on_map {
        let rule = match min == max {
            true => format!("the {what} at {} is off the map", show(min)),
            false => format!("the {what} from {} to {} reaches off the map", show(min), show(max)),
        };
        section.refuse(&[section.key(name), Key::of(&["lands", &map.name, "size"])], rule);
    }
    is_on_map
}

/// The middles of equal cells that fill `area`, none wider than [`SAMPLE_STEP`].
fn samples(area: Rect) -> impl Iterator<Item = Vec2> {
    let along = |from: f64, to: f64| {
        let cells = ((to - from) / SAMPLE_STEP).ceil().max(1.0);
        (0..cells as u32).map(move |cell| from + (to - from) * (f64::from(cell) + 0.5) / cells)
    };
    along(area.min.y, area.max.y)
        .flat_map(move |y| along(area.min.x, area.max.x).map(move |x| Vec2::new(x, y)))
}
