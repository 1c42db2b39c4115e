//! `tidehost probe`

use std::net::SocketAddr;

use clap::Args;
use serde_json::json;
use tidehost_host::auth::from_here;
use tidehost_host::services::probe;

use super::operating::metrics_addr;
use super::{Failure, Output, runtime};

/// Exit with 0 if a host is healthy and 1 if not, for an image that has no curl
#[derive(Args)]
pub(super) struct Probe {
    /// The host's --metrics address [default: $TIDEHOST_METRICS]
    addr: Option<SocketAddr>,
}

impl Probe {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let none = || Failure::input("give the host's --metrics address, or set TIDEHOST_METRICS");
        let addr = from_here(metrics_addr(self.addr)?.ok_or_else(none)?);
        runtime()?.block_on(probe(addr)).map_err(Failure::run)?;
        output.say("healthy", &json!({ "addr": addr }), "The host is healthy.");
        Ok(())
    }
}
