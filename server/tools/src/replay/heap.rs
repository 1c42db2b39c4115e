//! A cap on one thread's memory. The rules trust their state, so a forged snapshot can make them ask
//! for any amount, and a failed allocation would abort with no word of the cause.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

thread_local! {
    /// The bytes that this thread may still take, and the flag to raise when it wants more.
    static RATION: Cell<Option<(usize, &'static AtomicBool)>> = const { Cell::new(None) };
}

/// The system's allocator. A program that makes it the global one has its reruns held to a cap.
pub struct RationedHeap;

/// From now on, this thread raises `is_spent` and stops for good rather than hold `bytes` more.
pub(super) fn ration(bytes: usize, is_spent: Arc<AtomicBool>) {
    // The allocator runs until the thread's very end, so the flag has to outlive it.
    RATION.set(Some((bytes, Box::leak(Box::new(is_spent)))));
}

#[inline]
fn exchange(given_back: usize, taken: usize) {
    let Some((left, is_spent)) = RATION.get() else { return };
    match left.saturating_add(given_back).checked_sub(taken) {
        Some(left) => RATION.set(Some((left, is_spent))),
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
unsafe impl GlobalAlloc for RationedHeap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        exchange(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        exchange(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        exchange(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        exchange(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }
}
