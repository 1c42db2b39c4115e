//! How far a command of known length has got.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use super::Output;

/// One line on standard error, if a person is watching. Dropping it wipes the line.
pub(super) struct ProgressBar {
    is_shown: bool,
    pub doing: &'static str,
    pub began: Option<Instant>,
    length: Duration,
}

impl ProgressBar {
    const WIDTH: usize = 40;

    pub(super) fn new(output: Output, length: Duration) -> Self {
        let is_shown = !output.json && io::stderr().is_terminal();
        Self { is_shown, doing: "joining", began: None, length }
    }

    pub(super) fn draw(&self) {
        let done = self.began.map_or(0.0, |began| began.elapsed().div_duration_f64(self.length));
        let filled = "#".repeat((done.min(1.0) * Self::WIDTH as f64) as usize);
        self.show(&format!("{:10} [{filled:.<1$}]", self.doing, Self::WIDTH));
    }

    fn show(&self, line: &str) {
        if self.is_shown {
            let _ = write!(io::stderr(), "{line:0$}\r", Self::WIDTH + 13);
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.show("");
    }
}
