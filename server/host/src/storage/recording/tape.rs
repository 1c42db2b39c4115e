//! One file in the making, on the sim thread: entries go into a block, and blocks to the writer.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{
    Control, EpochCause, Event, Name, PlayerId, Rulebook, TICKS_PER_S, Tick, TimedEvent, View,
    Welcome, stored,
};
use tidehost_sim::{Input, World};

use super::writer::{Job, Signals};
use super::{Header, Kind, Recorder, pulse};
use crate::storage::limits::RECORDING_BLOCK_BYTES;

/// Coding frames is half of what recording costs, so they come at a third of a client's rate.
const FRAME_TICKS: Tick = 10;
const DIGEST_TICKS: Tick = TICKS_PER_S;
const KEYFRAME_TICKS: Tick = 5 * TICKS_PER_S;

/// A session's number will not do: it can be opened again before its last block is handed over.
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Dropping it closes the file, after a panic too.
pub(super) struct Tape {
    recorder: Recorder,
    id: u64,
    session: usize,
    signals: Arc<Signals>,
    pub block: Block,
    /// A spectator who acknowledges each frame at once; none until the first tick has run.
    spectator: Option<FrameSender>,
    broadcast: Broadcast,
    /// Since the last frame.
    events: Vec<TimedEvent>,
}

impl Tape {
    pub(super) fn begin(recorder: &Recorder, session: usize, world: &World) -> Self {
        let (signals, mut block, broadcast, events): (Arc<Signals>, Block, _, _) =
            Default::default();
        let id = NEXT_ID.fetch_add(1, Relaxed);
        let header = Box::new(Header::of(world, session, recorder.config.clone()));
        recorder.send(Job::Begin(id, header, signals.clone()));
        block.put_bytes(Kind::Snapshot, &world.snapshot());
        let recorder = recorder.clone();
        Self { recorder, id, session, signals, block, spectator: None, broadcast, events }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.signals.has_failed.load(Relaxed)
    }

    pub(super) fn is_full(&self) -> bool {
        self.signals.is_full.load(Relaxed)
    }

    pub(super) fn note_inputs(&mut self, inputs: &[(PlayerId, Input)]) {
        let write = |bytes: &mut _| inputs.iter().for_each(|input| stored::append(input, bytes));
        self.block.put_with(Kind::Inputs, write);
    }

    pub(super) fn note_outcome(
        &mut self,
        world: &World,
        rulebook: &Arc<Rulebook>,
        named: impl Fn(PlayerId) -> Option<(PlayerId, Name)>,
    ) {
        let (view, is_first) = (world.view(), self.spectator.is_none());
        // Each session is a tick out of step with the last, which spreads their work.
        let is_due = |every| (view.tick + self.session as Tick).is_multiple_of(every);
        let [frame_is_due, digest_is_due, keyframe_is_due] =
            [FRAME_TICKS, DIGEST_TICKS, KEYFRAME_TICKS].map(is_due);

        self.block.put_bytes(Kind::Pulse, &pulse(world));
        if digest_is_due || is_first {
            self.block.put_bytes(Kind::Digest, &world.digest().to_le_bytes());
        }
        self.events
            .extend(world.events().iter().map(|&event| TimedEvent { tick: view.tick, event }));
        if is_first {
            let names = view.players.iter().filter_map(|body| named(body.id)).collect();
            self.welcome(names, rulebook, view);
            return self.put_dispatches(world.boards().map(Dispatch::Board));
        }
        for (player, name) in world.events().iter().filter_map(joiner).filter_map(named) {
            self.block.put(Kind::Control, &Control::Named { player, name });
        }
        let public = world.dispatches().iter().filter(|(to, _)| to.is_none());
        self.put_dispatches(public.map(|(_, dispatch)| dispatch.clone()));
        if frame_is_due {
            self.frame(view);
        }
        if keyframe_is_due {
            self.hand_over();
            self.block.put(Kind::Keyframe, view);
            self.put_dispatches(world.boards().map(Dispatch::Board));
            self.spectator = Some(FrameSender::new(self.broadcast.view().clone()));
        } else if self.block.bytes.len() >= RECORDING_BLOCK_BYTES {
            self.hand_over();
        }
    }

    /// The file can be read from this moment on.
    fn welcome(&mut self, names: Vec<(PlayerId, Name)>, rulebook: &Arc<Rulebook>, view: &View) {
        let (rulebook, view) = (rulebook.clone(), Arc::new(view.clone()));
        self.spectator = Some(FrameSender::new(view.clone()));
        self.block.put(Kind::Welcome, &Welcome { you: None, names, rulebook, view });
        // A frame holds only what came after its baseline.
        self.put_events();
        self.hand_over();
    }

    fn frame(&mut self, view: &View) {
        let Some(spectator) = &mut self.spectator else { return };
        self.broadcast.advance(Arc::new(view.clone()), self.events.drain(..));
        let put = |datagram: Vec<u8>| self.block.put_bytes(Kind::Frame, &datagram);
        if spectator.send(&mut self.broadcast, Receipt::default(), put).is_err() {
            return self.fail("a frame is too large");
        }
        spectator.acknowledge(view.tick);
        self.broadcast.forget_through(view.tick);
    }

    fn put_dispatches(&mut self, dispatches: impl Iterator<Item = Dispatch>) {
        dispatches.for_each(|dispatch| self.block.put(Kind::Control, &Control::Tactics(dispatch)));
    }

    fn put_events(&mut self) {
        let events: Vec<_> = self.events.drain(..).map(|timed| (timed.tick, timed.event)).collect();
        self.block.put(Kind::Events, &events);
    }

    fn hand_over(&mut self) {
        let bytes = std::mem::take(&mut self.block.bytes);
        if !self.recorder.has_room() {
            self.fail("the disk is too slow");
        }
        if !self.has_failed() {
            self.recorder.send(Job::Block(self.id, bytes));
        }
    }

    fn fail(&self, cause: &str) {
        tracing::warn!(session = self.session, "the recording has stopped: {cause}");
        self.signals.has_failed.store(true, Relaxed);
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        if !self.has_failed() {
            self.put_events();
            self.block.put_bytes(Kind::End, &[]);
            // This one needs no room in the queue: its memory is taken already.
            self.recorder.send(Job::Block(self.id, std::mem::take(&mut self.block.bytes)));
        }
        self.recorder.send(Job::Close(self.id));
    }
}

fn joiner(event: &Event) -> Option<PlayerId> {
    match *event {
        Event::Placed { player, placement } if placement.cause == EpochCause::Joined => {
            Some(player)
        }
        _ => None,
    }
}

#[derive(Default)]
pub(super) struct Block {
    bytes: Vec<u8>,
}

impl Block {
    pub(super) fn put(&mut self, kind: Kind, value: &impl Serialize) {
        self.put_with(kind, |bytes| stored::append(value, bytes));
    }

    fn put_bytes(&mut self, kind: Kind, payload: &[u8]) {
        stored::append(&(kind, payload.len()), &mut self.bytes);
        self.bytes.extend_from_slice(payload);
    }

    /// The length is known only afterwards, so it is written last and turned to the front.
    fn put_with(&mut self, kind: Kind, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        write(&mut self.bytes);
        let length = self.bytes.len() - start;
        stored::append(&(kind, length), &mut self.bytes);
        self.bytes[start..].rotate_left(length);
    }
}
