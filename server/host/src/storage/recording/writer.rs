//! The one thread that compresses and writes the blocks of every session.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::time::SystemTime;

use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use super::folder::{self, Folder};
use super::format::MAGIC;
use super::{FORMAT_VERSION, Header};
use crate::storage::data_dir::{self, private_file};
use crate::storage::limits::{MAX_RECORDING_BLOCK_BYTES, RECORDING_RESERVE_BYTES};

/// Blocks are small, so a small window and table lose little, and keep the context near 150 KiB.
const COMPRESSION: [CParameter; 4] = [
    CParameter::CompressionLevel(1),
    CParameter::WindowLog(15),
    CParameter::HashLog(12),
    CParameter::ChecksumFlag(true),
];

pub(super) enum Place {
    Folder { path: PathBuf, cap_bytes: u64 },
    File(PathBuf),
}

/// The number is the encoder's.
pub(super) enum Job {
    Begin(u64, Box<Header>, Arc<Signals>),
    Block(u64, Vec<u8>),
    Close(u64),
    Flush(mpsc::Sender<()>),
}

impl Job {
    pub(super) fn bytes(&self) -> usize {
        if let Self::Block(_, block) = self { block.capacity() } else { 0 }
    }
}

/// From the writer back to an encoder.
#[derive(Default)]
pub(super) struct Signals {
    pub has_failed: AtomicBool,
    /// The session should go on in a new file, so that this one can be dropped when it is old.
    pub is_full: AtomicBool,
}

/// It is opened for each block, so that thousands of sessions hold no descriptors.
struct Growing {
    path: PathBuf,
    bytes: u64,
    signals: Arc<Signals>,
}

pub(super) struct Writer {
    /// The folder, or the file that was asked for.
    path: PathBuf,
    folder: Option<Folder>,
    /// The save that recordings leave room for.
    save: Option<PathBuf>,
    growing: BTreeMap<u64, Growing>,
    /// Made for the first block.
    compressor: Option<Compressor<'static>>,
    /// Whether the file that was asked for has its session.
    is_taken: bool,
    /// A full disk fails every session again and again, and is worth one warning.
    is_failing: bool,
}

impl Writer {
    pub(super) fn new(place: Place, save: Option<PathBuf>) -> Self {
        let (folder, path) = match place {
            Place::Folder { path, cap_bytes } => (Some(Folder::survey(&path, cap_bytes)), path),
            Place::File(path) => (None, path),
        };
        let (growing, compressor, is_taken, is_failing) = Default::default();
        Self { path, folder, save, growing, compressor, is_taken, is_failing }
    }

    pub(super) fn run(mut self, queue: &mpsc::Receiver<Job>, queued_bytes: &AtomicUsize) {
        for job in queue {
            queued_bytes.fetch_sub(job.bytes(), Relaxed);
            match job {
                Job::Begin(id, header, signals) => {
                    if let Err(error) = self.begin(id, *header, signals.clone()) {
                        self.fail(id, &signals, &error);
                    }
                }
                Job::Block(id, block) => {
                    let Some(file) = self.growing.get(&id) else { continue };
                    let signals = file.signals.clone();
                    match self.append(id, &[], &block) {
                        Ok(()) => self.is_failing = false,
                        Err(error) => self.fail(id, &signals, &error),
                    }
                }
                Job::Close(id) => self.close(id),
                Job::Flush(done) => drop(done.send(())),
            }
        }
    }

    fn begin(&mut self, id: u64, header: Header, signals: Arc<Signals>) -> io::Result<()> {
        // The formatter panics on a clock that is set before 1970.
        let now = SystemTime::now().max(SystemTime::UNIX_EPOCH);
        let header = Header { began: humantime::format_rfc3339_seconds(now).to_string(), ..header };
        let path = self.create(&header)?;
        tracing::debug!(session = header.session, ?path, "recording");
        self.growing.insert(id, Growing { path, bytes: 0, signals });
        let front = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat();
        self.append(id, &front, &serde_json::to_vec(&header)?)
    }

