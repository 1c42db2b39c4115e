//! From what was typed to the one session, player or thing that it means.

use tidehost_protocol::{Name, PlayerId};

use super::{Person, Reason, Refusal, Who, Within};
use crate::session::{Session, Sessions};
use crate::storage::save::PlayerKey;

/// How many candidates a refusal lists.
const MOST_LISTED: usize = 16;

impl Within {
    /// The session that it names, or else all that are open.
    pub(super) fn each<'a>(
        &self,
        sessions: &'a Sessions,
    ) -> Result<impl Iterator<Item = (usize, &'a Session)> + Clone + use<'a>, Refusal> {
        let numbers = match self.number(sessions)? {
            Some(number) if !sessions.open.contains_key(&number) => {
                return Err(Reason::Unknown.because(format!("session {number} is not open")));
            }
            Some(number) => number..=number,
            None => 0..=usize::MAX,
        };
        Ok(sessions.open.range(numbers).map(|(&number, session)| (number, session)))
    }

    fn number(&self, sessions: &Sessions) -> Result<Option<usize>, Refusal> {
        let Some(party) = &self.party else { return Ok(self.session) };
        self.refuse_both()?;
        let parties = sessions.parties();
        let found = parties.iter().find(|(_, other)| *other == party);
        let gone = || Reason::Unknown.because(format!("party {party} has no session here"));
        found.map(|(&number, _)| Some(number)).ok_or_else(gone)
    }

    pub(super) fn refuse_both(&self) -> Result<(), Refusal> {
        let both = || Reason::Invalid.because("name a session or a party, and not both");
        if self.session.is_some() && self.party.is_some() { Err(both()) } else { Ok(()) }
    }

    /// The session that it names, or else the only one.
    pub(super) fn one(&self, sessions: &Sessions) -> Result<usize, Refusal> {
        match self.each(sessions)?.take(2).collect::<Vec<_>>()[..] {
            [(number, _)] => Ok(number),
            [] => Err(Reason::Unknown.because("no session is open; `open` opens one")),
            _ => Err(Reason::Ambiguous
                .because("several sessions are open; add --session N or --party PARTY")),
        }
    }
}

impl Who {
    /// The one that it means of those whom `listed` gives for each session.
    pub(super) fn among<'a, I: Iterator<Item = (PlayerKey, &'a Name)>>(
        &self,
        sessions: &'a Sessions,
        listed: impl Fn(&'a Session) -> I,
        described: &str,
    ) -> Result<Person, Refusal> {
        let all = self.within.each(sessions)?.flat_map(|(_, session)| {
            listed(session).map(|(key, name)| (key, name, session.id_of(key)))
        });
        person(&self.player, all, described)
    }

    /// The player, present or away, and each session that knows them.
    pub(super) fn find(&self, sessions: &Sessions) -> Result<(Person, Vec<usize>), Refusal> {
        let described = "known to an open session; see `players --all`";
        let found = self.among(sessions, Session::known, described)?;
        let within = self.within.each(sessions)?;
        let knowing = within.filter(|(_, session)| session.record(found.id).is_some());
        let numbers = knowing.map(|(number, _)| number).collect();
        Ok((found, numbers))
    }

    /// The same, for what a player has in one session only.
    pub(super) fn find_in_one(&self, sessions: &Sessions) -> Result<(Person, usize), Refusal> {
        let (found, numbers) = self.find(sessions)?;
        match numbers[..] {
            [number] => Ok((found, number)),
            _ => Err(Reason::Ambiguous
                .because(format!("{found} is known to sessions {numbers:?}; add --session N"))),
        }
    }
}

/// A name that is also another's number, or the start of their id, means both, so nobody can
/// deflect a ban by a name.
pub(super) fn person<'a>(
    typed: &str,
    among: impl Iterator<Item = (PlayerKey, &'a Name, Option<PlayerId>)>,
    described: &str,
) -> Result<Person, Refusal> {
    let typed_number = typed.parse().ok().map(PlayerId);
    let meant = among.filter(|&(id, name, number)| {
        id.starts_with(typed)
            || is_alike(name.as_str(), typed)
            || number.is_some() && number == typed_number
    });
    let mut found: Vec<_> = meant.map(|(id, name, _)| Person { id, name: name.clone() }).collect();
    found.sort_by_key(|person| person.id);
    found.dedup_by_key(|person| person.id);
    if found.len() > 1 {
        let is_id = found.iter().any(|person| person.id.starts_with(typed));
        let id = |person: &Person| if is_id { person.id.to_string() } else { person.id.short() };
        let ids: Vec<_> = found.iter().take(MOST_LISTED).map(id).collect();
        let message =
            format!("{typed:?} fits {} players; use an id: {}", found.len(), ids.join(", "));
        return Err(Reason::Ambiguous.because(message));
    }
    found
        .pop()
        .ok_or_else(|| Reason::Unknown.because(format!("no player {typed:?} is {described}")))
}

/// The place of `typed` among a config's `names`. An exact match beats one in another letter case.
pub(super) fn position(typed: &str, names: &[&str], what: &str) -> Result<usize, Refusal> {
    let exact = names.iter().position(|&name| name == typed);
    exact.or_else(|| names.iter().position(|name| is_alike(name, typed))).ok_or_else(|| {
        Reason::Unknown.because(format!("there is no {what} {typed:?}; there are {names:?}"))
    })
}

fn is_alike(a: &str, b: &str) -> bool {
    fn lowered(text: &str) -> impl Iterator<Item = char> {
        text.trim().chars().flat_map(char::to_lowercase)
    }
    lowered(a).eq(lowered(b))
}
