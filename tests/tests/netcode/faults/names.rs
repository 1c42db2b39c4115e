//! A name as it comes off the wire cannot forge a line of the log.

use tidehost_client::ConnectionError;
use tidehost_protocol::{CloseReason, Message};
use tidehost_tests::{Player, Rig, arena};

use super::log::Log;
use super::raw::Raw;

/// The name in the welcome to a hello that holds these bytes.
async fn admitted_as(rig: &Rig, name: &[u8]) -> Result<String, ConnectionError> {
    let hello = Player::profile("?").hello(&rig.invite()).encode();
    let [front @ .., 1, b'?', watch, game] = &hello[..] else { panic!("the hello has changed") };
    let hello = [front, &[name.len() as u8], name, &[*watch, *game]].concat();

    let mut raw = Raw::connect(rig).await?;
    raw.write(&[&(hello.len() as u32).to_le_bytes(), &hello[..]].concat()).await;
    Ok(raw.welcome().await?.names.pop().unwrap().1.to_string())
}

#[tokio::test(start_paused = true)]
async fn a_name_that_could_steer_a_terminal_is_refused_and_never_logged() {
    let (log, rig) = (Log::start(), Rig::new(arena("")));
    let emoji_over_the_limit = format!("{:x<29}🦀", "evil");
    let names: [&[u8]; 8] = [
        b"evil\xff",
        b"evil\n INFO joined",
        b"evil\r",
        b"evil\x1b[2J",
        "evil\u{9b}2J".as_bytes(),
        "evil\u{202e}".as_bytes(),
        emoji_over_the_limit.as_bytes(),
        &emoji_over_the_limit.as_bytes()[..32],
    ];
    for name in names {
        assert_eq!(admitted_as(&rig, name).await, Err(CloseReason::Malformed.into()), "{name:?}");
    }
    assert_eq!((log.lines_with("refused").len(), log.lines_with("evil")), (names.len(), vec![]));
}

#[tokio::test(start_paused = true)]
async fn an_emoji_at_the_limit_stays_whole_and_a_quote_forges_no_field() {
    let (log, rig) = (Log::start(), Rig::new(arena("")));
    for name in [&format!("{:x<28}🦀", "Ana"), r#"Bo" player=7"#] {
        assert_eq!(admitted_as(&rig, name.as_bytes()).await.as_deref(), Ok(name));
    }
    assert!(log.lines_with("joined")[1].ends_with(r#"name="Bo\" player=7" player=1"#));
}
