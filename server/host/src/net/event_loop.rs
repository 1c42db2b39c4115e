//! The task that moves packets between the socket and the endpoint, and news to and from the sim.
//!
//! Input matters only at a tick, and waking a thread costs more than the packet that woke it. So
//! the socket is read, and QUIC's timers are served, once just before each tick. A timer that
//! waits for that also lets an acknowledgement ride on the next frame.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::{CloseReason, Game, TICK};
use tidehost_quic::socket::Socket;
use tidehost_quic::{Route, now};
use tokio::sync::{mpsc, oneshot};
use tokio::time::sleep_until;

use super::clients::Clients;
use super::limits::{CLOSE_TIMEOUT, HANDSHAKE_BUDGET};
use super::{Connection, Endpoint, Transports};
use crate::auth::JoinTokens;
use crate::metrics::Metrics;
use crate::session::{ConnectionId, Requests, TickOutput};

/// How long before a tick the socket is read. Tokio's timers fire up to this much late.
const READ_LEAD: Duration = Duration::from_millis(2);
/// Past this many packets in one read, the next is early. A small socket buffer then still holds
/// what arrives, and the last read before a tick is short enough to be in time for it.
const LARGE_READ: usize = 96;
/// Past this many, frames get their turn before the rest is read.
const LARGEST_READ: usize = 512;
const ROUND_TRIP_SAMPLE_INTERVAL: Duration = Duration::from_secs(5);

enum Command {
    Paths(Vec<ConnectionId>, oneshot::Sender<Vec<Option<(Route, Duration)>>>),
    #[cfg_attr(not(feature = "online"), expect(dead_code))]
    Adopt(Box<dyn Connection>),
    Stop,
}

/// A handle on the loop, for the other tasks of its host.
#[derive(Clone)]
pub(crate) struct NetHandle(mpsc::UnboundedSender<Command>);

impl NetHandle {
    /// The route and the round trip of each connection that is still there.
    pub(crate) async fn paths(&self, ids: Vec<ConnectionId>) -> Vec<Option<(Route, Duration)>> {
        let (answer, paths) = oneshot::channel();
        let _ = self.0.send(Command::Paths(ids, answer));
        paths.await.unwrap_or_default()
    }

    /// Hands the loop a connection that has yet to say hello.
    #[cfg(feature = "online")]
    pub(super) fn adopt(&self, connection: impl Connection + 'static) {
        let _ = self.0.send(Command::Adopt(Box::new(connection)));
    }

    /// Has the loop close every connection, and end once the clients have been told.
    pub(crate) fn stop(&self) {
        let _ = self.0.send(Command::Stop);
    }

    /// Ready once the loop has been stopped, or a bug has ended the sim or its last session.
    pub(crate) async fn stopped(&self) {
        self.0.closed().await;
    }
}

pub(crate) struct EventLoop {
    socket: Box<dyn Socket>,
    connections: AllConnections,
    clients: Clients,
    /// When tick 0 was due.
    started: Instant,
    /// None while there is no connection, when only a packet wakes the loop.
    next_read: Option<Instant>,
    next_sample: Instant,
    readable: Vec<ConnectionId>,
    metrics: Arc<Metrics>,
}

impl EventLoop {
    pub(crate) fn new(
        socket: Box<dyn Socket>,
        endpoint: Endpoint,
        tokens: JoinTokens,
        game: Game,
        started: Instant,
        metrics: Arc<Metrics>,
    ) -> Self {
        let (clients, readable) = (Clients::new(tokens, game, metrics.clone()), Vec::new());
        Self {
            socket,
            connections: AllConnections { endpoint, adopted: BTreeMap::new() },
            clients,
            started,
            next_read: None,
            next_sample: started,
            readable,
            metrics,
        }
    }

    /// The handle, and the task. When that drops its queues, the sim thread ends.
    pub(crate) fn start(
        mut self,
        requests: mpsc::Sender<Requests>,
        outputs: mpsc::Receiver<TickOutput>,
    ) -> (NetHandle, impl Future<Output = ()>) {
        let (handle, commands) = mpsc::unbounded_channel();
        (NetHandle(handle), async move {
            self.serve(requests, outputs, commands).await;
            self.close().await;
        })
    }

