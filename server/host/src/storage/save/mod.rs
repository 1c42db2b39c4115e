//! What outlasts the process: gear, materials and saved properties, the bans, parties and parcels.
//!
//! ```text
//! sim thread, console --edits--> Save --a snapshot every 3 s, or when awaited--> SaveFile
//! ```
//!
//! The contents are persistent collections, so a snapshot takes constant time. The lock is held for
//! a snapshot or for one edit, and never while anything is read, serialised, written or logged.

mod file;
mod format;
mod parcel;
mod property;
mod record;
mod tag;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

use crate::storage::limits::{MAX_SAVE_BYTES, MAX_SAVED_PLAYERS};

pub(crate) use file::FILE_NAME;
pub use file::SaveFile;
pub use format::{Contents, FIRST_PARTY_SESSION, FormatError};
pub use parcel::Parcel;
pub use property::{Properties, SavedProperty};
pub(crate) use record::KeyUse;
pub use record::{Bans, Materials, PlayerKey, Record, Records};
pub use tag::{Tag, TagError};

/// The save in memory. Clones are the same save. It reaches a disk only through a [`SaveFile`].
#[derive(Clone, Default)]
pub struct Save(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// The state has become dirty, or is closing.
    changed: Condvar,
    is_full: AtomicBool,
}

#[derive(Default)]
struct State {
    contents: Contents,
    is_dirty: bool,
    is_being_written: bool,
    /// Whether a [`SaveFile`] will write it.
    has_writer: bool,
    is_closing: bool,
    /// Those who wait for the next write, to hear why it failed, if it did.
    waiters: Vec<oneshot::Sender<Option<String>>>,
    /// The size of the file as last read or written.
    bytes: usize,
    /// Why the last write failed.
    fault: Option<String>,
}

impl Save {
    /// A save that starts with `contents`.
    pub fn new(contents: Contents) -> Self {
        Self::of_size(contents, 0)
    }

    fn of_size(contents: Contents, bytes: usize) -> Self {
        let save = Self::default();
        *save.lock() = State { contents, bytes, ..State::default() };
        save.update_is_full(save.lock());
        save
    }

    /// Looks at a snapshot of what it holds. However long that takes, it holds up nobody.
    pub fn read<T>(&self, look: impl FnOnce(&Contents) -> T) -> T {
        let snapshot = self.lock().contents.clone();
        look(&snapshot)
    }

    /// Whether new players have to be turned away, so that those it holds have room to grow.
    pub fn is_full(&self) -> bool {
        self.0.is_full.load(Ordering::Relaxed)
    }

    /// Why the file is behind, if its last write failed.
    pub fn fault(&self) -> Option<String> {
        self.lock().fault.clone()
    }

    /// Ready when all that it holds now is on disk, or with the reason why it is not.
    pub(crate) async fn written(&self) -> Result<(), String> {
        let (waiter, fault) = oneshot::channel();
        {
            let mut state = self.lock();
            if !state.has_writer || !(state.is_dirty || state.is_being_written) {
                return state.fault.clone().map_or(Ok(()), Err);
            }
            state.is_dirty = true;
            state.waiters.push(waiter);
            self.0.changed.notify_one();
        }
        fault.await.unwrap_or_else(|_| Some("the host has stopped".into())).map_or(Ok(()), Err)
    }

    pub(crate) fn records(&self, session: usize) -> Records {
        self.read(|contents| contents.sessions.get(&session).cloned().unwrap_or_default())
    }

    /// All of `change` goes into one write of the file. It runs under the lock, so keep it short.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut Contents)) {
        let mut state = self.lock();
        change(&mut state.contents);
        if !std::mem::replace(&mut state.is_dirty, true) {
            self.0.changed.notify_one();
        }
        self.update_is_full(state);
    }

    fn update_is_full(&self, state: MutexGuard<State>) {
        let is_full = state.contents.players() + state.contents.parcels.len() >= MAX_SAVED_PLAYERS
            || state.bytes >= MAX_SAVE_BYTES / 2;
        let was_full = self.0.is_full.swap(is_full, Ordering::Relaxed);
        drop(state);
        if is_full && !was_full {
            tracing::warn!("the save is full; new players are refused until `forget` makes room");
        }
    }

    /// Each record is replaced whole, so a panic elsewhere leaves the contents fit to write.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
