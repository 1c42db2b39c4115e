//! The results of a run of scenario files, and their JUnit XML.

use std::time::Duration;

use quick_xml::escape::escape;
use serde::Serialize;
use tidehost_config::Faults;

use super::{Verdict, printable};

/// One file, run once.
#[derive(Debug, Serialize)]
pub struct Case {
    /// Its path.
    pub file: String,
    /// What it says that it shows.
    pub about: String,
    /// The seed of its link and its rolls, if it had either.
    pub seed: Option<u64>,
    /// How it went.
    #[serde(flatten)]
    pub result: CaseResult,
    /// The real time that it took.
    #[serde(skip)]
    pub took: Duration,
}

/// How a [`Case`] went.
#[derive(Debug, Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum CaseResult {
    Passed,
    Failed(Verdict),
    Skipped { reason: &'static str },
    Invalid { faults: Faults },
}

impl From<Verdict> for CaseResult {
    fn from(verdict: Verdict) -> Self {
        if verdict.is_pass() { Self::Passed } else { Self::Failed(verdict) }
    }
}

/// How many cases went each way.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub invalid: usize,
}

impl Totals {
    /// Counts `cases`.
    pub fn of(cases: &[Case]) -> Self {
        let mut totals = Self::default();
        for case in cases {
            *match case.result {
                CaseResult::Passed => &mut totals.passed,
                CaseResult::Failed(_) => &mut totals.failed,
                CaseResult::Skipped { .. } => &mut totals.skipped,
                CaseResult::Invalid { .. } => &mut totals.invalid,
            } += 1;
        }
        totals
    }
}

impl Case {
    /// The path, and the seed if there is one.
    pub fn name(&self) -> String {
        let seed = self.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
        printable(&self.file) + &seed
    }

    fn xml(&self) -> String {
        let element = |tag: &str, message: &str, body: &str| {
            let body: Vec<_> = body.lines().map(printable).collect();
            let (message, body) = (printable(message), body.join("\n"));
            format!("<{tag} message=\"{}\">{}</{tag}>", escape(&message), escape(&body))
        };
        let inner = match &self.result {
            CaseResult::Passed => String::new(),
            CaseResult::Failed(verdict) => {
                let misses = verdict.misses.iter();
                let misses = misses.map(|miss| format!("{}: found {}", miss.expected, miss.found));
                let first = verdict.mishaps.iter().cloned().chain(misses).next();
                element("failure", &first.unwrap_or_default(), &verdict.to_string())
            }
            CaseResult::Skipped { reason } => element("skipped", reason, ""),
            CaseResult::Invalid { faults } => element("error", "bad input", &faults.to_string()),
        };
        format!(
            "    <testcase classname=\"scenario\" name=\"{}\" time=\"{:.3}\">{inner}</testcase>\n",
            escape(&self.name()),
            self.took.as_secs_f64(),
        )
    }
}

/// A whole JUnit document.
pub fn document(cases: &[Case]) -> String {
    let Totals { failed, skipped, invalid, .. } = Totals::of(cases);
    let seconds = cases.iter().map(|case| case.took).sum::<Duration>().as_secs_f64();
    let counts = format!(
        "tests=\"{}\" failures=\"{failed}\" errors=\"{invalid}\" time=\"{seconds:.3}\"",
        cases.len()
    );
    let cases: String = cases.iter().map(Case::xml).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"scenarios\" {counts} skipped=\"{skipped}\">\n{cases}  </testsuite>\n\
         </testsuites>\n"
    )
}
