//! The cap on a folder of recordings. The oldest go first.

use std::collections::VecDeque;
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::format::EXTENSION;
use crate::storage::limits::MAX_RECORDING_PART_BYTES;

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
    /// Takes over what earlier runs left. A file that someone has renamed is theirs, and stays.
    pub(super) fn survey(path: &Path, cap_bytes: u64) -> Self {
        let ours = |entry: DirEntry| {
            let (path, about) = (entry.path(), entry.metadata().ok()?);
            (about.is_file() && is_ours(entry.file_name().to_str()?))
                .then(|| (about.modified().ok(), path, about.len()))
        };
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(ours).collect();
        files.sort();
        let used_bytes = files.iter().map(|(.., bytes)| bytes).sum();
        let finished = files.into_iter().map(|(_, path, bytes)| (path, bytes)).collect();
        Self { cap_bytes, used_bytes, finished }
    }

    /// Counts `bytes` more, and removes old files until they fit.
    pub(super) fn make_room(&mut self, bytes: u64) -> io::Result<()> {
        while self.used_bytes + bytes > self.cap_bytes {
            let too_small =
                || io::Error::other("host.recordings_mib is too small for the sessions");
            let (oldest, size) = self.finished.pop_front().ok_or_else(too_small)?;
            match fs::remove_file(oldest) {
                // Its bytes are still on the disk, so they still count.
                Err(error) if error.kind() != ErrorKind::NotFound => {}
                _ => self.used_bytes -= size,
            }
        }
        self.used_bytes += bytes;
        Ok(())
    }

    /// How large each of `growing` files may get. Together they leave half of the cap to the
    /// finished ones, so that there is always one to remove.
    pub(super) fn share_of(&self, growing: usize) -> u64 {
        (self.cap_bytes / (2 * growing.max(LEAST_FILES)) as u64).min(MAX_RECORDING_PART_BYTES)
    }

    /// Takes a file that has stopped growing, for which `counted` bytes were made room.
    pub(super) fn shelve(&mut self, path: PathBuf, counted: u64) {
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

fn is_ours(name: &str) -> bool {
    let stem = name.strip_suffix(EXTENSION).and_then(|name| name.strip_suffix('.'));
    let is_digits = |text: &str| text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'T'));
    let parts = stem.and_then(|stem| stem.split_once("Z-session-"));
    parts.is_some_and(|(time, number)| is_digits(time) && is_digits(number))
}
