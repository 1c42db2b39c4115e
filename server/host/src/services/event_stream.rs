//! `GET /v1/events`: the host's feed as JSON Lines, for as long as the caller reads.

use std::time::Duration;

use hyper::body::Bytes;
use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::time::{Instant, sleep};

use super::limits::{EVENT_STREAM_HEARTBEAT, MAX_EVENTS_PER_S};
use crate::admin::{Reason, Refusal};
use crate::pending::PendingConnections;
use crate::session::{Cursor, Entry, Feed, Happening, Missed};
use crate::storage::save::Tag;

/// A reader looks this often, and so the sim thread never has to wake one.
const LOOKS_PER_S: u32 = 50;

/// What a caller asks for.
#[derive(Default)]
pub(super) struct Subscription {
    session: Option<usize>,
    party: Option<Tag>,
    events: Option<Vec<&'static str>>,
    after: Option<Cursor>,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    entry: &'a Entry,
    cursor: String,
}

impl Subscription {
    pub(super) fn from_query(query: &str) -> Result<Self, Refusal> {
        let mut asked = Self::default();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let value = percent_decode_str(value).decode_utf8_lossy();
            let bad = |what: &str| Reason::Invalid.because(format!("{key} {what}, not {value:?}"));
            match key {
                "session" => asked.session = Some(value.parse().or(Err(bad("is a number")))?),
                "party" => asked.party = Some(value.parse().or(Err(bad("is a party's name")))?),
                "after" => asked.after = Some(value.parse().or(Err(bad("is a line's cursor")))?),
                "events" => {
                    let known = |name| Happening::NAMES.iter().copied().find(|&it| it == name);
                    let names = value.split(',').map(known).collect::<Option<_>>();
                    let rule = || bad(&format!("is a list of {}", Happening::NAMES.join(",")));
                    asked.events = Some(names.ok_or_else(rule)?);
                }
                _ => {
                    let known = "there are session, party, events and after";
                    return Err(Reason::Invalid.because(format!("no parameter {key:?}; {known}")));
                }
            }
        }
        Ok(asked)
    }

    /// The lines, in chunks, from a task among `readers`.
    pub(super) fn follow(self, feed: Feed, readers: &mut PendingConnections) -> Receiver<Bytes> {
        let (cursor, (sender, chunks)) = (feed.end(), mpsc::channel(1));
        readers.admit(async move {
            self.send_lines(&feed, self.after.unwrap_or(cursor), &sender).await;
        });
        chunks
    }

    async fn send_lines(&self, feed: &Feed, mut cursor: Cursor, to: &Sender<Bytes>) {
        let mut heartbeat = Instant::now();
        while !to.is_closed() {
            let mut chunk = Vec::new();
            if heartbeat <= Instant::now() {
                heartbeat = Instant::now() + EVENT_STREAM_HEARTBEAT;
                write(&json!({ "event": "following", "cursor": cursor.to_string() }), &mut chunk);
            }
            let (missed, entries) = feed.read(&mut cursor, MAX_EVENTS_PER_S / LOOKS_PER_S as usize);
            if let Some(missed) = missed {
                let count = if let Missed::Count(count) = missed { Some(count) } else { None };
                write(&json!({ "event": "missed", "count": count }), &mut chunk);
            }
            for (entry, cursor) in entries.iter().filter(|(entry, _)| self.wants(entry)) {
                write(&Line { entry, cursor: cursor.to_string() }, &mut chunk);
            }
            if !chunk.is_empty() && to.send(chunk.into()).await.is_err() {
                return;
            }
            sleep(Duration::from_secs(1) / LOOKS_PER_S).await;
        }
    }

    fn wants(&self, entry: &Entry) -> bool {
        self.session.is_none_or(|session| session == entry.session)
            && (self.party.is_none() || self.party == entry.party)
            && self.events.as_ref().is_none_or(|names| names.contains(&entry.happening.name()))
    }
}

fn write(line: &impl Serialize, to: &mut Vec<u8>) {
    serde_json::to_writer(&mut *to, line).expect("lines are plain data");
    to.push(b'\n');
}
