//! The thread that runs one player's connection, whatever the game's frame rate.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::JoinHandle;

use tidehost_client::protocol::Invite;
use tidehost_client::quic::Udp;
use tidehost_client::{Connection, ConnectionError, JoinOptions, Profile};
use tokio::sync::oneshot;

type Joined = Result<Connection, ConnectionError>;

/// Dropping it leaves the session and joins the thread.
pub(crate) struct PlayerThread {
    arrival: Receiver<Joined>,
    joined: Option<Joined>,
    /// Takes the connection back, if there is one, to leave with it.
    farewell: Option<oneshot::Sender<Option<Connection>>>,
    thread: Option<JoinHandle<()>>,
}

impl PlayerThread {
    pub(crate) fn start(
        invite: Invite,
        profile: Profile,
        options: JoinOptions,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (arrived, arrival) = mpsc::channel();
        let (farewell, mut leaving) = oneshot::channel::<Option<Connection>>();
        let play = async move {
            tokio::select! {
                joined = Connection::open_with(Arc::new(Udp), &invite, profile, options) => {
                    // If the game has stopped listening, the connection comes straight back.
                    let unwanted = arrived.send(joined).err().and_then(|unsent| unsent.0.ok());
                    if let Some(connection) = leaving.await.ok().flatten().or(unwanted) {
                        connection.leave().await;
                    }
                }
                _ = &mut leaving => {}
            }
        };
        let thread = std::thread::Builder::new().name("tidehost client".into());
        let thread = thread.spawn(move || runtime.block_on(play))?;
        Ok(Self { arrival, joined: None, farewell: Some(farewell), thread: Some(thread) })
    }

    /// None while it is connecting.
    pub(crate) fn joined(&mut self) -> Option<&Joined> {
        if self.joined.is_none() {
            self.joined = match self.arrival.try_recv() {
                Ok(joined) => Some(joined),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Disconnected) => {
                    Some(Err(ConnectionError::Transport("its thread panicked".into())))
                }
            };
        }
        self.joined.as_ref()
    }

    /// Starts to leave, without waiting.
    pub(crate) fn leave(&mut self) {
        self.joined();
        self.arrival = mpsc::channel().1;
        if let Some(farewell) = self.farewell.take() {
            let _ = farewell.send(self.joined.take().and_then(Result::ok));
        }
    }
}

impl Drop for PlayerThread {
    fn drop(&mut self) {
        self.leave();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
