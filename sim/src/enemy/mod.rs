//! Enemies. This file holds the order of their tick, and those beside it hold a rule apiece.
//! `docs/enemies.md` states the rules.

mod alerts;
mod attack;
mod body;
mod bolts;
mod brain;
mod camps;
mod crowd;
mod distance;
mod errands;
mod lunge;
mod orders;
mod party;
mod pressure;
mod pursuit;
mod reinforcements;
mod routes;
mod senses;
mod sidestep;
mod spots;
mod steering;
mod stranded;
mod wounds;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_ENEMIES;
use tidehost_protocol::{EnemyId, KindId, LandId, Vec2};

pub(crate) use attack::propose_attacks;
pub(crate) use body::Enemy;
use bolts::Bolts;
use camps::Camps;
use crowd::Crowd;
use party::Party;
use pressure::Pressure;
use reinforcements::Purse;
use routes::Router;
pub(crate) use wounds::settle;

use crate::player::Players;
use crate::world::Moment;
use crate::{Rules, serial};

#[derive(Serialize, Deserialize)]
pub(crate) struct Enemies {
    /// On every land, by id.
    pub all: Vec<Enemy>,
    pub bolts: Bolts,
    pub next_id: EnemyId,
    commons: Commons,
    /// By land.
    purses: Vec<Purse>,
    /// Where in `all` the enemies are whose attacks resolve on this tick.
    resolving: Vec<usize>,
}

/// What an enemy reads and changes besides itself.
#[derive(Serialize, Deserialize)]
struct Commons {
    party: Party,
    crowd: Crowd,
    pressure: Pressure,
    router: Router,
    camps: Camps,
}

impl Enemies {
    pub(crate) fn new(rules: &Rules) -> Self {
        routes::build_roadmaps(rules);
        let (party, crowd, pressure, router) = Default::default();
        Self {
            all: Vec::new(),
            bolts: Bolts::default(),
            next_id: EnemyId(0),
            commons: Commons { party, crowd, pressure, router, camps: Camps::new(rules) },
            purses: vec![Purse::default(); rules.lands.len()],
            resolving: Vec::new(),
        }
    }

    pub(crate) fn get(&self, id: EnemyId) -> Option<&Enemy> {
        place(&self.all, id).map(|at| &self.all[at])
    }

    pub(crate) fn get_mut(&mut self, id: EnemyId) -> Option<&mut Enemy> {
        place(&self.all, id).map(|at| &mut self.all[at])
    }

    /// Adds an enemy with no brain. In a full session the id is that of one who is already gone.
    pub(crate) fn spawn(
        &mut self,
        kind: KindId,
        land: LandId,
        pos: Vec2,
        rules: &Rules,
    ) -> EnemyId {
        let (id, place) = serial::take(&mut self.next_id.0, &self.all, |enemy| enemy.id.0);
        let id = EnemyId(id);
        if self.has_room() {
            let disc = self.commons.crowd.add(land, pos, rules.kind(kind).radius);
            self.reserve();
            self.all.insert(place, Enemy::new(id, kind, land, pos, disc, rules));
        }
        id
    }

    /// Starts a land afresh.
    pub(crate) fn dock(&mut self, land: LandId) {
        self.commons.camps.reset(land, true);
        self.purses[land.index()] = Purse::default();
    }

    /// Throws away everything on a land that has closed.
    pub(crate) fn clear(&mut self, land: LandId) {
        for enemy in self.all.extract_if(.., |enemy| enemy.land == land).filter(Enemy::is_alive) {
            self.commons.crowd.remove(enemy.disc);
        }
        self.commons.camps.reset(land, false);
        self.bolts.clear(land);
    }

    /// Adds an enemy with a brain. The session must have room.
    fn enlist(&mut self, kind: KindId, land: LandId, pos: Vec2, now: &Moment) -> &mut Enemy {
        let id = self.spawn(kind, land, pos, now.rules);
        let enemy = self.get_mut(id).expect("the session had room");
        (enemy.has_brain, enemy.mind.heard_until) = (true, now.tick);
        enemy
    }

    /// Lists grow with the head count and ahead of need, so that a steady fight never allocates.
    /// The spare half is for corpses, whose places are filled while they still lie there.
    fn reserve(&mut self) {
        let heads = self.commons.crowd.most_heads();
        if self.all.capacity() < (heads + heads / 2 + 4).min(MAX_ENEMIES) {
            let room = (2 * heads + 4).min(MAX_ENEMIES);
            self.all.reserve_exact(room.saturating_sub(self.all.len()));
            self.resolving.reserve(heads);
            self.commons.router.reserve(room);
            self.bolts.reserve(heads);
        }
    }

    fn has_room(&self) -> bool {
        self.all.len() < MAX_ENEMIES
    }
}

fn place(all: &[Enemy], id: EnemyId) -> Option<usize> {
    all.binary_search_by_key(&id, |enemy| enemy.id).ok()
}

/// Enemies arrive, decide and move, in the order of their ids. Then bolts fly.
pub(crate) fn act(enemies: &mut Enemies, players: &Players, now: &mut Moment) {
    enemies.commons.party.take_stock(players);
    enemies.commons.pressure.expire(now);
    camps::muster(enemies, now);
    reinforcements::buy(enemies, now);

    let Enemies { all, bolts, commons, resolving, .. } = enemies;
    resolving.clear();
    let mut at = 0;
    all.retain_mut(|enemy| {
        if enemy.is_alive() {
            enemy.follow_orders(commons, players, now);
            enemy.think(commons, players, now);
            enemy.advance(&mut commons.crowd, now);
        }
        resolving.extend(enemy.resolves_on(now.tick).then_some(at));
        let stays = enemy.corpse.is_none_or(|corpse| now.tick < corpse.end);
        at += usize::from(stays);
        stays
    });
    commons.router.serve(all, &commons.party, now);

    for &at in &*resolving {
        bolts.release(&all[at], commons, now);
    }
    bolts.fly(&commons.party, players, now);
}
