//! Gives a scenario's orders, with ids in place of its names.

use tidehost_config::scenario::{Effect, Subject, TimedOrder};
use tidehost_host::session::Session;
use tidehost_protocol::{EnemyId, EnemyPhase, Holder, PlayerId, PlayerState};
use tidehost_sim::Outcome;

use super::event_log::LogEntry;
use super::facts::FactSource;
use super::run::Run;

impl Run {
    /// An order that cannot be carried out spoils the run, since the scene is not the one meant.
    pub(super) fn give(&self, order: &TimedOrder, session: &mut Session) {
        let text = match &order.effect {
            Effect::Give(table) => format!("is ordered: {}", toml::Value::from(table.clone())),
            Effect::SetHp(hp) => format!("has its HP set to {hp}"),
        };
        let text = format!("{} {text}", self.name(order.subject.unwrap_or(Subject::Session)));
        self.results().log.push(LogEntry {
            time: order.at,
            about: Vec::from_iter(order.subject),
            text,
        });

        let given = self.holders(order, session).and_then(|holders| {
            holders.into_iter().try_for_each(|holder| self.give_for(holder, order, session))
        });
        if let Err(why) = given {
            self.results().mishaps.push(format!("orders[{}] was refused: {why}", order.index));
        }
    }

    fn holders(&self, order: &TimedOrder, session: &Session) -> Result<Vec<Holder>, String> {
        let (world, subject) = (session.world(), order.subject.unwrap_or(Subject::Session));
        let name = self.name(subject);
        let members = match subject {
            Subject::Kind(_) => Some(world.living_of_kind(name)),
            Subject::Camp(_) => world.living_of_camp(name),
            _ => None,
        };
        let members = members.filter(|ids| !ids.is_empty());
        let members = members.map(|ids| ids.into_iter().map(Holder::Enemy).collect());
        let holders = members.or_else(|| Some(vec![self.holder(subject, world.fixtures())?]));
        holders.ok_or_else(|| format!("there is no {name} at that time"))
    }

    fn give_for(
        &self,
        holder: Holder,
        order: &TimedOrder,
        session: &mut Session,
    ) -> Result<(), String> {
        let mut table = match (&order.effect, holder) {
            (Effect::Give(table), _) => table.clone(),
            (&Effect::SetHp(hp), Holder::Player(id)) => return set_player_hp(id, hp, session),
            (&Effect::SetHp(hp), Holder::Enemy(id)) => return set_enemy_hp(id, hp, session),
            (Effect::SetHp(_), _) => unreachable!("a file sets the HP of a player or an enemy"),
        };
        let id = match holder {
            Holder::Session => None,
            Holder::Player(id) => Some(("player", id.0)),
            Holder::Enemy(id) => Some(("enemy", id.0)),
            Holder::Object(id) => Some(("object", id.0)),
        };
        table.extend(id.map(|(key, id)| (key.into(), id.into())));
        let outcome = session.give(table).map_err(|error| error.to_string())?;
        match (outcome, &order.makes) {
            (Outcome::Enemy(id), Some(name)) => {
                let index = self.script.enemies.iter().position(|enemy| enemy.name == *name);
                index.map(|index| self.enemy_ids[index].set(id));
            }
            (Outcome::Object(id), Some(name)) => {
                self.results().objects.insert(name.clone(), id);
            }
            _ => {}
        }
        Ok(())
    }
}

fn set_player_hp(id: PlayerId, hp: u32, session: &mut Session) -> Result<(), String> {
    let most = session.world().rules().player.max_hp;
    if session.world().player(id).is_none_or(|player| player.status.state == PlayerState::Downed) {
        return Err("the player is down".into());
    }
    if hp > most {
        return Err(format!("a player has at most {most} HP"));
    }
    session.stage().set_player_hp(id, hp);
    Ok(())
}

fn set_enemy_hp(id: EnemyId, hp: u32, session: &mut Session) -> Result<(), String> {
    if session.world().enemy(id).is_none_or(|enemy| enemy.status.phase == EnemyPhase::Dead) {
        return Err("the enemy is dead".into());
    }
    session.stage().set_enemy_hp(id, hp);
    Ok(())
}
