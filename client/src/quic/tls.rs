//! A client trusts one key, the invite's. Names and dates do not count, so neither a changed
//! address nor a wrong clock keeps a friend out. Nothing turns the check off.

use std::sync::Arc;

use quinn::crypto::rustls::QuicClientConfig;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{AlertDescription, CertificateError, DigitallySignedStruct, Error, SignatureScheme};
use tidehost_protocol::limits::MAX_STREAM_MESSAGE_BYTES;
use tidehost_protocol::{ALPN, KeyPin};
use tidehost_quic::{crypto_provider, key_pin};

/// Input that could not be sent at once is better replaced than queued.
pub(super) const INPUT_BUFFER_BYTES: usize = 4 << 10;
/// What rustls sends for the error that [`Pinned`] gives a wrong key.
pub(super) const WRONG_KEY_ALERT: AlertDescription = AlertDescription::AccessDenied;

/// QUIC settings that accept only a host which holds the pinned key.
pub fn pinned_config(pin: KeyPin) -> quinn::ClientConfig {
    pinned_config_for(ALPN, pin)
}

/// The same, for another of the host's application protocols.
pub fn pinned_config_for(alpn: &[u8], pin: KeyPin) -> quinn::ClientConfig {
    let provider = crypto_provider();
    let verifier = Pinned { pin, algorithms: provider.signature_verification_algorithms };
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    tls.alpn_protocols = vec![alpn.to_vec()];
    let tls = QuicClientConfig::try_from(tls).expect("ring has QUIC's initial cipher");

    let mut transport = super::transport_config();
    transport.datagram_send_buffer_size(INPUT_BUFFER_BYTES);
    // The default would hold a large welcome to 4 MB a second at 300 ms.
    transport.stream_receive_window((MAX_STREAM_MESSAGE_BYTES as u32).into());
    let mut config = quinn::ClientConfig::new(Arc::new(tls));
    config.transport_config(Arc::new(transport));
    config
}

#[derive(Debug)]
struct Pinned {
    pin: KeyPin,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let public_key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        if key_pin(&public_key) == self.pin {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::ApplicationVerificationFailure.into())
        }
    }

    /// Anyone can show the certificate. This proves that the host holds its key.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
