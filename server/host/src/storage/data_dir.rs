//! The data folder: one host at a time, and files that appear whole and are their owner's alone.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use tidehost_quic::secret_file::DataError;
pub(crate) use tidehost_quic::secret_file::{create_folder, json, open, read, secret_json};

const LOCK_FILE: &str = "lock";
/// [`DataDir::is_in_use`] holds the lock for an instant, so one refusal proves nothing.
const LOCK_TRIES: u32 = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(20);
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A data folder that no other host can take. The system frees it however the process ends.
pub struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    /// Takes the folder, which is made if it is missing.
    pub fn lock(path: &Path) -> Result<Self, DataError> {
        let opened = create_folder(path).and_then(|()| private_file().open(path.join(LOCK_FILE)));
        let lock = opened.map_err(|error| DataError::new(path, error))?;
        for _ in 0..LOCK_TRIES {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { path: path.into(), _lock: lock }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
                Err(TryLockError::Error(error)) => return Err(DataError::new(path, error)),
            }
        }
        let cause = "this data folder is already in use by another host; stop that one with \
                     `tidehost admin stop`, or choose another folder with --data-dir";
        Err(DataError::new(path, cause))
    }

    /// Whether a host holds the folder at `path`.
    pub fn is_in_use(path: &Path) -> io::Result<bool> {
        match File::open(path.join(LOCK_FILE)).map(|lock| lock.try_lock_shared()) {
            Ok(Ok(())) => Ok(false),
            Ok(Err(TryLockError::WouldBlock)) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Ok(Err(TryLockError::Error(error))) | Err(error) => Err(error),
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// After a crash or a power cut, `path` holds the old bytes or the new. A symbolic link stays, and
/// the file that it leads to is replaced. Recordings give way if there is no room.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    super::recording::with_room(path, || try_replace(path, bytes))
}

fn try_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    let draft = clear_draft(&path);
    let mut file = private_file().create_new(true).open(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    drop(file);
    fs::rename(&draft, &path)?;
    sync_name(&path)
}

/// Refuses a file that is a mount point, as Docker's `-v FILE:FILE` makes it. Nothing can be
/// renamed onto one, so every change to it would be lost.
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    let path = follow_links(path)?;
    // A hard link cannot cross a mount either, and trying one leaves the file as it is.
    let linked = fs::hard_link(&path, clear_draft(&path));
    clear_draft(&path);
    match linked {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => Err(io::Error::other(
            "the file is mounted by itself, so it cannot be replaced; mount its folder instead",
        )),
        _ => Ok(()),
    }
}

/// Where `path` leads. Unlike `canonicalize`, this needs no file to be there.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// A draft has a fixed name, so that crashes leave no pile of them. Making it anew sets its mode.
fn clear_draft(path: &Path) -> PathBuf {
    let draft = path.with_added_extension("new");
    let _ = fs::remove_file(&draft);
    draft
}

/// On Windows a file inherits the folder's access list, which by default is the user's profile's.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false);
    options
}

#[cfg(unix)]
fn sync_name(path: &Path) -> io::Result<()> {
    match File::open(Path::new(".").join(path).with_file_name(""))?.sync_all() {
        // Some network file systems cannot flush a folder.
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
        flushed => flushed,
    }
}

/// Windows opens no folder as a file. Flushing the renamed file flushes its metadata.
#[cfg(not(unix))]
fn sync_name(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.sync_all()
}
