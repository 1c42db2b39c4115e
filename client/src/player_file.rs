//! The file that makes someone the same player in every run.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Profile;
use tidehost_quic::secret_file::{DataError, create_folder, keep_private, read, secret_json};

const FILE_NAME: &str = "player.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// In hex.
    #[serde(default)]
    secret: String,
}

impl Profile {
    /// The secret that is kept in `folder`, as `player.json`. Both are made if they are missing.
    pub fn secret_in(folder: &Path) -> Result<[u8; 32], DataError> {
        let path = folder.join(FILE_NAME);
        let load = || {
            if !path.try_exists()? {
                create(folder, &path)?;
            }
            keep_private(&path)?;
            parse(&read(&path)?).map_err(io::Error::other)
        };
        load().map_err(|cause| DataError::new(&path, cause))
    }
}

/// Nothing locks the folder, so of two programs that race, one's file has to serve both.
fn create(folder: &Path, path: &Path) -> io::Result<()> {
    create_folder(folder)?;
    let stored = Stored { version: FORMAT_VERSION, secret: hex::encode(Profile::new_secret()) };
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
    let damaged = |cause: &str| {
        format!("the file is damaged ({cause}); restore it, or delete it to start as a new player")
    };
    let stored: Stored = secret_json(bytes).map_err(|cause| damaged(&cause))?;
    if stored.version != FORMAT_VERSION {
        return Err(format!("format version {} needs a newer Tidehost", stored.version));
    }
    hex::FromHex::from_hex(stored.secret).map_err(|_| damaged("the secret is not whole"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_version_1_opens_even_after_an_editor_has_saved_it() {
        let file =
            format!("\u{feff}{{\r\n\"version\": 1, \"secret\": \"{}\"}}\r\n", "aB".repeat(32));
        assert_eq!(parse(file.as_bytes()), Ok([0xab; 32]));
    }
}
