//! The players who are present, as enemies need them on one tick.

use serde::{Deserialize, Serialize};
use tidehost_protocol::{LandId, PlayerId, Vec2};

use crate::player::Players;
use crate::world::TickContext;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Member {
    pub id: PlayerId,
    pub land: LandId,
    pub pos: Vec2,
    pub is_standing: bool,
}

/// By id. Every enemy scans this list, so it is kept small.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Party(Vec<Member>);

impl Party {
    pub(super) fn refresh(&mut self, players: &Players) {
        self.0.clear();
        self.0.extend(players.present().map(|player| Member {
            id: player.id,
            land: player.land,
            pos: player.pos,
            is_standing: player.is_standing(),
        }));
    }

    pub(super) fn size(&self) -> usize {
        self.0.len()
    }

    /// Downed or not.
    pub(super) fn on(&self, land: LandId) -> impl Iterator<Item = &Member> + Clone {
        self.0.iter().filter(move |member| member.land == land)
    }

    pub(super) fn standing_on(&self, land: LandId) -> impl Iterator<Item = &Member> + Clone {
        self.on(land).filter(|member| member.is_standing)
    }

    /// This player, if standing on `land`.
    pub(super) fn standing(&self, id: PlayerId, land: LandId) -> Option<Member> {
        let at = self.0.binary_search_by_key(&id, |member| member.id).ok()?;
        Some(self.0[at]).filter(|member| member.is_standing && member.land == land)
    }

    pub(super) fn is_within(&self, distance: f64, land: LandId, pos: Vec2) -> bool {
        self.on(land).any(|member| (member.pos - pos).length_squared() <= distance * distance)
    }

    /// Whether any part of a body could be on someone's screen. From above, walls hide nothing.
    pub(super) fn could_see(
        &self,
        land: LandId,
        pos: Vec2,
        radius: f64,
        ctx: &TickContext,
    ) -> bool {
        self.is_within(ctx.rules.session.view_radius + radius, land, pos)
    }
}
