//! A listen host's life: starting, its invites, and stopping.

use std::ffi::c_char;

use tidehost_host::embedded::{EmbeddedHost, EmbeddedOptions};

use crate::boundary::{Fault, TidehostResult, guard, input, lend, output, parsed, parsed_if_any};
use crate::handles::Handles;

/// A host with one session, in this process. An id of 0 is never open.
#[repr(C)]
pub struct TidehostHost {
    id: u64,
}

/// How to host. All but `data_dir` can be null.
#[repr(C)]
pub struct TidehostHostOptions {
    /// The folder for the host's keys and the save. One host can use it at a time.
    data_dir: *const c_char,
    /// A TOML file that holds what it changes of the default rules and world.
    config: *const c_char,
    /// The UDP address, in place of the config's `[::]:7420`. Port 0 picks a free one.
    bind: *const c_char,
    /// The `HOST:PORT` that invites carry, in place of this machine's LAN address.
    public_addr: *const c_char,
}

static HOSTS: Handles<EmbeddedHost> = Handles::new("host");

impl TidehostHost {
    pub(crate) fn with<R>(
        self,
        call: impl FnOnce(&EmbeddedHost) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        HOSTS.with(self.id, call)
    }
}

/// Starts a host on threads of its own, and waits until it listens. This and the other
/// `tidehost_host_` functions are in a library that was built with the `host` feature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_start(
    options: *const TidehostHostOptions,
    host: *mut TidehostHost,
) -> TidehostResult {
    guard(|| {
        let host = unsafe { output(host, "host") }?.write(TidehostHost { id: 0 });
        let options = unsafe {
            let options = input(options, "options")?;
            EmbeddedOptions {
                data_dir: parsed(options.data_dir, "data_dir")?,
                config: parsed_if_any(options.config, "config")?,
                bind: parsed_if_any(options.bind, "bind")?,
                public_addr: parsed_if_any(options.public_addr, "public_addr")?,
            }
        };
        host.id = HOSTS.open(EmbeddedHost::start(options).map_err(failed)?);
        Ok(())
    })
}

/// The invite to share. It lasts until this thread's next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_invite(
    host: TidehostHost,
    invite: *mut *const c_char,
) -> TidehostResult {
    guard(|| {
        unsafe { output(invite, "invite") }?.write(host.with(|host| Ok(lend(host.invite())))?);
        Ok(())
    })
}

/// The hosting player's own invite, for which one place is kept. Do not share it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_local_invite(
    host: TidehostHost,
    invite: *mut *const c_char,
) -> TidehostResult {
    guard(|| {
        let invite = unsafe { output(invite, "invite") }?;
        invite.write(host.with(|host| Ok(lend(host.local_invite())))?);
        Ok(())
    })
}

/// Ends the session and closes the handle. It waits for the clients to be told, the save to be
/// written and the threads to end. `FAILED` means that the last changes were not saved.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_host_stop(host: TidehostHost) -> TidehostResult {
    guard(|| HOSTS.close(host.id)?.stop().map_err(failed))
}

/// If one fails, dropping stops the rest.
pub(crate) fn stop_all() -> Result<(), Fault> {
    HOSTS.close_all().into_iter().try_for_each(EmbeddedHost::stop).map_err(failed)
}

fn failed(error: impl std::fmt::Display) -> Fault {
    TidehostResult::Failed.because(error)
}
