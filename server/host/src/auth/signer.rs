//! The host's key, with signatures that all have one length.
//!
//! An ECDSA signature is random, and so is its length. That reaches QUIC's windows through the size
//! of the handshake, and a run on a simulated link would then not repeat from its seed.

use std::sync::Arc;

use rcgen::{KeyPair, PublicKeyData, SignatureAlgorithm};
use rustls::sign::{Signer, SigningKey};
use rustls::{SignatureAlgorithm as Algorithm, SignatureScheme};

/// Half of all P-256 signatures have this length.
const SIGNATURE_BYTES: usize = 71;
const SCHEME: SignatureScheme = SignatureScheme::ECDSA_NISTP256_SHA256;

#[derive(Clone, Debug)]
pub(super) struct EvenSigner(pub Arc<KeyPair>);

impl rcgen::SigningKey for EvenSigner {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        loop {
            let signature = self.0.sign(message)?;
            if signature.len() == SIGNATURE_BYTES {
                return Ok(signature);
            }
        }
    }
}

impl PublicKeyData for EvenSigner {
    fn der_bytes(&self) -> &[u8] {
        self.0.der_bytes()
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        self.0.algorithm()
    }
}

impl SigningKey for EvenSigner {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&SCHEME).then(|| Box::new(self.clone()) as _)
    }

    fn algorithm(&self) -> Algorithm {
        Algorithm::ECDSA
    }
}

impl Signer for EvenSigner {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        let signature = rcgen::SigningKey::sign(self, message);
        signature.map_err(|error| rustls::Error::General(error.to_string()))
    }

    fn scheme(&self) -> SignatureScheme {
        SCHEME
    }
}
