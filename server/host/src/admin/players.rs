//! Listing players and watchers, and putting them out.

use std::collections::BTreeSet;
use std::time::Duration;

use tidehost_protocol::{CloseReason, PlayerId};
use tidehost_quic::Route;

use super::executor::CommandExecutor;
use super::lookup::person;
use super::{Person, PlayerStatus, Presence, Reason, Refusal, Reply, WatcherStatus, Who, Within};
use crate::admin::limits::MAX_BANS;
use crate::session::{ConnectionId, Session, Sessions};

impl CommandExecutor {
    pub(super) async fn players(&self, all: bool, within: Within) -> Result<Reply, Refusal> {
        let watchers = self.watchers(within.clone()).await?;
        let mut rows = self.on_sim(move |sessions| list(sessions, all, within)).await?;
        let connections = rows.iter().filter_map(|(_, connection)| *connection).collect();
        let connected = rows.iter_mut().filter(|(_, connection)| connection.is_some());
        for ((row, _), path) in connected.zip(self.net.paths(connections).await) {
            if let Some(presence) = &mut row.presence {
                (presence.route, presence.ping_ms) = path.map(in_ms).unzip();
            }
        }
        let mut players: Vec<_> = rows.into_iter().map(|(row, _)| row).collect();
        players.sort_by_cached_key(|row| (row.session, row.player.name.as_str().to_lowercase()));
        Ok(Reply::Players { players, watchers })
    }

    async fn watchers(&self, within: Within) -> Result<Vec<WatcherStatus>, Refusal> {
        let listing = self.on_sim(move |sessions| {
            let rows = within.each(sessions)?.flat_map(|(number, session)| {
                session.watchers().map(move |(connection, id, name)| {
                    (connection, (Person { id, name: name.clone() }, number))
                })
            });
            Ok(rows.unzip())
        });
        let (connections, watchers): (_, Vec<_>) = listing.await?;
        let rows = watchers.into_iter().zip(self.net.paths(connections).await);
        let rows = rows.map(|((watcher, session), path)| {
            let (route, ping_ms) = path.map(in_ms).unzip();
            WatcherStatus { watcher, session, ping_ms, route }
        });
        Ok(rows.collect())
    }

    pub(super) async fn ban(&self, who: Who) -> Result<Reply, Refusal> {
        let player = self.on_sim(move |sessions| ban(&who, sessions)).await?;
        self.save.edit(|contents| drop(contents.bans.insert(player.id, player.name.clone())));
        Ok(Reply::Banned { player, guest_links: self.guests.sessions() })
    }

    pub(super) async fn unban(&self, typed: &str) -> Result<Reply, Refusal> {
        let number = typed.parse().ok().map(PlayerId);
        let numbered = self.on_sim(move |sessions| {
            Ok(BTreeSet::from_iter(sessions.open.values().filter_map(|it| it.key_of(number?))))
        });
        let numbered = numbered.await?;
        let player = self.save.read(|contents| {
            let number_of = |id| number.filter(|_| numbered.contains(&id));
            let banned = contents.bans.iter().map(|(&id, name)| (id, name, number_of(id)));
            person(typed, banned, "banned; see `bans`")
        })?;
        let id = player.id;
        self.on_sim(move |sessions| Ok(sessions.banned.remove(&id))).await?;
        self.save.edit(|contents| drop(contents.bans.remove(&id)));
        Ok(Reply::Unbanned { player })
    }

    pub(super) fn bans(&self) -> Reply {
        let bans = self.save.read(|contents| contents.bans.clone());
        Reply::Bans { bans: bans.into_iter().map(|(id, name)| Person { id, name }).collect() }
    }
}

fn in_ms((route, round_trip): (Route, Duration)) -> (Route, u64) {
    (route, round_trip.as_millis() as u64)
}

fn list(
    sessions: &Sessions,
    all: bool,
    within: Within,
) -> Result<Vec<(PlayerStatus, Option<ConnectionId>)>, Refusal> {
    let rows = within.each(sessions)?.flat_map(|(number, session)| {
        session.known().filter_map(move |(id, name)| {
            let (connection, body) = session.seat_of(id).unzip();
            let facts = body.and_then(|body| session.world().player(body));
            let presence = facts.map(|facts| Presence {
                ping_ms: None,
                route: None,
                land: session.world().rules().land(facts.status.land).map.name.clone(),
                hp: facts.status.hp,
            });
            (all || presence.is_some()).then(|| {
                let player = Person { id, name: name.clone() };
                let account = session.ledger.records().get(&id).and_then(|r| r.account.clone());
                let player_id = session.id_of(id);
                (PlayerStatus { player, player_id, account, session: number, presence }, connection)
            })
        })
    });
    Ok(rows.collect())
}

/// Only those who are connected count, so a namesake who is away causes no doubt.
pub(super) fn kick(who: &Who, sessions: &mut Sessions) -> Result<Reply, Refusal> {
    let within = who.within.each(sessions)?;
    let player = who.among(sessions, Session::connected, "playing or watching; see `players`")?;
    let seated = within.filter(|(_, session)| session.connected().any(|(id, _)| id == player.id));
    for number in seated.map(|(number, _)| number).collect::<Vec<_>>() {
        sessions.numbered(number).kick(player.id);
    }
    Ok(Reply::Kicked { player })
}

fn ban(who: &Who, sessions: &mut Sessions) -> Result<Person, Refusal> {
    let described = "known to an open session; see `players --all`";
    let player =
        who.among(sessions, |session| session.known().chain(session.connected()), described)?;
    if sessions.banned.len() >= MAX_BANS {
        return Err(Reason::Conflict.because(format!("there are {MAX_BANS} bans; lift one first")));
    }
    sessions.banned.insert(player.id);
    sessions.each(|_, session| session.put_out(|key| key == player.id, CloseReason::Banned));
    Ok(player)
}
