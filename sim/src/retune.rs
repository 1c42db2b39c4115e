//! New rules for a running world: what they cannot change, and how the rest takes effect.

use std::mem::discriminant;
use std::sync::Arc;

use crate::tactics::Battlefield;
use crate::{EnemyKind, Land, Rules, World};

impl World {
    pub(crate) fn retune(&mut self, mut rules: Arc<Rules>) {
        for (id, land) in self.rules.lands_by_id() {
            if rules.land(id).map.tide != land.map.tide {
                Arc::make_mut(&mut rules).lands[id.index()].map.tide = land.map.tide;
            }
        }
        self.state.players.iter_mut().for_each(|player| player.cap_hp(rules.player.max_hp));
        self.state.encounters.retune(&rules);
        self.rules = rules;
    }
}

impl Rules {
    /// What `new` changes that a running world is built on, in the config's words.
    pub fn fixed_differences(&self, new: &Self) -> Vec<String> {
        let lists = self.names().into_iter().zip(new.names());
        let lists = lists.filter(|(old, new)| old != new);
        let mut found: Vec<_> =
            lists.map(|((list, _), _)| format!("the names or the order of the {list}")).collect();
        if !found.is_empty() {
            return found;
        }
        found.extend((self.player.radius != new.player.radius).then(|| "player.radius".into()));
        for (old, new) in self.kinds.iter().zip(&new.kinds) {
            let style = |kind: &EnemyKind| kind.attack.map(|attack| discriminant(&attack.style));
            let keys =
                [("radius", old.radius != new.radius), ("attack.kind", style(old) != style(new))];
            let changed = keys.into_iter().filter(|&(_, differs)| differs);
            found.extend(changed.map(|(key, _)| format!("enemies.{}.{key}", old.name)));
        }
        let lands = self.lands.iter().zip(&new.lands).filter(|(old, new)| !old.is_laid_out_as(new));
        found.extend(lands.map(|(land, _)| format!("lands.{}", land.map.name)));
        found
    }

    /// The lists that ids point into.
    fn names(&self) -> [(&str, Vec<&String>); 5] {
        [
            ("weapons", self.weapons.iter().map(|weapon| &weapon.name).collect()),
            ("armor", self.armor.iter().map(|armor| &armor.name).collect()),
            ("enemies", self.kinds.iter().map(|kind| &kind.name).collect()),
            ("materials", self.materials.iter().collect()),
            ("lands", self.lands.iter().map(|land| &land.map.name).collect()),
        ]
    }
}

impl Land {
    fn is_laid_out_as(&self, other: &Self) -> bool {
        (&self.map, &self.camps, &self.nodes, &self.reinforcements)
            == (&other.map, &other.camps, &other.nodes, &other.reinforcements)
            && self.battlefield.as_deref().map(Battlefield::layout)
                == other.battlefield.as_deref().map(Battlefield::layout)
    }
}
