//! The one line that a host shares: `tidehost://HOST:PORT/TOKEN`.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

const SCHEME: &str = "tidehost://";
const TOKEN_VERSION: u8 = 1;
/// What chat programs, shells and mail put around a link.
const WRAPPERS: &str = "\"'`<>“”‘’«»\u{feff}";

/// The SHA-256 of the host's public key (its DER `SubjectPublicKeyInfo`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPin(pub [u8; 32]);

/// What lets a client into one session. It never shows in `Debug` output.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinSecret(pub [u8; 16]);

impl fmt::Debug for JoinSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JoinSecret(..)")
    }
}

/// Where a session is, how to know its host, and the secret that opens it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// `HOST:PORT`, with an IPv6 address in square brackets.
    pub address: String,
    /// The only key that a client will talk to.
    pub pin: KeyPin,
    /// The session's join secret.
    pub secret: JoinSecret,
}

/// Why some text is not an invite. No message repeats the text, which may hold a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs)]
pub enum InviteError {
    #[error("an invite starts with tidehost://")]
    Scheme,
    #[error("the address must be HOST:PORT, such as 192.0.2.7:7420 or [2001:db8::7]:7420")]
    Address,
    #[error("the invite's token is missing, cut short or mistyped; copy the whole line again")]
    Token,
    #[error("the invite was made by another version of Tidehost")]
    Version,
}

impl Invite {
    /// Checks that `address` can stand in an invite.
    pub fn check_address(address: &str) -> Result<(), InviteError> {
        let (host, port) = address.rsplit_once(':').ok_or(InviteError::Address)?;
        let is_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        let host_is_valid = address.parse::<std::net::SocketAddr>().is_ok()
            || (!host.is_empty() && host.chars().all(is_name));
        match port.parse::<u16>() {
            Ok(1..) if host_is_valid && !port.starts_with('+') => Ok(()),
            _ => Err(InviteError::Address),
        }
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let token = [&[TOKEN_VERSION][..], &self.pin.0, &self.secret.0].concat();
        write!(f, "{SCHEME}{}/{}", self.address, URL_SAFE_NO_PAD.encode(token))
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || WRAPPERS.contains(c));
        let rest = match text.split_at_checked(SCHEME.len()) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case(SCHEME) => rest,
            _ => return Err(InviteError::Scheme),
        };
        let (address, token) = rest.split_once('/').ok_or(InviteError::Token)?;
        Self::check_address(address)?;

        let token = URL_SAFE_NO_PAD.decode(token).map_err(|_| InviteError::Token)?;
        // The length comes first, so that a scrap of text is not blamed on the version.
        let (&[version, pin @ ..], rest) =
            token.split_first_chunk::<33>().ok_or(InviteError::Token)?;
        if version != TOKEN_VERSION {
            return Err(InviteError::Version);
        }
        let secret = rest.try_into().map_err(|_| InviteError::Token)?;
        Ok(Self { address: address.to_owned(), pin: KeyPin(pin), secret: JoinSecret(secret) })
    }
}
