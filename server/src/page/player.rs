//! The secret that makes someone the same player in every run. A browser's own storage would
//! not do: it is kept by port, and the page's port changes.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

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

/// The profile secret in `data_dir`, which is made if there is none. The error names the file.
pub fn player_secret(data_dir: &Path) -> Result<[u8; 32], String> {
    let path = data_dir.join(FILE_NAME);
    let fresh = Stored { version: FORMAT_VERSION, secret: hex::encode(random::<32>()) };
    let bytes = read_or_create(data_dir, &path, &fresh).map_err(|error| error.to_string());
    bytes.and_then(|bytes| parse(&bytes)).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn read_or_create(data_dir: &Path, path: &Path, fresh: &Stored) -> io::Result<Vec<u8>> {
    if !path.try_exists()? {
        std::fs::create_dir_all(data_dir)?;
        let mut file = tempfile::NamedTempFile::new_in(data_dir)?;
        writeln!(file, "{}", serde_json::to_string_pretty(fresh)?)?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path)?;
    }
    std::fs::read(path)
}

/// The error never quotes the file, which is secret.
fn parse(bytes: &[u8]) -> Result<[u8; 32], String> {
    let damaged = "the file is damaged; restore it, or delete it to start as a new player";
    let stored: Stored = serde_json::from_slice(bytes).map_err(|_| damaged)?;
    if stored.version != FORMAT_VERSION {
        return Err(format!("format version {} needs a newer Tidehost", stored.version));
    }
    Ok(hex::FromHex::from_hex(stored.secret).map_err(|_| damaged)?)
}
