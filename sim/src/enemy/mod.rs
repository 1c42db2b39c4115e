//! Enemies. This file holds the order of their tick, and those beside it hold a rule apiece.
//! `docs/enemies.md` states the rules.

mod alerts;
mod attack;
mod body;
mod bolts;
mod brain;
mod camps;
mod choice;
mod crowd;
mod damage;
mod distance;
mod idle;
mod lunge;
mod orders;
mod party;
mod pursuit;
mod reinforcements;
mod roadmaps;
mod routes;
mod sidestep;
mod spawn;
mod steering;
mod stranded;
mod tokens;

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_ENEMIES;
use tidehost_protocol::{EnemyId, KindId, LandId, Vec2};

pub(crate) use attack::propose_attacks;
pub(crate) use body::Enemy;
use bolts::Bolts;
use camps::Camps;
pub(crate) use camps::report_cleared;
use crowd::Crowd;
pub use damage::Meter;
pub(crate) use damage::settle;
use party::Party;
use reinforcements::Budget;
use routes::Router;
use tokens::AttackTokens;

use crate::Rules;
use crate::player::Players;
use crate::world::TickContext;

#[derive(Serialize, Deserialize)]
pub(crate) struct Enemies {
    /// On every land, by id.
    pub all: Vec<Enemy>,
    pub bolts: Bolts,
    pub next_id: EnemyId,
    /// Whether any has been removed on this tick.
    pub has_lost_any: bool,
    #[serde(rename = "commons")]
    shared: Shared,
    /// By land.
    #[serde(rename = "purses")]
    budgets: Vec<Budget>,
    /// Where in `all` the enemies are whose attacks resolve on this tick.
    resolving: Vec<usize>,
}

/// What an enemy reads and changes besides itself.
#[derive(Serialize, Deserialize)]
struct Shared {
    party: Party,
    crowd: Crowd,
    #[serde(rename = "pressure")]
    tokens: AttackTokens,
    router: Router,
    camps: Camps,
}

impl Enemies {
    pub(crate) fn new(rules: &Rules) -> Self {
        roadmaps::build(rules);
        let (party, crowd, tokens, router) = Default::default();
        Self {
            all: Vec::new(),
            bolts: Bolts::default(),
            next_id: EnemyId(0),
            has_lost_any: false,
            shared: Shared { party, crowd, tokens, router, camps: Camps::new(rules) },
            budgets: vec![Budget::default(); rules.lands.len()],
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
        let (id, place) = take_id(&mut self.next_id.0, &self.all, |enemy| enemy.id.0);
        let id = EnemyId(id);
        if self.has_room() {
            let disc = self.shared.crowd.add(land, pos, rules.kind(kind).radius);
            self.reserve();
            self.all.insert(place, Enemy::new(id, kind, land, pos, disc, rules));
        }
        id
    }

    /// Makes the attacks under way those of `rules`, for a format 1 recording.
    pub(crate) fn reread_attacks(&mut self, rules: &Rules) {
        for enemy in &mut self.all {
            let kind = rules.kind(enemy.kind);
            if let Some((telegraph, listed)) = enemy.telegraph.as_mut().zip(kind.attacks.first()) {
                telegraph.attack = listed.attack;
                telegraph.is_interruptible = kind.interruptible;
            }
        }
        self.bolts.reread_attacks(rules);
    }

    /// Starts a land afresh.
    pub(crate) fn dock(&mut self, land: LandId) {
        self.shared.camps.reset(land, true);
        self.budgets[land.index()] = Budget::default();
    }

    /// Throws away everything on a land that has closed.
    pub(crate) fn clear(&mut self, land: LandId) {
        for enemy in self.all.extract_if(.., |enemy| enemy.land == land).filter(Enemy::is_alive) {
            self.shared.crowd.remove(enemy.disc);
        }
        self.has_lost_any = true;
        self.shared.camps.reset(land, false);
        self.bolts.clear(land);
    }

    /// Follows a land that is away to the new map that `rules` have for it.
    pub(crate) fn take_new_map(&mut self, land: LandId, rules: &Rules) {
        self.clear(land);
        self.shared.camps.replace(land, &mut self.all, rules);
        self.shared.router.roadmaps.restart(land, rules);
    }

    /// Whether the terrain of a land holds roadmaps that its config does not call for.
    pub(crate) fn has_own_roadmaps(&self, land: LandId) -> bool {
        self.shared.router.roadmaps.has_any(land)
    }

    /// Adds an enemy with a brain. The session must have room.
    fn spawn_with_brain(
        &mut self,
        kind: KindId,
        land: LandId,
        pos: Vec2,
        ctx: &TickContext,
    ) -> &mut Enemy {
        let id = self.spawn(kind, land, pos, ctx.rules);
        let enemy = self.get_mut(id).expect("the session had room");
        (enemy.has_brain, enemy.brain.heard_until) = (true, ctx.tick);
        enemy
    }

    /// Lists grow with the head count and ahead of need, so that a steady fight never allocates.
    /// The spare half is for corpses, whose places are filled while they still lie there.
    fn reserve(&mut self) {
        let heads = self.shared.crowd.most_heads();
        if self.all.capacity() < (heads + heads / 2 + 4).min(MAX_ENEMIES) {
            let room = (2 * heads + 4).min(MAX_ENEMIES);
            self.all.reserve_exact(room.saturating_sub(self.all.len()));
            self.resolving.reserve(heads);
            self.shared.router.reserve(room);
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
pub(crate) fn act(enemies: &mut Enemies, players: &Players, ctx: &mut TickContext) {
    enemies.shared.party.refresh(players);
    enemies.shared.tokens.expire(ctx);
    camps::populate(enemies, ctx);
    reinforcements::buy(enemies, ctx);

    let Enemies { all, bolts, shared, resolving, has_lost_any, .. } = enemies;
    resolving.clear();
    let mut at = 0;
    all.retain_mut(|enemy| {
        if enemy.is_alive() {
            enemy.follow_orders(shared, players, ctx);
            enemy.think(shared, players, ctx);
            enemy.advance(&mut shared.crowd, ctx);
        }
        resolving.extend(enemy.resolves_on(ctx.tick).then_some(at));
        let stays = enemy.corpse.is_none_or(|corpse| ctx.tick < corpse.end);
        at += usize::from(stays);
        *has_lost_any |= !stays;
        stays
    });
    shared.router.serve(all, &shared.party, ctx);

    for &at in &*resolving {
        bolts.release(&all[at], shared, ctx);
    }
    bolts.fly(&shared.party, players, ctx);
}

/// The next id that `rows` lacks, and its place among them. The count wraps, so it never runs out.
fn take_id<T>(next: &mut u32, rows: &[T], id_of: impl Fn(&T) -> u32) -> (u32, usize) {
    loop {
        let id = std::mem::replace(next, next.wrapping_add(1));
        if let Err(place) = rows.binary_search_by_key(&id, &id_of) {
            return (id, place);
        }
    }
}
