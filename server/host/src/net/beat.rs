//! The edge's heartbeat: it reads its socket and serves QUIC's timers once, just before each tick.
//!
//! Input matters only at a tick, and waking a thread costs more than the packet that woke it. A
//! timer that waits for the beat also lets an acknowledgement ride on the next frame.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncTimer, AsyncUdpSocket, Runtime, TokioRuntime, UdpPoller};
use tidehost_protocol::TICK;
use tidehost_quic::now;
use tokio::time::{Sleep, sleep_until};

/// How long before a tick the beat is due. Tokio's timers fire up to this much late.
const LEAD: Duration = Duration::from_millis(2);
/// Past this many packets in a batch, the next is read early. A small socket buffer then still
/// holds what arrives, and the last batch before a tick is short enough to be in time for it.
const LARGE_BATCH: usize = 96;

/// A quinn runtime whose timers fire on the beat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Beat {
    first: Instant,
}

impl Beat {
    /// For a sim thread whose ticks are due at `tick_at`, and whole ticks from it.
    pub(crate) fn before(tick_at: Instant) -> Self {
        Self { first: tick_at + TICK - LEAD }
    }

    /// `socket`, read on the beat. It need not wake anyone when a packet arrives.
    pub(crate) fn reading(self, socket: Arc<dyn AsyncUdpSocket>) -> Arc<dyn AsyncUdpSocket> {
        let batch = Batch { due: Box::pin(sleep_until(self.first.into())), packets: 0 };
        Arc::new(Batched { socket, beat: self, batch: Mutex::new(batch) })
    }

    fn at_or_after(self, instant: Instant) -> Instant {
        let since = instant.saturating_duration_since(self.first).as_nanos() as u64;
        self.first + Duration::from_nanos(since.next_multiple_of(TICK.as_nanos() as u64))
    }
}

impl Runtime for Beat {
    fn new_timer(&self, due: Instant) -> Pin<Box<dyn AsyncTimer>> {
        let due = self.at_or_after(due);
        Box::pin(Timer { beat: *self, due, timer: TokioRuntime.new_timer(due) })
    }

    fn spawn(&self, future: Pin<Box<dyn Future<Output = ()> + Send>>) {
        TokioRuntime.spawn(future);
    }

    fn wrap_udp_socket(&self, socket: UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        Ok(self.reading(Arc::new(crate::net::socket::Unwatched::new(socket)?)))
    }

    fn now(&self) -> Instant {
        now()
    }
}

#[derive(Debug)]
struct Timer {
    beat: Beat,
    due: Instant,
    timer: Pin<Box<dyn AsyncTimer>>,
}

impl AsyncTimer for Timer {
    fn reset(mut self: Pin<&mut Self>, due: Instant) {
        let due = self.beat.at_or_after(due);
        if std::mem::replace(&mut self.due, due) != due {
            self.timer.as_mut().reset(due);
        }
    }

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<()> {
        self.timer.as_mut().poll(cx)
    }
}

#[derive(Debug)]
struct Batched {
    socket: Arc<dyn AsyncUdpSocket>,
    beat: Beat,
    batch: Mutex<Batch>,
}

#[derive(Debug)]
struct Batch {
    due: Pin<Box<Sleep>>,
    packets: usize,
}

impl AsyncUdpSocket for Batched {
    fn poll_recv(
        &self,
        cx: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut batch = self.batch.lock().expect("only the endpoint's task reads");
        loop {
            ready!(Future::poll(batch.due.as_mut(), cx));
            let nobody = &mut Context::from_waker(Waker::noop());
            if let Poll::Ready(packets) = self.socket.poll_recv(nobody, buffers, metas)? {
                // The window takes no notice of ECN, whose counts add 4 bytes to an acknowledgement.
                metas[..packets].iter_mut().for_each(|meta| meta.ecn = None);
                batch.packets += packets;
                return Poll::Ready(Ok(packets));
            }
            let soon = now() + Duration::from_nanos(1);
            let is_busy = std::mem::take(&mut batch.packets) > LARGE_BATCH;
            let due = self.beat.at_or_after(soon);
            let due = if is_busy { due.min(soon + TICK / 4) } else { due };
            Sleep::reset(batch.due.as_mut(), due.into());
        }
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.socket.clone().create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        self.socket.try_send(transmit)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.socket.max_transmit_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.socket.max_receive_segments()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timer_waits_for_the_next_beat_and_no_longer() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let fires = |due| Beat::before(start).at_or_after(start + ms(due)) - start;
        assert_eq!([0, 8, 9, 18, 3_600_001].map(fires), [8, 8, 18, 18, 3_600_008].map(ms));
    }
}
