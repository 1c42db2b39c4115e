//! A recording as the browser client fetches it: one part from each keyframe to the next.

use std::fs::File;
use std::io::BufReader;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use tidehost_host::secrets::random;
use tidehost_host::services::http::{Response, StatusCode, response};
use tidehost_host::services::page::{PageSource, error};
use tidehost_host::storage::limits::MAX_RECORDING_BLOCK_BYTES;
use tidehost_host::storage::recording::{Kind, ReadError, Reader, whole};
use tidehost_protocol::{Message, Tick, Welcome};

use super::picture::Picture;

/// Only where each part starts is kept in memory.
pub struct Reel {
    /// Part of every path, since any user of this machine can reach a loopback port.
    pub key: String,
    reader: Mutex<Reader<BufReader<File>>>,
    parts: Vec<Part>,
    last_tick: Tick,
}

struct Part {
    offset: u64,
    tick: Tick,
    /// Less its view, which the file has.
    welcome: Welcome,
}

impl Reel {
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
    pub fn index(&self) -> Value {
        let starts: Vec<_> = self.parts.iter().map(|part| part.tick).collect();
        json!({ "starts": starts, "end": self.last_tick })
    }

    /// Messages as on a stream, each after its length: a welcome, and then cues. A cue is a byte
    /// that is 1 for a datagram or 0 for a control message, its ticks into the part (a `u16`), and
    /// its bytes.
    pub fn part(&self, number: usize) -> Result<Option<Vec<u8>>, ReadError> {
        let Some(part) = self.parts.get(number) else { return Ok(None) };
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        reader.seek(part.offset)?;
        let (mut bytes, mut ticks) = (Vec::new(), 0_u16);
        // The survey has judged the file, and ended the reel where it is damaged.
        while bytes.len() < MAX_RECORDING_BLOCK_BYTES
            && let Ok(Some((kind, entry))) = reader.next_entry()
        {
            match (kind, bytes.is_empty()) {
                (Kind::Welcome, true) => {
                    bytes = [&(entry.len() as u32).to_le_bytes(), entry].concat();
                }
                (Kind::Keyframe, true) => {
                    let view = whole(entry).map_err(|error| reader.damaged(error))?;
                    bytes = Welcome { view, ..part.welcome.clone() }.encode_prefixed();
                }
                (Kind::Keyframe, false) => break,
                (Kind::Pulse, false) => ticks = ticks.saturating_add(1),
                (Kind::Frame | Kind::Control, false) => {
                    bytes.extend((entry.len() as u32 + 3).to_le_bytes());
                    bytes.push((kind == Kind::Frame).into());
                    bytes.extend(ticks.to_le_bytes().iter().chain(entry));
                }
                _ => {}
            }
        }
        Ok(Some(bytes))
    }
}

impl PageSource for Reel {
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
    let (mut picture, no_view) = (Picture::of(reader.header())?, Arc::default());
    while let Some((kind, bytes)) = reader.next_entry()? {
        *last_tick += Tick::from(kind == Kind::Pulse);
        // Frames are nearly all of the work, and the browser checks them.
        if kind != Kind::Frame
            && let Some(welcome) = picture.take(kind, bytes).map_err(|e| reader.damaged(e))?.welcome
        {
            *last_tick = welcome.view.tick;
            let welcome = Welcome { view: Arc::clone(&no_view), ..welcome };
            parts.push(Part { offset: reader.block_offset(), tick: *last_tick, welcome });
        }
    }
    Ok(())
}
