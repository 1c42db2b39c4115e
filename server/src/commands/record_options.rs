//! Whether a host records, and where to.

use std::path::PathBuf;

use clap::Args;
use tidehost_config::Config;

use crate::recording::Recorder;
use crate::{DataDir, DataError};

#[derive(Args)]
pub(super) struct RecordOptions {
    /// Record the whole session to this new file, with no cap [default: to `recordings` in the
    /// data folder, while anyone plays]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Record nothing
    #[arg(long, conflicts_with = "record")]
    no_record: bool,
}

impl RecordOptions {
    pub(super) fn recorder(
        &self,
        config: &Config,
        data: &DataDir,
    ) -> Result<Option<Recorder>, DataError> {
        match &self.record {
            Some(file) => Recorder::to_file(file, config.game_toml()).map(Some),
            None if self.no_record => Ok(None),
            None => Recorder::in_data_dir(data, config),
        }
    }
}
