//! Replies in words. A player's name cannot steer a terminal, and a config's names are escaped.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use tidehost_quic::Route;

use super::{
    Belongings, LandStatus, PartyStatus, Person, PlayerStatus, Reply, SaveStatus, SessionStatus,
    WatcherStatus,
};
use crate::net::RelayStatus;
use crate::storage::save::Parcel;

impl Display for Reply {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status { addr, sessions, save, online } => {
                write!(f, "Listening on UDP {addr}.")?;
                online.iter().try_for_each(|online| write!(f, " {online}"))?;
                write!(f, "\n{}\n{save}", lines(sessions, "No session is open."))
            }
            Self::Online { status, invite: None } => {
                write!(f, "{status} `invite` shows each session's invite.")
            }
            Self::Online { status, invite: Some(invite) } => {
                write!(f, "{status} Share this invite:\n{invite}")
            }
            Self::Players { players, watchers } if players.is_empty() && watchers.is_empty() => {
                f.write_str("No players.")
            }
            Self::Players { players, watchers } => {
                f.write_str("id        session  number     ping  route     hp  land        name")?;
                players.iter().try_for_each(|player| write!(f, "\n{player}"))?;
                watchers.iter().try_for_each(|watcher| write!(f, "\n{watcher}"))
            }
            Self::Ordered { enemy: Some(id), .. } => write!(f, "Spawned enemy {id}."),
            Self::Ordered { object: Some(id), .. } => write!(f, "Added object {id}."),
            Self::Ordered { .. } => f.write_str("Done."),
            Self::Kicked { player } => write!(f, "Kicked {player}."),
            Self::Banned { player, guest_links } => {
                write!(
                    f,
                    "Banned {player}.\nAnyone who has the invite can come back as a new player. \
                     `new-invite` makes another, and the old one stops working."
                )?;
                if !guest_links.is_empty() {
                    f.write_str("\nA guest link is open too. `guest-link --renew` replaces it.")?;
                }
                Ok(())
            }
            Self::Admitted { belongings, invite } => {
                write!(f, "{belongings} This invite is theirs alone:\n{invite}")
            }
            Self::Parcels { parcels, unsettled, settled, skipped } => {
                parcels.iter().try_for_each(|parcel| writeln!(f, "{parcel}"))?;
                settled.iter().try_for_each(|settled| write!(f, "Settled now: {settled}. "))?;
                if *skipped > 0 {
                    write!(f, "Players left out until some are settled: {skipped}. ")?;
                }
                write!(f, "Parcels to settle: {unsettled}.")
            }
            Self::Parties { parties, free, unsettled, is_draining } => {
                let (parties, draining) = (lines(parties, "No parties."), " The host is draining.");
                write!(f, "{parties}\nRoom for {free} more. Parcels to settle: {unsettled}.")?;
                f.write_str(if *is_draining { draining } else { "" })
            }
            Self::Unbanned { player } => write!(f, "Unbanned {player}."),
            Self::Bans { bans } => f.write_str(&lines(bans, "Nobody is banned.")),
            Self::Invite { invite, is_new: false, .. } => f.write_str(invite),
            Self::Invite { invite, is_new: true, .. } => {
                write!(f, "The old invite no longer works. Share this one:\n{invite}")
            }
            Self::GuestLink { link, .. } => {
                f.write_str(link.as_deref().unwrap_or("The guest link no longer works."))
            }
            Self::Belongings(belongings) => belongings.fmt(f),
            Self::Forgotten { player } => write!(f, "Deleted what {player} owned."),
            Self::Tide { land, .. } => write!(f, "{land}."),
            Self::Opened { session, invite } => {
                write!(f, "Session {session} is open. Share this invite:\n{invite}")
            }
            Self::Ended { session } => write!(f, "Session {session} has ended."),
            Self::Reloaded => f.write_str("The new tuning is running."),
            Self::Stopping => f.write_str("Stopping."),
        }
    }
}

