//! libFuzzer on the target that `FUZZ_TARGET` names. The targets are in `tests/src/fuzz`.
#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use tidehost_tests::fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        let names = Vec::from_iter(TARGETS.iter().map(|target| target.name));
        eprintln!("{name:?} is not a target; these are: {}", names.join(", "));
        std::process::exit(2)
    })
});

/// libFuzzer reads its corpus after this.
fn sow() {
    let seeds = (TARGET.seeds)();
    let Ok(corpus) = env::var("FUZZ_CORPUS") else { return };
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(format!("{corpus}/seed-{number}"), seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    (TARGET.run)(bytes);
});
