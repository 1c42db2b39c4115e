//! The console: a [`Command`] in, and a [`Reply`] or a [`Refusal`] out.
//!
//! Standard input, `tidehost admin` and the admin API are callers of [`Console::run`], and a game can be
//! another. `docs/console.md` has the commands.

mod command;
mod display;
mod executor;
mod invites;
pub mod limits;
pub mod local;
mod lookup;
mod order;
mod parcels;
mod parties;
mod players;
mod reply;
mod sessions;
mod trade;

use tokio::sync::{mpsc, oneshot};

use crate::admin::limits::CONSOLE_QUEUE_DEPTH;
use crate::session::Feed;

pub use command::{Amount, Command, NotACommand, Where, Who, Within};
pub(crate) use executor::CommandExecutor;
pub(crate) use invites::GuestLinks;
pub use order::OrderTable;
pub use parties::PartyPolicy;
pub(crate) use parties::resume;
pub use reply::{
    Belongings, LandStatus, PartyStatus, Person, PlayerStatus, Presence, Reason, Refusal, Reply,
    SaveStatus, SessionStatus, WatcherStatus,
};
pub use sessions::ConfigFile;

type Call = (Command, oneshot::Sender<Result<Reply, Refusal>>);

/// A handle on a host's console, for any thread. Commands run one at a time, each as a whole.
#[derive(Clone)]
pub struct Console {
    calls: mpsc::Sender<Call>,
    pub(crate) feed: Feed,
}

impl Console {
    /// The handle, and the task that has to run for it to answer.
    pub(crate) fn new(executor: CommandExecutor, feed: Feed) -> (Self, impl Future<Output = ()>) {
        let (sender, calls) = mpsc::channel(CONSOLE_QUEUE_DEPTH);
        (Self { calls: sender, feed }, executor.serve(calls))
    }

    /// Carries out a command, which takes a tick or a few. What it changes is then on disk.
    pub async fn run(&self, command: Command) -> Result<Reply, Refusal> {
        let (answer, outcome) = oneshot::channel();
        self.calls.send((command, answer)).await.map_err(stopped)?;
        outcome.await.map_err(stopped)?
    }

    /// The same, from a thread that is not part of a Tokio runtime.
    pub fn run_blocking(&self, command: Command) -> Result<Reply, Refusal> {
        let (answer, outcome) = oneshot::channel();
        self.calls.blocking_send((command, answer)).map_err(stopped)?;
        outcome.blocking_recv().map_err(stopped)?
    }
}

fn stopped<E>(_: E) -> Refusal {
    Reason::Unavailable.because("the host has stopped")
}
