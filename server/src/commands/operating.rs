//! The options that open `serve` to an operator's programs.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use rustls::sign::SingleCertAndKey;
use serde_json::{Value, json};
use tidehost_host::Hosting;
use tidehost_host::net::tls_config;
use tidehost_host::services::http::{Listener, PemFiles, Server};
use tidehost_host::services::{AdminApi, Monitor, Token};

use super::Failure;
use super::hosting::listen_failure;

/// Lets an image set one address for both the host and its probe.
const METRICS_VARIABLE: &str = "TIDEHOST_METRICS";

#[derive(Args)]
#[command(next_help_heading = "Operating")]
pub(super) struct OperatingOptions {
    /// Serve /metrics and /healthz on this TCP address [default: $TIDEHOST_METRICS, or off]
    #[arg(long, value_name = "ADDR")]
    metrics: Option<SocketAddr>,
    /// Serve the console to a game's backend on this TCP address
    #[arg(long, value_name = "ADDR", requires = "admin_token_file")]
    admin: Option<SocketAddr>,
    /// A file that holds the token which callers of --admin must show
    #[arg(long, value_name = "FILE", requires = "admin")]
    admin_token_file: Option<PathBuf>,
    /// A PEM certificate chain for --admin [default: plain HTTP, for a private network]
    #[arg(long, value_name = "FILE", requires_all = ["admin", "admin_key"])]
    admin_cert: Option<PathBuf>,
    /// The PEM private key of --admin-cert
    #[arg(long, value_name = "FILE", requires = "admin_cert")]
    admin_key: Option<PathBuf>,
}

/// Ports that are bound, and wait for a host to serve.
pub(super) struct Ports {
    metrics: Option<Listener>,
    admin: Option<(Listener, Token, Option<rustls::ServerConfig>)>,
}

impl OperatingOptions {
    /// Call it on the runtime.
    pub(super) fn bind(self) -> Result<Ports, Failure> {
        let listen = |addr, flag| Listener::bind(addr).map_err(|e| listen_failure(flag, addr, &e));
        let pem = self.admin_cert.zip(self.admin_key);
        let certified = pem.map(|(certificate, key)| PemFiles { certificate, key }.load());
        let certified = certified.transpose().map_err(Failure::input)?;
        let tls =
            certified.map(|certified| tls_config(Arc::new(SingleCertAndKey::from(certified))));
        let admin = match self.admin.zip(self.admin_token_file) {
            Some((addr, file)) => {
                Some((listen(addr, "--admin")?, Token::read(&file).map_err(Failure::input)?, tls))
            }
            None => None,
        };
        let metrics = metrics_addr(self.metrics)?.map(|addr| listen(addr, "--metrics"));
        Ok(Ports { metrics: metrics.transpose()?, admin })
    }
}

impl Ports {
    /// The servers, and their addresses for the ready line.
    pub(super) fn serve(self, hosting: &Hosting) -> (Vec<Server>, Vec<(&'static str, Value)>) {
        let (host, save) = (hosting.host(), hosting.save().clone());
        let metrics = self.metrics.map(|listener| {
            ("metrics", listener.serve(None, Monitor { metrics: host.metrics().clone(), save }))
        });
        let admin = self.admin.map(|(listener, token, tls)| {
            ("admin", listener.serve(tls, AdminApi::new(host.console().clone(), token)))
        });
        let describe = |(name, server): (&'static str, Server)| {
            let addr = server.addr();
            tracing::info!(%addr, "serving {name}");
            (server, (name, json!(addr)))
        };
        metrics.into_iter().chain(admin).map(describe).unzip()
    }
}

pub(super) fn metrics_addr(given: Option<SocketAddr>) -> Result<Option<SocketAddr>, Failure> {
    let set = std::env::var(METRICS_VARIABLE).ok().filter(|text| !text.trim().is_empty());
    let unfit =
        |_| Failure::input(format!("{METRICS_VARIABLE} must be IP:PORT, such as 127.0.0.1:7421"));
    given.map(Ok).or(set.map(|text| text.trim().parse().map_err(unfit))).transpose()
}
