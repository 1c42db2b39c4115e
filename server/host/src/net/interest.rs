//! Which part of a session's world each client is sent, and in what order a joiner gets its maps.

use std::sync::Arc;

use tidehost_protocol::{
    Control, Interest, LandId, LandMap, PackedMap, PlayerId, Pose, Rect, Rulebook, Vec2, View,
    Welcome,
};

/// Maps up to this size in all go in the welcome, whose first flight they still fit.
const SMALL_WORLD_BYTES: usize = 8 << 10;

/// What a client's interest follows.
#[derive(Clone, Copy)]
pub(super) enum Focus {
    Player(PlayerId),
    /// Where a watcher looks.
    Place(LandId, Vec2),
}

/// The lands of one session. Each map is packed once, however many join.
pub(super) struct Lands {
    rulebook: Arc<Rulebook>,
    maps: Vec<PackedMap>,
}

impl Lands {
    pub(super) fn new(rulebook: Arc<Rulebook>) -> Self {
        let lands = (0..).map(LandId).zip(&rulebook.lands);
        let lands = lands.filter(|(_, map)| !map.walls.is_empty() || !map.water.is_empty());
        Self { maps: lands.map(|(land, map)| PackedMap::new(land, map)).collect(), rulebook }
    }

    /// Takes the session's newest rules, in which an order may have replaced a map.
    pub(super) fn update(&mut self, rulebook: &Arc<Rulebook>) {
        if !Arc::ptr_eq(&self.rulebook, rulebook) {
            for (land, map) in changed_maps(&self.rulebook, rulebook) {
                self.maps.retain(|packed| packed.land != land);
                self.maps.push(PackedMap::new(land, map));
            }
            self.rulebook = rulebook.clone();
        }
    }

    /// A watcher starts on the first player, or else at home.
    pub(super) fn first_focus(&self, player: Option<PlayerId>, view: &View) -> Focus {
        let followed = player.or(view.players.first().map(|body| body.id));
        followed.map_or(Focus::Place(LandId::HOME, self.rulebook.lands[0].spawn), Focus::Player)
    }

    /// Where a watcher's pose says that it looks, if there is such a land.
    pub(super) fn gaze(&self, pose: Pose) -> Option<Focus> {
        let is_land = (pose.epoch as usize) < self.rulebook.lands.len();
        is_land.then(|| Focus::Place(LandId(pose.epoch as u8), pose.pos.to_vec2()))
    }

    /// `interest`, moved on with its `focus`.
    pub(super) fn follow(
        &self,
        interest: Interest,
        focus: Focus,
        view: &View,
        radius: f64,
    ) -> Interest {
        place(focus, view).map_or(interest, |(land, pos)| {
            interest.following(land, &self.rulebook.lands[land.index()], pos, radius)
        })
    }

    /// Cuts `welcome` down to what the first view needs, and returns the maps that are to follow it.
    pub(super) fn trim(
        &self,
        welcome: &mut Welcome,
        focus: Focus,
        interest: Interest,
    ) -> Vec<Control> {
        let here = place(focus, &welcome.view).map(|(land, _)| land);
        let is_small = self.maps.iter().map(PackedMap::size).sum::<usize>() <= SMALL_WORLD_BYTES;
        let (first, later): (Vec<_>, Vec<_>) =
            self.maps.iter().cloned().partition(|map| is_small || Some(map.land) == here);
        welcome.rulebook = Arc::new(welcome.rulebook.without_obstacles());
        welcome.maps = first;
        welcome.view = interest.select(&welcome.view, &View::default());
        later.into_iter().map(Control::Map).collect()
    }
}

/// The lands whose obstacles differ in `new`. Those that lose most come first, so that a client
/// never holds more obstacles than a world can have.
pub(super) fn changed_maps<'a>(old: &Rulebook, new: &'a Rulebook) -> Vec<(LandId, &'a LandMap)> {
    let differ = |a: &Arc<[Rect]>, b: &Arc<[Rect]>| !Arc::ptr_eq(a, b) && a != b;
    let lands =
        (0..).map(LandId).zip(&new.lands).zip(&old.lands).filter(|((_, new), old)| {
            differ(&old.walls, &new.walls) || differ(&old.water, &new.water)
        });
    let mut changed = Vec::from_iter(lands.map(|(new, _)| new));
    let count = |map: &LandMap| (map.walls.len() + map.water.len()) as isize;
    changed.sort_by_key(|(land, map)| count(map) - count(&old.lands[land.index()]));
    changed
}

fn place(focus: Focus, view: &View) -> Option<(LandId, Vec2)> {
    match focus {
        Focus::Player(id) => view.player(id).map(|body| (body.status.land, body.pos.to_vec2())),
        Focus::Place(land, pos) => Some((land, pos)),
    }
}
