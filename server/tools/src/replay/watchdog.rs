//! Work on a recording that may be forged, on a thread that is given up if it takes too much.
//!
//! The rules trust their state, so a forged snapshot can make them loop or ask for any amount of
//! memory. A failed allocation would abort with no word of the cause.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use crate::limits::{MAX_RERUN_BYTES, RERUN_TIMEOUT};

/// How often the worker is checked. Counting these, and not the clock, lets a suspend pass.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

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
pub struct Heartbeat<R>(R, SyncSender<()>);

impl<R: Read> Read for Heartbeat<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let _ = self.1.try_send(());
        self.0.read(buffer)
    }
}

pub fn with_watchdog<R: Send + 'static, T: Send + 'static>(
    source: R,
    work: impl FnOnce(Heartbeat<R>) -> T + Send + 'static,
) -> Result<T, Abandoned> {
    with_timeout(RERUN_TIMEOUT, source, work)
}

fn with_timeout<R: Send + 'static, T: Send + 'static>(
    timeout: Duration,
    source: R,
    work: impl FnOnce(Heartbeat<R>) -> T + Send + 'static,
) -> Result<T, Abandoned> {
    let ((beat, beats), is_spent) = (mpsc::sync_channel(1), Arc::<AtomicBool>::default());
    let flag = is_spent.clone();
    let worker = std::thread::spawn(move || {
        limit_memory(MAX_RERUN_BYTES, flag);
        // This sender outlasts the source, which the work may drop early.
        work(Heartbeat(source, beat.clone()))
    });
    let mut silence = Duration::ZERO;
    loop {
        silence = match beats.recv_timeout(POLL_INTERVAL) {
            Ok(()) => Duration::ZERO,
            Err(RecvTimeoutError::Disconnected) => return worker.join().or(Err(Abandoned::Panic)),
            Err(_) if is_spent.load(Relaxed) => return Err(Abandoned::Memory),
            Err(_) if silence >= timeout => return Err(Abandoned::Time),
            Err(_) => silence + POLL_INTERVAL,
        };
    }
}

thread_local! {
    /// The bytes that this thread may still take, and the flag to raise when it wants more.
    static BUDGET: Cell<Option<(usize, &'static AtomicBool)>> = const { Cell::new(None) };
}

/// The system's allocator. A program that makes it the global one has its reruns held to a cap.
pub struct LimitedAllocator;

/// From now on, this thread raises `is_spent` and stops for good rather than hold `bytes` more.
fn limit_memory(bytes: usize, is_spent: Arc<AtomicBool>) {
    // The allocator runs until the thread's very end, so the flag has to outlive it.
    BUDGET.set(Some((bytes, Box::leak(Box::new(is_spent)))));
}

#[inline]
fn account(given_back: usize, taken: usize) {
    let Some((left, is_spent)) = BUDGET.get() else { return };
    match left.saturating_add(given_back).checked_sub(taken) {
        Some(left) => BUDGET.set(Some((left, is_spent))),
        None => halt(is_spent),
    }
}

/// An allocator must not unwind.
#[cold]
fn halt(is_spent: &AtomicBool) -> ! {
    is_spent.store(true, Relaxed);
    loop {
        std::thread::sleep(Duration::MAX);
    }
}

// SAFETY: every call that returns has gone to the system allocator unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for LimitedAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        account(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        account(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        account(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        account(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[global_allocator]
    static ALLOCATOR: LimitedAllocator = LimitedAllocator;

    /// Untouched, so that it costs the test nothing.
    fn room(bytes: usize) -> Vec<u8> {
        black_box(Vec::with_capacity(bytes))
    }

    #[test]
    fn work_is_held_to_what_it_has_at_once() {
        let third = MAX_RERUN_BYTES / 3;
        assert_eq!(with_watchdog((), move |_| (0..9).for_each(|_| drop(room(third)))), Ok(()));
        assert_eq!(with_watchdog((), move |_| [third; 4].map(room).len()), Err(Abandoned::Memory));
        assert_eq!(
            with_watchdog((), |_| room(1).reserve(isize::MAX as usize)),
            Err(Abandoned::Memory)
        );
    }

    #[test]
    fn work_that_hangs_or_panics_is_given_up() {
        let (_held, never) = mpsc::channel::<()>();
        assert_eq!(with_timeout(POLL_INTERVAL, (), move |_| never.recv()), Err(Abandoned::Time));
        assert_eq!(with_watchdog((), |_| panic!("forged")), Err::<(), _>(Abandoned::Panic));
    }
}
