//! Objects: things on the ground that players touch or use. What follows is up to the game.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_OBJECTS;
use tidehost_protocol::{Holder, LandId, Object, ObjectId, PlayerId, Vec2};

use crate::Trigger;
use crate::world::{State, TickContext};

/// The objects themselves are in the fixtures.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Objects {
    next_id: ObjectId,
    /// Where each is. Touches are looked for often, and this is far less to read.
    discs: Vec<Disc>,
    /// Whether one has been added since they were last looked for.
    has_new: bool,
}

#[derive(Serialize, Deserialize)]
struct Disc {
    id: ObjectId,
    land: LandId,
    pos: Vec2,
    radius: f64,
}

/// What one player was touching when that was last found.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Touches {
    /// None unless the player was standing.
    from: Option<(LandId, Vec2)>,
    objects: BTreeSet<ObjectId>,
}

impl State {
    /// In a full session the id is that of one that is already gone.
    pub(crate) fn add_object(&mut self, object: Object) -> ObjectId {
        let (next, all) = (&mut self.objects.next_id.0, &mut self.fixtures.objects);
        let mut ids = std::iter::repeat_with(|| std::mem::replace(next, next.wrapping_add(1)));
        let id = ObjectId(ids.find(|&id| !all.contains_key(&ObjectId(id))).unwrap_or_default());
        if all.len() < MAX_OBJECTS {
            let Object { land, pos, radius, .. } = object;
            self.objects.discs.push(Disc { id, land, pos, radius });
            self.objects.has_new = true;
            all.insert(id, object);
        }
        id
    }

    pub(crate) fn remove_object(&mut self, id: ObjectId) {
        self.fixtures.objects.remove(&id);
        self.objects.discs.retain(|disc| disc.id != id);
        self.drop_properties(Holder::Object(id));
    }

    pub(crate) fn clear_objects(&mut self, land: LandId) {
        let here = self.objects.discs.iter().filter(|disc| disc.land == land);
        Vec::from_iter(here.map(|disc| disc.id)).into_iter().for_each(|id| self.remove_object(id));
    }
}

/// Reports each touch as it begins, and each use that is in range and in sight.
pub(crate) fn meet_players(state: &mut State, ctx: &mut TickContext) {
    let State { players, fixtures, objects: Objects { discs, has_new, .. }, .. } = state;
    let has_new = std::mem::take(has_new);
    for player in players.iter_mut() {
        let from = player.is_standing().then_some((player.land, player.pos));
        if std::mem::replace(&mut player.touches.from, from) != from || has_new {
            player.touches.update(player.id, discs, ctx);
        }
        let Some((id, from)) = player.interaction.take() else { continue };
        let is_in_reach = |object: &Object| {
            (object.usable && object.land == player.land && object.gap(from) <= Object::USE_RANGE)
                && ctx.rules.land(player.land).terrain.has_sight(from, object.pos)
        };
        if fixtures.objects.get(&id).is_some_and(is_in_reach) {
            ctx.triggers.push(Trigger::Interacted { player: player.id, object: id });
        }
    }
}

impl Touches {
    fn update(&mut self, player: PlayerId, discs: &[Disc], ctx: &mut TickContext) {
        let before = std::mem::take(&mut self.objects);
        let Some((land, pos)) = self.from else { return };
        for disc in discs.iter().filter(|disc| disc.land == land) {
            let reach = disc.radius + ctx.rules.player.radius;
            if (pos - disc.pos).length_squared() <= reach * reach {
                self.objects.insert(disc.id);
                if !before.contains(&disc.id) {
                    ctx.triggers.push(Trigger::Touched { player, object: disc.id });
                }
            }
        }
    }
}
