//! The command line: one file for each command.

mod admin;
mod bench;
mod bench_host;
mod bot;
mod browser;
mod check;
mod completions;
mod demo;
mod doctor;
#[cfg(windows)]
mod double_click;
mod failure;
mod finding;
mod host;
mod hosting;
mod init;
mod invite_arg;
mod link_options;
mod logging;
mod operating;
mod output;
mod play;
mod probe;
mod progress_bar;
mod reach;
mod recordings;
mod replay;
mod scenario;
mod schema;
mod serve;
mod signals;
mod terminal;
mod thresholds;
#[cfg(windows)]
mod windows;
mod write_queue;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tokio::runtime::{Builder, Runtime};
use tracing::level_filters::LevelFilter;

use failure::Failure;
use logging::LogFormat;
use output::Output;

/// Lets an image hide invites whatever flags its `serve` is given.
const HIDE_INVITES_VARIABLE: &str = "TIDEHOST_HIDE_INVITES";

/// The authoritative host for co-op melee games.
#[derive(Parser)]
#[command(
    name = "tidehost",
    version,
    after_help = "Start with `tidehost host`, or with `tidehost demo` on a machine with no screen.\n\nExit status: 0 done; 1 an expectation failed, or \
                  a session was lost, refused or cannot start yet; 2 bad usage or input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Write JSON Lines, and nothing else, to standard output
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    /// How much to log to standard error: off, error, warn, info or debug [default: info for
    /// serve, otherwise warn]
    #[arg(long, global = true, value_name = "LEVEL", help_heading = "Output")]
    log: Option<LevelFilter>,
    /// How to write the log
    #[arg(
        long,
        global = true,
        value_name = "FORMAT",
        default_value = "text",
        help_heading = "Output"
    )]
    log_format: LogFormat,
    /// Keep invites and guest links out of standard output, for when it goes to a log [default:
    /// on for serve if $TIDEHOST_HIDE_INVITES is 1]
    #[arg(long, global = true, help_heading = "Output")]
    hide_invites: bool,
}

#[derive(Subcommand)]
enum Command {
    Host(host::HostCommand),
    Play(play::Play),
    Doctor(doctor::Doctor),
    Demo(demo::Demo),
    Serve(serve::Serve),
    Admin(admin::Admin),
    Bot(bot::Bot),
    Init(init::Init),
    Scenario(scenario::Scenario),
    Check(check::Check),
    Schema(schema::Schema),
    Replay(replay::Replay),
    Bench(bench::Bench),
    Probe(probe::Probe),
    Completions(completions::Completions),
    #[command(hide = true)]
    BenchHost(bench_host::BenchHost),
}

/// Runs the command that the process was started with.
pub(crate) fn main() -> ExitCode {
    #[cfg(windows)]
    if let Some(args) = double_click::ask() {
        let status = execute(Cli::parse_from(args));
        if status != ExitCode::SUCCESS {
            double_click::keep_window();
        }
        return status;
    }
    execute(Cli::parse())
}

fn execute(Cli { command, json, log, log_format, hide_invites }: Cli) -> ExitCode {
    let is_serve = matches!(command, Command::Serve(_));
    let is_host = is_serve || matches!(command, Command::Host(_));
    let level = log.unwrap_or(if is_serve { LevelFilter::INFO } else { LevelFilter::WARN });
    logging::start(level, log_format);
    let is_hiding_set = std::env::var(HIDE_INVITES_VARIABLE)
        .is_ok_and(|value| !["", "0", "false"].contains(&value.trim()));
    let hides_invites = hide_invites || (is_serve && is_hiding_set);
    let output = Output { json, log_format, is_queued: is_host, hides_invites };

    // A container's first process is deaf to a signal that it does not listen for.
    let listening = if is_host { signals::listen() } else { Ok(()) };
    let done = listening.map_err(Failure::from).and_then(|()| run(command, output));
    let status = done.map_or_else(|failure| failure.report(output), |()| ExitCode::SUCCESS);
    write_queue::flush_for_exit();
    status
}

fn run(command: Command, output: Output) -> Result<(), Failure> {
    match command {
        Command::Host(host) => host.run(output),
        Command::Play(play) => play.run(output),
        Command::Doctor(doctor) => doctor.run(output),
        Command::Demo(demo) => demo.run(output),
        Command::Serve(serve) => serve.run(output),
        Command::Admin(admin) => admin.run(output),
        Command::Bot(bot) => bot.run(output),
        Command::Init(init) => init.run(output),
        Command::Scenario(scenario) => scenario.run(output),
        Command::Check(check) => check.run(output),
        Command::Schema(schema) => schema.run(output),
        Command::Replay(replay) => replay.run(output),
        Command::Bench(bench) => bench.run(output),
        Command::Probe(probe) => probe.run(output),
        Command::Completions(completions) => completions.run(output),
        Command::BenchHost(host) => host.run(output),
    }
}

/// One thread carries thousands of clients, and wakes less often than several would.
fn runtime() -> io::Result<Runtime> {
    let explain = |error| io::Error::other(format!("cannot start the event loop: {error}"));
    Builder::new_current_thread().enable_all().build().map_err(explain)
}
