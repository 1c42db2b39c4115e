//! A run with no link: each step reaches the host on its own tick, and each tick reaches every
//! client at once. The session, the codec and the clients are the real ones.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

use tidehost_client::Client;
use tidehost_config::scenario::{Deed, Scenario};
use tidehost_protocol::{
    CloseReason, DecodeError, Identity, LENGTH_PREFIX_BYTES, Message, TICK, Tick,
};

use super::actor::Actor;
use super::{Verdict, staging};
use crate::edge::{Audience, Outlet};
use crate::session::{ConnectionId, Request, Session};

/// One tick is enough for a welcome.
const ZERO: Tick = 1;

pub(super) fn run(scenario: &Scenario) -> Verdict {
    let (session, performance) = staging::stage(scenario, ZERO, identity);
    let mut host = Host { session, audience: Audience::default(), connections: 0 };
    let mut seats: Vec<_> = Actor::cast(&performance).map(Seat::new).collect();

    let mut now = Instant::now();
    for seat in seats.iter_mut().filter(|seat| !seat.actor.is_late()) {
        seat.dial(&mut host, now);
        seat.release(0, &mut host, now);
    }
    host.tick(now);
    seats.iter_mut().for_each(|seat| seat.listen(0, now));

    for time in 0..=scenario.script.last_tick {
        now += TICK;
        for seat in &mut seats {
            seat.play(time, &mut host, now);
            seat.release(time, &mut host, now);
        }
        host.tick(now);
        for seat in &mut seats {
            seat.listen(time, now);
            // What had to wait for a welcome keeps its stamp, and arrives on the next tick.
            seat.take_steps(time, &mut host, now);
            match seat.line.as_mut().and_then(|line| line.client.as_mut()) {
                Some(client) => seat.actor.watch(time, client),
                None => seat.actor.observer.skip_to(time + 1),
            }
        }
    }
    performance.verdict()
}

fn identity(part: usize) -> Identity {
    Identity([part as u8; 32])
}

struct Host {
    session: Session,
    audience: Audience<Sender<Down>>,
    connections: u64,
}

impl Host {
    fn tick(&mut self, now: Instant) {
        self.session.step();
        if let Some(report) = self.session.take_full_report() {
            self.audience.deliver(report, now);
        }
    }
}

enum Up {
    Request(Request),
    Datagram(ConnectionId, Vec<u8>),
}

enum Down {
    Datagram(Vec<u8>),
    Message(Vec<u8>),
    Close(CloseReason),
}

/// A client that has hung up reads nothing more.
impl Outlet for Sender<Down> {
    fn is_backed_up(&self) -> bool {
        false
    }

    fn send_datagram(&mut self, datagram: Vec<u8>) {
        let _ = self.send(Down::Datagram(datagram));
    }

    fn send_on_stream(&mut self, message: Vec<u8>) -> bool {
        let _ = self.send(Down::Message(message));
        true
    }

    fn close(&mut self, reason: CloseReason) {
        let _ = self.send(Down::Close(reason));
    }
}

struct Seat {
    actor: Actor,
    line: Option<Line>,
    /// What has been sent and has not arrived, and the time until which it cannot.
    sent: VecDeque<(Tick, Up)>,
    held_until: Tick,
}

struct Line {
    id: ConnectionId,
    inbox: Receiver<Down>,
    /// From the welcome on.
    client: Option<Client>,
}

impl Seat {
    fn new(actor: Actor) -> Self {
        Self { actor, line: None, sent: VecDeque::new(), held_until: 0 }
    }

    fn client(&mut self) -> Option<&mut Client> {
        self.line.as_mut()?.client.as_mut()
    }

    /// The host has each tick's pose. Behind a delay they pile up only at a client's own pace.
    fn play(&mut self, time: Tick, host: &mut Host, now: Instant) {
        if let Some(client) = self.client() {
            client.update(now);
        }
        self.take_steps(time, host, now);
        if time >= self.held_until || self.client().is_some_and(|client| client.input_due() <= now)
        {
            self.send_input();
        }
    }

    fn take_steps(&mut self, time: Tick, host: &mut Host, now: Instant) {
        while self.line.as_ref().is_none_or(|line| line.client.is_some())
            && let Some(step) = self.actor.next_step(time, self.line.is_some())
        {
            self.held_until = self.held_until.max(step.at + step.delay);
            if let Some(client) = self.line.as_mut().and_then(|line| line.client.as_mut()) {
                self.actor.act(step.deed, client);
            }
            self.send_input();
            match step.deed {
                Deed::Join => self.dial(host, now),
                Deed::Disconnect => self.hang_up(),
                _ => {}
            }
        }
    }

    fn dial(&mut self, host: &mut Host, now: Instant) {
        let (connection, (outlet, inbox)) = (ConnectionId(host.connections), mpsc::channel());
        host.connections += 1;
        host.audience.add(connection, outlet, now);
        self.line = Some(Line { id: connection, inbox, client: None });
        let (identity, name) = (identity(self.actor.part), self.actor.profile().name);
        self.send(Up::Request(Request::Join { connection, identity, name }));
    }

    fn hang_up(&mut self) {
        if let Some(line) = self.line.take() {
            self.send(Up::Request(Request::Leave { connection: line.id }));
        }
    }

    fn send_input(&mut self) {
        let Some(Line { id, client: Some(client), .. }) = &mut self.line else { return };
        let (id, mut packet) = (*id, client.input());
        // The clock is exact already, and a probe that was held would tilt it.
        packet.probe = None;
        self.send(Up::Datagram(id, packet.encode()));
    }

    fn send(&mut self, up: Up) {
        self.sent.push_back((self.held_until, up));
    }

    fn release(&mut self, time: Tick, host: &mut Host, now: Instant) {
        while let Some((_, up)) = self.sent.pop_front_if(|(arrives, _)| *arrives <= time) {
            let request = match up {
                Up::Request(request) => Some(request),
                Up::Datagram(connection, bytes) => host.audience.receive(connection, &bytes, now),
            };
            if let Some(Request::Leave { connection }) = request {
                host.audience.remove(connection);
            }
            request.into_iter().for_each(|request| host.session.handle(request));
        }
    }

    fn listen(&mut self, time: Tick, now: Instant) {
        while let Some(line) = &mut self.line
            && let Ok(down) = line.inbox.try_recv()
        {
            match line.read(down, now) {
                Ok(None) => continue,
                Ok(Some(reason)) => self.actor.be_dismissed(time, reason),
                Err(error) => self.actor.lose_session(time, error, false),
            }
            self.hang_up();
        }
    }
}

impl Line {
    /// Returns why the host closed the line, if it did.
    fn read(&mut self, down: Down, now: Instant) -> Result<Option<CloseReason>, DecodeError> {
        match (down, &mut self.client) {
            (Down::Close(reason), _) => return Ok(Some(reason)),
            (Down::Datagram(bytes), Some(client)) => client.receive_datagram(&bytes, now)?,
            (Down::Datagram(_), None) => {}
            (Down::Message(bytes), Some(client)) => client.receive_control(unprefixed(&bytes)?)?,
            (Down::Message(bytes), client) => {
                *client = Some(Client::new(unprefixed(&bytes)?, now)?)
            }
        }
        Ok(None)
    }
}

fn unprefixed<M: Message>(message: &[u8]) -> Result<M, DecodeError> {
    M::decode(&message[LENGTH_PREFIX_BYTES..])
}
