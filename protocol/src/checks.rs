//! Checks on what a host sends. A client indexes and computes with whatever passes them.

use crate::codec::{DecodeError, require};
use crate::limits::{
    MAX_ATTACKS, MAX_DISTANCE, MAX_DOORS, MAX_DURATION_TICKS, MAX_LANDS, MAX_META_BYTES,
    MAX_NAMED_THINGS, MAX_OBSTACLES, MAX_SPEED,
};
use crate::{
    Event, KindId, LandId, LandMap, MaterialId, Placement, PlayerRules, Rulebook, Shape, Tick, View,
};

impl Rulebook {
    pub(crate) fn check(&self) -> Result<(), DecodeError> {
        let PlayerRules { radius, speed, crawl_speed, revive_range, dash, swing, .. } = self.player;
        let lists = [self.weapons.len(), self.armor.len(), self.kinds.len(), self.materials.len()];
        require(lists.iter().all(|&len| len <= MAX_NAMED_THINGS), "a list is too long")?;
        require((1..=MAX_LANDS).contains(&self.lands.len()), "no lands, or too many")?;
        let obstacles = self.lands.iter().map(|land| land.walls.len() + land.water.len());
        require(obstacles.sum::<usize>() <= MAX_OBSTACLES, "too many obstacles")?;

        within(MAX_SPEED, [speed, crawl_speed, dash.speed])?;
        within(MAX_DISTANCE, [self.view_radius, radius, revive_range])?;
        within(MAX_DISTANCE, self.kinds.iter().map(|kind| kind.radius))?;
        durations([dash.duration_ticks, dash.cooldown_ticks])?;
        for swing in self.weapons.iter().filter_map(|weapon| weapon.swing).chain([swing]) {
            within(MAX_DISTANCE, [swing.tolerance.range, swing.tolerance.arc_deg])?;
            durations([swing.windup_ticks, swing.active_ticks, swing.recovery_ticks])?;
        }
        durations(self.kinds.iter().filter_map(|kind| kind.active_ticks))?;
        for kind in &self.kinds {
            require(kind.attacks.len() <= MAX_ATTACKS, "too many attacks")?;
            durations(kind.attacks.iter().map(|attack| attack.active_ticks))?;
        }
        require(self.meta.len() <= MAX_META_BYTES, "the meta tables are too large")?;
        for weapon in &self.weapons {
            let numbers = match weapon.shape {
                Shape::Arc { range, arc_deg: other }
                | Shape::Capsule { range, radius: other }
                | Shape::Box { range, half_width: other } => [range, other, 0.0, 0.0],
                Shape::Sweep { inner, range, from_deg, to_deg } => [inner, range, from_deg, to_deg],
            };
            within(MAX_DISTANCE, numbers.map(f64::abs))?;
        }
        self.lands.iter().try_for_each(|land| self.check_land(land))
    }

    fn check_land(&self, land: &LandMap) -> Result<(), DecodeError> {
        require(land.doors.len() <= MAX_DOORS, "too many doors")?;
        let doors = land.doors.iter().map(|door| &door.area);
        let gates = land.gates.iter().map(|gate| &gate.area).chain(doors);
        let corners =
            land.walls.iter().chain(land.water.iter()).chain(gates).flat_map(|r| [r.min, r.max]);
        within(MAX_DISTANCE, corners.chain([land.spawn]).flat_map(|p| [p.x.abs(), p.y.abs()]))?;
        within(MAX_DISTANCE, [land.size.x, land.size.y])?;
        require(land.gates.iter().all(|gate| self.has_land(gate.to)), "a gate leads nowhere")?;
        let Some(tide) = land.tide else { return Ok(()) };
        require(tide.period_ticks > 0, "a tide has no period")?;
        durations([tide.dock_at, tide.window_ticks, tide.period_ticks])
    }

    /// Refuses a `new` book under which the ids that a client holds could point past a list's end.
    pub fn check_successor(&self, new: &Self) -> Result<(), DecodeError> {
        let lengths = |Self { weapons, armor, kinds, materials, lands, .. }: &Self| {
            [weapons.len(), armor.len(), kinds.len(), materials.len(), lands.len()]
        };
        require(lengths(new) == lengths(self), "new rules change the meaning of ids")
    }

    /// Refuses a view that names a land, kind, gear or material that is not in this book.
    pub fn check_view(&self, view: &View) -> Result<(), DecodeError> {
        let has_kind = |kind: KindId| kind.index() < self.kinds.len();
        let has_material = |material: MaterialId| material.index() < self.materials.len();
        let known = view.players.iter().all(|body| {
            self.has_land(body.status.land)
                && body.status.weapon.index() < self.weapons.len()
                && body.status.armor.index() < self.armor.len()
        }) && view
            .enemies
            .iter()
            .all(|e| self.has_land(e.status.land) && has_kind(e.status.kind))
            && view.bolts.iter().all(|b| self.has_land(b.status.land) && has_kind(b.status.kind))
            && view
                .nodes
                .iter()
                .all(|node| self.has_land(node.land) && has_material(node.material))
            && view.stocks.iter().all(|stock| has_material(stock.material));
        require(known, "the view names something that the rulebook lacks")
    }

    /// Refuses an event that names a land or a material that is not in this book.
    pub fn check_event(&self, event: &Event) -> Result<(), DecodeError> {
        let known = match *event {
            Event::Placed { placement: Placement { land, .. }, .. }
            | Event::Docked { land }
            | Event::Closing { land, .. }
            | Event::Closed { land }
            | Event::Hazard { land, .. } => self.has_land(land),
            // A new map's doors can come on the stream after the events that shut them.
            Event::Door { land, door, .. } => self.has_land(land) && door.index() < MAX_DOORS,
            Event::Harvested { material, .. } => material.index() < self.materials.len(),
            _ => true,
        };
        require(known, "an event names something that the rulebook lacks")
    }

    fn has_land(&self, land: LandId) -> bool {
        land.index() < self.lands.len()
    }
}

pub(crate) fn within(
    limit: f64,
    numbers: impl IntoIterator<Item = f64>,
) -> Result<(), DecodeError> {
    // NaN fails this comparison too.
    let holds = numbers.into_iter().all(|number| (0.0..=limit).contains(&number));
    require(holds, "a number is not finite or is out of range")
}

fn durations(ticks: impl IntoIterator<Item = Tick>) -> Result<(), DecodeError> {
    require(ticks.into_iter().all(|ticks| ticks <= MAX_DURATION_TICKS), "a duration is too long")
}
