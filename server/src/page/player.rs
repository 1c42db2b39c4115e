//! The secret that makes someone the same player in every run. A browser's own storage would
//! not do: it is kept by port, and the page's port changes.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::data_dir::{self, DataError};
use crate::keys::keep_private;
use crate::secrets::random;

const FILE_NAME: &str = "player.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// In hex.
    #[serde(default)]
    secret: String,
}

/// The profile secret in the data folder at `folder`, which is made if there is none.
pub fn player_secret(folder: &Path) -> Result<[u8; 32], DataError> {
    let path = folder.join(FILE_NAME);
    let load = || {
        if !path.try_exists()? {
            create(folder, &path)?;
        }
        keep_private(&path)?;
        parse(&data_dir::read(&path)?).map_err(io::Error::other)
    };
    load().map_err(|error| DataError::new(&path, error))
}

/// `play` takes no lock on the folder, so of two that race, one's file has to serve both.
fn create(folder: &Path, path: &Path) -> io::Result<()> {
    data_dir::create(folder)?;
    let stored = Stored { version: FORMAT_VERSION, secret: hex::encode(random::<32>()) };
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", serde_json::to_string_pretty(&stored)?)?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}

/// The error never quotes the file, which is secret.
fn parse(bytes: &[u8]) -> Result<[u8; 32], String> {
    let damaged = "the file is damaged; restore it, or delete it to start as a new player";
    let stored: Stored = data_dir::json(bytes).map_err(|_| damaged)?;
    if stored.version != FORMAT_VERSION {
        return Err(format!("format version {} needs a newer Tidehost", stored.version));
    }
    Ok(hex::FromHex::from_hex(stored.secret).map_err(|_| damaged)?)
}
