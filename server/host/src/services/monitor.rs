//! `/metrics` and `/healthz`. Neither waits for the sim thread, which may be what is wrong.

use std::net::SocketAddr;
use std::sync::Arc;

use prometheus_client::encoding::prometheus_text;

use super::limits::MAX_TICK_SILENCE;
use super::metrics;
use crate::metrics::Metrics;
use crate::services::http::{Method, Request, Response, Routes, StatusCode, fetch, response};
use crate::storage::save::Save;

const TEXT: &str = "text/plain; charset=utf-8";

impl Metrics {
    /// False once the sim thread has ended, or has been stuck for a while.
    pub fn is_ticking(&self) -> bool {
        self.tick_silence() < MAX_TICK_SILENCE
    }
}

/// The routes of `--metrics`. They tell no secret and no name.
pub struct Monitor {
    /// The host's.
    pub metrics: Arc<Metrics>,
    /// The host's.
    pub save: Save,
}

impl Routes for Monitor {
    async fn respond(&self, request: Request) -> Response {
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return response(StatusCode::METHOD_NOT_ALLOWED, TEXT, "use GET\n");
        }
        match request.uri().path() {
            "/metrics" => response(
                StatusCode::OK,
                prometheus_text::CONTENT_TYPE,
                metrics::text(&self.metrics, &self.save),
            ),
            "/healthz" if self.metrics.is_ticking() => response(StatusCode::OK, TEXT, "ok\n"),
            "/healthz" => {
                let why = format!("the sim thread has not ticked for {MAX_TICK_SILENCE:?}\n");
                response(StatusCode::SERVICE_UNAVAILABLE, TEXT, why)
            }
            _ => response(StatusCode::NOT_FOUND, TEXT, "there are /metrics and /healthz\n"),
        }
    }
}

/// Asks the [`Monitor`] at `addr` whether its host is healthy.
pub async fn probe(addr: SocketAddr) -> Result<(), String> {
    fetch(Method::GET, &format!("http://{addr}/healthz"), None).await.map(drop)
}
