//! Care for a file of secrets, a player's or a host's: private, bounded, and never quoted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned};
use tidehost_protocol::limits::MAX_FILE_BYTES;

const NOT_TEXT: &str = "it is not UTF-8 text";

/// Why a data folder, or a file in it, cannot be used. Such a file is never replaced.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct DataError {
    path: PathBuf,
    cause: String,
}

impl DataError {
    /// For the folder or the file at `path`.
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

/// Makes a folder that only its owner can enter, unless it is there.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut folder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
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
