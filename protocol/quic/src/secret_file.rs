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
    folder.recursive(true).create(path).map_err(|error| {
        let mut missing = path.ancestors().filter(|part| !part.exists());
        let cause = match missing.find_map(|part| Some((part, fs::read_link(part).ok()?))) {
            Some((link, target)) => {
                format!("{} is a link to {}, which is not there", link.display(), target.display())
            }
            None if path.is_file() => "it is a file, and a folder is needed".into(),
            None => return error,
        };
        io::Error::new(error.kind(), cause)
    })
}

/// Opens a file to read. If it is a link that leads nowhere, the error says so.
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|error| match fs::read_link(path) {
        Ok(target) => io::Error::new(
            error.kind(),
            format!("it is a link to {}, which cannot be opened: {error}", target.display()),
        ),
        Err(_) => error,
    })
}

/// The bytes of a file of keys, unless it is far too long for one.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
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
    restrict_mode(path, File::set_permissions)
}

/// Some storage refuses `chmod`. The file is then safe only inside a folder that is private.
#[cfg(unix)]
fn restrict_mode(
    path: &Path,
    chmod: impl FnOnce(&File, fs::Permissions) -> io::Result<()>,
) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let file = open(path)?;
    let mode = file.metadata()?.mode() & 0o777;
    if mode & 0o077 == 0 {
        return Ok(());
    }
    let Err(error) = chmod(&file, fs::Permissions::from_mode(mode & 0o700)) else { return Ok(()) };
    let is_private = |folder: &Path| fs::metadata(folder).is_ok_and(|it| it.mode() & 0o011 == 0);
    if fs::canonicalize(path)?.ancestors().skip(1).any(is_private) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "it holds secrets, but its mode {mode:o} lets other users in, and chmod failed: {error}; \
         give it mode 600, or its folder mode 700"
    )))
}

/// The default data folder is in the user's profile, whose access list the file inherits.
#[cfg(not(unix))]
pub fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_folder_that_cannot_be_made_names_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "").unwrap();
        std::os::unix::fs::symlink("unmounted", &link).unwrap();
        let cause = |path: &Path| create_folder(path).unwrap_err().to_string();
        assert!(cause(&file).contains("it is a file"));
        for path in [link.join("data"), link] {
            assert!(cause(&path).contains("a link to unmounted, which is not there"));
        }
    }

    #[test]
    fn a_mode_that_cannot_change_is_named_unless_the_folder_is_private() {
        // The system's own temporary folder can be private, as it is on macOS.
        let folder = tempfile::tempdir_in("/tmp").unwrap();
        let file = folder.path().join("keys.json");
        fs::write(&file, "").unwrap();
        let outcome = |folder_mode, file_mode| {
            fs::set_permissions(&folder, fs::Permissions::from_mode(folder_mode)).unwrap();
            fs::set_permissions(&file, fs::Permissions::from_mode(file_mode)).unwrap();
            restrict_mode(&file, |_, _| Err(io::ErrorKind::ReadOnlyFilesystem.into()))
        };
        outcome(0o700, 0o644).unwrap();
        outcome(0o755, 0o400).unwrap();
        for (folder_mode, file_mode) in [(0o755, 0o644), (0o710, 0o440)] {
            let message = outcome(folder_mode, file_mode).unwrap_err().to_string();
            assert!(message.contains(&format!("mode {file_mode:o} lets other users")), "{message}");
        }
    }
}
