//! Small SVG plots. They are given only numbers and fixed words, so nothing here is escaped.

use std::collections::BTreeSet;

use tidehost_protocol::{Span, Tick};

use crate::replay::rerun::clock;

const LEFT: f64 = 40.0;
const WIDTH: f64 = 290.0;
const TOP: f64 = 8.0;
const HEIGHT: f64 = 84.0;

/// Milliseconds over the time of a recording.
pub(super) struct Timeline {
    pub ticks: Span,
    pub top_ms: f64,
}

impl Timeline {
    /// A dot for each sample, and a line for each tick of each class of `marks`.
    pub(super) fn draw(&self, samples: &[(Tick, f64)], marks: &[(&str, &[Tick])]) -> String {
        let length = self.ticks.end - self.ticks.start;
        let x = |tick: Tick| {
            (LEFT + WIDTH * tick.saturating_sub(self.ticks.start) as f64 / length.max(1) as f64)
                as u32
        };
        let y = |ms: f64| (TOP + HEIGHT * (1.0 - (ms / self.top_ms).min(1.0))) as u32;
        // Each pixel is drawn once, so a long recording makes no larger a plot.
        let dots: BTreeSet<_> = samples.iter().map(|&(tick, ms)| (x(tick), y(ms))).collect();
        let dots: String = dots.iter().map(|(x, y)| format!("M{x} {y}h0")).collect();
        let mut body = String::new();
        for (class, ticks) in marks {
            let lines: BTreeSet<_> = ticks.iter().map(|&tick| x(tick)).collect();
            let lines: String = lines.iter().map(|x| format!("M{x} {TOP}v{HEIGHT}")).collect();
            body += &format!(r#"<path class="{class}" d="{lines}"/>"#);
        }
        body += &format!(r#"<path class="dots" d="{dots}"/>"#);
        frame(&body, self.top_ms, "0:00", clock(length).split('.').next().unwrap_or_default())
    }
}

/// Margins in tenths of a unit. The last bar holds all from two units on.
pub(super) fn histogram(margins: impl Iterator<Item = f64>) -> String {
    let mut counts = [0.0; 21];
    margins.for_each(|units| counts[((units * 10.0) as usize).min(20)] += 1.0);
    let (top, width) = (round_up(counts.iter().copied().fold(0.0, f64::max)), WIDTH / 21.0);
    let bar = |(at, count): (usize, f64)| {
        let (x, height) = (LEFT + at as f64 * width + 1.0, HEIGHT * count / top);
        format!("M{x:.1} {}v-{height:.1}h{:.1}v{height:.1}z", TOP + HEIGHT, width - 2.0)
    };
    let bars: String = counts.into_iter().enumerate().map(bar).collect();
    frame(&format!(r#"<path class="bars" d="{bars}"/>"#), top, "0 u", "2 u or more")
}

/// The top of an axis: a round, even number that is at least `most`.
pub(super) fn round_up(most: f64) -> f64 {
    let step = 10_f64.powf(most.max(1.0).log10().floor()).max(2.0);
    (most / step).ceil().max(1.0) * step
}

fn frame(body: &str, top: f64, first: &str, last: &str) -> String {
    let grid = [0.0, 0.5, 1.0].map(|share| {
        let (y, label) = (TOP + HEIGHT * (1.0 - share), top * share);
        format!(
            r#"<path class="grid" d="M{LEFT} {y}h{WIDTH}"/><text class="end" x="{}" y="{}">{label}</text>"#,
            LEFT - 6.0,
            y + 3.5
        )
    });
    let (right, foot) = (LEFT + WIDTH, TOP + HEIGHT + 15.0);
    format!(
        r#"<svg viewBox="0 0 336 112" role="img">{}{body}<text x="{LEFT}" y="{foot}">{first}</text><text class="end" x="{right}" y="{foot}">{last}</text></svg>"#,
        grid.concat()
    )
}
