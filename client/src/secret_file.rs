//! The file that makes someone the same player in every run, and care for any file of secrets.

use std::fs::{DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Serialize};
use tidehost_protocol::limits::MAX_FILE_BYTES;

use crate::Profile;

const FILE_NAME: &str = "player.json";
const FORMAT_VERSION: u32 = 1;
const NOT_TEXT: &str = "it is not UTF-8 text";

/// Why a secret's file cannot be used. Such a file is never replaced.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct SecretFileError {
    path: PathBuf,
    cause: io::Error,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// In hex.
    #[serde(default)]
    secret: String,
}

impl Profile {
    /// The secret that is kept in `folder`, as `player.json`. Both are made if they are missing.
    pub fn secret_in(folder: &Path) -> Result<[u8; 32], SecretFileError> {
        let path = folder.join(FILE_NAME);
        let load = || {
            if !path.try_exists()? {
                create(folder, &path)?;
            }
            keep_private(&path)?;
            parse(&read(&path)?).map_err(io::Error::other)
        };
        load().map_err(|cause| SecretFileError { path, cause })
    }
}

/// Nothing locks the folder, so of two programs that race, one's file has to serve both.
fn create(folder: &Path, path: &Path) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)?;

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

/// The bytes of a file of keys, unless it is far too long for one.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// The JSON in `bytes`, which an editor may have given a byte order mark.
pub fn json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    let text = str::from_utf8(bytes).map_err(|_| de::Error::custom(NOT_TEXT))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
}

/// The same for a secret file. The error says where the fault is, and never quotes it.
pub fn secret_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    json(bytes).map_err(|error| match (error.line(), error.column()) {
        (0, _) => NOT_TEXT.into(),
        (line, column) if error.is_data() => {
            format!("a wrong or missing value by line {line}, column {column}")
        }
        (line, column) => format!("it is not JSON at line {line}, column {column}"),
    })
}

/// Takes others' access from a file of secrets, which a copy or a restore may have given them.
#[cfg(unix)]
pub fn keep_private(path: &Path) -> io::Result<()> {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    match fs::metadata(path)?.permissions().mode() {
        mode if mode & 0o077 == 0 => Ok(()),
        mode => fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)),
    }
}

/// The default data folder is in the user's profile, whose access list the file inherits.
#[cfg(not(unix))]
pub fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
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
