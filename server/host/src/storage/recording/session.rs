//! A session's end of the recorder. It decides when a file begins and ends.

use std::sync::Arc;

use tidehost_protocol::{CloseReason, GameMessage, Name, PlayerId, Rulebook, Tick};
use tidehost_sim::{Input, World};

use super::encoder::Encoder;
use super::format::Notice;
use super::{Kind, Recorder};
use crate::storage::Order;
use crate::storage::limits::{RECORDING_IDLE_TICKS, RECORDING_RETRY_TICKS};

pub(crate) struct SessionRecorder {
    recorder: Recorder,
    session: usize,
    /// None while nobody plays, which then costs nothing.
    file: Option<Box<Encoder>>,
    last_played: Tick,
    /// After a failure, the first tick on which to try again.
    resumes: Tick,
}

impl SessionRecorder {
    pub(crate) fn new(recorder: &Recorder, session: usize) -> Self {
        Self { recorder: recorder.clone(), session, file: None, last_played: 0, resumes: 0 }
    }

    /// The inputs go in first, so a recording holds the tick that panics.
    pub(crate) fn before_step(&mut self, world: &World, inputs: &[(PlayerId, Input)]) {
        let (tick, is_unbroken) = (world.next_tick(), self.recorder.is_unbroken);
        let is_wanted = is_unbroken || !inputs.is_empty() || !world.view().players.is_empty();
        if is_wanted {
            self.last_played = tick;
        }
        if self.file.take_if(|file| file.has_failed()).is_some() {
            self.resumes = if is_unbroken { Tick::MAX } else { tick + RECORDING_RETRY_TICKS };
        }
        self.file.take_if(|file| file.is_full() || tick - self.last_played > RECORDING_IDLE_TICKS);
        if self.file.is_none() && is_wanted && tick >= self.resumes && self.recorder.has_room() {
            self.file = Some(Box::new(Encoder::begin(&self.recorder, self.session, world)));
        }
        if let Some(file) = &mut self.file {
            file.note_inputs(inputs);
        }
    }

    pub(crate) fn after_step(
        &mut self,
        world: &World,
        rulebook: &Arc<Rulebook>,
        named: impl Fn(PlayerId) -> Option<(PlayerId, Name)>,
    ) {
        if let Some(file) = &mut self.file {
            file.note_outcome(world, rulebook, named);
        }
    }

    pub(crate) fn note_order(&mut self, order: &Order) {
        if let Order::Retune(tuning) = order {
            self.recorder.retune(tuning);
        }
        self.note(Kind::Order, order);
    }

    pub(crate) fn note_rules(&mut self, rulebook: &Arc<Rulebook>) {
        self.note(Kind::Notice, &Notice::Rules(rulebook.clone()));
    }

    pub(crate) fn note_message(&mut self, to: Option<PlayerId>, message: &GameMessage) {
        self.note(Kind::Notice, &Notice::Message { to, message: message.clone() });
    }

    pub(crate) fn note_put_out(&mut self, player: PlayerId, reason: CloseReason) {
        self.note(Kind::PutOut, &(player, reason.to_string()));
    }

    fn note(&mut self, kind: Kind, value: &impl serde::Serialize) {
        if let Some(file) = &mut self.file {
            file.block.put(kind, value);
        }
    }
}