    fn create(&mut self, header @ Header { session, .. }: &Header) -> io::Result<PathBuf> {
        if self.folder.is_some() {
            data_dir::create_folder(&self.path)?;
            return create_new(folder::file_names(header).map(|name| self.path.join(name)));
        }
        if *session == 0 && !std::mem::replace(&mut self.is_taken, true) {
            return Ok(self.path.clone());
        }
        let path = with_suffix(&self.path, &format!("-session-{session}"));
        let numbered = (2..).map(|count| with_suffix(&path, &format!("-{count}")));
        create_new([path.clone()].into_iter().chain(numbered))
    }

    fn append(&mut self, id: u64, front: &[u8], block: &[u8]) -> io::Result<()> {
        let packed = self.compress(block)?;
        let bytes = [front, &(packed.len() as u32).to_le_bytes(), &packed].concat();
        let (length, files, reserve) = (bytes.len() as u64, self.growing.len(), self.reserve());
        let file = self.growing.get_mut(&id).expect("the caller has found it");
        let most = max_file_bytes();
        if file.bytes + length > most {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let free = free_bytes(&file.path).and_then(|free| i64::try_from(free).ok());
        let spare = free.unwrap_or(i64::MAX) - reserve as i64;
        if let Some(folder) = &mut self.folder {
            let share = folder.make_room(length, spare, files)?.min(most / 2);
            file.signals.is_full.store(file.bytes + length >= share, Relaxed);
        } else if spare < length as i64 {
            return Err(folder::nearly_full());
        }
        file.bytes += length;
        File::options().append(true).open(&file.path)?.write_all(&bytes)
    }

    fn compress(&mut self, block: &[u8]) -> io::Result<Vec<u8>> {
        if block.len() > MAX_RECORDING_BLOCK_BYTES {
            return Err(io::Error::other("a block is too large"));
        }
        let compressor = self.compressor.get_or_insert_default();
        COMPRESSION.into_iter().try_for_each(|parameter| compressor.set_parameter(parameter))?;
        compressor.compress(block)
    }

    fn close(&mut self, id: u64) {
        if let Some((file, folder)) = self.growing.remove(&id).zip(self.folder.as_mut()) {
            folder.add_finished(file.path, file.bytes);
        }
    }

    fn fail(&mut self, id: u64, signals: &Signals, error: &io::Error) {
        signals.has_failed.store(true, Relaxed);
        if !std::mem::replace(&mut self.is_failing, true) {
            tracing::warn!(path = ?self.path, "the recording has stopped, and the game goes on: {error}");
        }
        if folder::is_out_of_room(error) {
            self.give_back(id);
        }
        self.close(id);
    }

    /// A limit that could not be seen coming, such as a quota, has been reached.
    fn give_back(&mut self, id: u64) {
        if let Some(folder) = &mut self.folder {
            folder.remove_oldest();
        } else if let Some(file) = self.growing.get(&id).filter(|_| self.save.is_some()) {
            // The save cannot remove this file. One that is cut reads to its last whole block.
            let length = file.bytes.saturating_sub(self.reserve());
            let _ =
                File::options().write(true).open(&file.path).and_then(|file| file.set_len(length));
        }
    }

    /// What is left free: room for a second copy of the save, and for it to grow.
    fn reserve(&self) -> u64 {
        let save = self.save.as_ref().and_then(|save| fs::metadata(save).ok());
        RECORDING_RESERVE_BYTES + 2 * save.map_or(0, |about| about.len())
    }
}

/// What this user can still write to the disk of `file`; none for a pipe, or if it does not say.
fn free_bytes(file: &Path) -> Option<u64> {
    let disk = fs4::statvfs(file).ok().filter(|disk| disk.total_space() > 0 && file.is_file())?;
    Some(disk.available_space())
}

/// A write past this would raise SIGXFSZ, which ends the process. Ignoring the signal is not up to
/// a host that runs in a game's process.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot read a resource limit")]
#[allow(clippy::unnecessary_cast, reason = "the type differs between systems")]
fn max_file_bytes() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills in `limit`, and leaves it as it is if it fails.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    limit.rlim_cur as u64
}

#[cfg(not(unix))]
fn max_file_bytes() -> u64 {
    u64::MAX
}

/// Makes the first of `paths` that is free.
fn create_new(paths: impl IntoIterator<Item = PathBuf>) -> io::Result<PathBuf> {
    for path in paths {
        match private_file().create_new(true).open(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => return outcome.map(|_| path),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut stem = path.file_stem().unwrap_or_default().to_owned();
    stem.push(suffix);
    path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
}
