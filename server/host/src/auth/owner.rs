//! Whether the person who runs a listen host is still there.

use tidehost_protocol::CloseReason;
use tokio::sync::watch;

use super::limits::OWNER_ABSENCE;
use crate::suspend::sleep_awake;

/// Clones follow the same person.
#[derive(Clone, Default)]
pub(crate) struct Owner(watch::Sender<Attendance>);

#[derive(Default)]
struct Attendance {
    /// A reload's new connection can come before the old one ends.
    inside: usize,
    has_come: bool,
    /// Whether the last connection to end said that the player left.
    has_quit: bool,
}

/// One of the owner's connections.
pub(crate) struct Visit(Owner);

impl Owner {
    pub(crate) fn enter(&self) -> Visit {
        self.0.send_modify(|owner| (owner.inside, owner.has_come) = (owner.inside + 1, true));
        Visit(self.clone())
    }

    pub(crate) async fn gone(self) {
        let mut attendance = self.0.subscribe();
        loop {
            let away = attendance.wait_for(|owner| owner.has_come && owner.inside == 0).await;
            if away.is_ok_and(|owner| owner.has_quit) {
                return;
            }
            tokio::select! {
                biased;
                _ = attendance.changed() => {}
                () = sleep_awake(OWNER_ABSENCE) => return,
            }
        }
    }
}

impl Visit {
    /// `reason` is the one that the client gave.
    pub(crate) fn end(self, reason: Option<CloseReason>) {
        let Self(Owner(attendance)) = self;
        attendance.send_modify(|owner| {
            owner.inside -= 1;
            owner.has_quit = reason == Some(CloseReason::Left);
        });
    }
}
