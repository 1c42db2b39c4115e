//! The game's handle on a session.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use tidehost_protocol::{Invite, Message};
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;

use super::dial::Dialer;
use super::{ConnectionError, JoinOptions, Network, Peer, Traffic, Udp, driver, now};
use crate::{Client, Profile};

/// How a [`Connection`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// In the session.
    Playing,
    /// The link dropped, and the library is joining again as the same player.
    Rejoining,
    /// Out of the session for good.
    Ended(ConnectionError),
}

impl Status {
    /// Why the player is out of the session, for a caller that does not wait for a rejoin.
    pub fn error(self) -> Option<ConnectionError> {
        match self {
            Self::Playing => None,
            Self::Rejoining => Some(ConnectionError::NoAnswer),
            Self::Ended(error) => Some(error),
        }
    }
}

/// What the game and the driver share.
pub(super) struct Shared {
    state: Mutex<State>,
    /// The thread that has a [`ClientGuard`].
    borrower: Mutex<Option<ThreadId>>,
    /// The game sent input, which moved the time of the next packet.
    pub rescheduled: Notify,
    /// The game has a message for the stream.
    pub posted: Notify,
}

pub(super) struct State {
    pub client: Client,
    pub status: Status,
    pub connection: Peer,
    /// That of the connections before this one.
    pub earlier_traffic: Traffic,
}

impl Shared {
    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        // Two calls in one expression are enough for this, and a hang would not say why.
        let is_borrowed_here = self.borrower().is_some_and(|id| id == thread::current().id());
        assert!(!is_borrowed_here, "this thread already holds `Connection::client()`");
        // A game that panics while it holds the client leaves it whole.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn borrower(&self) -> MutexGuard<'_, Option<ThreadId>> {
        self.borrower.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    pub(super) fn send_input(&mut self) {
        // The driver sees a closed connection for itself.
        self.connection.send_datagram(self.client.input().encode().into());
    }
}

/// A player in a session. A task on the Tokio runtime that opened it does the I/O, so the game
/// can use it from any thread and at any frame rate. Dropping it leaves the session.
pub struct Connection {
    shared: Arc<Shared>,
    /// Dropped to tell the driver to leave.
    stay: oneshot::Sender<()>,
    driver: JoinHandle<()>,
}

impl Connection {
    /// Joins a session, and returns once the first view is in.
    pub async fn open(invite: &Invite, profile: Profile) -> Result<Self, ConnectionError> {
        Self::open_on(Arc::new(Udp), invite, profile).await
    }

    /// The same on any [`Network`].
    pub async fn open_on(
        network: Arc<dyn Network>,
        invite: &Invite,
        profile: Profile,
    ) -> Result<Self, ConnectionError> {
        Self::open_with(network, invite, profile, JoinOptions::default()).await
    }

    /// The same as a watcher, or for one version of one game. The real network is [`Udp`].
    pub async fn open_with(
        network: Arc<dyn Network>,
        invite: &Invite,
        profile: Profile,
        options: JoinOptions,
    ) -> Result<Self, ConnectionError> {
        let dialer = Dialer { network, invite: invite.clone(), profile, options };
        let (line, welcome) = dialer.dial().await?;
        let state = Mutex::new(State {
            client: Client::new(welcome, line.welcomed_at)?,
            status: Status::Playing,
            connection: line.connection.clone(),
            earlier_traffic: Traffic::default(),
        });
        let (borrower, rescheduled, posted) = Default::default();
        let shared = Arc::new(Shared { state, borrower, rescheduled, posted });
        let (stay, leave) = oneshot::channel();
        let driver = tokio::spawn(driver::run(shared.clone(), dialer, line, leave));
        Ok(Self { shared, stay, driver })
    }

    /// The client, brought up to this moment. Hold it briefly: datagrams wait meanwhile, and what
    /// was done with it is sent when it is dropped.
    ///
    /// # Panics
    ///
    /// If this thread holds it already. So do [`Self::status`] and [`Self::traffic`].
    pub fn client(&self) -> ClientGuard<'_> {
        let mut state = self.shared.lock();
        state.client.update(now());
        *self.shared.borrower() = Some(thread::current().id());
        ClientGuard { state, shared: &self.shared }
    }

    /// How the connection stands.
    pub fn status(&self) -> Status {
        self.shared.lock().status.clone()
    }

    /// Whether packets go straight to the host now, or through a relay.
    pub fn route(&self) -> tidehost_quic::Route {
        self.shared.lock().connection.path().0
    }

    /// All traffic so far.
    pub fn traffic(&self) -> Traffic {
        let state = self.shared.lock();
        state.earlier_traffic + state.connection.traffic()
    }

    /// Leaves after what was already done has reached the host, and waits until it has been told.
    pub async fn leave(self) {
        drop(self.stay);
        // It can only have been cancelled, with its runtime.
        let _ = self.driver.await;
    }
}

/// A [`Client`] on loan from its [`Connection`].
pub struct ClientGuard<'a> {
    state: MutexGuard<'a, State>,
    shared: &'a Shared,
}

impl Deref for ClientGuard<'_> {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.state.client
    }
}

impl DerefMut for ClientGuard<'_> {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.state.client
    }
}

impl Drop for ClientGuard<'_> {
    fn drop(&mut self) {
        *self.shared.borrower() = None;
        if self.input_due() <= now() {
            self.state.send_input();
            self.shared.rescheduled.notify_one();
        }
        if self.messages.has_unsent() {
            self.shared.posted.notify_one();
        }
    }
}
