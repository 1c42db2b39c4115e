//! `tidehost replay`

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use serde_json::json;
use tidehost_host::services::page::LocalPage;
use tidehost_host::storage::recording::{ReadError, Reader};
use tidehost_protocol::{TICK_MS, TICKS_PER_S, Tick};
use tidehost_tools::limits::MAX_WHAT_IF_REWIND;
use tidehost_tools::replay::{self, Heartbeat, Outcome, Review, Verdict};

use super::browser::open_link;
use super::hosting::DataDirOption;
use super::link_options::duration;
use super::{Failure, Output, recordings, runtime, signals};

/// Work on recordings: list them, verify one, report on its fairness, export it or watch it
///
/// `host` and `serve` record to `recordings` in the data folder, or to the file of --record.
#[derive(Args)]
pub(super) struct Replay {
    #[command(subcommand)]
    job: Job,
}

#[derive(Subcommand)]
enum Job {
    /// List those in the data folder, oldest first
    List(DataDirOption),
    /// Simulate it again, and name the first tick that differs
    Verify(Recording),
    /// Was that fair? Each player's latency, warnings and corrections, and why each swing missed
    Report(ReportJob),
    /// Play it in your browser, with pause and seek
    Watch(WatchJob),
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

#[derive(Args)]
struct WatchJob {
    /// The recording [default: the newest in the data folder]
    file: Option<PathBuf>,
    #[command(flatten)]
    data_dir: DataDirOption,
    /// Start just before this moment, which is a time from the report, such as 1:23.45
    #[arg(long, value_name = "TIME", value_parser = moment)]
    at: Option<Tick>,
    /// Open no browser; only print the link
    #[arg(long)]
    no_open: bool,
}

#[derive(Args)]
struct ReportJob {
    #[command(flatten)]
    recording: Recording,
    /// Also write it here as one HTML page, with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Count the swings that a host which rewinds up to this far would have judged otherwise
    #[arg(long, value_name = "TIME", value_parser = rewind_ticks)]
    what_if_rewind: Option<Tick>,
}

impl Replay {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        match self.job {
            Job::List(data_dir) => recordings::list(&data_dir.path()?, output),
            Job::Verify(Recording { file }) => verify(&file, output),
            Job::Report(job) => job.run(output),
            Job::Watch(job) => job.run(output),
            Job::Export { recording, no_views } => export(&recording.file, !no_views),
        }
    }
}

fn verify(file: &Path, output: Output) -> Result<(), Failure> {
    let verdict = watched(file, replay::verify)?;
    output.data("verdict", &verdict);
    conclude(verdict, output)
}

fn conclude(verdict: Verdict, output: Output) -> Result<(), Failure> {
    if verdict.outcome != Outcome::Same {
        return Err(Failure::run(verdict));
    }
    output.words(verdict);
    Ok(())
}

impl ReportJob {
    fn run(self, output: Output) -> Result<(), Failure> {
        let Self { recording: Recording { file }, html, what_if_rewind } = self;
        let is_recording = |path: &&PathBuf| {
            path.is_file() && File::open(path).is_ok_and(|f| Reader::new(f).is_ok())
        };
        if let Some(path) = html.as_ref().filter(is_recording) {
            return Err(refuse(path, "it is a recording; give --html another file"));
        }
        let report = watched(&file, move |reader| replay::report(reader, what_if_rewind))?;
        if report.verdict.ticks > 0 {
            output.say("report", &report, &report);
            if let Some(path) = html {
                std::fs::write(&path, report.to_html()).map_err(|error| refuse(&path, error))?;
            }
        }
        conclude(report.verdict, output)
    }
}

fn rewind_ticks(text: &str) -> Result<Tick, String> {
    let time = Some(duration(text)?).filter(|&time| time <= MAX_WHAT_IF_REWIND);
    let rule = format!("give {} at most", humantime::format_duration(MAX_WHAT_IF_REWIND));
    Ok(time.ok_or(rule)?.as_millis() as Tick / TICK_MS)
}

impl WatchJob {
    fn run(self, output: Output) -> Result<(), Failure> {
        let file = self.file.map_or_else(|| recordings::newest(&self.data_dir.path()?), Ok)?;
        let review = Review::open(&file).map_err(|error| refuse(&file, error))?;
        runtime()?.block_on(async {
            let stop = signals::stop_requested()?;
            let key = review.key().to_owned();
            let page = LocalPage::serve(review)?;
            let at = self.at.map(|ticks| format!("&at={ticks}")).unwrap_or_default();
            let (link, file) =
                (format!("http://{}/?replay={key}{at}", page.addr()), file.display());
            let words = format!("Watch {file} here, until Ctrl-C stops this:\n{link}");
            output.say("ready", &json!({ "page": link, "file": file.to_string() }), words);
            let _redirect = (!self.no_open).then(|| open_link(&link, &std::env::temp_dir()));
            stop.await;
            Ok(())
        })
    }
}

/// Ticks into the recording.
fn moment(text: &str) -> Result<Tick, &'static str> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let parts = minutes.parse::<u32>().ok().zip(seconds.parse::<f64>().ok());
    let time = parts.map(|(minutes, seconds)| 60.0 * f64::from(minutes) + seconds);
    let time = time.filter(|time| time.is_finite() && *time >= 0.0);
    Ok((time.ok_or("give minutes and seconds, such as 1:23.45")? * TICKS_PER_S as f64).round()
        as Tick)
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

fn watched<T: Send + 'static>(
    file: &Path,
    work: impl FnOnce(Reader<Heartbeat<BufReader<File>>>) -> Result<T, ReadError> + Send + 'static,
) -> Result<T, Failure> {
    let source = BufReader::new(File::open(file).map_err(|error| refuse(file, error))?);
    let outcome = replay::with_watchdog(source, |source| work(Reader::new(source)?));
    outcome.map_err(|cause| refuse(file, cause))?.map_err(|error| refuse(file, error))
}
