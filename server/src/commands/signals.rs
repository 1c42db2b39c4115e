//! Being asked to stop. A thread of its own listens, and ends a process that then does not stop.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use tokio::sync::watch;

use super::write_queue;

/// Docker kills a container 10 s after its signal, and the cause should be in the log by then.
const STOP_TIMEOUT: Duration = Duration::from_secs(6);

/// How many signals have come.
static COUNT: LazyLock<Result<watch::Receiver<usize>, String>> =
    LazyLock::new(|| start().map_err(|error| format!("cannot listen for signals: {error}")));
/// The signal from which [`STOP_TIMEOUT`] runs.
static FINAL_SIGNAL: AtomicUsize = AtomicUsize::new(1);

/// Listens from this call on, for Ctrl-C, SIGTERM and the like, and for the terminal's closing.
pub(super) fn listen() -> io::Result<()> {
    stop_requested().map(drop)
}

/// Starts to [`listen`], and is ready once a signal has come.
pub(super) fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    nth_signal(1)
}

/// For a host that only drains at the first signal, and so may take its time.
pub(super) fn stop_requested_again() -> io::Result<impl Future<Output = ()>> {
    FINAL_SIGNAL.store(2, Ordering::Relaxed);
    nth_signal(2)
}

fn nth_signal(n: usize) -> io::Result<impl Future<Output = ()>> {
    let mut count = COUNT.clone().map_err(io::Error::other)?;
    Ok(async move { drop(count.wait_for(|&count| count >= n).await) })
}

fn start() -> io::Result<watch::Receiver<usize>> {
    let ((count, receiver), (report, started)) = (watch::channel(0), mpsc::channel());
    let listen = move |report: &mpsc::Sender<io::Result<()>>| {
        super::runtime()?.block_on(async {
            let mut next_signal = signals()?;
            let _ = report.send(Ok(()));
            loop {
                next_signal().await;
                count.send_modify(|count| *count += 1);
                tokio::spawn(exit_if_stuck(*count.borrow()));
            }
        })
    };
    let thread = std::thread::Builder::new().name("signals".into());
    thread.spawn(move || report.send(listen(&report)))?;
    started.recv().map_err(io::Error::other)?.map(|()| receiver)
}

/// Files are replaced whole, so an exit at any moment leaves the last save that was finished.
async fn exit_if_stuck(signal: usize) {
    tokio::time::sleep(STOP_TIMEOUT).await;
    if signal >= FINAL_SIGNAL.load(Ordering::Relaxed) {
        tracing::error!(
            "still waiting for a disk or a pipe {STOP_TIMEOUT:?} after the signal to stop; \
             exiting without what is not written yet"
        );
        write_queue::flush_for_exit();
        std::process::exit(1);
    }
}

#[cfg(unix)]
fn signals() -> io::Result<impl AsyncFnMut()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = (!is_under_nohup()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
        }
    })
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot read a signal's disposition")]
fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn signals() -> io::Result<impl AsyncFnMut()> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    let (mut halt, mut shutdown) = (ctrl_break()?, ctrl_shutdown()?);
    let session_end = super::windows::watch_session_end()?;
    Ok(async move || {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
            _ = halt.recv() => {}
            _ = shutdown.recv() => {}
            () = session_end.notified() => {}
        }
    })
}
