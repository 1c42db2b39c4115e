//! A recording as JSON Lines.

use std::io::{self, Read, Write};

use serde::Serialize;
use tidehost_host::storage::recording::{Decoder, Header, Kind, ReadError, Reader};
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{
    Change, DecodeError, Event, GameMessage, Name, PlayerId, Rulebook, Tick, TimedEvent, View,
};
use tidehost_sim::{Input, Order};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum ExportLine<'a> {
    Recording {
        format: u16,
        other_rule_code: bool,
        #[serde(flatten)]
        header: &'a Header,
    },
    Rules {
        tick: Tick,
        rulebook: &'a Rulebook,
    },
    Named {
        tick: Tick,
        player: PlayerId,
        name: &'a Name,
    },
    Order {
        tick: Tick,
        order: Order<String>,
    },
    PutOut {
        tick: Tick,
        player: PlayerId,
        reason: String,
    },
    Input {
        tick: Tick,
        player: PlayerId,
        input: Input,
    },
    /// An order or the inputs of a tick that only the rule code which made them can read.
    Unreadable {
        tick: Tick,
        hex: String,
    },
    Happened {
        tick: Tick,
        what: Event,
    },
    Encounter {
        tick: Tick,
        what: &'a Dispatch,
    },
    Changed {
        tick: Tick,
        what: &'a Change,
    },
    Message {
        tick: Tick,
        player: Option<PlayerId>,
        #[serde(flatten)]
        message: &'a GameMessage,
    },
    View(&'a View),
    Hash {
        tick: Tick,
        hash: String,
    },
    End {
        ticks: Tick,
        whole: bool,
    },
}

enum Fault {
    Entry(DecodeError),
    Output(io::Error),
}

impl From<DecodeError> for Fault {
    fn from(error: DecodeError) -> Self {
        Self::Entry(error)
    }
}

struct Exporter<W> {
    out: W,
    decoder: Decoder,
    with_views: bool,
    is_foreign: bool,
    next_tick: Tick,
}

/// Writes a line for each thing in the recording. Views are most of it.
pub fn export(
    mut reader: Reader<impl Read>,
    with_views: bool,
    out: impl Write,
) -> Result<(), ReadError> {
    let header = Header { schema: None, ..reader.header().clone() };
    let (decoder, is_foreign) = (Decoder::new(&reader), header.has_other_source());
    let mut to = Exporter { out, decoder, with_views, is_foreign, next_tick: header.first_tick };
    let first = ExportLine::Recording {
        format: reader.version(),
        other_rule_code: is_foreign,
        header: &header,
    };
    to.write(&first)?;
    while let Some((kind, bytes)) = reader.next_entry()? {
        to.entry(kind, bytes).map_err(|fault| match fault {
            Fault::Entry(error) => reader.damaged(error),
            Fault::Output(error) => error.into(),
        })?;
    }
    to.write(&ExportLine::End {
        ticks: to.next_tick - header.first_tick,
        whole: reader.is_whole(),
    })?;
    Ok(to.out.flush()?)
}

impl<W: Write> Exporter<W> {
    fn entry(&mut self, kind: Kind, bytes: &[u8]) -> Result<(), Fault> {
        // What comes between two ticks belongs to the second, and a tick's outcome to that tick.
        let (coming, last) = (self.next_tick, self.next_tick.saturating_sub(1));
        let unreadable = || vec![ExportLine::Unreadable { tick: coming, hex: hex::encode(bytes) }];
        let seen = self.decoder.seen(kind, bytes)?;
        let mut lines = match kind {
            Kind::Inputs | Kind::Order => match self.causes(kind, bytes, coming) {
                Err(_) if self.is_foreign => unreadable(),
                lines => lines?,
            },
            Kind::PutOut => {
                let (player, reason) = self.decoder.put_out(bytes)?;
                vec![ExportLine::PutOut { tick: coming, player, reason }]
            }
            Kind::StateHash => vec![ExportLine::Hash { tick: last, hash: hex::encode(bytes) }],
            _ => Vec::new(),
        };
        self.next_tick = coming.saturating_add((kind == Kind::Inputs).into());

        let tick = if kind == Kind::Welcome { last } else { coming };
        lines.extend(seen.rulebook.iter().map(|rulebook| ExportLine::Rules { tick, rulebook }));
        let names = seen.names.iter();
        lines.extend(names.map(|(player, name)| ExportLine::Named {
            tick: last,
            player: *player,
            name,
        }));
        let events = seen.events.iter();
        lines.extend(
            events.map(|&TimedEvent { tick, event }| ExportLine::Happened { tick, what: event }),
        );
        lines.extend(seen.dispatch.iter().map(|what| ExportLine::Encounter { tick: last, what }));
        lines.extend(seen.changes.iter().map(|what| ExportLine::Changed { tick: last, what }));
        if let Some((player, message)) = &seen.message {
            lines.push(ExportLine::Message { tick: coming, player: *player, message });
        }
        lines.extend(
            seen.view
                .as_ref()
                .filter(|_| self.with_views && kind != Kind::Keyframe)
                .map(ExportLine::View),
        );
        lines.iter().try_for_each(|line| self.write(line)).map_err(Fault::Output)
    }

    fn causes(
        &self,
        kind: Kind,
        bytes: &[u8],
        tick: Tick,
    ) -> Result<Vec<ExportLine<'static>>, DecodeError> {
        if kind == Kind::Order {
            return Ok(vec![ExportLine::Order { tick, order: self.decoder.order(bytes)? }]);
        }
        let line = |(player, input)| ExportLine::Input { tick, player, input };
        Ok(self.decoder.inputs(bytes)?.into_iter().map(line).collect())
    }

    fn write(&mut self, line: &ExportLine) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, line)?;
        self.out.write_all(b"\n")
    }
}
