//! Entering a region, on foot or by being put down in it.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, Vec2};

use super::{Player, Players};
use crate::Trigger;
use crate::limits::MAX_REGIONS;
use crate::terrain::entry;
use crate::world::TickContext;

/// The regions of one land that a player is in, a bit for each.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Whereabouts {
    land: LandId,
    regions: u64,
}
const _: () = assert!(MAX_REGIONS <= u64::BITS as usize);

/// For those who came to a place by other means than a pose.
pub(crate) fn find_regions(players: &mut Players, ctx: &mut TickContext) {
    players.iter_mut().filter(|it| it.is_present()).for_each(|it| it.enter_regions(&[], ctx));
}

impl Player {
    /// The whole of the `route` to where it stands counts, so a dash cannot skip a region.
    pub(super) fn enter_regions(&mut self, route: &[Vec2], ctx: &mut TickContext) {
        let Whereabouts { land, regions } = std::mem::take(&mut self.whereabouts);
        let were_in = if land == self.land { regions } else { 0 };
        self.whereabouts.land = self.land;
        for (region, area) in ctx.rules.land(self.land).regions.iter().map(|it| it.area).enumerate()
        {
            let is_in = area.contains(self.pos);
            let passes = |&[from, to]: &[Vec2; 2]| entry(from, to - from, area).is_some();
            self.whereabouts.regions |= u64::from(is_in) << region;
            if were_in >> region & 1 == 0 && (is_in || route.array_windows().any(passes)) {
                ctx.triggers.push(Trigger::Entered { player: self.id, land: self.land, region });
            }
        }
    }
}