impl Display for RelayStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.relay {
            Some(relay) => write!(f, "Online, at the relay {relay}."),
            None => {
                f.write_str("Online, but no relay answers now, so friends elsewhere cannot join.")
            }
        }
    }
}

impl Display for Person {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.id.short())
    }
}

impl Display for SessionStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { session, age_ms, players, max_players, watchers, enemies, lands, .. } = self;
        write!(f, "Session {session}, open for {}: ", time(*age_ms))?;
        write!(f, "{players} of {max_players} players, {watchers} watching, {enemies} enemies")?;
        lands.iter().try_for_each(|land| write!(f, "\n  {land}"))?;
        self.script_errors.iter().try_for_each(|error| match error.count {
            1 => write!(f, "\n  Script error: {error}"),
            count => write!(f, "\n  Script error, {count} times: {error}"),
        })
    }
}

impl Display for PartyStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Session {}, with {} playing: {}", self.session, self.players, self.party)
    }
}

impl Display for Parcel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { id, player, name, materials, spent, .. } = self;
        let spent = if spent.is_empty() { String::new() } else { format!(" less {spent:?}") };
        write!(f, "{id}  {materials:?}{spent} from {}", Person { id: *player, name: name.clone() })
    }
}

impl Display for LandStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.name.escape_debug();
        match (self.turns_in_ms.map(time), self.is_docked) {
            (None, _) => write!(f, "{name} is always docked"),
            (Some(left), true) => write!(f, "{name} is docked, and closes in {left}"),
            (Some(left), false) => write!(f, "{name} is away, and docks in {left}"),
        }
    }
}

impl Display for SaveStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Saved players: {}. Bans: {}.", self.players, self.bans)?;
        if self.is_full {
            f.write_str("\nThe save is full. New players are refused until `forget` makes room.")?;
        }
        self.fault.iter().try_for_each(|fault| write!(f, "\nThe save cannot be written: {fault}"))
    }
}

/// The name comes last, so that it cannot pass for another column.
impl Display for PlayerStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [ping, hp, land] = match &self.presence {
            Some(presence) => [
                path(presence.ping_ms, presence.route),
                presence.hp.to_string(),
                presence.land.escape_debug().to_string(),
            ],
            None => ["   away", "", ""].map(String::from),
        };
        let Person { id, name } = &self.player;
        let number = self.player_id.map(|number| number.0.to_string()).unwrap_or_default();
        write!(f, "{}  {:7}  {number:>6}  ", id.short(), self.session)?;
        write!(f, "{ping:16}  {hp:>3}  {land:10}  {name}")
    }
}

/// A row of the same table as a player's.
impl Display for WatcherStatus {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Person { id, name }, ping) = (&self.watcher, path(self.ping_ms, self.route));
        write!(f, "{}  {:7}  {:6}  ", id.short(), self.session, "")?;
        write!(f, "{ping:16}  {:15}  {name}", "(watching)")
    }
}

impl Display for Belongings {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (weapon, armor) = (self.weapon.escape_debug(), self.armor.escape_debug());
        write!(f, "{} has weapon {weapon}, armor {armor}", self.player)?;
        if self.materials.is_empty() {
            f.write_str(" and no materials")?;
        }
        for (material, amount) in &self.materials {
            write!(f, ", {amount} {}", material.escape_debug())?;
        }
        f.write_str(".")
    }
}

fn lines(rows: &[impl Display], if_none: &str) -> String {
    let rows: Vec<_> = rows.iter().map(ToString::to_string).collect();
    if rows.is_empty() { if_none.into() } else { rows.join("\n") }
}

/// Two columns: the ping and the route.
fn path(ping_ms: Option<u64>, route: Option<Route>) -> String {
    ping_ms.zip(route).map_or("      ?".into(), |(ping, route)| format!("{ping:4} ms  {route}"))
}

fn time(ms: u64) -> impl Display {
    humantime::format_duration(Duration::from_secs(ms.div_ceil(1000)))
}
