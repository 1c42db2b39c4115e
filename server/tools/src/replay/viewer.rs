//! A recording as the browser client fetches it: one part from each keyframe to the next.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use tidehost_host::secrets::random;
use tidehost_host::services::http::{Response, StatusCode, response};
use tidehost_host::services::page::{PageSource, error};
use tidehost_host::storage::limits::MAX_RECORDING_BLOCK_BYTES;
use tidehost_host::storage::recording::{Decoder, Kind, ReadError, Reader, Seen};
use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::limits::MAX_LANDS;
use tidehost_protocol::{
    Control, DecodeError, Fixtures, InputPacket, LandId, Message, Name, PackedMap, PlayerId,
    Rulebook, Tick, TimedEvent, View, Welcome,
};

/// Only where each part starts is kept in memory.
pub struct Viewer {
    /// Part of every path, since any user of this machine can reach a loopback port.
    pub key: String,
    reader: Mutex<Reader<BufReader<File>>>,
    parts: Vec<Part>,
    last_tick: Tick,
}

struct Part {
    offset: u64,
    tick: Tick,
    /// As they stood then.
    names: Vec<(PlayerId, Name)>,
    rulebook: Arc<Rulebook>,
    fixtures: Fixtures,
    ongoing: Vec<TimedEvent>,
}

impl Viewer {
    /// Finds the keyframes. What comes before a damaged block can still be watched.
    pub fn open(file: File) -> Result<Self, ReadError> {
        let mut reader = Reader::new(BufReader::new(file))?;
        let (mut parts, mut last_tick) = (Vec::new(), 0);
        match survey(&mut reader, &mut parts, &mut last_tick) {
            outcome if parts.is_empty() => return Err(outcome.err().unwrap_or(ReadError::Empty)),
            Err(error) => tracing::warn!("only the start of the recording can be shown: {error}"),
            Ok(()) => {}
        }
        Ok(Self { key: hex::encode(random::<16>()), reader: reader.into(), parts, last_tick })
    }

    /// The tick on which each part starts, and the last of all.
    fn index(&self) -> Value {
        let starts: Vec<_> = self.parts.iter().map(|part| part.tick).collect();
        json!({ "starts": starts, "end": self.last_tick })
    }

    fn part(&self, number: usize) -> Result<Option<Vec<u8>>, ReadError> {
        let Some(part) = self.parts.get(number) else { return Ok(None) };
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        reader.seek(part.offset)?;
        let (mut decoder, mut stream) = (Decoder::new(&reader), None::<Stream>);
        // The survey has judged the file, and ended the parts where a block is damaged.
        while stream.as_ref().is_none_or(|stream| stream.bytes.len() < MAX_RECORDING_BLOCK_BYTES)
            && let Ok(Some((kind, entry))) = reader.next_entry()
        {
            let outcome = match (&mut stream, kind) {
                (None, Kind::Welcome | Kind::Keyframe) => decoder
                    .seen(kind, entry)
                    .and_then(|seen| Stream::begin(part, seen))
                    .map(|begun| stream = Some(begun)),
                (None, _) => continue,
                (Some(_), Kind::Keyframe) => break,
                (Some(stream), _) => {
                    stream.ticks = stream.ticks.saturating_add((kind == Kind::TickHash).into());
                    decoder.seen(kind, entry).and_then(|seen| stream.push(seen))
                }
            };
            outcome.map_err(|error| reader.damaged(error))?;
        }
        Ok(stream.map(|stream| stream.bytes))
    }
}

/// One part in today's wire protocol, as a watcher on a perfect link would get it. Each message
/// follows its length: a welcome, and then cues. A cue is a byte that is 1 for a datagram or 0 for a
/// control message, its ticks into the part (a `u16`), and its bytes.
struct Stream {
    bytes: Vec<u8>,
    ticks: u16,
    /// With the newest view. Its check is what makes a view safe to encode.
    welcome: Welcome,
    broadcast: Broadcast,
    sender: FrameSender,
}

impl Stream {
    fn begin(part: &Part, seen: Seen) -> Result<Self, DecodeError> {
        let (names, rulebook) = (part.names.clone(), part.rulebook.clone());
        let welcome = Welcome {
            you: None,
            names,
            rulebook,
            maps: Vec::new(),
            ongoing: part.ongoing.clone(),
            changes: part.fixtures.changes_since(&Fixtures::default()),
            view: seen.view.unwrap_or_default().into(),
        };
        welcome.check()?;
        let (bytes, sender) = (welcome.encode_prefixed(), FrameSender::new(welcome.view.clone()));
        Ok(Self { bytes, ticks: 0, welcome, broadcast: Broadcast::default(), sender })
    }

