//! How a command fails, and the exit status that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use serde_json::json;
use tidehost_config::Faults;
use tidehost_host::admin::{Reason, Refusal};

use super::Output;

pub(super) enum Failure {
    /// An expectation failed, or a session was lost or refused.
    Run(String),
    /// The machine lacks something that may come later.
    Unavailable(String),
    /// Bad usage or input.
    Input(String),
    /// A bad config.
    Config(Faults),
    /// A console command that was not carried out.
    Refused(Refusal),
}

impl Failure {
    pub(super) fn run(cause: impl Display) -> Self {
        Self::Run(cause.to_string())
    }

    pub(super) fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    pub(super) fn report(self, output: Output) -> ExitCode {
        let (status, message) = match self {
            Self::Run(message) => (1, message),
            Self::Unavailable(message) => {
                output.data("error", &json!({ "message": message }));
                (1, message)
            }
            Self::Input(message) => {
                output.data("error", &json!({ "message": message }));
                (2, message)
            }
            Self::Refused(refusal) => {
                output.data("error", &refusal);
                let is_input =
                    matches!(refusal.reason, Reason::Unknown | Reason::Ambiguous | Reason::Invalid);
                (if is_input { 2 } else { 1 }, refusal.message)
            }
            Self::Config(faults) => {
                output.data(
                    "error",
                    &json!({ "message": "the config is refused", "faults": faults }),
                );
                (2, format!("the config is refused:\n{faults}"))
            }
        };
        output.error(&message);
        ExitCode::from(status)
    }
}

impl From<Faults> for Failure {
    fn from(faults: Faults) -> Self {
        Self::Config(faults)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::run(error)
    }
}
