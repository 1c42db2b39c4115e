//! Enemies: their bodies and phases.

mod attack;
mod brain;
mod camps;
mod orders;
mod wounds;

use tidehost_protocol::{EnemyId, EnemyPhase, EnemyStatus, KindId, LandId, Span, Tick, Vec2};

use attack::Telegraph;
pub(crate) use attack::propose_attacks;
use camps::{Muster, Post};
use orders::Orders;
pub(crate) use wounds::settle;

use crate::knockback::Shove;
use crate::player::Players;
use crate::world::Moment;
use crate::{Meter, Push, Rules};

pub(crate) struct Enemy {
    pub id: EnemyId,
    pub kind: KindId,
    pub land: LandId,
    pub pos: Vec2,
    /// A unit vector.
    pub facing: Vec2,
    pub hp: u32,
    pub meter: Meter,
    pub orders: Orders,
    pub has_brain: bool,
    post: Option<Post>,

    /// The attack under way, through its telegraph and its `active`.
    telegraph: Option<Telegraph>,
    recovery: Span,
    stagger: Span,
    /// How long the body stays in view.
    corpse: Option<Span>,
    /// The longest knockback that has not begun.
    shove: Option<Shove>,
    push: Push,
}

impl Enemy {
    pub(crate) fn is_alive(&self) -> bool {
        self.corpse.is_none()
    }

    pub(crate) fn status(&self, tick: Tick) -> EnemyStatus {
        let (phase, span) = self.phase(tick);
        let area = self.telegraph.map(|telegraph| telegraph.area);
        EnemyStatus { phase, span, area, land: self.land, kind: self.kind }
    }

    /// A recovery keeps running during a stagger, and what is left of it follows.
    fn phase(&self, tick: Tick) -> (EnemyPhase, Option<Span>) {
        match (self.corpse, &self.telegraph) {
            (Some(corpse), _) => (EnemyPhase::Dead, Some(corpse)),
            (_, Some(t)) if tick < t.warning.end => (EnemyPhase::Telegraph, Some(t.warning)),
            (_, Some(t)) => (EnemyPhase::Active, Some(t.active)),
            _ if tick < self.stagger.end => (EnemyPhase::Staggered, Some(self.stagger)),
            _ if tick < self.recovery.end => {
                let start = self.recovery.start.max(self.stagger.end);
                (EnemyPhase::Recovery, Some(Span { start, ..self.recovery }))
            }
            _ => (EnemyPhase::Idle, None),
        }
    }

    fn slide(&mut self, step: Vec2, rules: &Rules) {
        self.pos =
            rules.land(self.land).terrain.slide(self.pos, step, rules.kind(self.kind).radius);
    }
}

pub(crate) struct Enemies {
    /// On every land, by id.
    pub all: Vec<Enemy>,
    next_id: EnemyId,
    musters: Vec<Muster>,
}

impl Enemies {
    pub(crate) fn new(_rules: &Rules) -> Self {
        Self { all: Vec::new(), next_id: EnemyId(0), musters: Vec::new() }
    }

    pub(crate) fn get(&self, id: EnemyId) -> Option<&Enemy> {
        self.place(id).map(|at| &self.all[at])
    }

    pub(crate) fn get_mut(&mut self, id: EnemyId) -> Option<&mut Enemy> {
        self.place(id).map(|at| &mut self.all[at])
    }

    pub(crate) fn spawn(
        &mut self,
        kind: KindId,
        land: LandId,
        pos: Vec2,
        rules: &Rules,
    ) -> &mut Enemy {
        let id = self.next_id;
        self.next_id.0 += 1;
        self.all.push_mut(Enemy {
            id,
            kind,
            land,
            pos,
            facing: Vec2::new(-1.0, 0.0),
            hp: rules.kind(kind).hp,
            meter: Meter::default(),
            orders: Orders::default(),
            has_brain: false,
            post: None,
            telegraph: None,
            recovery: Span::default(),
            stagger: Span::default(),
            corpse: None,
            shove: None,
            push: Push::default(),
        })
    }

    /// Throws away everything on a land that has closed.
    pub(crate) fn clear(&mut self, land: LandId) {
        self.all.retain(|enemy| enemy.land != land);
        self.musters.retain(|muster| muster.land != land);
    }

    fn place(&self, id: EnemyId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |enemy| enemy.id).ok()
    }
}

/// Enemies decide and move.
pub(crate) fn act(enemies: &mut Enemies, players: &Players, now: &mut Moment) {
    enemies.all.retain(|enemy| enemy.corpse.is_none_or(|corpse| now.tick < corpse.end));
    for at in 0..enemies.all.len() {
        let enemy = &mut enemies.all[at];
        if !enemy.is_alive()
            && let Some(post) = enemy.post.take()
        {
            let land = enemy.land;
            enemies.vacate(land, post, now);
        }
    }
    enemies.muster(players, now);
    for enemy in enemies.all.iter_mut().filter(|enemy| enemy.is_alive()) {
        enemy.follow_orders(players, now);
        if enemy.has_brain && enemy.orders.walk_to.is_none() {
            enemy.think(players, now);
        }
        if let Some(step) = enemy.push.next() {
            enemy.slide(step, now.rules);
        }
    }
}
