//! A fight's motion and events, for other servers to replay. `docs/bench.md` has the format.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::json;
use tidehost_protocol::{Body, Event, Point, Span, TICKS_PER_S, Tick};
use tidehost_sim::World;

const VERSION: u32 = 1;
const STEPS_PER_S: u64 = 30;

/// Id, x, y, facing, kind, state, the tick on which that state ends, and HP.
#[derive(Serialize)]
struct Row(u32, i32, i32, u8, u8, u8, Tick, u32);

impl Row {
    fn of<I, S>(body: &Body<I, S>, id: u32, what: [u8; 2], span: Option<Span>, hp: u32) -> Self {
        let (Point { x, y }, [kind, state]) = (body.pos, what);
        Self(id, x, y, body.facing.0, kind, state, span.map_or(0, |span| span.end), hp)
    }
}

/// One session at one instant, and what has happened since the step before.
#[derive(Serialize)]
pub struct Step {
    step: u64,
    session: usize,
    players: Vec<Row>,
    enemies: Vec<Row>,
    bolts: Vec<Row>,
    events: Vec<Event>,
}

/// Turns one session's ticks into steps.
#[derive(Default)]
pub(super) struct Tracer {
    next_step: u64,
    events: Vec<Event>,
}

impl Tracer {
    /// Call it after every tick, with the ticks since the trace began.
    pub(super) fn follow(&mut self, world: &World, session: usize, ticks: Tick) -> Option<Step> {
        self.events.extend(world.events());
        let (view, step) = (world.view(), ticks * STEPS_PER_S / TICKS_PER_S);
        (step == self.next_step).then_some(())?;
        self.next_step += 1;
        let players = view.players.iter().map(|body @ Body { id, status, .. }| {
            Row::of(body, id.0, [status.weapon.0, status.state as u8], status.span, status.hp)
        });
        let enemies = view.enemies.iter().map(|body @ Body { id, status, .. }| {
            Row::of(body, id.0, [status.kind.0, status.phase as u8], status.span, 0)
        });
        let bolts = view.bolts.iter().map(|b| Row::of(b, b.id.0, [b.status.kind.0, 0], None, 0));
        let (players, enemies, bolts) = (players.collect(), enemies.collect(), bolts.collect());
        let events = std::mem::take(&mut self.events);
        Some(Step { step, session, players, enemies, bolts, events })
    }
}

/// The file.
pub struct Trace(BufWriter<File>);

impl Trace {
    pub fn create(path: &Path, sessions: usize) -> io::Result<Self> {
        let mut trace = Self(BufWriter::new(File::create(path)?));
        trace.write(&json!({
            "format": "tidehost-trace",
            "version": VERSION,
            "sessions": sessions,
            "steps_per_s": STEPS_PER_S,
            "grid_per_unit": Point::STEPS_PER_UNIT,
        }))?;
        Ok(trace)
    }

    pub(super) fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, line)?;
        self.0.write_all(b"\n")
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
