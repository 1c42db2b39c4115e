//! `tidehost scenario`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use tidehost_config::Config;
use tidehost_tools::scenario::junit::{self, Case, CaseResult, Totals};
use tidehost_tools::scenario::{self, printable};

use super::link_options::LinkOptions;
use super::{Failure, Output};

/// Run scenario files: exact to the tick, or over QUIC on a simulated link
#[derive(Args)]
pub(super) struct Scenario {
    /// Scenario files, or folders to search for .toml files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Run them on this game, with its script [default: two open lands and the built-in tuning]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The seed of the simulated link, the script, the bots and the rolls of an encounter
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where the seed matters, run each file with this many seeds, from --seed up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    #[command(flatten)]
    link: LinkOptions,
}

impl Scenario {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let no_variables = std::iter::empty::<(String, String)>;
        let game = self.config.as_deref().map(|path| Config::load_with(Some(path), no_variables()));
        let game = game.transpose()?;
        let mut files = Vec::new();
        for path in &self.paths {
            find_files(path, &mut files).map_err(|error| cannot("read", path, error))?;
        }
        // A game's folder can hold its config beside its scenarios.
        let config = self.config.as_deref().and_then(|path| path.canonicalize().ok());
        files.retain(|file| config.is_none() || file.canonicalize().ok() != config);
        // Opened first, so that a bad path is told before a long run.
        let report = self.junit.as_deref().map(|path| match create(path) {
            Ok(file) => Ok((file, path)),
            Err(error) => Err(cannot("write", path, error)),
        });
        let report = report.transpose()?;

        let mut cases = Vec::new();
        for file in &files {
            self.run_file(file, game.as_ref(), |case| {
                show(&case, output);
                cases.push(case);
            })?;
        }
        if let Some((mut file, path)) = report {
            let written = file.write_all(junit::document(&cases).as_bytes());
            written.map_err(|error| cannot("write", path, error))?;
        }
        print_summary(&cases, output)
    }

    fn run_file(
        &self,
        path: &Path,
        game: Option<&Config>,
        mut record: impl FnMut(Case),
    ) -> io::Result<()> {
        let (links, loaded) = (self.link.links(), scenario::Scenario::load_on(game, path));
        let about = loaded.as_ref().map(|file| file.script.about.clone()).unwrap_or_default();
        let mut began = Instant::now();
        let mut record = |seed, result| {
            let took = std::mem::replace(&mut began, Instant::now()).elapsed();
            record(Case {
                file: path.display().to_string(),
                about: about.clone(),
                seed,
                result,
                took,
            });
        };
        match loaded {
            Err(faults) => record(None, CaseResult::Invalid { faults }),
            Ok(scenario) if links.is_some() && !scenario.any_link => {
                record(None, CaseResult::Skipped { reason: "it does not have any_link = true" });
            }
            Ok(scenario) => {
                let is_seeded = links.is_some() || scenario.is_seeded();
                for offset in 0..if is_seeded { self.seeds } else { 1 } {
                    let seed = self.seed.wrapping_add(offset.into());
                    let result = scenario::run(&scenario, links.clone(), seed)?.into();
                    record(is_seeded.then_some(seed), result);
                }
            }
        }
        Ok(())
    }
}

/// In the order of their names. Hidden entries, and links to folders, are left out.
fn find_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            find_files(&path, files)?;
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            files.push(path);
        }
    }
    Ok(())
}

fn create(path: &Path) -> io::Result<File> {
    // `--junit a.toml b.toml` is an easy slip, which would wipe a scenario.
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        return Err(io::Error::other("--junit takes the name of an XML report, not of a scenario"));
    }
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create(path)
}

fn cannot(verb: &str, path: &Path, error: io::Error) -> Failure {
    Failure::input(printable(&format!("cannot {verb} {}: {error}", path.display())))
}

pub(super) fn show(case: &Case, output: Output) {
    let name = case.name();
    let words = match &case.result {
        CaseResult::Passed => format!("ok       {name}"),
        CaseResult::Failed(verdict) if case.about.is_empty() => {
            format!("FAILED   {name}\n{verdict}")
        }
        CaseResult::Failed(verdict) => {
            format!("FAILED   {name}\n  {}\n{verdict}", printable(&case.about))
        }
        CaseResult::Skipped { reason } => format!("skipped  {name}: {reason}"),
        CaseResult::Invalid { .. } => format!("INVALID  {name}"),
    };
    output.say("scenario", case, words);
}

fn print_summary(cases: &[Case], output: Output) -> Result<(), Failure> {
    let totals @ Totals { passed, failed, skipped, invalid } = Totals::of(cases);
    let words = format!("{passed} passed, {failed} failed, {skipped} skipped, {invalid} invalid");
    output.say("summary", &totals, format_args!("\n{words}"));

    let faults = cases.iter().filter_map(|case| match &case.result {
        CaseResult::Invalid { faults } => Some(format!("\n{faults}")),
        _ => None,
    });
    Err(match (invalid, passed + failed, skipped) {
        (1.., ..) => Failure::input(format!("bad input:{}", faults.collect::<String>())),
        (_, 0, 0) => Failure::input("no scenario ran: there is no .toml file in those folders"),
        (_, 0, _) => Failure::input("no scenario ran: on a link, a file needs any_link = true"),
        _ if failed > 0 => Failure::run(format!("{failed} of {} runs failed", passed + failed)),
        _ => return Ok(()),
    })
}
