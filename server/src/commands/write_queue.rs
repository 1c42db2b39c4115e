//! Standard output and error behind a thread each, so a reader that stalls holds up no player.

use std::io::{self, Write};
use std::sync::mpsc::{self, SendError, Sender};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long an exit waits for each stream's reader.
const EXIT_FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) static STDOUT: LazyLock<WriteQueue> =
    LazyLock::new(|| WriteQueue::start("stdout", |line| io::stdout().write_all(line)));
pub(super) static STDERR: LazyLock<WriteQueue> =
    LazyLock::new(|| WriteQueue::start("stderr", |line| io::stderr().write_all(line)));

type WriteFn = fn(&[u8]) -> io::Result<()>;

pub(super) struct WriteQueue {
    lines: Sender<Vec<u8>>,
    stream: Arc<Stream>,
}

struct Stream {
    write: WriteFn,
    unwritten: Mutex<usize>,
    written: Condvar,
}

impl WriteQueue {
    fn start(name: &str, write: WriteFn) -> Self {
        let (lines, queued) = mpsc::channel::<Vec<u8>>();
        let stream = Arc::new(Stream { write, unwritten: Mutex::new(0), written: Condvar::new() });
        let writer = stream.clone();
        // With no thread, `push` writes by itself, so the error that follows is still seen.
        let _ = std::thread::Builder::new()
            .name(name.into())
            .spawn(move || queued.iter().for_each(|line| writer.write(&line)));
        Self { lines, stream }
    }

    pub(super) fn push(&self, line: impl Into<Vec<u8>>) {
        *self.stream.unwritten() += 1;
        if let Err(SendError(line)) = self.lines.send(line.into()) {
            self.stream.write(&line);
        }
    }

    /// How many lines wait to be written.
    pub(super) fn backlog(&self) -> usize {
        *self.stream.unwritten()
    }

    /// Waits until all is written, or for `timeout`.
    pub(super) fn flush(&self, timeout: Duration) {
        let Stream { written, .. } = &*self.stream;
        drop(written.wait_timeout_while(self.stream.unwritten(), timeout, |lines| *lines > 0));
    }
}

impl Stream {
    fn unwritten(&self) -> MutexGuard<'_, usize> {
        self.unwritten.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A reader that has had enough, as `head -1` soon has, must not end a session.
    fn write(&self, line: &[u8]) {
        let _ = (self.write)(line);
        *self.unwritten() -= 1;
        self.written.notify_all();
    }
}

/// Gives both readers a last moment.
pub(super) fn flush_for_exit() {
    [&STDOUT, &STDERR].into_iter().filter_map(LazyLock::get).for_each(|queue| {
        queue.flush(EXIT_FLUSH_TIMEOUT);
    });
}
