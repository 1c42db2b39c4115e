//! Work on a recording that may be forged, on a thread that is given up if it takes too much.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::heap;
use crate::limits::{MAX_RERUN_BYTES, RERUN_PATIENCE};

/// How often the worker is looked in on. Counting these, and not the clock, lets a suspend pass.
const GLANCE: Duration = Duration::from_millis(20);

/// Why the work was given up. Its thread is left behind, so the process should end.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Abandoned {
    #[error("it takes over {} MiB to simulate, which is the limit", MAX_RERUN_BYTES >> 20)]
    Memory,
    #[error("a tick in it never ends")]
    Time,
    #[error("its figures cannot be worked out, so it may be forged")]
    Panic,
}

/// A source each read of which shows that the work goes on.
pub struct Attended<R>(R, SyncSender<()>);

impl<R: Read> Read for Attended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let _ = self.1.try_send(());
        self.0.read(buffer)
    }
}

pub fn attend<R: Send + 'static, T: Send + 'static>(
    source: R,
    work: impl FnOnce(Attended<R>) -> T + Send + 'static,
) -> Result<T, Abandoned> {
    attend_for(RERUN_PATIENCE, source, work)
}

fn attend_for<R: Send + 'static, T: Send + 'static>(
    patience: Duration,
    source: R,
    work: impl FnOnce(Attended<R>) -> T + Send + 'static,
) -> Result<T, Abandoned> {
    let ((beat, beats), is_spent) = (mpsc::sync_channel(1), Arc::<AtomicBool>::default());
    let flag = is_spent.clone();
    let worker = std::thread::spawn(move || {
        heap::ration(MAX_RERUN_BYTES, flag);
        // This sender outlasts the source, which the work may drop early.
        work(Attended(source, beat.clone()))
    });
    let mut silence = Duration::ZERO;
    loop {
        silence = match beats.recv_timeout(GLANCE) {
            Ok(()) => Duration::ZERO,
            Err(RecvTimeoutError::Disconnected) => return worker.join().or(Err(Abandoned::Panic)),
            Err(_) if is_spent.load(Relaxed) => return Err(Abandoned::Memory),
            Err(_) if silence >= patience => return Err(Abandoned::Time),
            Err(_) => silence + GLANCE,
        };
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[global_allocator]
    static HEAP: heap::RationedHeap = heap::RationedHeap;

    /// Untouched, so that it costs the test nothing.
    fn room(bytes: usize) -> Vec<u8> {
        black_box(Vec::with_capacity(bytes))
    }

    #[test]
    fn work_is_held_to_what_it_has_at_once() {
        let third = MAX_RERUN_BYTES / 3;
        assert_eq!(attend((), move |_| (0..9).for_each(|_| drop(room(third)))), Ok(()));
        assert_eq!(attend((), move |_| [third; 4].map(room).len()), Err(Abandoned::Memory));
        assert_eq!(attend((), |_| room(1).reserve(isize::MAX as usize)), Err(Abandoned::Memory));
    }

    #[test]
    fn work_that_hangs_or_panics_is_given_up() {
        let (_held, never) = mpsc::channel::<()>();
        assert_eq!(attend_for(GLANCE, (), move |_| never.recv()), Err(Abandoned::Time));
        assert_eq!(attend((), |_| panic!("forged")), Err::<(), _>(Abandoned::Panic));
    }
}
