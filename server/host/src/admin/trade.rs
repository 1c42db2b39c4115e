//! Reading and changing what a player owns. A trade is worked out on a copy, so it is all or nothing.

use std::collections::BTreeMap;

use tidehost_sim::Rules;

use super::executor::CommandExecutor;
use super::lookup::position;
use super::{Amount, Belongings, Person, Reason, Refusal, Reply, Who};
use crate::session::Sessions;
use crate::storage::save::{KeyUse, Parcel, Record, Tag};

/// The default only reads.
#[derive(Default)]
pub(super) struct Trade {
    pub spend: Vec<Amount>,
    pub grant: Vec<Amount>,
    pub gear: Vec<String>,
    pub once: Option<Tag>,
}

impl CommandExecutor {
    pub(super) async fn trade(&self, who: Who, trade: Trade) -> Result<Reply, Refusal> {
        self.on_sim(move |sessions| {
            let (player, number) = who.find_in_one(sessions)?;
            let record = sessions.numbered(number).record(player.id).expect("it knows the player");
            trade.apply(player, record, number, sessions).map(Reply::Belongings)
        })
        .await
    }

    pub(super) async fn forget(&self, who: Who) -> Result<Reply, Refusal> {
        let (player, session) = self.on_sim(move |sessions| forget(&who, sessions)).await?;
        self.invites.shut_personal(session, player.id);
        Ok(Reply::Forgotten { player })
    }

    pub(super) fn refuse_if_full(&self) -> Result<(), Refusal> {
        let full = || Reason::Conflict.because("the save is full; `settle` or `forget` makes room");
        if self.save.is_full() { Err(full()) } else { Ok(()) }
    }
}

impl Trade {
    /// Makes `record`, as the trade leaves it, the player's own in session `number`.
    pub(super) fn apply(
        self,
        player: Person,
        mut record: Record,
        number: usize,
        sessions: &mut Sessions,
    ) -> Result<Belongings, Refusal> {
        let session = sessions.numbered(number);
        let rules = session.world().rules().clone();
        let key_use =
            self.once.as_ref().map(|key| (key, record.note_once(key, &self.terms(&rules))));
        match key_use {
            None | Some((_, KeyUse::First)) => {
                equip(&mut record, &self.gear, &rules)?;
                self.spend.iter().try_for_each(|amount| spend(&mut record, amount, &rules))?;
                self.grant.iter().try_for_each(|amount| grant(&mut record, amount, &rules))?;
            }
            Some((_, KeyUse::Repeat)) => {}
            Some((key, KeyUse::OtherTrade)) => {
                let why = format!("nothing was done: {player} had another trade with key {key}");
                return Err(Reason::Conflict.because(why));
            }
        }
        record.materials.retain(|_, amount| *amount > 0);
        if session.record(player.id).as_ref() != Some(&record) {
            session.set_record(player.id, record.clone());
        }

        let (Record { account, weapon, armor, materials, .. }, start) =
            (record, rules.starting_gear);
        let weapon = weapon.unwrap_or_else(|| rules.weapon(start.weapon).name.clone());
        let armor = armor.unwrap_or_else(|| rules.armor[start.armor.index()].name.clone());
        Ok(Belongings { player, account, session: number, weapon, armor, materials })
    }

    /// A text that is the same for the same trade, in any order and letter case. The save holds
    /// hashes of it, so it is part of that format.
    fn terms(&self, rules: &Rules) -> String {
        let names: Vec<_> = rules.materials.iter().map(String::as_str).collect();
        let totals = |amounts: &[Amount]| {
            let mut totals = BTreeMap::<String, u64>::new();
            for Amount { material, amount } in amounts {
                let name = position(material, &names, "").map_or(&**material, |at| names[at]);
                *totals.entry(name.into()).or_default() += u64::from(*amount);
            }
            totals
        };
        let slotted = |typed: &String| find_gear(typed, rules).unwrap_or(("", typed.clone()));
        let gear: BTreeMap<_, _> = self.gear.iter().map(slotted).collect();
        serde_json::json!([totals(&self.spend), totals(&self.grant), gear]).to_string()
    }
}

fn forget(who: &Who, sessions: &mut Sessions) -> Result<(Person, usize), Refusal> {
    let (player, number) = who.find_in_one(sessions)?;
    let session = sessions.numbered(number);
    if session.seat_of(player.id).is_some() {
        return Err(Reason::Conflict.because(format!("{player} is playing")));
    }
    let mut record = session.record(player.id).expect("it knows the player");
    session.set_record(player.id, Record::new(player.name.clone()));

    // A backend keeps what a checkpoint gave it, so it has to hear what was spent of that.
    for (name, amount) in &mut record.materials {
        *amount = record.reported.get(name).map_or(0, |&reported| reported.min(*amount));
    }
    sessions.parcels.extend(Parcel::of(player.id, &record, sessions.parties().get(&number)));
    Ok((player, number))
}

/// Gear is kept by name even if it is the starting gear, since that can change.
fn equip(record: &mut Record, gear: &[String], rules: &Rules) -> Result<(), Refusal> {
    let mut slots = BTreeMap::new();
    for typed in gear {
        let (slot, name) = find_gear(typed, rules)?;
        if let Some(other) = slots.insert(slot, name.clone()).filter(|other| *other != name) {
            let why = format!("a player has one {slot}, so give {other:?} or {name:?}");
            return Err(Reason::Invalid.because(why));
        }
    }
    record.weapon = slots.remove("weapon").or(record.weapon.take());
    record.armor = slots.remove("armor").or(record.armor.take());
    Ok(())
}

/// The slot and the config's name of the gear that `typed` means.
fn find_gear(typed: &str, rules: &Rules) -> Result<(&'static str, String), Refusal> {
    let weapons: Vec<_> = rules.weapons.iter().map(|weapon| weapon.name.as_str()).collect();
    let armor: Vec<_> = rules.armor.iter().map(|armor| armor.name.as_str()).collect();
    let among = |names: &[&str], slot: &'static str| {
        let name = typed.strip_prefix(&format!("{slot}:")).unwrap_or(typed);
        position(name, names, slot).map(|at| (slot, names[at].to_owned()))
    };
    match (among(&weapons, "weapon"), among(&armor, "armor")) {
        (Ok(found), Err(_)) | (Err(_), Ok(found)) => Ok(found),
        (Ok(_), Ok(_)) => Err(Reason::Ambiguous
            .because(format!("{typed:?} is a weapon and armor; put weapon: or armor: before it"))),
        (Err(_), Err(_)) => Err(Reason::Unknown.because(format!(
            "there is no gear {typed:?}; weapons are {weapons:?}, armor {armor:?}"
        ))),
    }
}

fn spend(record: &mut Record, price: &Amount, rules: &Rules) -> Result<(), Refusal> {
    let material = find_material(record, &price.material, rules)?;
    record.spend(&material, price.amount).map_err(|why| Reason::NotEnough.because(why))
}

fn grant(record: &mut Record, gift: &Amount, rules: &Rules) -> Result<(), Refusal> {
    let material = find_material(record, &gift.material, rules)?;
    record.grant(&material, gift.amount).map_err(|why| Reason::Conflict.because(why))
}

/// A material that the config no longer names can still be traded by one who has it.
fn find_material(record: &Record, typed: &str, rules: &Rules) -> Result<String, Refusal> {
    let retired = record.materials.keys().filter(|name| !rules.materials.contains(name));
    let names: Vec<_> = rules.materials.iter().chain(retired).map(String::as_str).collect();
    Ok(names[position(typed, &names, "material")?].to_owned())
}
