//! The one line that a host shares: `tidehost://HOST:PORT/TOKEN`.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::name::is_invisible;

const SCHEME: &str = "tidehost://";
const TOKEN_VERSION: u8 = 1;
/// In base64, the version and the pin take this much, and with the secret the whole token.
const VERSION_AND_PIN_CHARS: usize = 44;
const TOKEN_CHARS: usize = 66;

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

/// Reads the first whole invite in the text, which may be a message copied from a chat or a mail.
impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = undo_formatting(text);
        let starts = text.match_indices(['t', 'T']).map(|(start, _)| &text[start..]);
        let mut attempts = starts.filter_map(strip_scheme).map(parse_after_scheme);
        let first = attempts.next().unwrap_or(Err(InviteError::Scheme));
        first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))
    }
}

/// Takes out what chats, mail and word processors put in. Line breaks stay, since one can end an
/// invite as well as wrap it.
fn undo_formatting(text: &str) -> String {
    let is_margin = |c: char| c.is_whitespace() || c == '>';
    let mut plain = String::new();
    for line in text.split(['\r', '\n']).map(|line| line.trim_matches(is_margin)) {
        for c in line.chars() {
            match c {
                '\u{2010}' | '\u{2011}' | '\u{2212}' => plain.push('-'),
                '–' | '—' => plain.push_str("--"),
                '\t' => plain.push(' '),
                // Markdown escapes `_`, `-` and brackets.
                '\\' => {}
                c if is_invisible(c) => {}
                c => plain.push(c),
            }
        }
        plain.push('\n');
    }
    plain.replace("%5B", "[").replace("%5D", "]")
}

fn strip_scheme(text: &str) -> Option<&str> {
    SCHEME.chars().try_fold(text, |rest, expected| {
        rest.trim_start_matches('\n').strip_prefix([expected, expected.to_ascii_uppercase()])
    })
}

fn parse_after_scheme(text: &str) -> Result<Invite, InviteError> {
    let (address, rest) = text.split_once('/').ok_or(InviteError::Token)?;
    let address = address.replace('\n', "");
    Invite::check_address(&address)?;

    // The token's length says where it ends, so it can be wrapped, and text can follow it.
    let mut rest = rest.chars();
    let token: String = rest.by_ref().filter(|c| !c.is_whitespace()).take(TOKEN_CHARS).collect();
    let runs_on = rest.next().is_some_and(|c| c.is_ascii_alphanumeric() || c == '=');

    // The version is read with the pin, so that a scrap of text is not blamed on it.
    let decode = |text| URL_SAFE_NO_PAD.decode(text).map_err(|_| InviteError::Token);
    let front = decode(token.get(..VERSION_AND_PIN_CHARS).ok_or(InviteError::Token)?)?;
    if front[0] != TOKEN_VERSION {
        return Err(InviteError::Version);
    }
    let bytes = decode(&token)?;
    match bytes[1..].split_first_chunk().map(|(&pin, secret)| (pin, secret.try_into())) {
        Some((pin, Ok(secret))) if !runs_on => {
            Ok(Invite { address, pin: KeyPin(pin), secret: JoinSecret(secret) })
        }
        _ => Err(InviteError::Token),
    }
}
