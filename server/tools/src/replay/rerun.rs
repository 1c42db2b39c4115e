//! Running a recording's inputs through this build's rules, and holding each tick to its hashes.

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use serde::Serialize;
use tidehost_config::Config;
use tidehost_host::storage::Order;
use tidehost_host::storage::recording::{Header, Kind, ReadError, Reader, inputs, pulse, whole};
use tidehost_protocol::{Control, DecodeError, Message, Name, PlayerId, Tick, Welcome};
use tidehost_sim::{Input, World};

/// Follows a rerun. It is told only of ticks that came out as they were recorded.
pub trait Observer {
    /// Someone has joined.
    fn named(&mut self, _player: PlayerId, _name: Name) {}
    /// A tick has run on these inputs.
    fn stepped(&mut self, _world: &World, _inputs: &[(PlayerId, Input)]) {}
}

impl Observer for () {}

/// How a rerun went.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// Whether it came out the same.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Whether other rule code made the recording. It may come out the same for all that.
    pub other_rule_code: bool,
    /// The recording's first tick.
    pub first_tick: Tick,
    /// How many ticks gave the recorded view and events.
    pub ticks: Tick,
    /// How many hashes of the whole state matched.
    pub hashes: u64,
    /// Whether the end was reached, and the host had closed the file there.
    pub whole: bool,
}

/// Whether a rerun came out as its recording.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    /// Every tick did.
    Same,
    /// This tick is the first that did not.
    Differs { tick: Tick, difference: Difference },
    /// This build cannot read what other rule code stored.
    Unreadable { cause: String },
}

/// What was different about a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Difference {
    /// Its view or its events.
    Seen,
    /// State that no client sees. That is hashed once a second, so it may have differed for as long.
    Hidden,
    /// The rules panicked.
    Panic,
}

/// Reruns a recording for its verdict alone.
pub fn verify(reader: Reader<impl Read>) -> Result<Verdict, ReadError> {
    rerun(reader, &mut ())
}

/// Reruns a recording up to its end, or to the first tick that differs.
pub fn rerun(
    mut reader: Reader<impl Read>,
    observer: &mut impl Observer,
) -> Result<Verdict, ReadError> {
    let header = reader.header().clone();
    let verdict = Verdict {
        outcome: Outcome::Same,
        other_rule_code: header.has_other_source(),
        first_tick: header.first_tick,
        ticks: 0,
        hashes: 0,
        whole: false,
    };
    let mut run = Run { header, world: None, inputs: Vec::new(), verdict };
    while run.verdict.outcome == Outcome::Same
        && let Some((kind, bytes)) = reader.next_entry()?
    {
        let tick = run.world.as_ref().map_or(run.header.first_tick, World::next_tick);
        run.verdict.outcome =
            match catch_unwind(AssertUnwindSafe(|| run.entry(kind, bytes, observer))) {
                Ok(Ok(None)) => Outcome::Same,
                Ok(Ok(Some(difference))) => {
                    Outcome::Differs { tick: tick.saturating_sub(1), difference }
                }
                Ok(Err(error)) if run.verdict.other_rule_code => {
                    Outcome::Unreadable { cause: error.to_string() }
                }
                Ok(Err(error)) => return Err(reader.damaged(error)),
                Err(_) => Outcome::Differs { tick, difference: Difference::Panic },
            };
    }
    if run.world.is_none() && run.verdict.outcome == Outcome::Same {
        return Err(ReadError::Empty);
    }
    Ok(Verdict { whole: reader.is_whole(), ..run.verdict })
}

struct Run {
    header: Header,
    world: Option<World>,
    /// Of the last tick.
    inputs: Vec<(PlayerId, Input)>,
    verdict: Verdict,
}

impl Run {
    fn entry(
        &mut self,
        kind: Kind,
        bytes: &[u8],
        observer: &mut impl Observer,
    ) -> Result<Option<Difference>, DecodeError> {
        let Some(world) = &mut self.world else { return self.restore(kind, bytes).map(|()| None) };
        match kind {
            Kind::Order => world.obey(&whole::<Order>(bytes)?),
            Kind::Inputs => {
                self.inputs = inputs(bytes)?;
                world.step(self.inputs.iter().cloned());
            }
            Kind::Pulse if bytes != pulse(world) => return Ok(Some(Difference::Seen)),
            Kind::Pulse => {
                self.verdict.ticks += 1;
                observer.stepped(world, &self.inputs);
            }
            Kind::Digest if bytes != world.digest().to_le_bytes() => {
                return Ok(Some(Difference::Hidden));
            }
            Kind::Digest => self.verdict.hashes += 1,
            Kind::Welcome => {
                let names = Welcome::decode(bytes)?.names.into_iter();
                names.for_each(|(player, name)| observer.named(player, name));
            }
            Kind::Control => {
                if let Control::Named { player, name } = Control::decode(bytes)? {
                    observer.named(player, name);
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn restore(&mut self, kind: Kind, snapshot: &[u8]) -> Result<(), DecodeError> {
        if kind != Kind::Snapshot {
            return Err(DecodeError::Invalid("no snapshot came first"));
        }
        let config = Config::from_recording(&self.header.config, Path::new("its config"));
        // No host runs on a config that it refuses.
        self.verdict.other_rule_code |= config.is_err();
        let config = config.map_err(|faults| DecodeError::Malformed(faults.to_string()))?;
        let world = self.world.insert(World::restore(config.rules.into(), snapshot)?);
        self.verdict.other_rule_code = self.header.has_other_rule_code(world.rules());
        if world.next_tick() != self.header.first_tick {
            return Err(DecodeError::Invalid("its snapshot is not of its first tick"));
        }
        Ok(())
    }
}
