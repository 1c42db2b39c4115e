//! Where recordings are: the list of a data folder's, and the word at a host's exit.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use tidehost_host::storage::recording::Reader;

use super::{Failure, Output};

const FOLDER: &str = "recordings";

#[derive(Serialize)]
struct Entry {
    /// In RFC 3339, which sorts by time.
    began: String,
    session: usize,
    bytes: u64,
    file: String,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    written: SystemTime,
}

/// Oldest first. A file that is no recording is passed over.
fn survey(data_dir: &Path) -> Result<Vec<Entry>, Failure> {
    let folder = data_dir.join(FOLDER);
    let files = match fs::read_dir(&folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        files => files.map_err(|error| Failure::input(format!("{}: {error}", folder.display())))?,
    };
    let mut entries: Vec<_> = files.flatten().filter_map(|file| describe(file.path())).collect();
    entries.sort_by_key(|entry| (entry.began.clone(), entry.written));
    Ok(entries)
}

fn describe(path: PathBuf) -> Option<Entry> {
    let about = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
    let reader = Reader::new(BufReader::new(File::open(&path).ok()?)).ok()?;
    let (began, session) = (reader.header().began.clone(), reader.header().session);
    let (file, written) = (path.display().to_string(), about.modified().ok()?);
    Some(Entry { began, session, bytes: about.len(), file, path, written })
}

pub(super) fn list(data_dir: &Path, output: Output) -> Result<(), Failure> {
    let entries = survey(data_dir)?;
    if entries.is_empty() {
        output.words(format_args!("There is {}.", none_in(data_dir)));
    } else {
        output.words(format_args!("{:20}  {:>10}  file", "began (UTC)", "size"));
    }
    for entry in &entries {
        let (began, size) = (entry.began.escape_debug(), entry.bytes.div_ceil(1024));
        output.say("recording", entry, format_args!("{began:20}  {size:>6} KiB  {}", entry.file));
    }
    Ok(())
}

pub(super) fn newest(data_dir: &Path) -> Result<PathBuf, Failure> {
    let newest = survey(data_dir)?.pop();
    newest
        .map(|entry| entry.path)
        .ok_or_else(|| Failure::input(format!("there is {}", none_in(data_dir))))
}

fn none_in(data_dir: &Path) -> String {
    format!("no recording in {}", data_dir.join(FOLDER).display())
}

/// Where a host's play goes, for a word at its exit.
pub(super) struct Recorded {
    /// The file of `--record`.
    given: Option<PathBuf>,
    folder: PathBuf,
    since: SystemTime,
}

impl Recorded {
    pub(super) fn from_now(given: Option<PathBuf>, data_dir: &Path) -> Self {
        Self { given, folder: data_dir.join(FOLDER), since: SystemTime::now() }
    }

    pub(super) fn say_where(&self, output: Output) {
        if let Some(file) = self.given.clone().or_else(|| self.last_written()) {
            let file = file.display();
            output
                .words(format_args!("Recorded in {file}\n`tidehost replay watch FILE` shows it."));
        }
    }

    fn last_written(&self) -> Option<PathBuf> {
        let files = fs::read_dir(&self.folder).ok()?.flatten();
        let dated = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
        let (written, file) = dated.max_by_key(|&(written, _)| written)?;
        (written >= self.since).then(|| file.path())
    }
}
