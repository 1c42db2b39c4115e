//! What happens in a host's sessions, kept for a moment for a backend that follows along.
//!
//! All readers share one bounded list, and each has only its place in it. So a slow reader holds
//! nothing up and makes nothing grow: it finds that the list has moved on. While nobody reads,
//! nothing is noted.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use serde::Serialize;
use tidehost_protocol::{TICK_MS, Tick};
use tidehost_quic::now;

use super::happening::Happening;
use super::limits::{FEED_DEPTH, FEED_LINGER};
use crate::secrets::random;
use crate::storage::save::Tag;

/// A host's feed. Clones are the same.
#[derive(Clone, Default)]
pub(crate) struct Feed(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// Whether there is a log. Sessions ask this without the lock.
    is_followed: AtomicBool,
    log: Mutex<Option<Log>>,
}

/// An unbroken stretch of what happened.
struct Log {
    /// The place of the oldest entry.
    first: Cursor,
    entries: VecDeque<Arc<Entry>>,
    last_read: Instant,
}

#[derive(Serialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub happening: Happening,
    pub session: usize,
    pub party: Option<Tag>,
    at_ms: u64,
}

/// The place of the entry that a reader gets next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cursor {
    /// Tells one log from another, in this run of the host or in any other.
    log: u64,
    place: u64,
}

/// What a reader will never get.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Missed {
    Count(u64),
    /// Nothing was noted for a time.
    Unknown,
}

/// One session's way into the feed.
pub(super) struct Publisher {
    pub feed: Feed,
    pub session: usize,
    pub party: Option<Tag>,
}

impl Feed {
    /// The place of whatever happens next.
    pub(crate) fn end(&self) -> Cursor {
        self.with_log(|log| log.end())
    }

    /// At most `most` entries from `cursor` on, each with the cursor that follows it.
    pub(crate) fn read(
        &self,
        cursor: &mut Cursor,
        most: usize,
    ) -> (Option<Missed>, Vec<(Arc<Entry>, Cursor)>) {
        self.with_log(|log| {
            let missed = if cursor.log != log.first.log || cursor.place > log.end().place {
                Some(Missed::Unknown)
            } else {
                (cursor.place < log.first.place)
                    .then(|| Missed::Count(log.first.place - cursor.place))
            };
            if missed.is_some() {
                *cursor = log.first;
            }
            let entries = log.entries.range((cursor.place - log.first.place) as usize..).take(most);
            let advance = |entry: &Arc<Entry>| {
                cursor.place += 1;
                (entry.clone(), *cursor)
            };
            (missed, entries.map(advance).collect())
        })
    }

    fn with_log<T>(&self, read: impl FnOnce(&Log) -> T) -> T {
        let mut log = self.log();
        let log = log.get_or_insert_with(|| {
            let first = Cursor { log: u64::from_le_bytes(random()), place: 0 };
            Log { first, entries: VecDeque::new(), last_read: now() }
        });
        log.last_read = now();
        self.0.is_followed.store(true, Relaxed);
        read(log)
    }

    fn log(&self) -> MutexGuard<'_, Option<Log>> {
        self.0.log.lock().expect("nothing panics while it holds the feed")
    }
}

impl Log {
    fn end(&self) -> Cursor {
        Cursor { place: self.first.place + self.entries.len() as u64, ..self.first }
    }
}

impl Publisher {
    pub(super) fn is_followed(&self) -> bool {
        self.feed.0.is_followed.load(Relaxed)
    }

    pub(super) fn publish(&self, tick: Tick, happening: Happening) {
        let (session, party, at_ms) = (self.session, self.party.clone(), tick * TICK_MS);
        let entry = Arc::new(Entry { happening, session, party, at_ms });
        let mut log = self.feed.log();
        log.take_if(|log| now() > log.last_read + FEED_LINGER);
        let Some(log) = &mut *log else { return self.feed.0.is_followed.store(false, Relaxed) };
        if log.entries.len() == FEED_DEPTH {
            log.entries.pop_front();
            log.first.place += 1;
        }
        log.entries.push_back(entry);
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}-{}", self.log, self.place)
    }
}

impl FromStr for Cursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (log, place) = text.split_once('-').unwrap_or_default();
        Ok(Self { log: u64::from_str_radix(log, 16)?, place: place.parse()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_reader_that_is_slow_or_away_is_told_what_it_missed() {
        let feed = Feed::default();
        let publisher = Publisher { feed: feed.clone(), session: 0, party: None };
        let publish = |count| (0..count).for_each(|tick| publisher.publish(tick, Happening::Ended));
        assert!(!publisher.is_followed());

        let mut cursor = feed.end();
        publish(FEED_DEPTH as Tick + 7);
        let (missed, entries) = feed.read(&mut cursor, 2);
        assert_eq!(missed, Some(Missed::Count(7)));
        assert_eq!((entries[0].0.at_ms, entries[1].1), (7 * TICK_MS, cursor));
        assert_eq!(feed.read(&mut cursor, usize::MAX).1.len(), FEED_DEPTH - 2);

        tokio::time::advance(2 * FEED_LINGER).await;
        publish(1);
        assert!(!publisher.is_followed() && feed.log().is_none());
        assert_eq!(feed.read(&mut cursor, 2).0, Some(Missed::Unknown));
        publish(1);
        assert_eq!(feed.read(&mut cursor, 2).1.len(), 1);
    }
}
