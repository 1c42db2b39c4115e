//! The things that are open, by numbers that are never used twice.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use crate::boundary::{Fault, TidehostResult};

/// All kinds share it, so that a handle of one is never taken for another's.
static NEXT: AtomicU64 = AtomicU64::new(1);

/// Calls share it, so a slow one holds up no other. Closing waits for them all, and empties it.
type Slot<T> = Arc<RwLock<Option<T>>>;

pub(crate) struct Handles<T> {
    kind: &'static str,
    open: Mutex<BTreeMap<u64, Slot<T>>>,
}

impl<T> Handles<T> {
    pub(crate) const fn new(kind: &'static str) -> Self {
        Self { kind, open: Mutex::new(BTreeMap::new()) }
    }

    pub(crate) fn open(&self, thing: T) -> u64 {
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&self.open).insert(id, Arc::new(RwLock::new(Some(thing))));
        id
    }

    pub(crate) fn with<R>(
        &self,
        id: u64,
        call: impl FnOnce(&T) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let slot = lock(&self.open).get(&id).cloned().ok_or_else(|| self.stale())?;
        let thing = slot.read().unwrap_or_else(PoisonError::into_inner);
        call(thing.as_ref().ok_or_else(|| self.stale())?)
    }

    pub(crate) fn close(&self, id: u64) -> Result<T, Fault> {
        let slot = lock(&self.open).remove(&id);
        slot.and_then(empty).ok_or_else(|| self.stale())
    }

    pub(crate) fn close_all(&self) -> Vec<T> {
        let slots = std::mem::take(&mut *lock(&self.open));
        slots.into_values().filter_map(empty).collect()
    }

    fn stale(&self) -> Fault {
        TidehostResult::StaleHandle.because(format_args!("this {} is not open", self.kind))
    }
}

fn empty<T>(slot: Slot<T>) -> Option<T> {
    slot.write().unwrap_or_else(PoisonError::into_inner).take()
}

/// After a panic has been reported, things can still be closed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    /// A game reads its host's invite in each frame, while another thread waits for a relay.
    #[test]
    fn a_call_does_not_wait_for_a_slow_one_on_the_same_handle() {
        static THINGS: Handles<()> = Handles::new("thing");
        let (id, (done, is_done)) = (THINGS.open(()), mpsc::channel());
        let overlapped = THINGS.with(id, |_| {
            std::thread::spawn(move || THINGS.with(id, |_| Ok(done.send(()))));
            Ok(is_done.recv_timeout(Duration::from_secs(5)).is_ok())
        });
        assert!(matches!(overlapped, Ok(true)));
    }
}
