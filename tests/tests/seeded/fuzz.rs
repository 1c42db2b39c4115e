//! Each fuzz target on its seeds, on what it has found before, and on a sample of mutations.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use tidehost_tests::fuzz::{TARGETS, Target};

/// The slow targets have the long inputs, so each gets about the same time.
const SAMPLE_BYTES: usize = 40_000;
const LEAST_SAMPLES: usize = 50;

fn run(target: &Target, input: &[u8]) -> bool {
    catch_unwind(|| (target.run)(input))
        .unwrap_or_else(|_| panic!("{} failed on b\"{}\"", target.name, input.escape_ascii()))
}

fn mutate(seed: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    let at = rng.usize(..bytes.len());
    match rng.u8(..8) {
        0 => bytes.truncate(at),
        1 => drop(bytes.remove(at)),
        2 => bytes.insert(at, rng.u8(..)),
        3..5 => bytes[at] = rng.u8(..),
        _ => bytes[at] ^= 1 << rng.u8(..8),
    }
    bytes
}

#[test]
fn seeds_and_their_mutations() {
    for target in TARGETS {
        let (seeds, rng) = ((target.seeds)(), &mut Rng::with_seed(1));
        let (mut samples, mut bytes, mut accepted) = (0, 0, 0);
        assert!(seeds.iter().filter(|seed| run(target, seed)).count() > seeds.len() / 2);
        while bytes < SAMPLE_BYTES || samples < LEAST_SAMPLES {
            let input = mutate(&seeds[samples % seeds.len()], rng);
            (samples, bytes) = (samples + 1, bytes + input.len());
            accepted += usize::from(run(target, &input));
        }
        println!("{}: {accepted} of {samples} mutations got past the decoder", target.name);
        assert!(accepted > 0, "no mutation gets far in {}", target.name);
    }
}

#[test]
fn earlier_findings() {
    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/findings");
    let mut count = 0;
    for folder in fs::read_dir(findings).expect("fuzz/findings is there").map(Result::unwrap) {
        let target = TARGETS.iter().find(|target| folder.file_name() == target.name);
        for finding in fs::read_dir(folder.path()).unwrap() {
            let input = fs::read(finding.unwrap().path()).unwrap();
            run(target.expect("each folder is a target's"), &input);
            count += 1;
        }
    }
    assert!(count > 0, "fuzz/findings is empty");
}
