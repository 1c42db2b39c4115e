//! A synthetic fight with no rules: 64 players and 512 enemies, two thirds of them on smooth
//! curves at 2 to 6 u/s, with swings, telegraphs, deaths and spawns.

use std::f64::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use tidehost_protocol::*;

const PLAYERS: u32 = 64;
const ENEMIES: usize = 512;
const SIDE: f64 = 100.0;
const TICK_S: f64 = 1.0 / TICKS_PER_S as f64;

struct Walker<Id, Status> {
    body: Body<Id, Status>,
    pos: Vec2,
    radians: f64,
    radians_per_s: f64,
    speed: f64,
}

impl<Id: Default, Status: Default> Walker<Id, Status> {
    fn new(id: Id, rng: &mut Rng) -> Self {
        Self {
            body: Body { id, ..Body::default() },
            pos: Vec2::new(rng.f64(), rng.f64()) * SIDE,
            radians: rng.f64() * TAU,
            radians_per_s: rng.f64() * 3.0 - 1.5,
            speed: if rng.u8(..3) == 0 { 0.0 } else { 2.0 + 4.0 * rng.f64() },
        }
    }

    fn walk(&mut self) {
        if self.speed > 0.0 {
            self.radians += self.radians_per_s * TICK_S;
            self.pos += Vec2::from_radians(self.radians) * (self.speed * TICK_S);
        }
        self.body.pos = self.pos.into();
        self.body.facing = Angle::from_radians(self.radians).into();
    }
}

pub struct Horde {
    /// How many enemies it keeps up.
    pub head_count: usize,
    tick: Tick,
    rng: Rng,
    players: Vec<Walker<PlayerId, PlayerStatus>>,
    enemies: Vec<Walker<EnemyId, EnemyStatus>>,
    next_enemy: u32,
}

impl Horde {
    pub fn new(seed: u64, tick: Tick) -> Self {
        let mut rng = Rng::with_seed(seed);
        let players = (0..PLAYERS).map(|id| Walker::new(PlayerId(id), &mut rng)).collect();
        Self { head_count: ENEMIES, tick, rng, players, enemies: Vec::new(), next_enemy: 0 }
    }

    /// Runs one tick.
    pub fn step(&mut self) -> (Arc<View>, Vec<TimedEvent>) {
        self.tick += 1;
        let (tick, mut events) = (self.tick, Vec::new());
        self.swing(&mut events);
        self.attack(&mut events);
        while self.enemies.len() < self.head_count {
            self.enemies.push(Walker::new(EnemyId(self.next_enemy), &mut self.rng));
            self.next_enemy += 1;
        }
        self.players.iter_mut().for_each(Walker::walk);
        self.enemies.iter_mut().for_each(Walker::walk);

        let view = View {
            tick,
            players: self.players.iter().map(|walker| walker.body).collect(),
            enemies: self.enemies.iter().map(|walker| walker.body).collect(),
            ..View::default()
        };
        (Arc::new(view), events.into_iter().map(|event| TimedEvent { tick, event }).collect())
    }

    /// Each player swings about once a second and always hits. One hit in four kills.
    fn swing(&mut self, events: &mut Vec<Event>) {
        for Walker { body: Body { id, status, .. }, .. } in &mut self.players {
            let is_over = status.span.is_some_and(|span| span.end <= self.tick);
            let (state, ticks) = match status.state {
                PlayerState::Idle if self.rng.u8(..60) == 0 => (PlayerState::Windup, Some(10)),
                PlayerState::Windup if is_over => (PlayerState::Active, Some(10)),
                PlayerState::Active if is_over => (PlayerState::Recovery, Some(20)),
                PlayerState::Recovery if is_over => (PlayerState::Idle, None),
                _ => continue,
            };
            (status.state, status.span) = (state, ticks.map(|ticks| Span::new(self.tick, ticks)));
            if state == PlayerState::Recovery {
                let at = self.rng.usize(..self.enemies.len());
                let (enemy, swing_id) = (self.enemies[at].body.id, self.rng.u16(..250));
                events.push(Event::EnemyHit { enemy, by: *id, swing_id, damage: 28 });
                if self.rng.u8(..4) == 0 {
                    self.enemies.remove(at);
                    events.push(Event::EnemyDied { enemy });
                }
            }
        }
    }

    /// Each enemy that stands attacks about once in five seconds.
    fn attack(&mut self, events: &mut Vec<Event>) {
        for enemy in self.enemies.iter_mut().filter(|enemy| enemy.speed == 0.0) {
            let status = &mut enemy.body.status;
            let is_over = status.span.is_some_and(|span| span.end <= self.tick);
            let area = Area {
                origin: enemy.body.pos,
                aim: Angle::from_radians(enemy.radians),
                shape: AreaShape::Sector { range: 72, half_arc: Angle(8192) },
            };
            let (phase, ticks, shown) = match status.phase {
                EnemyPhase::Idle if self.rng.u16(..400) == 0 => {
                    events.push(Event::Telegraph {
                        attack: 0,
                        enemy: enemy.body.id,
                        target: PlayerId(self.rng.u32(..PLAYERS)),
                        warning_ticks: 40,
                        active_ticks: 10,
                        area,
                    });
                    (EnemyPhase::Telegraph, Some(40), Some(area))
                }
                EnemyPhase::Telegraph if is_over => (EnemyPhase::Active, Some(10), Some(area)),
                EnemyPhase::Active if is_over => (EnemyPhase::Recovery, Some(50), None),
                EnemyPhase::Recovery if is_over => (EnemyPhase::Idle, None, None),
                _ => continue,
            };
            let span = ticks.map(|ticks| Span::new(self.tick, ticks));
            *status = EnemyStatus { phase, span, area: shown, ..*status };
        }
    }
}
