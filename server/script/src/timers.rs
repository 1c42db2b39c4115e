//! A script's timers. Their clock runs only while somebody plays.

use std::collections::BTreeMap;

use mlua::Function;
use tidehost_protocol::Tick;

use crate::limits::MAX_TIMERS;

pub(crate) type TimerId = u64;

#[derive(Default)]
pub(crate) struct Timers {
    /// By when they are due, and then in the order in which they were set.
    queue: BTreeMap<(Tick, TimerId), Timer>,
    due: BTreeMap<TimerId, Tick>,
    last_id: TimerId,
    /// When the first in the queue is due. Every tick asks, and the queue is seldom in the cache.
    next_due: Option<Tick>,
}

struct Timer {
    function: Function,
    period: Option<Tick>,
}

impl Timers {
    /// None if there are too many.
    pub(crate) fn set(
        &mut self,
        due: Tick,
        period: Option<Tick>,
        function: Function,
    ) -> Option<TimerId> {
        (self.queue.len() < MAX_TIMERS).then(|| {
            self.last_id += 1;
            self.insert(due, self.last_id, Timer { function, period });
            self.last_id
        })
    }

    pub(crate) fn cancel(&mut self, id: TimerId) {
        self.remove(id);
    }

    pub(crate) fn is_any_due(&self, now: Tick) -> bool {
        self.next_due.is_some_and(|due| due <= now)
    }

    /// The one that has been due for longest. One that repeats does not make up rounds it missed.
    pub(crate) fn take_due(&mut self, now: Tick) -> Option<(TimerId, Function)> {
        let &(due, id) = self.queue.keys().next().filter(|&&(due, _)| due <= now)?;
        let timer = self.remove(id)?;
        let function = timer.function.clone();
        if let Some(period) = timer.period {
            self.insert(now + period - (now - due) % period, id, timer);
        }
        Some((id, function))
    }

    fn insert(&mut self, due: Tick, id: TimerId, timer: Timer) {
        self.queue.insert((due, id), timer);
        self.due.insert(id, due);
        self.next_due = Some(self.next_due.map_or(due, |next| next.min(due)));
    }

    fn remove(&mut self, id: TimerId) -> Option<Timer> {
        let timer = self.queue.remove(&(self.due.remove(&id)?, id));
        self.next_due = self.queue.keys().next().map(|&(due, _)| due);
        timer
    }
}
