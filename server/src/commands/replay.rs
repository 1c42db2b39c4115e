//! `tidehost replay`

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};

use clap::{Args, Subcommand};
use tidehost_protocol::limits::RERUN_PATIENCE;

use super::{Failure, Output};
use crate::recording::{ReadError, Reader};
use crate::replay::{self, Outcome};

/// Work on a recording: verify it, report on its fairness, export it or watch it
///
/// `host` and `serve` record to `recordings` in the data folder, or to the file of --record.
#[derive(Args)]
pub(super) struct Replay {
    #[command(subcommand)]
    job: Job,
}

#[derive(Subcommand)]
enum Job {
    /// Simulate it again, and name the first tick that differs
    Verify(Recording),
    /// Write it to standard output as JSON Lines
    Export {
        #[command(flatten)]
        recording: Recording,
        /// Leave out the views, which are most of it
        #[arg(long)]
        no_views: bool,
    },
}

#[derive(Args)]
struct Recording {
    /// The recording
    file: PathBuf,
}

impl Replay {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        match self.job {
            Job::Verify(Recording { file }) => verify(&file, output),
            Job::Export { recording, no_views } => export(&recording.file, !no_views),
        }
    }
}

fn verify(file: &Path, output: Output) -> Result<(), Failure> {
    let verdict = attended(file, replay::verify)?;
    output.data("verdict", &verdict);
    if verdict.outcome != Outcome::Same {
        return Err(Failure::run(verdict));
    }
    output.words(verdict);
    Ok(())
}

fn export(file: &Path, with_views: bool) -> Result<(), Failure> {
    let write = || {
        let reader = Reader::new(BufReader::new(File::open(file)?))?;
        replay::export(reader, with_views, BufWriter::with_capacity(1 << 16, io::stdout().lock()))
    };
    match write() {
        Err(ReadError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(|error| refuse(file, error)),
    }
}

fn refuse(file: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::input(format!("{}: {cause}", file.display()))
}

/// Gives up on `work` once it has stopped reading, since a forged snapshot can make a tick endless.
fn attended<T: Send + 'static>(
    file: &Path,
    work: impl FnOnce(Reader<Attended>) -> Result<T, ReadError> + Send + 'static,
) -> Result<T, Failure> {
    let (beat, beats) = mpsc::sync_channel(1);
    let source = BufReader::new(File::open(file).map_err(|error| refuse(file, error))?);
    let worker = std::thread::spawn(move || work(Reader::new(Attended(source, beat))?));
    loop {
        match beats.recv_timeout(RERUN_PATIENCE) {
            Ok(()) => {}
            Err(RecvTimeoutError::Timeout) => return Err(refuse(file, "a tick in it never ends")),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let outcome = worker.join().map_err(|_| Failure::run("the replay failed"))?;
    outcome.map_err(|error| refuse(file, error))
}

struct Attended(BufReader<File>, SyncSender<()>);

impl Read for Attended {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let _ = self.1.try_send(());
        self.0.read(buffer)
    }
}
