//! What outlasts the process: the data folder, the save and the recordings.

pub(crate) mod data_dir;
pub mod limits;
pub mod recording;
pub mod save;
mod tuning;

pub use data_dir::{DataDir, DataError};
pub use tuning::Tuning;

/// An order in a form that can be stored whole.
pub type Order = tidehost_sim::Order<Tuning>;
