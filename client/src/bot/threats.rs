//! The attacks and hazards that a bot has had time to notice, and the way out of them.

use std::f64::consts::TAU;

use tidehost_protocol::{Area, AreaShape, EnemyId, EnemyPhase, Point, Tick, Vec2};
use tidehost_sim::{shape, timeline};

use super::navigator::is_by_a_gate;
use crate::{Client, Hazard};

/// What a person needs to see a telegraph and press a key.
const REACTION_TICKS: f64 = 25.0;
/// How far outside an area counts as safe, given that the host's idea of the bot lags.
const MARGIN: f64 = 0.45;
const WAYS_OUT: u8 = 16;
/// Attacks from farther off than this, beyond their own length, cannot matter.
const NEAR: f64 = 6.0;
/// A bolt is still on its way for about this long after its attack ends.
const FLIGHT_TICKS: Tick = 70;

struct Threat {
    /// The enemy's, or the hazard's own.
    enemy: EnemyId,
    area: Area,
    /// When the bot can first act on it.
    noticed: f64,
    resolves: Tick,
    /// The last tick on which it can hurt.
    lasts: Tick,
}

/// What to do about the threats.
pub(super) enum Escape {
    Walk(Vec2),
    Dash(Vec2),
}

#[derive(Default)]
pub(super) struct Threats {
    seen: Vec<Threat>,
}

impl Threats {
    /// Reads the newest view, which also holds the telegraphs that began before the bot joined.
    pub(super) fn look(&mut self, client: &Client) {
        let (view, me) = (client.view(), client.me());
        self.seen.retain(|threat| {
            let is_announced =
                view.enemy(threat.enemy).is_some_and(|e| e.status.area == Some(threat.area))
                    || client.hazards().any(|hazard| hazard.id == threat.enemy);
            client.tick() <= threat.lasts && (is_announced || view.tick + 3 >= threat.resolves)
        });
        for enemy in view.enemies.iter().filter(|enemy| enemy.status.land == me.land) {
            let (Some(area), Some(span)) = (enemy.status.area, enemy.status.span) else { continue };
            let is_known = || self.seen.iter().any(|t| t.enemy == enemy.id && t.area == area);
            if is_known() || shape::gap(area, me.pos) > NEAR {
                continue;
            }
            let kind = &client.rulebook().kinds[enemy.status.kind.index()];
            let is_warning = enemy.status.phase == EnemyPhase::Telegraph;
            let to_come = is_warning.then(|| kind.active_ticks_of(enemy.status.attack));
            let resolves = span.end.saturating_add(to_come.unwrap_or(0));
            let is_shot = matches!(area.shape, AreaShape::Lane { radius, .. } if Point::units(radius.into()) < 1.0);
            let lasts = resolves.saturating_add(if is_shot { FLIGHT_TICKS } else { 0 });
            let noticed = client.clock() + REACTION_TICKS;
            self.seen.push(Threat { enemy: enemy.id, area, noticed, resolves, lasts });
        }
        for Hazard { id: enemy, area, span, .. } in client.hazards() {
            if shape::gap(area, me.pos) <= NEAR && self.seen.iter().all(|it| it.enemy != enemy) {
                let noticed = client.clock() + REACTION_TICKS;
                self.seen.push(Threat {
                    enemy,
                    area,
                    noticed,
                    resolves: span.end,
                    lasts: span.end,
                });
            }
        }
    }

    /// Whether `pos` is outside everything noticed.
    pub(super) fn is_safe(&self, client: &Client, pos: Vec2) -> bool {
        self.noticed(client).all(|threat| shape::gap(threat.area, pos) > MARGIN)
    }

    /// None if the bot is safe where it stands.
    pub(super) fn escape(&self, client: &Client, toward: Vec2) -> Option<Escape> {
        let (pos, rules) = (client.me().pos, client.rulebook().player);
        let over_me = self.noticed(client).filter(|threat| shape::gap(threat.area, pos) <= MARGIN);
        let soonest = over_me.map(|threat| threat.resolves).min()?;

        // A step counts only once its pose has reached the host.
        let lag_s = client.round_trip().as_secs_f64() / 2.0 + 0.05;
        let time_s = (soonest as f64 - client.clock()) * tidehost_sim::TICK_S - lag_s;
        let best = |distance: f64| {
            let ways = (0..WAYS_OUT)
                .map(|way| Vec2::from_radians(f64::from(way) * TAU / f64::from(WAYS_OUT)));
            let scored = ways.map(|way| {
                let end = client.terrain().slide(pos, way * distance, rules.radius);
                (way, self.room(client, end), 0.05 * way.dot(toward))
            });
            scored.max_by(|a, b| (a.1 + a.2).total_cmp(&(b.1 + b.2))).expect("there are ways")
        };
        let (walk, room, _) = best((rules.speed * time_s).clamp(0.3, 2.5));
        if room > 0.15 || !client.can_dash() {
            return Some(Escape::Walk(walk));
        }
        Some(Escape::Dash(best(timeline::dash_distance(&rules.dash)).0))
    }

    /// How far `pos` is from danger, up to a unit. Inside an area, nearer its edge is better.
    fn room(&self, client: &Client, pos: Vec2) -> f64 {
        let from_area = |threat: &Threat| match shape::gap(threat.area, pos) {
            0.0 => -1.0 / (1.0 + threat.area.origin.to_vec2().distance(pos)),
            gap => gap,
        };
        let room = self.noticed(client).map(from_area).fold(1.0, f64::min);
        if is_by_a_gate(client, pos) { room - 1.0 } else { room }
    }

    fn noticed(&self, client: &Client) -> impl Iterator<Item = &Threat> {
        self.seen.iter().filter(|threat| threat.noticed <= client.clock())
    }
}
