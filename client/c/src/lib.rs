//! Tidehost's client, and a listen host, behind a C ABI. `include/tidehost.h` is generated from
//! this crate, and the C# bindings from that header.
//!
//! Every function runs inside [`boundary::guard`], so no panic crosses. A handle is a number that
//! is never used twice, so a stale one is an error and not a dangling pointer.
#![expect(unsafe_code, reason = "a C ABI is handed raw pointers")]

mod answer;
mod beat;
mod bodies;
mod boundary;
mod client;
#[cfg(feature = "host")]
mod console;
mod controls;
mod encounter;
mod event;
mod frame;
mod game;
mod geometry;
mod handles;
mod heap;
#[cfg(feature = "host")]
mod host;
mod player_thread;
mod poll;
mod presence;
mod rules;
mod scene;
mod value;
mod watcher;

use boundary::{TidehostResult, guard};

/// Changes whenever a type or a function in this header does.
pub const TIDEHOST_ABI_VERSION: u32 = 2;

/// The library's `TIDEHOST_ABI_VERSION`. Use no library whose version is not the header's.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_abi_version() -> u32 {
    TIDEHOST_ABI_VERSION
}

/// Closes every client and host that is still open, and waits for their threads. Call it before
/// the library or a script domain is unloaded. The library can be used again afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_shutdown() -> TidehostResult {
    guard(|| {
        client::leave_all();
        #[cfg(feature = "host")]
        host::stop_all()?;
        Ok(())
    })
}
