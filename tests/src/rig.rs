//! The host's end.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tidehost_client::{Connection, ConnectionError, Profile};
use tidehost_host::auth::Keys;
use tidehost_host::session::{Session, SessionHooks};
use tidehost_host::storage::save::Save;
use tidehost_host::{Host, Setup};
use tidehost_protocol::{EnemyId, Invite, KindId, LandId, TICK, Tick, TimedEvent, Vec2, View};
use tidehost_quic::now;
use tidehost_sim::{Rules, Stage, Trigger, World};
use tidehost_tools::bots::{BotPool, Outcome};
use tidehost_tools::link::{Link, MemoryNetwork, SimulatedLink};
use tokio::sync::oneshot;

use crate::{Player, pass};

/// A running host on an in-memory network. Whatever names no session is about the first.
pub struct Rig {
    /// The host.
    pub host: Host,
    /// The network that it is on.
    pub network: MemoryNetwork,
    keys: Keys,
    hooks: RigHooks,
    links_made: Cell<u64>,
}

impl Rig {
    /// A host with one session.
    pub fn new(rules: Rules) -> Self {
        Self::with_sessions(rules, 1)
    }

    /// A host with `count` sessions.
    pub fn with_sessions(rules: Rules, count: usize) -> Self {
        Self::with_setup(Session::many(Arc::new(rules), count).into())
    }

    /// A host that may also have a save or a config file.
    pub fn with_setup(setup: Setup) -> Self {
        Self::start(Keys::generate(), setup)
    }

    /// Stops the host, and starts one with the same keys and rules, one session and `save`.
    pub async fn restart(self, save: Save) -> Self {
        let rules = self.with_world(|world| world.rules().clone()).await;
        self.host.stop().await;
        Self::start(self.keys, Setup { save, ..Session::many(rules, 1).into() })
    }

    fn start(keys: Keys, mut setup: Setup) -> Self {
        let (network, hooks) = (MemoryNetwork::default(), RigHooks::default());
        let first = setup.sessions.remove(0).with_hooks(hooks.clone());
        setup.sessions.insert(0, first);
        let host = network.host(&keys, setup).expect("an in-memory network never fails");
        Self { host, network, keys, hooks, links_made: Cell::new(0) }
    }

    /// The invite.
    pub fn invite(&self) -> Invite {
        self.host.invites()[0].clone()
    }

    /// A new link to the host, with a seed of its own.
    pub fn link(&self, link: Link) -> SimulatedLink {
        self.links_made.update(|made| made + 1);
        SimulatedLink::new(Some(&self.network), link, self.links_made.get())
    }

    /// Joins as `profile`, and returns with the first view.
    pub async fn dial(
        &self,
        invite: &Invite,
        profile: &Profile,
        link: Link,
    ) -> Result<Player, ConnectionError> {
        let (link, profile) = (self.link(link), profile.clone());
        let connection = Connection::open_on(Arc::new(link.clone()), invite, profile.clone());
        Ok(Player { connection: connection.await?, link, profile })
    }

    /// A new player at home, whose clock has had a second to settle.
    pub async fn join(&self, name: &str, link: Link) -> Player {
        let player = self.dial(&self.invite(), &Player::profile(name), link).await;
        pass(1000).await;
        player.expect("the player gets in")
    }

    /// Lets `pool` play to its end, dealt out among the sessions.
    pub async fn play(&self, pool: BotPool) -> Vec<Outcome> {
        let pool = BotPool { network: Some(self.network.clone()), ..pool };
        pool.play(self.host.invites(), std::future::pending()).await
    }

    /// Reads or changes the world just before the next tick, and returns after that tick.
    pub async fn with_world<T: Send + 'static>(
        &self,
        edit: impl FnOnce(&mut LiveWorld) -> T + Send + 'static,
    ) -> T {
        let (sender, result) = oneshot::channel();
        self.hooks.shared().edits.push(Box::new(|world| drop(sender.send(edit(world)))));
        result.await.expect("the sim runs")
    }

    /// Puts an enemy at home that does only what it is ordered to.
    pub async fn add_enemy(&self, kind: &'static str, pos: Vec2) -> EnemyId {
        self.with_world(move |world| {
            let kinds = world.rules().rulebook().kinds;
            let kind = (0..).zip(kinds).find(|(_, info)| info.name == kind).expect("a known kind");
            world.stage().add_enemy(KindId(kind.0), LandId::HOME, pos)
        })
        .await
    }

    /// The host's newest view.
    pub fn view(&self) -> View {
        self.hooks.shared().views.back().expect("a tick has run").clone()
    }

    /// The host's view of `tick`, within the last three seconds.
    pub fn view_at(&self, tick: Tick) -> View {
        let shared = self.hooks.shared();
        shared.views.iter().find(|view| view.tick == tick).expect("the tick is recent").clone()
    }

    /// Everything that has happened on the host.
    pub fn events(&self) -> Vec<TimedEvent> {
        self.hooks.shared().events.clone()
    }

    /// Everything that only a script would have heard of.
    pub fn triggers(&self) -> Vec<Trigger> {
        self.hooks.shared().triggers.clone()
    }

    /// The true tick with its fraction, if the host has never stalled.
    pub fn clock(&self) -> f64 {
        Duration::div_duration_f64(now() - self.host.started(), TICK)
    }
}

/// Far more than a frame can be under way.
const KEPT_VIEWS: usize = 300;

type WorldEdit = Box<dyn FnOnce(&mut LiveWorld) + Send>;

/// The world of a running session, which changes only by the session's orders.
pub struct LiveWorld<'a>(pub &'a mut Session);

impl LiveWorld<'_> {
    /// Gives the orders that set a scene.
    pub fn stage(&mut self) -> Stage<'_> {
        self.0.stage()
    }
}

impl Deref for LiveWorld<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.0.world()
    }
}

#[derive(Default)]
struct Shared {
    /// For the next tick.
    edits: Vec<WorldEdit>,
    /// Oldest first.
    views: VecDeque<View>,
    events: Vec<TimedEvent>,
    triggers: Vec<Trigger>,
}

/// How a test reaches into a running session: it edits the world, and keeps what the host saw.
#[derive(Clone, Default)]
struct RigHooks(Arc<Mutex<Shared>>);

impl RigHooks {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().expect("no edit panicked")
    }
}

impl SessionHooks for RigHooks {
    fn before_tick(&mut self, session: &mut Session) {
        self.shared().edits.drain(..).for_each(|edit| edit(&mut LiveWorld(session)));
    }

    fn after_tick(&mut self, world: &World) {
        let (mut shared, tick) = (self.shared(), world.view().tick);
        if shared.views.len() == KEPT_VIEWS {
            shared.views.pop_front();
        }
        shared.views.push_back(world.view().clone());
        shared.triggers.extend(world.triggers());
        shared.events.extend(world.events().iter().map(|&event| TimedEvent { tick, event }));
    }
}