    fn push(&mut self, seen: Seen) -> Result<(), DecodeError> {
        let Seen { names, rulebook, events, view, dispatch, changes, message, ongoing: _ } = seen;
        let rules = rulebook.map(|rulebook| self.change_rules(rulebook)).transpose()?;
        let mut cue = |is_datagram: bool, message: &[u8]| {
            self.bytes.extend((message.len() as u32 + 3).to_le_bytes());
            self.bytes.push(is_datagram.into());
            self.bytes.extend(self.ticks.to_le_bytes().iter().chain(message));
        };
        let names = names.into_iter().map(|(player, name)| Control::Named { player, name });
        let news = [
            dispatch.map(Control::Tactics),
            (!changes.is_empty()).then_some(Control::Changes(changes)),
            message.and_then(|(to, message)| to.is_none().then_some(Control::Game(message))),
        ];
        for control in names.chain(rules.into_iter().flatten()).chain(news.into_iter().flatten()) {
            control.check()?;
            cue(false, &control.encode());
        }
        let Some(view @ View { tick, .. }) = view else { return Ok(()) };
        let since = self.welcome.view.tick + 1..=tick;
        if since.is_empty() || !events.iter().all(|timed| since.contains(&timed.tick)) {
            return Err(DecodeError::Invalid("a frame is out of order"));
        }
        self.welcome.view = view.into();
        self.welcome.check()?;
        self.broadcast.advance(self.welcome.view.clone(), events);
        let sent = self
            .sender
            .send_frame(&mut self.broadcast, Receipt::default(), |datagram| cue(true, &datagram));
        self.sender.acknowledge(&InputPacket { ack: tick, ..InputPacket::default() });
        self.broadcast.forget_through(tick);
        sent.map_err(|_| DecodeError::Invalid("a frame is too large"))
    }

    /// A client keeps its obstacles through new rules, so a land with other ones gets its map.
    fn change_rules(&mut self, new: Arc<Rulebook>) -> Result<Vec<Control>, DecodeError> {
        Control::Rules(new.clone()).check()?;
        let old = std::mem::replace(&mut self.welcome.rulebook, new.clone());
        let lands = (0..).map(LandId).zip(new.lands.iter().zip(&old.lands));
        let maps = lands
            .filter(|(_, (new, old))| (&new.walls, &new.water) != (&old.walls, &old.water))
            .map(|(id, (new, _))| Control::Map(PackedMap::new(id, new)));
        Ok([Control::Rules(new.without_obstacles().into())].into_iter().chain(maps).collect())
    }
}

impl PageSource for Viewer {
    async fn respond(&self, _: &str, path: &str) -> Option<Response> {
        let part = path.strip_prefix(&format!("/{}/", self.key))?;
        if part == "index.json" {
            return Some(response(StatusCode::OK, "application/json", self.index().to_string()));
        }
        Some(match part.parse().map_or(Ok(None), |number| self.part(number)) {
            Ok(Some(bytes)) => response(StatusCode::OK, "application/octet-stream", bytes),
            Ok(None) => error(StatusCode::NOT_FOUND, "there is no such part"),
            Err(cause) => error(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()),
        })
    }
}

fn survey(
    reader: &mut Reader<BufReader<File>>,
    parts: &mut Vec<Part>,
    last_tick: &mut Tick,
) -> Result<(), ReadError> {
    let (mut decoder, mut names, mut rules) = (Decoder::new(reader), BTreeMap::new(), None);
    let (mut fixtures, mut ongoing) = (Fixtures::default(), Vec::new());
    while let Some((kind, bytes)) = reader.next_entry()? {
        *last_tick = last_tick.saturating_add((kind == Kind::TickHash).into());
        // Frames are nearly all of the work, and are read when their part is asked for.
        if kind == Kind::Frame {
            continue;
        }
        let seen = decoder.seen(kind, bytes).map_err(|error| reader.damaged(error))?;
        names.extend(seen.names);
        rules = seen.rulebook.or(rules);
        // The first changes come before the rules. The page refuses a land that those lack.
        fixtures.receive(seen.changes, MAX_LANDS).map_err(|error| reader.damaged(error))?;
        if !seen.ongoing.is_empty() {
            ongoing = seen.ongoing;
        }
        if let Some((view, rulebook)) = seen.view.zip(rules.clone()) {
            names.retain(|&player, _| view.player(player).is_some());
            *last_tick = view.tick;
            let names = names.clone().into_iter().collect();
            parts.push(Part {
                offset: reader.block_offset(),
                tick: view.tick,
                names,
                rulebook,
                fixtures: fixtures.clone(),
                ongoing: std::mem::take(&mut ongoing),
            });
        }
    }
    Ok(())
}
