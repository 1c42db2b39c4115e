//! Running the files in `tests/scenarios`.

use std::path::{Path, PathBuf};

use tidehost_tests::{BAD, PERFECT, STEADY};
use tidehost_tools::link::Link;
use tidehost_tools::scenario::{self, Scenario};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios")
}

fn check(path: &Path, links: &[Link]) -> Scenario {
    let scenario = Scenario::load(path).unwrap_or_else(|faults| panic!("{faults}"));
    let links = links.iter().copied().filter(|_| scenario.any_link).map(Some);
    for link in links.chain([None]) {
        let verdict = scenario::run(&scenario, link.map(Into::into), 1).unwrap();
        assert!(verdict.is_pass(), "{} on {link:?}:\n{verdict}", path.display());
    }
    scenario
}

/// Exact to the tick.
pub fn holds(name: &str) {
    check(&folder().join(format!("{name}.toml")), &[]);
}

/// The same, and over QUIC at 0 ms, at 140 ms, and at 140 ms with jitter and loss.
pub fn holds_over_quic(name: &str) {
    assert!(check(&folder().join(format!("{name}.toml")), &[PERFECT, STEADY, BAD]).any_link);
}

fn check_all(path: &Path) -> usize {
    if path.is_file() {
        check(path, &[BAD]);
        return 1;
    }
    path.read_dir().unwrap().map(|entry| check_all(&entry.unwrap().path())).sum()
}

/// `scripts/scenarios.sh` tries more links and seeds.
#[test]
fn every_file_holds_with_no_link_and_on_a_bad_one() {
    assert!(check_all(&folder()) > 0);
}
