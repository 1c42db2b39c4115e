//! A test's way behind a running session: it sets scenes, and remembers what the host saw.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use tidehost_host::session::SessionHooks;
use tidehost_protocol::{TimedEvent, View};
use tidehost_sim::World;

/// Far more than a frame can be under way.
const KEPT_VIEWS: usize = 300;

type Cue = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Default)]
pub(crate) struct Notes {
    /// For the next tick.
    pub cues: Vec<Cue>,
    /// Oldest first.
    pub views: VecDeque<View>,
    pub events: Vec<TimedEvent>,
}

#[derive(Clone, Default)]
pub(crate) struct Backstage(Arc<Mutex<Notes>>);

impl Backstage {
    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.0.lock().expect("no cue panicked")
    }
}

impl SessionHooks for Backstage {
    fn before_tick(&mut self, world: &mut World) {
        self.notes().cues.drain(..).for_each(|cue| cue(world));
    }

    fn after_tick(&mut self, world: &World) {
        let (mut notes, tick) = (self.notes(), world.view().tick);
        if notes.views.len() == KEPT_VIEWS {
            notes.views.pop_front();
        }
        notes.views.push_back(world.view().clone());
        notes.events.extend(world.events().iter().map(|&event| TimedEvent { tick, event }));
    }
}
