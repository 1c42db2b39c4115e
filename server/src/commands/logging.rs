//! The log on standard error.

use std::io;

use clap::ValueEnum;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::write_queue::STDERR;

/// Past this many unwritten log lines, new ones are dropped.
const LOG_QUEUE_LINES: usize = 1024;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

/// It is handed each line whole.
struct LogWriter;

impl io::Write for LogWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if STDERR.backlog() < LOG_QUEUE_LINES {
            STDERR.push(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn start(level: LevelFilter, format: LogFormat) {
    let targets =
        Targets::new().with_target("tidehost", level).with_default(level.min(LevelFilter::ERROR));
    // Whoever prints from a script means to see it, even at the level that `host` starts with.
    let prints = if level == LevelFilter::WARN { LevelFilter::INFO } else { level };
    let targets = targets.with_target("tidehost_script::print", prints);
    // iroh logs as errors what it then mends by itself. The host says when a relay is down.
    let targets = ["iroh", "noq", "netwatch"]
        .into_iter()
        .fold(targets, |all, name| all.with_target(name, LevelFilter::OFF));
    let lines = tracing_subscriber::fmt::layer().with_writer(|| LogWriter).with_target(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(targets).init();
}

/// The last word of a command that failed, which no level or full queue keeps back.
pub(super) fn error_line(message: &str, format: LogFormat) -> String {
    match format {
        LogFormat::Text => format!("error: {message}"),
        LogFormat::Json => {
            let timestamp =
                humantime::format_rfc3339_micros(std::time::SystemTime::now()).to_string();
            serde_json::json!({ "timestamp": timestamp, "level": "ERROR", "message": message })
                .to_string()
        }
    }
}
