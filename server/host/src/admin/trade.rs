//! Reading and changing what a player owns. A trade is worked out on a copy, so it is all or nothing.

use tidehost_sim::Rules;

use super::lookup::position;
use super::{Amount, Belongings, Person, Reason, Refusal, Reply, Who};
use crate::session::Sessions;
use crate::storage::save::{Record, Tag};

/// The default only reads.
#[derive(Default)]
pub(super) struct Trade {
    pub spend: Vec<Amount>,
    pub grant: Vec<Amount>,
    pub gear: Vec<String>,
    pub once: Option<Tag>,
}

impl Trade {
    pub(super) fn with(self, who: &Who, sessions: &mut Sessions) -> Result<Reply, Refusal> {
        let (player, number) = who.find_in_one(sessions)?;
        let record = sessions.numbered(number).record(player.id).expect("it knows the player");
        self.apply(player, record, number, sessions).map(Reply::Belongings)
    }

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
        if self.once.is_none_or(|key| record.note_once(&key)) {
            self.gear.iter().try_for_each(|gear| equip(&mut record, gear, &rules))?;
            self.spend.iter().try_for_each(|amount| spend(&mut record, amount, &rules))?;
            self.grant.iter().try_for_each(|amount| grant(&mut record, amount, &rules))?;
        }
        record.materials.retain(|_, amount| *amount > 0);
        if session.record(player.id).as_ref() != Some(&record) {
            session.set_record(player.id, record.clone());
        }

        let [weapon, armor] = starting_gear(&rules).map(String::from);
        let (weapon, armor) = (record.weapon.unwrap_or(weapon), record.armor.unwrap_or(armor));
        let Record { account, materials, .. } = record;
        Ok(Belongings { player, account, session: number, weapon, armor, materials })
    }
}

pub(super) fn forget(who: &Who, sessions: &mut Sessions) -> Result<(Person, usize), Refusal> {
    let (player, number) = who.find_in_one(sessions)?;
    let session = sessions.numbered(number);
    if session.seat_of(player.id).is_some() {
        return Err(Reason::Conflict.because(format!("{player} is playing")));
    }
    session.set_record(player.id, Record::new(player.name.clone()));
    Ok((player, number))
}

fn starting_gear(rules: &Rules) -> [&str; 2] {
    let gear = rules.starting_gear;
    [&rules.weapon(gear.weapon).name, &rules.armor[gear.armor.index()].name]
}

fn equip(record: &mut Record, typed: &str, rules: &Rules) -> Result<(), Refusal> {
    let weapons: Vec<_> = rules.weapons.iter().map(|weapon| weapon.name.as_str()).collect();
    let armor: Vec<_> = rules.armor.iter().map(|armor| armor.name.as_str()).collect();
    let among = |names: &[&str], slot: &str| {
        let name = typed.strip_prefix(&format!("{slot}:")).unwrap_or(typed);
        position(name, names, slot).map(|at| names[at].to_owned())
    };
    let [first_weapon, first_armor] = starting_gear(rules);
    match (among(&weapons, "weapon"), among(&armor, "armor")) {
        (Ok(name), Err(_)) => record.weapon = (name != first_weapon).then_some(name),
        (Err(_), Ok(name)) => record.armor = (name != first_armor).then_some(name),
        (Ok(_), Ok(_)) => {
            let both = format!("{typed:?} is a weapon and armor; put weapon: or armor: before it");
            return Err(Reason::Ambiguous.because(both));
        }
        (Err(_), Err(_)) => {
            let none =
                format!("there is no gear {typed:?}; weapons are {weapons:?}, armor {armor:?}");
            return Err(Reason::Unknown.because(none));
        }
    }
    Ok(())
}

fn spend(record: &mut Record, price: &Amount, rules: &Rules) -> Result<(), Refusal> {
    let (material, stock) = stock(record, &price.material, rules)?;
    let short = format!("nothing was spent: {} {material:?} needed, {stock} left", price.amount);
    *stock = stock.checked_sub(price.amount).ok_or_else(|| Reason::NotEnough.because(short))?;
    Ok(())
}

fn grant(record: &mut Record, gift: &Amount, rules: &Rules) -> Result<(), Refusal> {
    let (material, stock) = stock(record, &gift.material, rules)?;
    let over =
        || Reason::Conflict.because(format!("nobody can hold over {} {material:?}", u32::MAX));
    *stock = stock.checked_add(gift.amount).ok_or_else(over)?;
    Ok(())
}

/// A material that the config no longer names can still be traded by one who has it.
fn stock<'a>(
    record: &'a mut Record,
    typed: &str,
    rules: &Rules,
) -> Result<(String, &'a mut u32), Refusal> {
    let retired = record.materials.keys().filter(|name| !rules.materials.contains(name));
    let names: Vec<_> = rules.materials.iter().chain(retired).map(String::as_str).collect();
    let name = names[position(typed, &names, "material")?].to_owned();
    Ok((name.clone(), record.materials.entry(name).or_default()))
}
