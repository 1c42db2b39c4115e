//! What people paste and what the host stores. Whatever reads must write back to the same thing.

use tidehost_host::storage::save::Contents;
use tidehost_protocol::Invite;

use super::wire::goldens;

pub(super) fn invite(bytes: &[u8]) -> bool {
    let Ok(invite) = String::from_utf8_lossy(bytes).parse::<Invite>() else { return false };
    let text = invite.to_string();
    assert!(text.chars().all(|c| c.is_ascii_graphic()), "{text:?} could steer a terminal");
    assert_eq!(text.parse(), Ok(invite));
    true
}

pub(super) fn invites() -> Vec<Vec<u8>> {
    let texts = goldens("invites").iter().map(|case| case["text"].as_str().expect("an invite"));
    texts.flat_map(|text| [text.into(), format!(" <{text}>\r\n").into()]).collect()
}

pub(super) fn save(bytes: &[u8]) -> bool {
    let contents = match Contents::decode(bytes) {
        Ok(contents) => contents,
        Err(error) => return refuse(&error),
    };
    let written = contents.encode().expect("a small save can be written");
    assert_eq!(Contents::decode(&written).expect("what was written reads"), contents);
    true
}

pub(super) fn saves() -> Vec<Vec<u8>> {
    vec![include_bytes!("../../../server/tests/fixtures/save-1.json").into()]
}

/// A refusal may quote the file, and is shown in a terminal.
pub(super) fn refuse(error: &dyn std::error::Error) -> bool {
    let message = error.to_string();
    assert!(!message.chars().any(|c| c.is_control() && c != '\n'), "{message:?}");
    false
}
