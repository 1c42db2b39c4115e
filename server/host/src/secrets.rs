//! Where secrets come from, and how they are compared.

use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};

/// Bytes that nobody can guess.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has a random source");
    bytes
}

/// Comparing hashes takes a time that tells nothing about a secret.
pub(crate) fn is_same(given: &str, secret: &str) -> bool {
    let [given, secret] = [given, secret].map(|text| digest(&SHA256, text.as_bytes()));
    given.as_ref() == secret.as_ref()
}
