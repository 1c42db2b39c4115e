//! A balance as text.

use std::fmt;
use std::iter::once;

use super::{Balance, Stagger};

/// A row's name, a column's name, and what stands there.
type Cell<'a> = (&'a String, &'a String, String);

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |blows: Option<u32>| blows.map_or("never".into(), |blows| blows.to_string());
        let kills = self.hits_to_kill.iter().map(|it| (&it.kind, &it.weapon, count(it.hits)));
        let falls =
            self.mistakes_to_fall.iter().map(|it| (&it.kind, &it.armor, count(it.mistakes)));
        let staggers = self.staggers.iter().map(|it| {
            (&it.kind, &it.weapon, it.stagger.map_or("never".into(), |way| way.to_string()))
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
                columns.iter().zip(texts.concat()).map(|(column, text)| (&it.foe, column, text))
            });
            tables.push(table(&format!("Foes on {}", land[0].land), cells.collect()));
        }
        f.write_str(&tables.join("\n\n"))
    }
}

impl fmt::Display for Stagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = if self.needs_spacing { " spaced" } else { "" };
        let players = if self.players > 1 { ", two players" } else { "" };
        write!(f, "{}{spaced}{players}", self.hits)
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
