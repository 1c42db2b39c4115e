//! Keeps a panic from spreading. Whoever calls these throws away what the work was changing.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;

/// None if `work` panicked. The panic hook has then written where and why.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// The same for a future.
pub(crate) async fn catch_panic_async<T>(work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    poll_fn(|cx| catch_panic(|| work.as_mut().poll(cx).map(Some)).unwrap_or(Poll::Ready(None)))
        .await
}
