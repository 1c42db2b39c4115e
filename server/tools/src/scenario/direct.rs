//! A run with no link: each step reaches the host on its own tick, and each tick reaches every
//! client at once.

use std::collections::VecDeque;
use std::time::Instant;

use tidehost_client::Client;
use tidehost_config::scenario::{Scenario, StepAction};
use tidehost_host::session::{Join, Request};
use tidehost_protocol::{Identity, Message, TICK, Tick};

use super::actor::Actor;
use super::line::{Host, Line, Up};
use super::{Verdict, staging};

/// One tick is enough for a welcome.
const ZERO: Tick = 1;

pub(super) fn run(scenario: &Scenario, seed: u64) -> Verdict {
    let (session, performance) = staging::stage(scenario, ZERO, seed, identity);
    let mut host = Host::new(session);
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

struct Seat {
    actor: Actor,
    line: Option<Line>,
    /// What has been sent and has not arrived, and the time until which it cannot.
    sent: VecDeque<(Tick, Up)>,
    held_until: Tick,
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
                self.actor.act(step.action, client);
            }
            self.send_input();
            match step.action {
                StepAction::Join => self.dial(host, now),
                StepAction::Disconnect => self.hang_up(),
                _ => {}
            }
        }
    }

    fn dial(&mut self, host: &mut Host, now: Instant) {
        let connection = self.line.insert(host.open_line(now)).id;
        let (identity, name) = (identity(self.actor.part), self.actor.profile().name);
        self.send(Up::Request(Request::Join(Join::player(connection, identity, name))));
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
        let messages: Vec<_> = std::iter::from_fn(|| client.stream_output()).collect();
        self.send(Up::Datagram(id, packet.encode()));
        messages.into_iter().for_each(|message| self.send(Up::Message(id, message)));
    }

    fn send(&mut self, up: Up) {
        self.sent.push_back((self.held_until, up));
    }

    fn release(&mut self, time: Tick, host: &mut Host, now: Instant) {
        while let Some((_, up)) = self.sent.pop_front_if(|(arrives, _)| *arrives <= time) {
            host.receive(up, now);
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
