//! What the user's own page keeps between runs: names, recovered players and settings.
//!
//! A browser keeps storage for each port, and the page's port is new in each run.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_FILE_BYTES;

use crate::storage::data_dir::{self, DataError};

const FILE_NAME: &str = "page.json";
const FORMAT_VERSION: u32 = 1;

pub(super) type Items = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    items: Items,
}

/// Several programs can use it at once, so it is read anew each time.
#[derive(Clone)]
pub(super) struct ItemFile(PathBuf);

impl ItemFile {
    pub(super) fn in_folder(folder: &Path) -> Self {
        Self(folder.join(FILE_NAME))
    }

    /// The error never quotes the file, which can hold a player's identity.
    pub(super) fn read(&self) -> Result<Items, DataError> {
        let bytes = match data_dir::read(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Items::new()),
            read => read.map_err(|error| self.fault(error))?,
        };
        match data_dir::secret_json(&bytes) {
            Ok(Stored { version: FORMAT_VERSION, items }) => Ok(items),
            Ok(Stored { version, .. }) => {
                Err(self.fault(format!("format version {version} needs a newer Tidehost")))
            }
            Err(cause) => Err(self.fault(format!(
                "the file is damaged ({cause}); restore it, or delete it to forget the names and \
                 recovery codes that were entered"
            ))),
        }
    }

    /// No value removes the item.
    pub(super) fn set(&self, name: String, value: Option<String>) -> Result<(), DataError> {
        let lock = data_dir::private_file().open(self.0.with_added_extension("lock"));
        let _held = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(|e| self.fault(e))?;
        let mut items = self.read()?;
        match value {
            Some(value) => items.insert(name, value),
            None => items.remove(&name),
        };
        self.write(items).map_err(|error| self.fault(error))
    }

    fn write(&self, items: Items) -> io::Result<()> {
        let text = serde_json::to_string_pretty(&Stored { version: FORMAT_VERSION, items })? + "\n";
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other("the file is full"));
        }
        data_dir::replace(&self.0, text.as_bytes())
    }

    fn fault(&self, cause: impl ToString) -> DataError {
        DataError::new(&self.0, cause)
    }
}
