//! The one line that a host shares: `tidehost://HOST:PORT/TOKEN`.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use crate::name::is_invisible;

const SCHEME: &str = "tidehost://";
/// A token is its version, the pin and the secret. An online one goes on with the length of its
/// relays' URLs, the endpoint's id and those URLs, with spaces between them.
const DIRECT_VERSION: u8 = 1;
const ONLINE_VERSION: u8 = 2;
const DIRECT_BYTES: usize = 1 + 32 + 16;
const ONLINE_BYTES: usize = DIRECT_BYTES + 1 + 32;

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
    /// How to find a host that is online, wherever it is.
    pub online: Option<OnlineAddress>,
}

/// An iroh endpoint, and the relays at which it can be called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OnlineAddress {
    endpoint: [u8; 32],
    relays: String,
}

impl OnlineAddress {
    /// With no `relays`, it is at iroh's public ones.
    pub fn new(endpoint: [u8; 32], relays: &[impl AsRef<str>]) -> Result<Self, InviteError> {
        let urls = Vec::from_iter(relays.iter().map(AsRef::as_ref));
        let is_url = |url: &&str| {
            let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
            rest.is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|b| b.is_ascii_graphic()))
        };
        let relays = urls.join(" ");
        let is_valid = urls.iter().all(is_url) && relays.len() <= u8::MAX.into();
        is_valid.then_some(Self { endpoint, relays }).ok_or(InviteError::Relays)
    }

    /// The endpoint's public key.
    pub fn endpoint(&self) -> [u8; 32] {
        self.endpoint
    }

    /// The relays' URLs; none for the public ones.
    pub fn relays(&self) -> impl Iterator<Item = &str> {
        self.relays.split_whitespace()
    }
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
    #[error(
        "a relay is a URL such as https://relay.example.com, and all have 255 characters at most"
    )]
    Relays,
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
        let mut token = [&[DIRECT_VERSION][..], &self.pin.0, &self.secret.0].concat();
        if let Some(OnlineAddress { endpoint, relays }) = &self.online {
            token[0] = ONLINE_VERSION;
            token.extend([&[relays.len() as u8][..], endpoint, relays.as_bytes()].concat());
        }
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
    let decode = |bytes: usize| {
        let mut rest = rest.chars();
        let token = rest.by_ref().filter(|c| !c.is_whitespace()).take((4 * bytes).div_ceil(3));
        let token = URL_SAFE_NO_PAD.decode(String::from_iter(token));
        let token = token.ok().filter(|token| token.len() == bytes).ok_or(InviteError::Token)?;
        Ok((token, rest.next().is_some_and(|c| c.is_ascii_alphanumeric() || c == '=')))
    };
    // The version is read with the pin, so that a scrap of text is not blamed on it. Base64 can
    // only be cut after every third byte.
    let length = match decode(33)?.0[0] {
        DIRECT_VERSION => DIRECT_BYTES,
        ONLINE_VERSION => ONLINE_BYTES + usize::from(decode(DIRECT_BYTES + 2)?.0[DIRECT_BYTES]),
        _ => return Err(InviteError::Version),
    };
    let (token, false) = decode(length)? else { return Err(InviteError::Token) };

    fn field<const N: usize>(token: &[u8], end: usize) -> [u8; N] {
        *token[..end].last_chunk().expect("the token has its length")
    }
    let online = token.get(ONLINE_BYTES..).map(|relays| {
        let relays = str::from_utf8(relays).or(Err(InviteError::Token))?;
        let relays = Vec::from_iter(relays.split(' ').filter(|_| !relays.is_empty()));
        OnlineAddress::new(field(&token, ONLINE_BYTES), &relays).or(Err(InviteError::Token))
    });
    let (pin, secret) = (KeyPin(field(&token, 33)), JoinSecret(field(&token, DIRECT_BYTES)));
    Ok(Invite { address, pin, secret, online: online.transpose()? })
}
