//! Players whom a backend names before they come. Each gets an invite that says who they are.

use tidehost_protocol::Name;

use super::executor::CommandExecutor;
use super::trade::Trade;
use super::{Person, Reason, Refusal, Reply, Within};
use crate::session::Sessions;
use crate::storage::save::{PlayerKey, Record, Tag};

impl CommandExecutor {
    /// Asking again gives the same player and invite.
    pub(super) async fn admit(
        &self,
        account: Tag,
        name: Name,
        gear: Vec<String>,
        within: Within,
    ) -> Result<Reply, Refusal> {
        let player = Person { id: PlayerKey::of(self.invites.identity(&account)), name };
        let (room, tag) = (self.refuse_if_full(), Some(account.clone()));
        let enrol = move |sessions: &mut Sessions| {
            let number = within.one(sessions)?;
            if sessions.banned.contains(&player.id) {
                return Err(Reason::Conflict.because(format!("{player} is banned")));
            }
            let name = player.name.clone();
            let record = match sessions.numbered(number).record(player.id) {
                Some(record) => Record { name, account: tag, ..record },
                None => room.map(|()| Record { account: tag, ..Record::new(name) })?,
            };
            Trade { gear, ..Trade::default() }.apply(player, record, number, sessions)
        };
        let belongings = self.on_sim(enrol).await?;
        let name = belongings.player.name.clone();
        let invite = self.invites.open_pass(belongings.session, &account, name).to_string();
        Ok(Reply::Admitted { belongings, invite })
    }

    pub(super) fn refuse_if_full(&self) -> Result<(), Refusal> {
        let full = || Reason::Conflict.because("the save is full; `settle` or `forget` makes room");
        if self.save.is_full() { Err(full()) } else { Ok(()) }
    }
}
