//! The thread that keeps the save on disk. It sleeps until something changes.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::thread::JoinHandle;

use super::{Contents, Save, State};
use crate::storage::data_dir::{self, DataDir, DataError};
use crate::storage::limits::{MAX_SAVE_BYTES, SAVE_INTERVAL};

pub(crate) const FILE_NAME: &str = "save.json";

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
        data_dir::check_replaceable(&path).map_err(|error| fault(&error))?;
        Self::start(save, path.clone(), write).map_err(|error| fault(&error))
    }

    fn start(
        save: Save,
        path: PathBuf,
        write: impl Fn(&Path, &Contents) -> io::Result<usize> + Send + 'static,
    ) -> io::Result<Self> {
        save.lock().has_writer = true;
        let (shared, file) = (save.clone(), path.clone());
        let writer = std::thread::Builder::new().name("save".into());
        let writer = writer.spawn(move || write_loop(&shared, &file, write))?;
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
    data_dir::open(path)?.take(MAX_SAVE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns the file's size.
fn write(path: &Path, contents: &Contents) -> io::Result<usize> {
    let bytes = contents.encode().map_err(io::Error::other)?;
    data_dir::replace(path, &bytes).map(|()| bytes.len())
}

/// A first change is written at once, and so is one that is awaited. The others share a write.
/// A failed write is tried again, and logged once.
fn write_loop(save: &Save, path: &Path, write: impl Fn(&Path, &Contents) -> io::Result<usize>) {
    let changed = &save.0.changed;
    loop {
        let is_idle = |state: &mut State| !state.is_dirty && !state.is_closing;
        let mut state =
            changed.wait_while(save.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        let is_last = state.is_closing;
        if !std::mem::take(&mut state.is_dirty) {
            return;
        }
        let (snapshot, waiters) = (state.contents.clone(), std::mem::take(&mut state.waiters));
        state.is_being_written = true;
        drop(state);

        let written = write(path, &snapshot);
        let fault = written.as_ref().err().map(ToString::to_string);
        drop(snapshot);

        let mut state = save.lock();
        state.is_being_written = false;
        state.is_dirty |= written.is_err();
        state.bytes = written.unwrap_or(state.bytes);
        let last_fault = std::mem::replace(&mut state.fault, fault.clone());
        save.update_is_full(state);

        match &fault {
            _ if fault == last_fault => {}
            Some(cause) => {
                tracing::error!(?path, "cannot write the save, and will keep trying: {cause}")
            }
            None => tracing::info!(?path, "the save is written again"),
        }
        waiters.into_iter().for_each(|waiter| drop(waiter.send(fault.clone())));
        if is_last {
            return;
        }
        let can_wait = |state: &mut State| !state.is_closing && state.waiters.is_empty();
        drop(changed.wait_timeout_while(save.lock(), SAVE_INTERVAL, can_wait));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;
    use std::time::Duration;

    use super::*;

    #[test]
    fn nobody_waits_while_the_save_is_serialised() {
        let ((began, snapshots), (finish, may_finish)) = (channel(), channel::<()>());
        let stall = move |_: &Path, contents: &Contents| {
            began.send(contents.parties.len()).unwrap();
            let stalled = may_finish.recv_timeout(Duration::from_secs(10));
            assert_ne!(stalled, Err(std::sync::mpsc::RecvTimeoutError::Timeout), "a caller waited");
            Ok(0)
        };
        let file = SaveFile::start(Save::default(), PathBuf::new(), stall).unwrap();
        let save = file.save().clone();
        let add = |n| save.edit(|all| drop(all.parties.insert(n, "red".parse().unwrap())));

        add(1);
        assert_eq!(snapshots.recv(), Ok(1));
        add(2);
        assert_eq!((save.read(|contents| contents.parties.len()), save.fault()), (2, None));
        drop(finish);
        file.close().unwrap();
        assert_eq!(Vec::from_iter(snapshots), [2]);
    }
}
