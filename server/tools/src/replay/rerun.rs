//! Running a recording's inputs through this build's rules, and holding each tick to its hashes.

use std::fmt;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use serde::Serialize;
use tidehost_config::Config;
use tidehost_host::storage::Tuning;
use tidehost_host::storage::recording::{Decoder, Header, Kind, ReadError, Reader};
use tidehost_protocol::{DecodeError, Name, PlayerId, TICKS_PER_S, Tick};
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
    let mut run =
        Run { header, decoder: Decoder::new(&reader), world: None, inputs: Vec::new(), verdict };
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
    decoder: Decoder,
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
            Kind::Order => _ = world.apply(&self.decoder.order::<Tuning>(bytes)?),
            Kind::Inputs => {
                self.inputs = self.decoder.inputs(bytes)?;
                world.step(self.inputs.iter().cloned());
            }
            Kind::TickHash if !self.decoder.matches_tick_hash(world, bytes) => {
                return Ok(Some(Difference::Seen));
            }
            Kind::TickHash => {
                self.verdict.ticks += 1;
                observer.stepped(world, &self.inputs);
            }
            Kind::StateHash => match self.decoder.matches_state_hash(world, bytes) {
                Some(false) => return Ok(Some(Difference::Hidden)),
                Some(true) => self.verdict.hashes += 1,
                None => {}
            },
            Kind::Welcome | Kind::Notice => {
                let names = self.decoder.seen(kind, bytes)?.names.into_iter();
                names.for_each(|(player, name)| observer.named(player, name));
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
        let world = self
            .world
            .insert(World::restore(config.rules.into(), &self.decoder.snapshot(snapshot)?)?);
        self.verdict.other_rule_code = self.header.has_other_rule_code(world.rules());
        if world.next_tick() != self.header.first_tick {
            return Err(DecodeError::Invalid("its snapshot is not of its first tick"));
        }
        Ok(())
    }
}

/// A time since the start of a recording, as a player's clock shows it.
pub(super) fn clock(ticks: Tick) -> String {
    let (seconds, hundredths) = (ticks / TICKS_PER_S, ticks % TICKS_PER_S);
    format!("{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60)
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks, hashes, .. } = *self;
        match &self.outcome {
            Outcome::Same => {
                let length = clock(ticks);
                write!(f, "All {ticks} ticks ({length}) and {hashes} state hashes match.")?;
                if self.other_rule_code {
                    f.write_str(" It was made under other rule code, to the same effect.")?;
                }
                if !self.whole {
                    f.write_str(" The file is cut short, and was read to its last whole block.")?;
                }
                return Ok(());
            }
            Outcome::Differs { tick, difference } => {
                let what = match difference {
                    Difference::Seen => "its view or events are not those recorded",
                    Difference::Hidden => {
                        "state that clients do not see has changed in its last second"
                    }
                    Difference::Panic => "the rules panic, from a bug or a forged file",
                };
                let time = clock(tick.saturating_sub(self.first_tick));
                write!(f, "tick {tick} ({time}) is the first that differs: {what}")?;
            }
            Outcome::Unreadable { cause } => {
                write!(f, "it cannot be simulated again ({})", cause.escape_debug())?;
            }
        }
        if self.other_rule_code {
            f.write_str(
                "; it was made under other rule code, and can still be exported and watched",
            )?;
        }
        Ok(())
    }
}
