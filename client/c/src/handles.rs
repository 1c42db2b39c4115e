//! The things that are open, by numbers that are never used twice.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::boundary::{Fault, TidehostResult};

/// All kinds share it, so that a handle of one is never taken for another's.
static NEXT: AtomicU64 = AtomicU64::new(1);

/// Closing empties it, which waits for a call that another thread is in the middle of.
type Slot<T> = Arc<Mutex<Option<T>>>;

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
        lock(&self.open).insert(id, Arc::new(Mutex::new(Some(thing))));
        id
    }

    pub(crate) fn with<R>(
        &self,
        id: u64,
        call: impl FnOnce(&mut T) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let slot = lock(&self.open).get(&id).cloned().ok_or_else(|| self.stale())?;
        call(lock(&slot).as_mut().ok_or_else(|| self.stale())?)
    }

    pub(crate) fn close(&self, id: u64) -> Result<T, Fault> {
        let slot = lock(&self.open).remove(&id);
        slot.and_then(|slot| lock(&slot).take()).ok_or_else(|| self.stale())
    }

    pub(crate) fn close_all(&self) -> Vec<T> {
        let slots = std::mem::take(&mut *lock(&self.open));
        slots.values().filter_map(|slot| lock(slot).take()).collect()
    }

    fn stale(&self) -> Fault {
        TidehostResult::StaleHandle.because(format_args!("this {} is not open", self.kind))
    }
}

/// After a panic has been reported, things can still be closed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
