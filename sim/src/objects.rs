//! Objects: things on the ground that players touch or use. What follows is up to the game.

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_OBJECTS;
use tidehost_protocol::{Holder, LandId, Object, ObjectId, PlayerId};

use crate::Trigger;
use crate::world::{State, TickContext};

/// The objects themselves are in the fixtures.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Objects {
    next_id: ObjectId,
    /// Who was touching what on the last tick, in order.
    touching: Vec<(ObjectId, PlayerId)>,
}

impl State {
    /// In a full session the id is that of one that is already gone.
    pub(crate) fn add_object(&mut self, object: Object) -> ObjectId {
        let (next, all) = (&mut self.objects.next_id.0, &mut self.fixtures.objects);
        let mut ids = std::iter::repeat_with(|| std::mem::replace(next, next.wrapping_add(1)));
        let id = ObjectId(ids.find(|&id| !all.contains_key(&ObjectId(id))).unwrap_or_default());
        if all.len() < MAX_OBJECTS {
            all.insert(id, object);
        }
        id
    }

    pub(crate) fn remove_object(&mut self, id: ObjectId) {
        self.fixtures.objects.remove(&id);
        self.drop_properties(Holder::Object(id));
    }

    pub(crate) fn clear_objects(&mut self, land: LandId) {
        let here = self.fixtures.objects.iter().filter(|(_, object)| object.land == land);
        Vec::from_iter(here.map(|(&id, _)| id)).into_iter().for_each(|id| self.remove_object(id));
    }
}

/// Reports each touch as it begins, and each use that is in range and in sight.
pub(crate) fn meet_players(state: &mut State, ctx: &mut TickContext) {
    let State { players, fixtures, objects: Objects { touching, .. }, .. } = state;
    for player in players.iter_mut() {
        let Some((id, from)) = player.interaction.take() else { continue };
        let is_in_reach = |object: &Object| {
            (object.usable && object.land == player.land && object.gap(from) <= Object::USE_RANGE)
                && ctx.rules.land(player.land).terrain.has_sight(from, object.pos)
        };
        if fixtures.objects.get(&id).is_some_and(is_in_reach) {
            ctx.triggers.push(Trigger::Interacted { player: player.id, object: id });
        }
    }
    if players.present().next().is_none() || fixtures.objects.is_empty() {
        return touching.clear();
    }
    let before = touching.len();
    // There can be a thousand players who are away, so they are passed over once and not for each.
    let standing = players.iter().filter(|player| player.is_standing());
    let standing = Vec::from_iter(standing.map(|player| (player.id, player.land, player.pos)));
    for (&id, object) in &fixtures.objects {
        let reach = object.radius + ctx.rules.player.radius;
        for &(player, land, pos) in &standing {
            if land == object.land && (pos - object.pos).length_squared() <= reach * reach {
                if touching[..before].binary_search(&(id, player)).is_err() {
                    ctx.triggers.push(Trigger::Touched { player, object: id });
                }
                touching.push((id, player));
            }
        }
    }
    touching.drain(..before);
}
