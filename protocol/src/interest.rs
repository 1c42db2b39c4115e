//! Which part of a session a client is sent.

use std::sync::Arc;

use crate::{
    Body, EnemyId, Event, LandId, LandMap, PlayerId, PlayerState, PlayerStatus, Point, Tick, Vec2,
    View,
};

/// On a large land, clients in one square of this side share their frames. Lengths are in units.
const CELL: f64 = 32.0;
/// How far a client can stray from its cell before it changes, and a body from the area before it
/// is dropped. So neither flickers at an edge.
const MARGIN: f64 = 8.0;
/// How often the place of an ally outside the area is brought up to date.
const FAR_ALLY_TICKS: Tick = 100;

/// A land, or an area of one. A client is sent all that is in it, and of the rest only its allies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interest(Option<Area>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Area {
    land: LandId,
    /// In the steps of a [`Point`], and along each axis.
    centre: Point,
    reach: u32,
}

impl Area {
    fn holds(self, land: LandId, pos: Point, margin: f64) -> bool {
        let away = pos.x.abs_diff(self.centre.x).max(pos.y.abs_diff(self.centre.y));
        land == self.land && away <= self.reach.saturating_add(Point::steps(margin) as u32)
    }
}

impl Interest {
    /// Every land, whole.
    pub const EVERYTHING: Self = Self(None);

    /// This interest if it still suits a client at `pos` on `land`, and otherwise one that does. It
    /// holds all within `radius`, and the whole of a land that is at most twice that across.
    pub fn following(self, land: LandId, map: &LandMap, pos: Vec2, radius: f64) -> Self {
        if map.size.x.max(map.size.y) <= 2.0 * radius {
            return Self(Some(Area { land, centre: Point::default(), reach: u32::MAX }));
        }
        let middle = |at: f64| ((at / CELL).floor() + 0.5) * CELL;
        let reach = Point::steps(CELL / 2.0 + MARGIN + radius) as u32;
        let suits = |area: &Area| {
            area.reach == reach
                && Area { reach: 0, ..*area }.holds(land, pos.into(), CELL / 2.0 + MARGIN)
        };
        let centre = Vec2::new(middle(pos.x), middle(pos.y)).into();
        Self(self.0.filter(suits).or(Some(Area { land, centre, reach })))
    }

    /// The part of `view` for a client that was last sent `held`.
    pub fn select(self, view: &Arc<View>, held: &View) -> Arc<View> {
        let Some(area) = self.0 else { return view.clone() };
        let is_near = |land, pos| area.holds(land, pos, 0.0);
        let is_all_near = view.players.iter().all(|body| is_near(body.status.land, body.pos))
            && view.enemies.iter().all(|body| is_near(body.status.land, body.pos))
            && view.bolts.iter().all(|body| is_near(body.status.land, body.pos))
            && view.nodes.iter().all(|node| is_near(node.land, node.pos));
        if is_all_near {
            return view.clone();
        }
        let players = view.players.iter().map(|body| match is_near(body.status.land, body.pos) {
            true => *body,
            false => far_ally(body, view.tick, held),
        });
        let enemies = view.enemies.iter().filter(|body| {
            area.holds(body.status.land, body.pos, MARGIN)
                && (is_near(body.status.land, body.pos) || held.enemy(body.id).is_some())
        });
        // A bolt flies straight and a node stays put, so neither can flicker.
        let bolts = view.bolts.iter().filter(|body| is_near(body.status.land, body.pos));
        let nodes = view.nodes.iter().filter(|node| is_near(node.land, node.pos));
        Arc::new(View {
            tick: view.tick,
            players: players.collect(),
            enemies: enemies.copied().collect(),
            bolts: bolts.copied().collect(),
            nodes: nodes.copied().collect(),
            stocks: view.stocks.clone(),
        })
    }

    /// Whether a client that was last sent `held` is told of `event`, which led to `view`. Only
    /// blows that are known to be far away are left out.
    pub(crate) fn covers(self, event: &Event, view: &View, held: &View) -> bool {
        let Some(area) = self.0 else { return true };
        let has_player = |id: PlayerId| {
            view.player(id).is_none_or(|body| area.holds(body.status.land, body.pos, 0.0))
        };
        let has_enemy = |id: EnemyId| {
            view.enemy(id).is_none_or(|body| area.holds(body.status.land, body.pos, 0.0))
                || held.enemy(id).is_some()
        };
        match *event {
            Event::Telegraph { enemy, target: player, .. }
            | Event::EnemyHit { enemy, by: player, .. }
            | Event::PlayerHit { by: enemy, player, .. } => has_player(player) || has_enemy(enemy),
            Event::Staggered { enemy } | Event::EnemyDied { enemy } => has_enemy(enemy),
            Event::Knockback { player, .. } | Event::LateDashHit { player } => has_player(player),
            _ => true,
        }
    }
}

/// What a list of the party and a marker need: health, land and a recent place, but no swings.
fn far_ally(
    body: &Body<PlayerId, PlayerStatus>,
    tick: Tick,
    held: &View,
) -> Body<PlayerId, PlayerStatus> {
    let status = match body.status.state {
        PlayerState::Downed | PlayerState::Reviving => body.status,
        _ => PlayerStatus { state: PlayerState::Idle, span: None, aim: None, ..body.status },
    };
    // Allies take turns, which keeps the frames of one size.
    let period = |tick: Tick| (tick + Tick::from(body.id.0) * 7) / FAR_ALLY_TICKS;
    let is_recent = |last: &&Body<_, PlayerStatus>| {
        last.status.land == status.land && period(held.tick) == period(tick)
    };
    Body { status, ..*held.player(body.id).filter(is_recent).unwrap_or(body) }
}
