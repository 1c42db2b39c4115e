//! A host's handle on its one writer thread.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use tidehost_config::Config;

use super::folder::FOLDER_NAME;
use super::writer::{Job, Place, Writer};
use crate::storage::data_dir::private_file;
use crate::storage::limits::{MAX_RECORDING_QUEUE_BYTES, RECORDING_FLUSH_TIMEOUT};
use crate::storage::{DataDir, DataError, Tuning, save};

/// Where sessions are recorded to. Its thread ends with the last clone and the last session.
#[derive(Clone)]
pub struct Recorder {
    /// It comes before `thread`, so that the last to hold that holds the last sender too.
    jobs: mpsc::Sender<Job>,
    queued_bytes: Arc<AtomicUsize>,
    thread: Option<Arc<JoinHandle<()>>>,
    /// Whether each session gets one file, from its first tick to its last.
    pub(super) is_unbroken: bool,
    /// The TOML of the rules in force.
    pub(super) config: Arc<str>,
}

impl Recorder {
    /// What a host records to by default; none if `host.recordings_mib` is 0.
    pub(crate) fn in_data_dir(data: &DataDir, config: &Config) -> Result<Option<Self>, DataError> {
        let (path, cap_bytes) = (data.path().join(FOLDER_NAME), config.host.recordings_mib << 20);
        let place = Place::Folder { path: path.clone(), cap_bytes };
        let recorder = (cap_bytes > 0).then(|| Self::start(place, Some(data), config.game_toml()));
        recorder.transpose().map_err(|error| DataError::new(&path, error))
    }

    /// Records sessions while they have players, and keeps the newest `cap_bytes` in `folder`.
    ///
    /// `config` is the [`game_toml`](tidehost_config::Config::game_toml) of their rules.
    pub fn to_folder(folder: &Path, cap_bytes: u64, config: String) -> Result<Self, DataError> {
        let place = Place::Folder { path: folder.into(), cap_bytes };
        Self::start(place, None, config).map_err(|error| DataError::new(folder, error))
    }

    /// Records all of session 0 to `path`, which must hold nothing yet, and others beside it.
    pub fn to_file(path: &Path, config: String) -> Result<Self, DataError> {
        Self::to_file_sparing(path, None, config)
    }

    /// The same, and leaves room on the disk for the save in `data`.
    pub(crate) fn to_file_sparing(
        path: &Path,
        data: Option<&DataDir>,
        config: String,
    ) -> Result<Self, DataError> {
        let start = || {
            if private_file().open(path)?.metadata()?.len() > 0 {
                return Err(io::Error::other("it exists; record to a new file, or remove it"));
            }
            Self::start(Place::File(path.into()), data, config)
        };
        start().map_err(|error| DataError::new(path, error))
    }

    fn start(place: Place, data: Option<&DataDir>, config: String) -> io::Result<Self> {
        let ((jobs, queue), queued_bytes) = (mpsc::channel(), Arc::<AtomicUsize>::default());
        let is_unbroken = matches!(place, Place::File(_));
        let queued = queued_bytes.clone();
        let save = data.map(|data| data.path().join(save::FILE_NAME));
        let write = move || Writer::new(place, save).run(&queue, &queued);
        let thread = Some(std::thread::Builder::new().name("recorder".into()).spawn(write)?.into());
        Ok(Self { jobs, queued_bytes, thread, is_unbroken, config: config.into() })
    }

    /// Waits a short while for all that sessions have handed over to be in its file. A session
    /// hands over the last of its recording when it is dropped.
    pub fn flush(&self) {
        self.catches_up();
    }

    /// Flushes, and if this is the last clone, waits for the thread to end, unless the disk hangs.
    pub(crate) fn close(mut self) {
        let thread = self.thread.take().and_then(Arc::into_inner);
        if self.catches_up() {
            drop(self);
            let _ = thread.map(JoinHandle::join);
        }
    }

    fn catches_up(&self) -> bool {
        let (done, wait) = mpsc::channel();
        self.send(Job::Flush(done));
        let warn = |_: &_| tracing::warn!("the disk is slow, so the recording may lack its end");
        wait.recv_timeout(RECORDING_FLUSH_TIMEOUT).inspect_err(warn).is_ok()
    }

    pub(crate) fn retune(&mut self, tuning: &Tuning) {
        self.config = tuning.toml.clone();
    }

    pub(super) fn has_room(&self) -> bool {
        self.queued_bytes.load(Relaxed) < MAX_RECORDING_QUEUE_BYTES
    }

    pub(super) fn send(&self, job: Job) {
        self.queued_bytes.fetch_add(job.bytes(), Relaxed);
        // The writer outlives every sender.
        let _ = self.jobs.send(job);
    }

    /// One with no thread, as if its disk had hung.
    #[cfg(test)]
    pub(super) fn stuck(is_unbroken: bool, config: String) -> (Self, mpsc::Receiver<Job>) {
        let (jobs, queue) = mpsc::channel();
        let (queued_bytes, thread) = Default::default();
        (Self { jobs, queued_bytes, thread, is_unbroken, config: config.into() }, queue)
    }
}
