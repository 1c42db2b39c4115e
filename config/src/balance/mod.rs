//! What a config's numbers add up to in a fight.

mod matchup;
mod stagger;

use std::fmt;
use std::iter::once;

use serde::Serialize;
use tidehost_sim::{KindAttack, Rules};

use matchup::matchups;
pub use matchup::{AttackSummary, Matchup};
pub use stagger::Stagger;

/// Every pairing of gear and enemy. It displays as three tables, and one for each encounter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Balance {
    /// For each kind and weapon.
    pub hits_to_kill: Vec<HitsToKill>,
    /// For each attack of each kind, and each armor.
    pub mistakes_to_fall: Vec<MistakesToFall>,
    /// For each kind and weapon.
    pub staggers: Vec<StaggerReach>,
    /// For each foe of each tactics land.
    pub matchups: Vec<Matchup>,
}

/// How many hits of a weapon kill a kind from full HP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct HitsToKill {
    pub kind: String,
    pub weapon: String,
    /// None if the damage rounds to 0.
    pub hits: Option<u32>,
}

/// How many blows of one attack fell a player in an armor from full HP.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct MistakesToFall {
    pub kind: String,
    pub attack: String,
    pub armor: String,
    /// None if the damage rounds to 0.
    pub mistakes: Option<u32>,
}

/// Whether a weapon can stagger a kind before it kills it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs)]
pub struct StaggerReach {
    pub kind: String,
    pub weapon: String,
    /// None if not even two players can.
    pub stagger: Option<Stagger>,
}

impl Balance {
    pub(crate) fn of(rules: &Rules) -> Self {
        let blows = |hp: u32, damage: u32| (damage > 0).then(|| hp.div_ceil(damage));
        let mut balance = Self { matchups: matchups(rules), ..Self::default() };
        for enemy in &rules.kinds {
            let kind = || enemy.name.clone();
            for arms in &rules.weapons {
                let weapon = || arms.name.clone();
                let hits = blows(enemy.hp, arms.dealt());
                let stagger = stagger::easiest(rules, arms, enemy, hits);
                balance.hits_to_kill.push(HitsToKill { kind: kind(), weapon: weapon(), hits });
                balance.staggers.push(StaggerReach { kind: kind(), weapon: weapon(), stagger });
            }
            for KindAttack { name, attack, .. } in &enemy.attacks {
                balance.mistakes_to_fall.extend(rules.armor.iter().map(|armor| MistakesToFall {
                    kind: kind(),
                    attack: name.clone(),
                    armor: armor.name.clone(),
                    mistakes: blows(rules.player.max_hp, armor.taken(attack.damage)),
                }));
            }
        }
        balance
    }
}

/// A row's name, a column's name, and what stands there.
type Cell<'a> = (String, &'a String, String);

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |blows: Option<u32>| blows.map_or("never".into(), |blows| blows.to_string());
        let kills =
            self.hits_to_kill.iter().map(|it| (it.kind.clone(), &it.weapon, count(it.hits)));
        let falls = self.mistakes_to_fall.chunk_by(|a, b| a.kind == b.kind).flat_map(|of_kind| {
            let has_several = of_kind.iter().any(|it| it.attack != of_kind[0].attack);
            of_kind.iter().map(move |it| {
                let row = if has_several {
                    format!("{}: {}", it.kind, it.attack)
                } else {
                    it.kind.clone()
                };
                (row, &it.armor, count(it.mistakes))
            })
        });
        let staggers = self.staggers.iter().map(|it| {
            (it.kind.clone(), &it.weapon, it.stagger.map_or("never".into(), |way| way.to_string()))
        });
        let mut tables = vec![
            table("Hits to kill", kills.collect()),
            table("Mistakes to fall", falls.collect()),
            table("Hits to stagger", staggers.collect()),
        ];
        let columns =
            ["a player attacks", "hits to kill", "it attacks", "hits to fall"].map(String::from);
        for land in self.matchups.chunk_by(|a, b| a.land == b.land) {
            let cells = land.iter().flat_map(|it| {
                let texts = [it.by_player, it.by_foe]
                    .map(|by| [format!("{}% for {}", by.chance, by.damage), count(by.hits)]);
                columns
                    .iter()
                    .zip(texts.concat())
                    .map(|(column, text)| (it.foe.clone(), column, text))
            });
            tables.push(table(&format!("Foes on {}", land[0].land), cells.collect()));
        }
        f.write_str(&tables.join("\n\n"))
    }
}

/// `cells` come row by row, and every row has the same columns.
fn table(title: &str, cells: Vec<Cell>) -> String {
    let body = cells.chunk_by(|a, b| a.0 == b.0);
    let columns = body.clone().take(1).flatten().map(|cell| cell.1.clone());
    let rows = body.map(|row| {
        once(format!("  {}", row[0].0)).chain(row.iter().map(|cell| cell.2.clone())).collect()
    });
    let rows: Vec<Vec<String>> =
        once(once(title.into()).chain(columns).collect()).chain(rows).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).map(|(text, width)| format!("{text:width$}   "));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
