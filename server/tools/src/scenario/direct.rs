//! A run with no link: each step reaches the host on its own tick, and each tick reaches every
//! client at once.

use std::collections::VecDeque;
use std::time::Instant;

use tidehost_client::Client;
use tidehost_config::scenario::{Scenario, StepAction};
use tidehost_host::session::{Join, Request};
use tidehost_protocol::{Identity, Message, TICK, Tick};

use super::local::{Host, LocalConnection, Up};
use super::player::ScriptedPlayer;
use super::{Verdict, setup};

/// One tick is enough for a welcome.
const ZERO: Tick = 1;

pub(super) fn run(scenario: &Scenario, seed: u64) -> Verdict {
    let (session, run) = setup::set_up(scenario, ZERO, seed, identity);
    let mut host = Host::new(session);
    let mut seats: Vec<_> = ScriptedPlayer::all(&run).map(Seat::new).collect();

    let mut now = Instant::now();
    for seat in seats.iter_mut().filter(|seat| !seat.player.is_late()) {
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
            match seat.local.as_mut().and_then(|local| local.client.as_mut()) {
                Some(client) => seat.player.watch(time, client),
                None => seat.player.observer.skip_to(time + 1),
            }
        }
    }
    // The hooks learn only now whether the game's script failed on the last tick.
    host.tick(now + TICK);
    run.verdict()
}

fn identity(part: usize) -> Identity {
    Identity([part as u8; 32])
}

struct Seat {
    player: ScriptedPlayer,
    local: Option<LocalConnection>,
    /// What has been sent and has not arrived, and the time until which it cannot.
    sent: VecDeque<(Tick, Up)>,
    held_until: Tick,
}

impl Seat {
    fn new(player: ScriptedPlayer) -> Self {
        Self { player, local: None, sent: VecDeque::new(), held_until: 0 }
    }

    fn client(&mut self) -> Option<&mut Client> {
        self.local.as_mut()?.client.as_mut()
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
        while self.local.as_ref().is_none_or(|local| local.client.is_some())
            && let Some(step) = self.player.next_step(time, self.local.is_some())
        {
            self.held_until = self.held_until.max(step.at + step.delay);
            if let Some(client) = self.local.as_mut().and_then(|local| local.client.as_mut()) {
                self.player.act(&step, client);
            }
            self.send_input();
            match step.action {
                StepAction::Join => self.dial(host, now),
                StepAction::Disconnect => self.disconnect(),
                _ => {}
            }
        }
    }

    fn dial(&mut self, host: &mut Host, now: Instant) {
        let connection = self.local.insert(host.connect(now)).id;
        let (identity, name) = (identity(self.player.part), self.player.profile().name);
        self.send(Up::Request(Request::Join(Join::player(connection, identity, name))));
    }

    fn disconnect(&mut self) {
        if let Some(local) = self.local.take() {
            self.send(Up::Request(Request::Leave { connection: local.id }));
        }
    }

    fn send_input(&mut self) {
        let Some(LocalConnection { id, client: Some(client), .. }) = &mut self.local else {
            return;
        };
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
        while let Some(local) = &mut self.local
            && let Ok(down) = local.inbox.try_recv()
        {
            match local.read(down, now) {
                Ok(None) => continue,
                Ok(Some(reason)) => self.player.handle_close(time, reason),
                Err(error) => self.player.lose_session(time, error, false),
            }
            self.disconnect();
        }
    }
}
