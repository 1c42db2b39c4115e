//! One file in the making, on the sim thread: entries go into a block, and blocks to the writer.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{
    EpochCause, Event, Fixtures, Name, PlayerId, Rulebook, TICKS_PER_S, Tick, View, stored,
};
use tidehost_sim::{Input, World};

use super::format::{Notice, Welcome};
use super::frames::FrameCodec;
use super::writer::{Job, Signals};
use super::{Header, Kind, Recorder, Schema};
use crate::storage::limits::RECORDING_BLOCK_BYTES;

/// Coding frames is half of what recording costs, so they come at a third of a client's rate.
const FRAME_TICKS: Tick = 10;
const STATE_HASH_TICKS: Tick = TICKS_PER_S;
const KEYFRAME_TICKS: Tick = 5 * TICKS_PER_S;

/// A session's number will not do: it can be opened again before its last block is handed over.
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Dropping it closes the file, after a panic too.
pub(super) struct Encoder {
    recorder: Recorder,
    id: u64,
    session: usize,
    signals: Arc<Signals>,
    pub block: Block,
    /// None until the first tick has run.
    frames: Option<FrameCodec>,
    /// Until then it is never full, or a small disk would have a new file begin at every tick.
    has_keyframe: bool,
    /// Since the last frame.
    events: Vec<(Tick, Event)>,
    /// As the file has them so far.
    fixtures: Fixtures,
}

impl Encoder {
    pub(super) fn begin(recorder: &Recorder, session: usize, world: &World) -> Self {
        let (signals, mut block): (Arc<Signals>, Block) = Default::default();
        let id = NEXT_ID.fetch_add(1, Relaxed);
        let header = Box::new(Header::of(world, session, recorder.config.clone()));
        recorder.send(Job::Begin(id, header, signals.clone()));
        block.put(Kind::Snapshot, &world.state());
        let recorder = recorder.clone();
        Self {
            recorder,
            id,
            session,
            signals,
            block,
            frames: None,
            has_keyframe: false,
            events: Vec::new(),
            fixtures: Fixtures::default(),
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.signals.has_failed.load(Relaxed)
    }

    pub(super) fn is_full(&self) -> bool {
        self.has_keyframe && self.signals.is_full.load(Relaxed)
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
        let (view, is_first) = (world.view(), self.frames.is_none());
        // Each session is a tick out of step with the last, which spreads their work.
        let is_due = |every| (view.tick + self.session as Tick).is_multiple_of(every);
        let [frame_is_due, state_hash_is_due, keyframe_is_due] =
            [FRAME_TICKS, STATE_HASH_TICKS, KEYFRAME_TICKS].map(is_due);

        // It is cheap enough for every tick, so that the very tick of a difference can be named.
        let hash = stored::digest(&(view, world.events())) as u16;
        self.block.put_bytes(Kind::TickHash, &hash.to_le_bytes());
        if state_hash_is_due || is_first {
            self.block.put_bytes(Kind::StateHash, &world.digest().to_le_bytes());
        }
        self.events.extend(world.events().iter().map(|&event| (view.tick, event)));
        let named = |player| named(player).map(|(player, name)| (player, name.to_string()));
        if is_first || frame_is_due {
            self.put_changes(world.fixtures());
        }
        if is_first {
            self.put_ongoing(world);
            let names = view.players.iter().filter_map(|body| named(body.id)).collect();
            self.welcome(names, rulebook, view);
            return self.put_dispatches(world.boards().map(Dispatch::Board));
        }
        for (player, name) in world.events().iter().filter_map(joiner).filter_map(named) {
            self.block.put(Kind::Notice, &Notice::Named { player, name });
        }
        let public = world.dispatches().iter().filter(|(to, _)| to.is_none());
        self.put_dispatches(public.map(|(_, dispatch)| dispatch.clone()));
        if frame_is_due {
            self.put_frame(Kind::Frame, view);
        }
        if keyframe_is_due {
            self.put_ongoing(world);
            self.hand_over();
            self.frames = Some(FrameCodec::new(Schema::current()));
            self.put_frame(Kind::Keyframe, view);
            self.has_keyframe = true;
            self.put_dispatches(world.boards().map(Dispatch::Board));
        } else if self.block.bytes.len() >= RECORDING_BLOCK_BYTES {
            self.hand_over();
        }
    }

    /// The file can be read from this moment on.
    fn welcome(&mut self, names: Vec<(PlayerId, String)>, rulebook: &Arc<Rulebook>, view: &View) {
        self.frames = Some(FrameCodec::new(Schema::current()));
        self.block
            .put(Kind::Welcome, &Welcome { names, rulebook: rulebook.clone(), view: view.clone() });
        // A frame holds only what came after the view before it.
        self.put_events();
        self.hand_over();
    }

    fn put_frame(&mut self, kind: Kind, view: &View) {
        let Some(frames) = &mut self.frames else { return };
        self.block.put_with(kind, |bytes| frames.encode(view, &self.events, bytes));
        self.events.clear();
    }

    fn put_changes(&mut self, now: &Fixtures) {
        if now.is_same_as(&self.fixtures) {
            return;
        }
        let changes = now.changes_since(&std::mem::replace(&mut self.fixtures, now.clone()));
        if !changes.is_empty() {
            self.block.put(Kind::Notice, &Notice::Changes(changes));
        }
    }

    /// A viewer that seeks reads none of the frames that announced these.
    fn put_ongoing(&mut self, world: &World) {
        let ongoing = world.ongoing();
        if !ongoing.is_empty() {
            self.block.put(Kind::Notice, &Notice::Ongoing(ongoing));
        }
    }

    fn put_dispatches(&mut self, dispatches: impl Iterator<Item = Dispatch>) {
        dispatches.for_each(|dispatch| self.block.put(Kind::Notice, &Notice::Tactics(dispatch)));
    }

    fn put_events(&mut self) {
        self.block.put(Kind::Events, &self.events);
        self.events.clear();
    }

    fn hand_over(&mut self) {
        let bytes = std::mem::take(&mut self.block.bytes);
        if !self.recorder.has_room() {
            tracing::warn!(
                session = self.session,
                "the recording has stopped: the disk is too slow"
            );
            self.signals.has_failed.store(true, Relaxed);
        }
        if !self.has_failed() {
            self.recorder.send(Job::Block(self.id, bytes));
        }
    }
}

impl Drop for Encoder {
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
