//! A number of bots in real sessions, each on its own connection, and what they measured.

mod summary;

use std::sync::Arc;
use std::time::Duration;

use ring::digest::{SHA256, digest};
use tidehost_client::bot::{Behavior, Bot, Tally};
use tidehost_client::quic::{Network, Udp};
use tidehost_client::{Client, Confirmed, Connection, ConnectionError, Profile, Status, Traffic};
use tidehost_protocol::{Invite, TICK};
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, interval};

pub use summary::{Lows, Spread, Summary};

use crate::link::{Link, Links, MemoryNetwork, SimulatedLink};

/// Is shown each event that each bot gets, with that bot's number.
pub type EventCallback = Arc<dyn Fn(usize, &Client, Confirmed) + Send + Sync>;

/// What the bot with this number is called.
pub fn bot_name(number: usize) -> String {
    format!("bot-{}", number + 1)
}

/// Some bots, and how they play and connect.
#[derive(Clone)]
pub struct BotPool {
    /// One for each bot.
    pub behaviors: Vec<Behavior>,
    /// How long each plays, from its first view.
    pub duration: Duration,
    /// The bots of a session take these in turn.
    pub links: Links,
    /// An in-memory network in place of UDP.
    pub network: Option<MemoryNetwork>,
    /// Of the bots' choices and of their links.
    pub seed: u64,
    /// The same text gives the same players again. With none, each bot is new.
    pub identity: Option<String>,
    /// Whether they leave turn-based encounters alone until a person is there.
    pub is_company: bool,
    /// Sees the events.
    pub on_event: Option<EventCallback>,
}

/// How it went for one bot.
#[derive(Debug, Default)]
pub struct Outcome {
    /// From the first packet to the first view; none if it never got in.
    pub first_view: Option<Duration>,
    /// How long it played.
    pub played: Duration,
    /// What it did and met.
    pub tally: Tally,
    /// Its traffic while it played.
    pub traffic: Traffic,
    /// Why it was refused, or did not last.
    pub error: Option<ConnectionError>,
}

impl BotPool {
    /// `count` new fighters on a perfect link.
    pub fn of(count: usize, duration: Duration) -> Self {
        let (links, network, seed, identity, on_event) = Default::default();
        Self {
            behaviors: vec![Behavior::Fighter; count],
            duration,
            links,
            network,
            seed,
            identity,
            is_company: false,
            on_event,
        }
    }

    /// Deals the bots out among `invites` and plays, until the time is up or `stop` is ready.
    pub async fn play(self, invites: &[Invite], stop: impl Future<Output = ()>) -> Vec<Outcome> {
        let pool = Arc::new(self);
        let (stopper, stopped) = watch::channel(false);
        let dealt = (0..pool.behaviors.len()).zip(invites.iter().cloned().cycle());
        let bots: Vec<_> = dealt
            .map(|(number, invite)| {
                let link = pool.link(number, invites.len());
                tokio::spawn(pool.clone().play_one(number, invite, link, stopped.clone()))
            })
            .collect();

        let mut all = std::pin::pin!(async {
            let mut outcomes = Vec::new();
            for bot in bots {
                outcomes.push(bot.await.expect("a bot does not panic"));
            }
            outcomes
        });
        tokio::select! {
            biased;
            outcomes = &mut all => return outcomes,
            () = stop => stopper.send_replace(true),
        };
        all.await
    }

    async fn play_one(
        self: Arc<Self>,
        number: usize,
        invite: Invite,
        link: Link,
        mut stopped: watch::Receiver<bool>,
    ) -> Outcome {
        let mut rng = fastrand::Rng::with_seed(self.seed ^ (number as u64) << 32);
        let dialled = Instant::now();
        let opened = tokio::select! {
            biased;
            opened = Connection::open_on(self.network(link, rng.u64(..)), &invite, self.profile(number)) => opened,
            _ = stopped.changed() => return Outcome::default(),
        };
        let connection = match opened {
            Ok(connection) => connection,
            Err(error) => return Outcome { error: Some(error), ..Outcome::default() },
        };
        let (joined, traffic_to_join) = (Instant::now(), connection.traffic());

        let mut bot = Bot::new(self.behaviors[number], rng.u64(..));
        if self.is_company {
            bot = bot.keeping_company((0..self.behaviors.len()).map(bot_name).collect());
        }
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        while joined.elapsed() < self.duration
            && !*stopped.borrow()
            && !matches!(connection.status(), Status::Ended(_))
        {
            bot.think(&mut connection.client(), |client, confirmed| {
                if let Some(on_event) = &self.on_event {
                    on_event(number, client, confirmed);
                }
            });
            ticks.tick().await;
        }

        let outcome = Outcome {
            first_view: Some(joined - dialled),
            played: joined.elapsed(),
            tally: bot.tally().clone(),
            traffic: connection.traffic() - traffic_to_join,
            error: connection.status().error(),
        };
        connection.leave().await;
        outcome
    }

    /// The link of a bot, when bots are dealt out among that many sessions. Each session starts
    /// one link further on, so that small sessions use all the links between them.
    pub fn link(&self, number: usize, sessions: usize) -> Link {
        self.links.nth(number / sessions + number % sessions)
    }

    pub fn network(&self, link: Link, seed: u64) -> Arc<dyn Network> {
        if self.network.is_none() && link == Link::default() {
            return Arc::new(Udp);
        }
        Arc::new(SimulatedLink::new(self.network.as_ref(), link, seed))
    }

    pub fn profile(&self, number: usize) -> Profile {
        let name = bot_name(number).parse().expect("the name is short and plain");
        match &self.identity {
            None => Profile::new(name),
            Some(text) => {
                let hash = digest(&SHA256, format!("{number} {text}").as_bytes());
                Profile { name, secret: hash.as_ref().try_into().expect("SHA-256 gives 32 bytes") }
            }
        }
    }
}
