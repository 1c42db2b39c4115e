//! What the host has heard from one client, and how much more it will listen to.

use std::time::Instant;

use tidehost_protocol::frame::Receipt;
use tidehost_protocol::{CloseReason, InputPacket, Message, Pace, Probe};

use crate::net::limits::{MAX_INPUT_BURST, MAX_INPUTS_PER_S};

pub(super) struct InputDecoder {
    opened: Instant,
    /// A packet is one input, and so is each new action in it.
    pace: Pace,
    /// How many actions have arrived, modulo 256.
    actions: u8,
    /// The newest probe that has not been echoed, and its arrival.
    probe: Option<(Probe, Instant)>,
}

impl InputDecoder {
    pub(super) fn new(now: Instant) -> Self {
        let pace = Pace::new(MAX_INPUTS_PER_S, MAX_INPUT_BURST);
        Self { opened: now, pace, actions: 0, probe: None }
    }

    /// The packet in `datagram`, less the actions that have come before.
    pub(super) fn read(
        &mut self,
        datagram: &[u8],
        now: Instant,
    ) -> Result<InputPacket, CloseReason> {
        let mut packet = InputPacket::decode(datagram).map_err(|_| CloseReason::Malformed)?;
        let repeated = usize::from(self.actions.wrapping_sub(packet.first_action));
        packet.actions.drain(..repeated.min(packet.actions.len()));
        self.actions = self.actions.wrapping_add(packet.actions.len() as u8);
        self.probe = packet.probe.map(|probe| (probe, now)).or(self.probe);

        self.pace.spend(1 + packet.actions.len() as u32, now).or(Err(CloseReason::Flooding))?;
        Ok(packet)
    }

    /// For the frame of the tick that was due at `tick_at`.
    pub(super) fn receipt(&mut self, tick_at: Instant) -> Receipt {
        let reading = |instant: Instant| Probe::at(instant.saturating_duration_since(self.opened));
        let echo =
            self.probe.map(|(probe, arrived)| probe.held(reading(arrived), reading(tick_at)));
        self.probe = None;
        Receipt { actions: self.actions, echo }
    }
}
