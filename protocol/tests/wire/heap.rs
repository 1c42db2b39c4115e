//! Counts the bytes that each thread holds, so that "bounded" is measured.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { held: 0, peak: 0 }) };
}

#[derive(Clone, Copy)]
struct Usage {
    held: isize,
    peak: isize,
}

struct Counting;

#[global_allocator]
static COUNTING: Counting = Counting;

// SAFETY: every call goes to the system allocator unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn count(bytes: isize) {
    let Usage { held, peak } = USAGE.get();
    USAGE.set(Usage { held: held + bytes, peak: peak.max(held + bytes) });
}

/// The result of `work`, and the most bytes that it held at once.
pub fn peak_bytes<T>(work: impl FnOnce() -> T) -> (T, usize) {
    USAGE.set(Usage { held: 0, peak: 0 });
    let result = work();
    (result, USAGE.get().peak as usize)
}
