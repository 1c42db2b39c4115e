//! Well-formed messages, in any order and with any values, into a live session.
//!
//! Every tick must keep the locked rules, and every frame must decode to one land of the host's view.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use fastrand::Rng;
use tidehost_config::Config;
use tidehost_host::net::Replicator;
use tidehost_host::session::{ConnectionId, Join, JoinMode, Request, Session};
use tidehost_host::storage::recording::Recorder;
use tidehost_host::storage::{Order, Tuning};
use tidehost_protocol::{Identity, LandId, Message, TICK};
use tidehost_sim::Rules;

use super::client::{FuzzClient, ask};
use super::input::FuzzInput;
use crate::{Auditor, tidal};

const CLIENTS: usize = 4;
const IDENTITIES: u8 = 5;

/// A third land, with a turn-based encounter.
const FORT: &str = r#"
    [tactics.foes.hound]
    pack = "feral"
    hp = 12
    atk = 7
    hooks = ["bloodlust"]

    [lands.fort]
    ruleset = "tactics"
    size = [8, 8]
    shore = [0, 0, 2, 8]
    tide = { window_ms = 9000, period_ms = 10_000 }
    zones = [
        { name = "beach", links = ["bridge"], foes = ["hound"] },
        { name = "bridge", tags = ["chokepoint"], foes = ["hound"] },
    ]
"#;
const GATES: &str = r#"gates = [{ to = "fort", area = [4, 4.5, 6, 8] }, "#;
/// Rounds that are over before an input is.
const QUICK_ROUNDS: &str = "tactics.turn_ms = 1000\ntactics.min_turn_ms = 100\n";

/// One world under several tunings.
static TUNINGS: LazyLock<[Tuning; 3]> = LazyLock::new(|| [0, 1, 2].map(|pace| config(pace).into()));

fn config(pace: u32) -> Config {
    let lands = tidal::lands(&mut Rng::with_seed(1)).replace("gates = [", GATES) + FORT;
    let text = tidal::tuning(pace, &mut Rng::with_seed(pace.into())) + QUICK_ROUNDS + &lands;
    Config::from_toml(&text, Path::new("fuzz.toml")).expect("the world is valid")
}

pub(super) fn rules() -> Arc<Rules> {
    Arc::clone(TUNINGS[0].borrow())
}

struct Harness {
    session: Session,
    replicator: Replicator,
    auditor: Auditor,
    clients: [(ConnectionId, FuzzClient); CLIENTS],
    connections: u64,
    now: Instant,
}

pub(super) fn play(bytes: &[u8]) -> bool {
    play_in(Session::new(rules()), bytes)
}

pub(super) fn record(bytes: &[u8], path: &Path) {
    let recorder = Recorder::to_file(path, config(0).game_toml()).expect("the file is empty");
    let mut session = Session::new(rules());
    session.record_to(&recorder, 0);
    play_in(session, bytes);
    recorder.flush();
}

fn play_in(session: Session, bytes: &[u8]) -> bool {
    let mut harness = Harness {
        session: session.seeded(0),
        replicator: Replicator::default(),
        auditor: Auditor::default(),
        clients: std::array::from_fn(|_| (ConnectionId(0), FuzzClient::default())),
        connections: 0,
        now: Instant::now(),
    };
    let mut input = FuzzInput(bytes);
    while !input.is_over() {
        let choice = usize::from(input.byte());
        let client = choice % CLIENTS;
        match choice / CLIENTS {
            0..20 => harness.send_input(client, &mut input),
            20..24 => harness.ask(client, &mut input),
            24..58 => (0..choice / CLIENTS - 23).for_each(|_| harness.tick()),
            58..60 => harness.connect(client, input.byte()),
            60 => harness.disconnect(client),
            61 => harness.turn_tide(LandId(1 + client as u8 % 3)),
            62 => harness.order(Order::Retune(TUNINGS[client % TUNINGS.len()].clone())),
            _ => harness.session.note_stall(),
        }
    }
    harness.tick();
    !harness.session.world().view().players.is_empty()
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let joins = (0..CLIENTS as u8).flat_map(|client| [58 * CLIENTS as u8 + client, client]);
    let noise = |mut rng: Rng| (0..200).map(move |_| rng.u8(..));
    (0..8).map(|seed| joins.clone().chain(noise(Rng::with_seed(seed))).collect()).collect()
}

impl Harness {
    fn tick(&mut self) {
        self.auditor.before_tick(self.session.world());
        self.session.step();
        self.auditor
            .after_tick(self.session.world())
            .unwrap_or_else(|violation| panic!("{violation}"));
        self.now += TICK;
        let Some(report) = self.session.take_output() else { return };
        self.replicator.deliver(report, self.now, &mut BTreeMap::from(self.clients.clone()));

        let truth = self.session.world().view();
        for (_, client) in &self.clients {
            assert!(client.view().is_none_or(
                |view| view.tick < truth.tick || crate::is_sight_of(&view, truth, None)
            ));
        }
    }

    fn connect(&mut self, client: usize, choice: u8) {
        self.disconnect(client);
        self.connections += 1;
        let (connection, transport) = (ConnectionId(self.connections), FuzzClient::default());
        self.replicator.add(connection, self.now);
        self.clients[client] = (connection, transport);
        let identity = Identity([choice % IDENTITIES; 32]);
        let mode = match choice {
            0..224 => JoinMode::Play,
            224..240 => JoinMode::Watch,
            _ => JoinMode::Knock,
        };
        let join =
            Join { mode, ..Join::player(connection, identity, "Ana".parse().expect("a name")) };
        if self.session.handle(Request::Join(join)).is_err() {
            self.disconnect(client);
        }
    }

    fn disconnect(&mut self, client: usize) {
        let connection = self.clients[client].0;
        self.replicator.remove(connection);
        self.hand_over(Request::Leave { connection });
    }

    fn turn_tide(&mut self, land: LandId) {
        let world = self.session.world();
        let is_docked = world.rules().land(land).map.is_docked(world.next_tick());
        self.order(if is_docked { Order::Close(land) } else { Order::Dock(land) });
    }

    /// Each order is judged by the rules that it leaves: a retune caps HP, and the next may lift the cap.
    fn order(&mut self, order: Order) {
        self.session.order(order);
        self.auditor.before_tick(self.session.world());
    }

    fn ask(&mut self, client: usize, input: &mut FuzzInput) {
        let (connection, ask) = (self.clients[client].0, ask(self.session.world(), input));
        self.hand_over(Request::Tactics { connection, ask });
    }

    fn send_input(&mut self, client: usize, input: &mut FuzzInput) {
        let (connection, client) = self.clients[client].clone();
        let datagram = client.input(self.session.world(), input).encode();
        match self.replicator.receive(connection, &datagram, self.now) {
            Ok(request) => request.into_iter().for_each(|request| self.hand_over(request)),
            Err(_) => self.replicator.remove(connection),
        }
    }

    fn hand_over(&mut self, request: Request) {
        self.session.handle(request).expect("only a join is refused");
    }
}
