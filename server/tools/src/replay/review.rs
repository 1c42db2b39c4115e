//! What `replay watch` serves beside the frames: the timeline's marks, the rounds and the report.
//!
//! Each takes a pass over the whole file, so it is made when it is first asked for, while the
//! recording already plays.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tidehost_host::services::http::{Response, StatusCode, response};
use tidehost_host::services::page::{PageSource, error};
use tidehost_host::storage::recording::{Decoder, Kind, ReadError, Reader};
use tidehost_protocol::tactics::Dispatch;
use tidehost_protocol::{Control, Event, Message, Name, PlayerId, TICK_MS, Tick};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

use super::{Viewer, report, with_watchdog};
use crate::limits::{MAX_REPLAY_MARKS, MAX_WHAT_IF_REWIND};

const REPORT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// A page's text, or why there is none.
type Made = OnceCell<Result<String, String>>;

/// A recording, as `tidehost replay watch` serves it.
pub struct Review {
    viewer: Viewer,
    file: PathBuf,
    history: Made,
    report: Made,
}

#[derive(Default, Serialize)]
struct History {
    falls: Vec<Fall>,
    /// Each round and each close of an encounter: its tick, and its control message in hex.
    rounds: Vec<(Tick, String)>,
}

#[derive(Serialize)]
struct Fall {
    tick: Tick,
    player: PlayerId,
    name: Option<Name>,
    is_death: bool,
}

impl Review {
    /// What comes before a damaged block can still be watched.
    pub fn open(file: &Path) -> Result<Self, ReadError> {
        let (viewer, (history, report)) = (Viewer::open(File::open(file)?)?, Default::default());
        Ok(Self { viewer, file: file.into(), history, report })
    }

    /// What the page's link carries.
    pub fn key(&self) -> &str {
        &self.viewer.key
    }

    async fn serve(
        &self,
        made: &Made,
        media_type: &'static str,
        make: impl FnOnce(BufReader<File>) -> Result<String, String> + Send + 'static,
    ) -> Response {
        let file = self.file.clone();
        let work = move || make(BufReader::new(File::open(file).map_err(words)?));
        match made.get_or_init(async || spawn_blocking(work).await.map_err(words)?).await {
            Ok(text) => response(StatusCode::OK, media_type, text.clone()),
            Err(cause) => error(StatusCode::INTERNAL_SERVER_ERROR, cause),
        }
    }
}

impl PageSource for Review {
    async fn respond(&self, host: &str, path: &str) -> Option<Response> {
        Some(match path.strip_prefix(&format!("/{}/", self.key()))? {
            "history.json" => self.serve(&self.history, "application/json", history).await,
            "report.html" => {
                let link = format!("/?replay={}", self.key());
                let make = move |source| report_page(source, &link);
                let mut page = self.serve(&self.report, "text/html; charset=utf-8", make).await;
                let policy = REPORT_POLICY.try_into().expect("the policy is ASCII");
                page.headers_mut().insert("content-security-policy", policy);
                page
            }
            _ => return self.viewer.respond(host, path).await,
        })
    }
}

fn report_page(source: BufReader<File>, link: &str) -> Result<String, String> {
    let rewind = Some(MAX_WHAT_IF_REWIND.as_millis() as Tick / TICK_MS);
    let made = with_watchdog(source, move |source| report(Reader::new(source)?, rewind));
    Ok(made.map_err(words)?.map_err(words)?.to_html_linking(Some(link)))
}

/// It ends where the file is damaged, as the viewer does.
fn history(source: BufReader<File>) -> Result<String, String> {
    let mut reader = Reader::new(source).map_err(words)?;
    let (mut decoder, mut history) = (Decoder::new(&reader), History::default());
    let (mut names, mut tick) = (std::collections::BTreeMap::new(), reader.header().first_tick);
    while history.falls.len() + history.rounds.len() < MAX_REPLAY_MARKS
        && let Ok(Some((kind, entry))) = reader.next_entry()
        && let Ok(seen) = decoder.seen(kind, entry)
    {
        tick = seen.view.map_or(tick.saturating_add((kind == Kind::TickHash).into()), |v| v.tick);
        names.extend(seen.names);
        for timed in seen.events {
            let (Event::Downed { player } | Event::Died { player }) = timed.event else { continue };
            let (name, is_death) =
                (names.get(&player).cloned(), timed.event == Event::Died { player });
            history.falls.push(Fall { tick: timed.tick, player, name, is_death });
        }
        if let Some(dispatch @ (Dispatch::Round(_) | Dispatch::Cleared(_))) = seen.dispatch {
            history.rounds.push((tick, hex::encode(Control::Tactics(dispatch).encode())));
        }
    }
    serde_json::to_string(&history).map_err(words)
}

fn words(cause: impl ToString) -> String {
    cause.to_string()
}
