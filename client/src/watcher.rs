//! A client with no body. Its avatar is only a camera, whose pose tells the host what to send.

use tidehost_protocol::{EpochCause, LandId, Placement, PlayerId, Rulebook, Timeline, Vec2};

use crate::Client;

/// What a watcher looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    /// Whoever has the lowest id, or home's spawn until someone comes. A watcher starts so.
    Anyone,
    /// This player. While they are away, the view stays where they were.
    Player(PlayerId),
    /// A place on a land.
    Place(LandId, Vec2),
}

impl Client {
    /// The [`id`](Self::id) of a watcher, which no player has.
    pub const WATCHER: PlayerId = PlayerId(u32::MAX);

    /// What this client looks at, if it is a watcher. [`me`](Self::me) gives the land and the place.
    pub fn focus(&self) -> Option<Focus> {
        self.focus
    }

    /// Moves a watcher's view. Returns false, and changes nothing, if the client is a player or the
    /// place is on no land. Another land's bodies come a round trip later.
    pub fn look_at(&mut self, focus: Focus) -> bool {
        let is_somewhere = match focus {
            Focus::Place(land, pos) => {
                land.index() < self.rulebook.lands.len() && pos.length().is_finite()
            }
            Focus::Anyone | Focus::Player(_) => true,
        };
        let can_look = is_somewhere && self.focus.is_some();
        if can_look {
            self.focus = Some(focus);
            self.move_camera(focus);
        }
        can_look
    }

    pub(crate) fn move_camera(&mut self, focus: Focus) {
        let mut players = self.allies().map(|ally| (ally.id, ally.status.land, ally.pos));
        let place = match focus {
            Focus::Anyone => players.next(),
            Focus::Player(followed) => players.find(|&(id, ..)| id == followed),
            Focus::Place(land, pos) => Some((Self::WATCHER, land, pos)),
        };
        drop(players);
        if let Some((_, land, pos)) = place.filter(|at| at.1.index() < self.rulebook.lands.len()) {
            let size = self.rulebook.lands[land.index()].size;
            self.avatar.pos = Vec2::new(pos.x.min(size.x).max(0.0), pos.y.min(size.y).max(0.0));
            // The host reads a watcher's epoch as the land that it looks at.
            (self.avatar.land, self.avatar.epoch) = (land, land.0.into());
        }
        self.avatar.tick = self.clock.tick();
    }
}

/// Where a watcher's camera is until there is someone to follow.
pub(crate) fn first_placement(rulebook: &Rulebook) -> Placement {
    Placement {
        epoch: LandId::HOME.0.into(),
        cause: EpochCause::Joined,
        land: LandId::HOME,
        pos: rulebook.lands[LandId::HOME.index()].spawn.into(),
        downed: false,
        timeline: Timeline::default(),
    }
}
