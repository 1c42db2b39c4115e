//! Reading the config again, off the sim thread and the edge.

use std::path::PathBuf;

use tidehost_config::{Config, HostSettings};
use tidehost_sim::{Rules, World};

use super::{Reason, Refusal};
use crate::storage::Tuning;

/// Where a running host's config came from.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    /// What `reload` reads.
    pub path: PathBuf,
    /// Its `[host]` section at the start.
    pub settings: HostSettings,
}

impl ConfigFile {
    pub(super) fn reread(&self, running: &Rules) -> Result<Tuning, Refusal> {
        let refuse =
            |why| Reason::Invalid.because(format!("the old tuning is still running; {why}"));
        let config = Config::load(Some(&self.path))
            .map_err(|faults| refuse(format!("the config is refused:\n{faults}")))?;

        let mut fixed = running.fixed_differences(&config.rules);
        fixed.extend((config.host != self.settings).then(|| "the [host] section".into()));
        if !fixed.is_empty() {
            let fixed = fixed.join(", ");
            return Err(refuse(format!("only a restart can change {}", fixed.escape_debug())));
        }
        let tuning = Tuning::from(config);
        // A first world builds the rules' roadmaps, which would otherwise fall to the sim thread.
        World::new(tuning.rules.clone());
        Ok(tuning)
    }
}
