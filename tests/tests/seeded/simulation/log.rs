//! A voyage's recording: the same inputs must give the same state, bit for bit.

use tempfile::NamedTempFile;
use tidehost_config::Config;
use tidehost_host::storage::recording::{Reader, Recorder};
use tidehost_tests::{Verdict, demand};
use tidehost_tools::replay::{self, Outcome};

pub struct Log {
    pub recorder: Recorder,
    file: NamedTempFile,
}

impl Log {
    pub fn start(config: &Config) -> Self {
        let file = NamedTempFile::new().unwrap();
        Self { recorder: Recorder::to_file(file.path(), config.game_toml()).unwrap(), file }
    }

    /// Once the host has stopped, after that many ticks.
    pub fn verify(self, ticks: usize) -> Verdict {
        self.recorder.flush();
        let verdict = Reader::new(self.file).and_then(replay::verify);
        let is_same = verdict.as_ref().is_ok_and(|verdict| {
            verdict.outcome == Outcome::Same && verdict.whole && verdict.ticks == ticks as u64
        });
        demand!(is_same, "the recording of {ticks} ticks gives {verdict:?}");
        Ok(())
    }
}
