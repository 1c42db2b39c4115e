//! The folder of recordings: which files in it are the host's, and how they give way.
//!
//! They keep under a cap and off the disk's last bytes, and the oldest go first. No program can see
//! every limit coming, such as a quota, so they also go whenever the save finds no room.

use std::collections::VecDeque;
use std::fs::{self, DirEntry, File};
use std::io::{self, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Header, Reader};
use crate::storage::limits::MAX_RECORDING_PART_BYTES;

/// Its name in the data folder.
pub(super) const FOLDER_NAME: &str = "recordings";
/// One session's file takes no more of the cap than this, so little is lost when the oldest goes.
const LEAST_FILES: usize = 4;

pub(super) struct Folder {
    cap_bytes: u64,
    /// By the files that are growing too.
    used_bytes: u64,
    /// With their sizes, oldest first.
    finished: VecDeque<(PathBuf, u64)>,
}

impl Folder {
    /// Takes over what earlier runs left.
    pub(super) fn survey(path: &Path, cap_bytes: u64) -> Self {
        let ours = |entry: DirEntry| {
            let (path, about) = (entry.path(), entry.metadata().ok()?);
            (about.is_file() && is_ours(&path)).then(|| (about.modified().ok(), path, about.len()))
        };
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(ours).collect();
        files.sort();
        let used_bytes = files.iter().map(|(.., bytes)| bytes).sum();
        let finished = files.into_iter().map(|(_, path, bytes)| (path, bytes)).collect();
        Self { cap_bytes, used_bytes, finished }
    }

    /// Counts `bytes` more, and removes old files until they fit. The disk has `spare` bytes for
    /// recordings, or is that far short. It returns how large each of `growing` files may get.
    pub(super) fn make_room(&mut self, bytes: u64, spare: i64, growing: usize) -> io::Result<u64> {
        let room = self.cap_bytes.min(self.used_bytes.saturating_add_signed(spare));
        while self.used_bytes + bytes > room {
            if !self.remove_oldest() {
                let too_small =
                    io::Error::other("host.recordings_mib is too small for the sessions");
                return Err(if room < self.cap_bytes { nearly_full() } else { too_small });
            }
        }
        self.used_bytes += bytes;
        // Together they leave half to the finished ones, so that there is always one to remove.
        Ok((room / (2 * growing.max(LEAST_FILES)) as u64).min(MAX_RECORDING_PART_BYTES))
    }

    /// False if there is none.
    pub(super) fn remove_oldest(&mut self) -> bool {
        let Some((oldest, size)) = self.finished.pop_front() else { return false };
        match fs::remove_file(oldest) {
            // Its bytes are still on the disk, so they still count.
            Err(error) if error.kind() != ErrorKind::NotFound => {}
            _ => self.used_bytes -= size,
        }
        true
    }

    /// Takes a file that has stopped growing, for which `counted` bytes were made room.
    pub(super) fn add_finished(&mut self, path: PathBuf, counted: u64) {
        let size = fs::metadata(&path).map_or(0, |about| about.len());
        self.used_bytes = self.used_bytes - counted + size;
        if size > 0 {
            self.finished.push_back((path, size));
        } else {
            // A full disk would otherwise gain an empty file at every try.
            let _ = fs::remove_file(path);
        }
    }
}

/// Runs `write`, which writes `file` of a data folder. While that finds no room, the folder's
/// recordings are removed one by one, those that are still growing too.
pub(crate) fn with_room(file: &Path, mut write: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let (path, mut folder) = (file.with_file_name(FOLDER_NAME), None);
    loop {
        match write() {
            Err(error) if is_out_of_room(&error) && shares_disk(&path, file) => {
                if !folder.get_or_insert_with(|| Folder::survey(&path, 0)).remove_oldest() {
                    return Err(error);
                }
                tracing::warn!(?file, "the disk had no room, so the oldest recording was removed");
            }
            outcome => return outcome,
        }
    }
}

pub(super) fn is_out_of_room(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

pub(super) fn nearly_full() -> io::Error {
    io::Error::other("the disk is nearly full, and the rest is left for the save")
}

/// Either can be a link to another disk. `file` need not exist yet.
#[cfg(unix)]
fn shares_disk(folder: &Path, file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let device = |path: &Path| fs::metadata(path).ok().map(|about| about.dev());
    device(folder) == device(file).or_else(|| device(file.parent()?))
}

#[cfg(not(unix))]
fn shares_disk(folder: &Path, file: &Path) -> bool {
    let volume = |path: &Path| {
        Some(fs::canonicalize(path).ok()?.components().next()?.as_os_str().to_owned())
    };
    volume(folder) == volume(file).or_else(|| volume(file.parent()?))
}

/// The name that a recording gets, and the one for when a session begins two in one second.
pub(super) fn file_names(Header { began, session, first_tick, .. }: &Header) -> [String; 2] {
    let stem = format!("{}-session-{session}", began.replace(':', "-"));
    [format!("{stem}.tide"), format!("{stem}-tick-{first_tick}.tide")]
}

/// Whether the file still has the name that a host gave it. One that has any other is its owner's.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((time, rest)) = name.split_once("Z-session-") else { return false };
    let Ok(file) = File::open(path) else { return false };
    if let Ok(reader) = Reader::new(BufReader::new(file)) {
        return file_names(reader.header()).iter().any(|given| *given == name);
    }
    // A crash can leave a file with no header, which only its name can tell of.
    let is_number =
        |number: &str| number.parse::<u16>().is_ok_and(|read| read.to_string() == number);
    time.replace(|c: char| c.is_ascii_digit(), "0") == "0000-00-00T00-00-00"
        && rest.strip_suffix(".tide").is_some_and(is_number)
}
