//! The thread that keeps the save on disk. It sleeps until something changes.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::thread::JoinHandle;

use super::{Contents, Save, State};
use crate::storage::data_dir::{self, DataDir, DataError};
use crate::storage::limits::{MAX_SAVE_BYTES, SAVE_INTERVAL};

const FILE_NAME: &str = "save.json";

/// The file behind a [`Save`]. Dropping it writes what is left.
pub struct SaveFile {
    save: Save,
    path: PathBuf,
    writer: Option<JoinHandle<()>>,
}

impl SaveFile {
    /// Reads the folder's save. Only a missing file counts as an empty one.
    pub fn open(folder: &DataDir) -> Result<Self, DataError> {
        let path = folder.path().join(FILE_NAME);
        let fault = |cause: &dyn std::error::Error| DataError::new(&path, cause);
        let save = match read(&path) {
            Ok(bytes) => {
                Save::of_size(Contents::decode(&bytes).map_err(|e| fault(&e))?, bytes.len())
            }
            // A link that leads nowhere is a save that is out of reach.
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {
                Save::default()
            }
            Err(error) => return Err(fault(&error)),
        };
        save.lock().has_writer = true;
        let work = (save.clone(), path.clone());
        let writer = std::thread::Builder::new().name("save".into());
        let writer = writer.spawn(move || keep(&work.0, &work.1)).map_err(|error| fault(&error))?;
        Ok(Self { save, path, writer: Some(writer) })
    }

    /// What to hand to the host.
    pub fn save(&self) -> &Save {
        &self.save
    }

    /// Writes what is left, and says if that failed. Stop the host first.
    pub fn close(self) -> Result<(), DataError> {
        let (save, path) = (self.save.clone(), self.path.clone());
        drop(self);
        let lost =
            |cause| DataError::new(&path, format!("the last changes were not saved: {cause}"));
        save.fault().map(lost).map_or(Ok(()), Err)
    }
}

impl Drop for SaveFile {
    fn drop(&mut self) {
        self.save.lock().is_closing = true;
        self.save.0.changed.notify_one();
        let _ = self.writer.take().map(JoinHandle::join);
        let mut state = self.save.lock();
        state.has_writer = false;
        state.waiters.clear();
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SAVE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A first change is written at once, and so is one that is awaited. The others share a write.
fn keep(save: &Save, path: &Path) {
    let changed = &save.0.changed;
    loop {
        let is_idle = |state: &mut State| !state.is_unwritten && !state.is_closing;
        let mut state =
            changed.wait_while(save.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        let is_last = state.is_closing;
        if !std::mem::take(&mut state.is_unwritten) {
            return;
        }
        let encoded = state.contents.encode().map_err(io::Error::other);
        let waiters = std::mem::take(&mut state.waiters);
        state.is_being_written = true;
        drop(state);
        let written =
            encoded.and_then(|bytes| data_dir::replace(path, &bytes).map(|()| bytes.len()));

        let mut state = save.lock();
        note(&mut state, written, path);
        save.weigh(&state);
        state.is_being_written = false;
        waiters.into_iter().for_each(|waiter| drop(waiter.send(state.fault.clone())));
        if is_last {
            return;
        }
        let can_wait = |state: &mut State| !state.is_closing && state.waiters.is_empty();
        drop(changed.wait_timeout_while(state, SAVE_INTERVAL, can_wait));
    }
}

/// A failed write is tried again, and logged once.
fn note(state: &mut State, written: io::Result<usize>, path: &Path) {
    let fault = written.as_ref().err().map(ToString::to_string);
    match written {
        Ok(bytes) => state.bytes = bytes,
        Err(_) => state.is_unwritten = true,
    }
    match &fault {
        _ if fault == state.fault => {}
        Some(cause) => {
            tracing::error!(?path, "cannot write the save, and will keep trying: {cause}")
        }
        None => tracing::info!(?path, "the save is written again"),
    }
    state.fault = fault;
}
