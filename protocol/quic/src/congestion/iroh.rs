//! The same controller, for the QUIC library under iroh.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use iroh::endpoint::{Controller, ControllerFactory, RttEstimator};
use quinn_proto::congestion::Controller as QuinnController;

use super::{ShortQueues, Window};

impl ControllerFactory for ShortQueues {
    fn build(self: Arc<Self>, now: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Window::new(now))
    }
}

impl Controller for Window {
    fn on_ack(
        &mut self,
        at: Instant,
        sent: Instant,
        bytes: u64,
        _: u64,
        _: bool,
        _: &RttEstimator,
    ) {
        self.count_acked(at, sent, bytes);
    }

    fn on_end_acks(
        &mut self,
        now: Instant,
        in_flight: u64,
        app_limited: bool,
        largest: Option<u64>,
    ) {
        QuinnController::on_end_acks(self, now, in_flight, app_limited, largest);
    }

    fn on_congestion_event(
        &mut self,
        now: Instant,
        sent: Instant,
        persistent: bool,
        _: bool,
        lost: u64,
        _: u64,
    ) {
        QuinnController::on_congestion_event(self, now, sent, persistent, lost);
    }

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        QuinnController::window(self)
    }

    fn initial_window(&self) -> u64 {
        QuinnController::initial_window(self)
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
