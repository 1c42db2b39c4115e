//! Bounds on the figures of a run of bots, for CI.

use clap::Args;
use serde_json::Value;
use tidehost_tools::bots::Summary;

#[derive(Args)]
#[command(next_help_heading = "Thresholds")]
pub(super) struct Thresholds {
    /// Fail unless this figure of the JSON summary is at least N, as in hits=10,warning_ms.p1=300
    #[arg(long, value_name = "FIGURE=N", value_delimiter = ',', value_parser = bound)]
    min: Vec<Bound>,
    /// Fail unless this figure is at most N, as in corrections=0,confirm_ms.p99=150
    #[arg(long, value_name = "FIGURE=N", value_delimiter = ',', value_parser = bound)]
    max: Vec<Bound>,
}

#[derive(Clone)]
struct Bound {
    figure: String,
    limit: f64,
}

impl Thresholds {
    /// Each bound that does not hold, in words. A figure with no samples meets none.
    pub(super) fn unmet(&self, summary: &Summary) -> Vec<String> {
        let figures = figures(summary);
        let judge =
            |Bound { figure, limit }: &Bound, side, holds: fn(&f64, &f64) -> bool| match figures
                .iter()
                .find(|(name, _)| name == figure)?
                .1
            {
                Some(found) if holds(&found, limit) => None,
                Some(found) => Some(format!("{figure} is {found}, {side} {limit}")),
                None => Some(format!("{figure} has no samples")),
            };
        let low = self.min.iter().filter_map(|bound| judge(bound, "under", f64::ge));
        low.chain(self.max.iter().filter_map(|bound| judge(bound, "over", f64::le))).collect()
    }
}

/// The summary's JSON, with a dot between the names of a nested figure.
fn figures(summary: &Summary) -> Vec<(String, Option<f64>)> {
    let Ok(Value::Object(fields)) = serde_json::to_value(summary) else { return Vec::new() };
    let flatten = |(name, value): (String, Value)| match value {
        Value::Object(parts) => {
            parts.iter().map(|(part, value)| (format!("{name}.{part}"), value.as_f64())).collect()
        }
        _ => vec![(name, value.as_f64())],
    };
    fields.into_iter().flat_map(flatten).collect()
}

fn bound(text: &str) -> Result<Bound, String> {
    const FORM: &str = "write a figure and a number, such as hits=10";
    let (figure, limit) = text.split_once('=').ok_or(FORM)?;
    let limit = limit.trim().parse().ok().filter(|limit: &f64| limit.is_finite()).ok_or(FORM)?;
    let known = Vec::from_iter(figures(&Summary::of(&[])).into_iter().map(|(name, _)| name));
    match known.iter().find(|name| *name == figure.trim()) {
        Some(figure) => Ok(Bound { figure: figure.clone(), limit }),
        None => Err(format!("there is no figure {figure:?}; there are {}", known.join(", "))),
    }
}