    async fn serve(
        &mut self,
        requests: mpsc::Sender<Requests>,
        mut outputs: mpsc::Receiver<TickOutput>,
        mut commands: mpsc::UnboundedReceiver<Command>,
    ) {
        let mut timer = pin!(sleep_until(self.started.into()));
        loop {
            let due =
                self.next_read.into_iter().chain(self.connections.endpoint.pacing_timeout()).min();
            if let Some(due) = due.filter(|&due| due != timer.deadline().into_std()) {
                timer.as_mut().reset(due.into());
            }
            // Windows' timers are too coarse to keep time, so there each packet is read as it comes.
            let awaits_packet = due.is_none() || cfg!(windows);
            if !awaits_packet {
                self.socket.unwatch();
            }

            let output = tokio::select! {
                biased;
                output = outputs.recv() => match output {
                    Some(output) => Some(output),
                    None => return,
                },
                command = commands.recv() => match command {
                    Some(Command::Paths(ids, answer)) => {
                        let path = |id| Some(self.connections.get(id)?.path());
                        let _ = answer.send(ids.into_iter().map(path).collect());
                        continue;
                    }
                    Some(Command::Adopt(connection)) => {
                        self.connections.adopted.insert(self.clients.next_id(), connection);
                        self.clients.add(&mut self.connections, now());
                        None
                    }
                    Some(Command::Stop) | None => return,
                },
                () = &mut timer, if due.is_some() => None,
                () = poll_fn(|cx| self.socket.poll_readable(cx)), if awaits_packet => None,
            };

            let woke = now();
            if let Some(output) = output {
                let (tick_at, is_last) = (output.at, output.disconnects.is_host_lost);
                self.clients.deliver(output, &mut self.connections);
                self.transmit(woke);
                self.metrics.loop_lag.record(now().saturating_duration_since(tick_at));
                if is_last {
                    return;
                }
            } else {
                self.read(woke);
                // If the sim thread is behind, the requests wait here and go with the next.
                if !self.clients.requests.is_empty()
                    && let Ok(permit) = requests.try_reserve()
                {
                    let room = Vec::with_capacity(self.clients.requests.len());
                    permit.send(std::mem::replace(&mut self.clients.requests, room));
                }
                self.accept(woke);
                self.transmit(woke);
                // A stray packet is followed by one timed read, so a stream of them cannot spin this.
                if due.is_some() && self.connections.is_idle() && self.clients.requests.is_empty() {
                    self.next_read = None;
                }
            }
            self.metrics.note_loop_busy(now() - woke);
        }
    }

    /// Tells every client that the host has stopped, and stays to repeat a close that was lost.
    async fn close(&mut self) {
        let until = now() + CLOSE_TIMEOUT + TICK;
        self.connections.close(CloseReason::HostStopped);
        self.socket.unwatch();
        self.transmit(now());
        while !self.connections.is_idle() && now() < until {
            tokio::time::sleep(TICK).await;
            self.read(now());
            self.transmit(now());
        }
    }

    fn read(&mut self, now: Instant) {
        let (mut packets, mut has_more) = (0, true);
        // The packet that completes a TLS hello costs a whole handshake, wherever it is read.
        let until = tidehost_quic::now() + TICK / 4;
        while has_more && packets < LARGEST_READ && tidehost_quic::now() < until {
            packets += 1;
            has_more = self.socket.receive(&mut |packet| {
                packets += 1;
                self.connections.endpoint.receive(packet, now);
            });
        }
        self.connections.endpoint.handle_timeouts(now);
        self.connections.take_readable(&mut self.readable);
        self.clients.read(&mut self.readable, &mut self.connections, now);
        self.connections.adopted.retain(|&id, _| self.clients.contains(id));
        if now >= self.next_sample {
            self.next_sample = now + ROUND_TRIP_SAMPLE_INTERVAL;
            self.clients.sample_round_trips(&mut self.connections);
        }

        let before_tick = next_read(self.started, now);
        self.next_read = Some(match packets {
            _ if has_more => now,
            LARGE_READ.. => before_tick.min(now + TICK / 4),
            _ => before_tick,
        });
    }

    /// A flood of handshakes waits its turn, and delays no frame by more than the budget.
    fn accept(&mut self, woke: Instant) {
        if !self.connections.endpoint.has_incoming() {
            return;
        }
        let until = now() + HANDSHAKE_BUDGET;
        while self.connections.endpoint.has_incoming() && now() < until {
            let (pending, joined) = self.clients.counts();
            if self.connections.endpoint.accept(self.clients.next_id(), pending, joined, woke) {
                self.clients.add(&mut self.connections, woke);
            }
        }
    }

    fn transmit(&mut self, now: Instant) {
        self.connections.endpoint.transmit(now, |batch| self.socket.send(batch));
    }
}

struct AllConnections {
    endpoint: Endpoint,
    /// Those whose packets another library moves. They tell of no news, so each read asks them all.
    adopted: BTreeMap<ConnectionId, Box<dyn Connection>>,
}

impl AllConnections {
    fn is_idle(&self) -> bool {
        self.endpoint.is_idle() && self.adopted.is_empty()
    }

    fn take_readable(&mut self, ids: &mut Vec<ConnectionId>) {
        self.endpoint.take_readable(ids);
        ids.extend(self.adopted.keys());
    }

    fn close(&mut self, reason: CloseReason) {
        self.endpoint.close(reason);
        self.adopted.values_mut().for_each(|connection| connection.close(reason));
    }
}

impl Transports for AllConnections {
    type Transport = dyn Connection;

    fn get(&mut self, id: ConnectionId) -> Option<&mut Self::Transport> {
        self.endpoint.get(id).or_else(|| Some(self.adopted.get_mut(&id)?.as_mut()))
    }
}

/// The first instant after `now` that is [`READ_LEAD`] before a tick.
fn next_read(started: Instant, now: Instant) -> Instant {
    let ticks = (now + READ_LEAD - started).as_nanos() / TICK.as_nanos() + 1;
    started + Duration::from_nanos_u128(ticks * TICK.as_nanos()) - READ_LEAD
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_socket_is_read_just_before_the_next_tick() {
        let (start, ms) = (Instant::now(), Duration::from_millis);
        let read_after = |time| next_read(start, start + ms(time)) - start;
        assert_eq!([0, 7, 8, 17, 3_600_001].map(read_after), [8, 8, 18, 18, 3_600_008].map(ms));
    }
}
