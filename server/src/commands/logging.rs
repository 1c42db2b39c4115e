//! The log on standard error.

use std::io;

use clap::ValueEnum;
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Past this many unwritten log lines, new ones are dropped.
const LOG_QUEUE_LINES: usize = 1024;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

/// A thread of its own writes the log, so a terminal that is paused holds up no player.
pub(super) fn start(level: LevelFilter, format: LogFormat) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LOG_QUEUE_LINES).finish(io::stderr());
    let targets =
        Targets::new().with_target("tidehost", level).with_default(level.min(LevelFilter::ERROR));
    let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(targets).init();
    guard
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
