//! The task behind a [`Connection`](super::Connection): it reads, writes, rejoins and leaves.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tidehost_protocol::limits::IDLE_TIMEOUT;
use tidehost_protocol::{CloseReason, TICK};
use tokio::sync::{Notify, oneshot};
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use super::connection::Shared;
use super::dial::{Dialer, Line};
use super::{ConnectionError, Peer, Reader, Status, Writer, now, read_message};

/// How long to keep trying after a drop.
const REJOIN_FOR: Duration = Duration::from_secs(60);
const REJOIN_PAUSE: Duration = Duration::from_millis(500);
/// The longest wait for the last actions to be acknowledged, and then for the close to get out.
const LEAVE_WITHIN: Duration = Duration::from_secs(1);

pub(super) async fn run(
    shared: Arc<Shared>,
    dialer: Dialer,
    mut line: Line,
    leave: oneshot::Receiver<()>,
) {
    let is_leaving = Notify::new();
    let leaving = async {
        let _ = leave.await;
        is_leaving.notify_one();
        let deadline = Instant::now() + LEAVE_WITHIN;
        let _ = timeout_at(deadline, flush(&shared)).await;
        deadline
    };
    let ending = tokio::select! {
        biased;
        error = stay_in(&shared, &dialer, &mut line, &is_leaving) => error,
        deadline = leaving => {
            // Last words, too, have to be in before the close.
            if shared.lock().client.messages.has_posted {
                let _ = timeout_at(deadline, line.messages.finish()).await;
            }
            CloseReason::Left.into()
        }
    };
    let is_host_at_fault = matches!(ending, ConnectionError::Protocol(_));
    line.connection.close(Some(if is_host_at_fault {
        CloseReason::Malformed
    } else {
        CloseReason::Left
    }));
    shared.lock().status = Status::Ended(ending);
    let _ = timeout(LEAVE_WITHIN, line.connection.linger()).await;
}

async fn stay_in(
    shared: &Shared,
    dialer: &Dialer,
    line: &mut Line,
    is_leaving: &Notify,
) -> ConnectionError {
    loop {
        let Err(error) = tokio::select! {
            biased;
            ended = read_datagrams(shared, &line.connection) => ended,
            ended = read_controls(shared, &mut line.control) => ended,
            ended = send_inputs(shared) => ended,
            never = write_messages(shared, &mut line.messages) => match never {},
        };
        if !error.is_drop() {
            return error;
        }
        tracing::info!(%error, "rejoining");
        shared.lock().status = Status::Rejoining;
        // One who is leaving could take over the client that the player has opened since.
        let rejoined = tokio::select! {
            biased;
            () = is_leaving.notified() => Err(CloseReason::Left.into()),
            rejoined = rejoin(shared, dialer) => rejoined,
        };
        match rejoined {
            Ok(new_line) => *line = new_line,
            Err(error) => return error,
        }
    }
}

async fn rejoin(shared: &Shared, dialer: &Dialer) -> Result<Line, ConnectionError> {
    let give_up_at = Instant::now() + REJOIN_FOR;
    let (line, welcome) = loop {
        match dialer.dial().await {
            Err(error) if error.is_drop() && Instant::now() < give_up_at => {
                sleep(REJOIN_PAUSE).await
            }
            settled => break settled?,
        }
    };
    let mut state = shared.lock();
    state.client.rejoin(welcome, line.welcomed_at)?;
    let dropped = std::mem::replace(&mut state.connection, line.connection.clone());
    state.earlier_traffic = state.earlier_traffic + dropped.traffic();
    state.status = Status::Playing;
    Ok(line)
}

async fn read_datagrams(shared: &Shared, connection: &Peer) -> Result<Infallible, ConnectionError> {
    loop {
        // QUIC's own timeout grows with the round trip, to a minute after a bad stall.
        let datagram = timeout(IDLE_TIMEOUT, connection.read_datagram()).await;
        let datagram = datagram.or(Err(ConnectionError::NoAnswer))??;
        let mut state = shared.lock();
        state.client.receive_datagram(&datagram, now())?;
        if state.client.input_due() <= now() {
            state.send_input();
        }
    }
}

async fn read_controls(
    shared: &Shared,
    stream: &mut Reader,
) -> Result<Infallible, ConnectionError> {
    loop {
        let control = read_message(stream).await?;
        shared.lock().client.receive_control(control)?;
    }
}

async fn send_inputs(shared: &Shared) -> Result<Infallible, ConnectionError> {
    loop {
        let due = {
            let mut state = shared.lock();
            if state.client.input_due() <= now() {
                state.client.update(now());
                state.send_input();
            }
            state.client.input_due()
        };
        tokio::select! {
            biased;
            () = shared.rescheduled.notified() => {}
            () = sleep_until(due.into()) => {}
        }
    }
}

async fn write_messages(shared: &Shared, stream: &mut Writer) -> Infallible {
    loop {
        let next = shared.lock().client.stream_output();
        match next {
            Some(message) => stream.write(&message).await,
            None => shared.posted.notified().await,
        }
    }
}

/// A close drops whatever is unsent, so the last pose goes first, and every action must be in.
async fn flush(shared: &Shared) {
    shared.lock().send_input();
    sleep(Duration::from_millis(1)).await;
    while !shared.lock().client.is_flushed() {
        sleep(TICK).await;
    }
}
