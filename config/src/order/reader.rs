//! The keys that many orders share, and the two ways in which one can fail.

use tidehost_protocol::{EnemyId, EnemyPhase, KindId, LandId, ObjectId, PlayerId, Vec2};
use tidehost_sim::World;

use crate::key::Key;
use crate::section::Section;
use crate::validator::Validator;
use crate::value::{Parse, one_of, point, show, whole};

/// Each method reads all its keys before it gives up on any, so that none is taken for unknown.
pub(super) struct Reader<'a, 'b> {
    pub section: &'a mut Section<'b>,
    pub world: &'a World,
    pub refusals: &'a Validator<'a>,
}

impl Reader<'_, '_> {
    pub(super) fn player(&mut self) -> Option<PlayerId> {
        self.id("player", |id| self.world.player(PlayerId(id)).is_some()).map(PlayerId)
    }

    pub(super) fn enemy(&mut self) -> Option<EnemyId> {
        let id = self.body()?;
        let is_alive = self.world.enemy(id)?.status.phase != EnemyPhase::Dead;
        self.hold("enemy", is_alive, || "is dead".into()).map(|()| id)
    }

    /// An enemy, living or newly dead.
    pub(super) fn body(&mut self) -> Option<EnemyId> {
        self.id("enemy", |id| self.world.enemy(EnemyId(id)).is_some()).map(EnemyId)
    }

    pub(super) fn object_id(&mut self) -> Option<ObjectId> {
        let objects = &self.world.fixtures().objects;
        self.id("object", |id| objects.contains_key(&ObjectId(id))).map(ObjectId)
    }

    pub(super) fn id(&mut self, name: &'static str, exists: impl Fn(u32) -> bool) -> Option<u32> {
        let id = self.needed(name, whole(0..=u32::MAX))?;
        self.hold(name, exists(id), || format!("there is none with the id {id}")).map(|()| id)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.section.peek(name).is_some()
    }

    pub(super) fn kind(&mut self) -> Option<KindId> {
        let names = Vec::from_iter(self.world.rules().kinds.iter().map(|kind| &kind.name));
        self.needed("kind", one_of("kind of enemy", &names)).map(KindId)
    }

    pub(super) fn land(&mut self) -> Option<LandId> {
        let names = Vec::from_iter(self.world.rules().lands.iter().map(|land| &land.map.name));
        self.needed("land", one_of("land", &names)).map(LandId)
    }

    pub(super) fn docked_land(&mut self) -> Option<LandId> {
        let land = self.land()?;
        let map = &self.world.rules().land(land).map;
        self.hold("land", map.is_docked(self.world.next_tick()), || {
            format!("{:?} is not docked", map.name)
        })?;
        self.check_stays(land).map(|()| land)
    }

    /// A land that is closed and docked between two ticks is cleared as the second begins.
    pub(super) fn check_stays(&self, land: LandId) -> Option<()> {
        self.hold("land", !self.world.is_about_to_close(land), || {
            "closes on the next tick, which would undo this; wait until it has".into()
        })
    }

    pub(super) fn spot(&mut self) -> Option<(LandId, Vec2)> {
        let (land, pos) = (self.docked_land(), self.needed("pos", point));
        self.check_on_land(land?, pos?).and(land.zip(pos))
    }

    pub(super) fn check_on_land(&self, land: LandId, pos: Vec2) -> Option<()> {
        let size = self.world.rules().land(land).map.size;
        let is_on = (0.0..=size.x).contains(&pos.x) && (0.0..=size.y).contains(&pos.y);
        self.hold("pos", is_on, || {
            format!("{} is off the land, which ends at {}", show(pos), show(size))
        })
    }

    pub(super) fn check_kind_on(&self, kind: KindId, land: LandId) -> Option<()> {
        let (rules, kind) = (self.world.rules(), self.world.rules().kind(kind));
        self.insist("kind", rules.land(land).can_route(kind.radius, &rules.kinds), || {
            format!(
                "the land is too large to find routes for {:?} during play; list that kind in its \
                 reinforcements, which can have max_enemies = 0",
                kind.name
            )
        })?;
        let is_home = land == LandId::HOME;
        let allows_attacks = !is_home && rules.land(land).battlefield.is_none();
        self.insist("kind", allows_attacks || kind.attacks.is_empty(), || {
            let land = if is_home { "home" } else { "a tactics land" };
            format!("{land} must hold no enemy that attacks, and {:?} does", kind.name)
        })
    }

    pub(super) fn needed<T>(&mut self, name: &'static str, parse: impl Parse<T>) -> Option<T> {
        self.section.require(name);
        self.section.optional(name, parse)
    }

    /// Finds a mistake in the key `name`, unless the `rule` holds.
    pub(super) fn insist(
        &self,
        name: &str,
        holds: bool,
        rule: impl FnOnce() -> String,
    ) -> Option<()> {
        if !holds {
            self.section.refuse(&[self.key(name)], rule());
        }
        holds.then_some(())
    }

    /// The same for a rule about the world as it is now.
    pub(super) fn hold(
        &self,
        name: &str,
        holds: bool,
        rule: impl FnOnce() -> String,
    ) -> Option<()> {
        if !holds {
            self.refusals.refuse(&[self.key(name)], rule());
        }
        holds.then_some(())
    }

    pub(super) fn key(&self, name: &str) -> Key {
        if name == "order" { Key::default() } else { self.section.key(name) }
    }
}
