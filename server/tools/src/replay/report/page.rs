//! A report as one HTML page. It has no script, and loads nothing.

use std::collections::BTreeMap;

use quick_xml::escape::escape;
use tidehost_protocol::{Span, Tick};

use super::plot::{Timeline, histogram, round_up};
use super::text::{SEE_IT, UNITS};
use super::{FairnessReport, Miss, PlayerReport};

const HEAD: &str = concat!(
    r#"<!doctype html><html lang="en"><meta charset="utf-8">"#,
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#,
    r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#,
    "<title>Was that fair?</title><style>",
    include_str!("page.css"),
    "</style><h1>Was that fair?</h1>",
);
const KEY: &str = "Times are in ms, thousandths of a second. A round trip and a warning left are medians; 99% \
    of round trips were within p99. A warning left is the least that the player's acknowledgements \
    prove; the true one is up to 30 ms longer, or more if packets were lost.";

impl FairnessReport {
    /// The whole page.
    pub fn to_html(&self) -> String {
        self.to_html_linking(None)
    }

    /// With the address of a `viewer` of the same recording, each miss links to its moment there.
    pub(crate) fn to_html_linking(&self, viewer: Option<&str>) -> String {
        let paragraph = |class, words: &str| format!(r#"<p class="{class}">{}</p>"#, escape(words));
        let mut page = String::from(HEAD);
        page += &paragraph("note", &format!("Recorded {}. {}", self.began, self.verdict));
        page += &paragraph("upshot", &self.summary());
        page.extend(self.what_if_rewind.map(|what_if| paragraph("upshot", &what_if.to_string())));

        let row = |player: &PlayerReport| {
            let link = format!(r##"<a href="#p{}">{}</a>"##, player.player.0, name(player));
            [link].into_iter().chain(player.cells()).collect()
        };
        page += &table(&[&["player"], self.headings()].concat(), self.players.iter().map(row));
        page += &paragraph("note", KEY);

        let reasons = self.reasons();
        let row = |&(reason, count): &(super::Reason, usize)| {
            let width = 16.0 * count as f64 / reasons[0].1 as f64;
            let bar = format!(r#"<i class="bar" style="width:{width:.2}em"></i>"#);
            vec![reason.words().into(), count.to_string(), bar]
        };
        if !reasons.is_empty() {
            page += "<h2>Why swings missed</h2>";
            page += &table(&["reason", "misses", ""], reasons.iter().map(row));
            page += &paragraph("note", UNITS);
            page.extend(viewer.is_none().then(|| paragraph("note", SEE_IT)));
        }

        let mut misses = BTreeMap::<_, Vec<_>>::new();
        self.misses.iter().for_each(|miss| misses.entry(miss.player).or_default().push(miss));
        let trips = self.timeline(|player| &player.link.round_trips_ms);
        let warnings = self.timeline(|player| &player.link.warnings_left_ms);
        for player in &self.players {
            let misses = misses.remove(&player.player).unwrap_or_default();
            page += &self.section(player, &misses, [&trips, &warnings], viewer);
        }
        page + "</html>\n"
    }

    /// All players share a scale, so that their plots compare.
    fn timeline(&self, samples: fn(&PlayerReport) -> &Vec<(Tick, f64)>) -> Timeline {
        let most = self.players.iter().flat_map(samples).map(|&(_, ms)| ms).fold(50.0, f64::max);
        let ticks = Span::new(self.verdict.first_tick, self.verdict.ticks);
        Timeline { ticks, top_ms: round_up(most) }
    }

    fn section(
        &self,
        player: &PlayerReport,
        misses: &[&Miss],
        plots: [&Timeline; 2],
        viewer: Option<&str>,
    ) -> String {
        let link = &player.link;
        let margins = misses.iter().filter_map(|miss| miss.margin_u).filter(|&units| units > 0.0);
        let figures = [
            (
                r#"Round trip, ms <b class="correction">| correction</b>"#,
                plots[0].draw(&link.round_trips_ms, &[("correction", &link.corrections)]),
            ),
            (
                r#"Warning left, ms <b class="late">| late-dash hit</b>"#,
                plots[1].draw(&link.warnings_left_ms, &[("late", &link.late_dash_hits)]),
            ),
            ("Misses by margin", histogram(margins)),
        ];
        let figure =
            |(words, svg)| format!("<figure><figcaption>{words}</figcaption>{svg}</figure>");
        let row = |miss: &&Miss| {
            let at = miss.tick.saturating_sub(self.verdict.first_tick);
            let link = |viewer| format!("{viewer}&at={at}&follow={}", miss.player.0);
            let time = match viewer.map(link) {
                Some(link) => format!(r#"<a href="{}">{}</a>"#, escape(&link), self.time(miss)),
                None => self.time(miss),
            };
            let rewound = if miss.rewind_hits == Some(true) { "a rewind would hit" } else { "" };
            let enemy = escape(&miss.enemy()).into_owned();
            vec![miss.reason.words().into(), time, enemy, miss.margin(), rewound.into()]
        };
        format!(
            r#"<section id="p{}"><h2>{}</h2><div class="plots">{}</div><details><summary>Every miss ({})</summary>{}</details></section>"#,
            player.player.0,
            name(player),
            figures.map(figure).concat(),
            misses.len(),
            table(&["reason", "time", "enemy", "margin", ""], misses.iter().map(row)),
        )
    }
}

fn name(player: &PlayerReport) -> String {
    format!("<bdi>{}</bdi>", escape(&player.name))
}

/// The cells are markup already.
fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|cells| format!("<tr><td>{}\n", cells.join("<td>"))).collect();
    format!(r#"<div class="table"><table><tr><th>{}{rows}</table></div>"#, headings.join("<th>"))
}
