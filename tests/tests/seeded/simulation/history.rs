//! What the host did, refereed tick by tick, for the clients to be held to.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tidehost_host::session::{Session, SessionHooks};
use tidehost_host::storage::Order;
use tidehost_protocol::{EpochCause, Event, Fixtures, PlayerId, Tick, TimedEvent, View};
use tidehost_sim::{Rules, World};
use tidehost_tests::{Auditor, Verdict};

use super::referee::Referee;

/// How often each thing happened.
pub type Census = BTreeMap<String, u64>;

#[derive(Default)]
pub struct History {
    /// By tick.
    pub views: Vec<View>,
    pub events: Vec<TimedEvent>,
    pub rules: Option<Arc<Rules>>,
    pub fixtures: Fixtures,
    /// The first rule that was broken.
    pub foul: Option<String>,
    /// What happened outside the world.
    pub notes: Vec<&'static str>,
}

impl History {
    pub fn newest(&self) -> &View {
        self.views.last().expect("a tick has run")
    }

    pub fn events_through(&self, tick: Tick) -> usize {
        self.events.partition_point(|timed| timed.tick <= tick)
    }

    /// Whether `me` must have heard of this by `tick`. A blow can go untold if it fell on another
    /// land, or if the two have parted since.
    pub fn concerns(&self, timed: TimedEvent, me: PlayerId, tick: Tick) -> bool {
        self.views[timed.tick as usize..=tick as usize].iter().all(|view| {
            let land_of = |player| view.player(player).map(|body| body.status.land);
            let land = match timed.event {
                Event::Telegraph { target: player, .. }
                | Event::EnemyHit { by: player, .. }
                | Event::PlayerHit { player, .. }
                | Event::Knockback { player, .. }
                | Event::LateDashHit { player } => land_of(player),
                Event::Staggered { enemy } | Event::EnemyDied { enemy } => {
                    view.enemy(enemy).map(|body| body.status.land)
                }
                _ => None,
            };
            land.is_none() || land == land_of(me)
        })
    }

    pub fn count_into(&self, census: &mut Census) {
        let variant = |of: &dyn Debug| format!("{of:?}").split(' ').next().unwrap().to_owned();
        let events = self.events.iter().map(|timed| match timed.event {
            Event::Placed { placement, .. } => format!("Placed by {:?}", placement.cause),
            event => variant(&event),
        });
        for what in events.chain(self.notes.iter().map(|&note| note.to_owned())) {
            *census.entry(what).or_default() += 1;
        }
        *census.entry("ticks".into()).or_default() += self.views.len() as u64;
    }
}

#[derive(Clone, Default)]
pub struct SharedHistory(Arc<Mutex<History>>);

impl SharedHistory {
    pub fn lock(&self) -> MutexGuard<'_, History> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Historian {
    history: SharedHistory,
    auditor: Auditor,
    referee: Referee,
    /// Beyond the links that the product promises, a correction is no fault.
    may_correct: bool,
}

impl Historian {
    pub fn new(history: SharedHistory, may_correct: bool) -> Self {
        Self { history, may_correct, ..Self::default() }
    }

    fn judge(&mut self, world: &World) -> Verdict {
        let mut events = world.events().to_vec();
        events.retain(|event| {
            !matches!(event, Event::Placed { placement, .. }
                if self.may_correct && placement.cause == EpochCause::Correction)
        });
        self.referee.check(world, &events)?;
        self.auditor.after_tick(world)
    }
}

impl SessionHooks for Historian {
    fn on_order(&mut self, order: &Order) {
        self.referee.note_order(order);
        self.history
            .lock()
            .notes
            .extend(matches!(order, Order::SetMap { .. }).then_some("new maps"));
    }

    fn before_tick(&mut self, session: &mut Session) {
        self.auditor.before_tick(session.world());
    }

    fn after_tick(&mut self, world: &World) {
        let (tick, verdict) = (world.view().tick, self.judge(world));
        let mut history = self.history.lock();
        history.views.push(world.view().clone());
        history.events.extend(world.events().iter().map(|&event| TimedEvent { tick, event }));
        history.fixtures = world.fixtures().clone();
        let hazard_hits = std::mem::take(&mut self.referee.hazard_hits);
        history.notes.extend((0..hazard_hits).map(|_| "hits by a hazard"));
        history.rules = Some(world.rules().clone());
        if let Err(foul) = verdict {
            history.foul.get_or_insert(format!("on tick {tick}, {foul}"));
        }
    }
}
