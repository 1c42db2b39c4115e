//! Invites as people paste them.

use proptest::prelude::*;
use tidehost_protocol::{Identity, Invite, InviteError, JoinSecret, KeyPin, OnlineAddress};

use crate::arbitrary;

fn invite(address: &str) -> Invite {
    Invite {
        address: address.into(),
        pin: KeyPin([0xfb; 32]),
        secret: JoinSecret([0xff; 16]),
        online: None,
    }
}

fn parse(text: &str) -> Result<Invite, InviteError> {
    text.parse()
}

#[test]
fn what_a_chat_or_a_shell_puts_around_an_invite_is_ignored() {
    let invite = invite("192.0.2.7:7420");
    for (before, after) in [
        ("  ", "\t\r\n"),
        ("\"", "\""),
        ("'", "'"),
        ("`", "`"),
        ("<", ">"),
        ("“", "”"),
        ("« ", "\u{a0}»"),
        ("\u{feff} \"<", ">\" \n"),
    ] {
        assert_eq!(parse(&format!("{before}{invite}{after}")).as_ref(), Ok(&invite), "{before}");
    }
    assert_eq!(parse(&invite.to_string().replace("tidehost:", "TideHost:")), Ok(invite));
}

#[test]
fn an_invite_is_found_in_a_message() {
    let invite = invite("192.0.2.7:7420");
    for message in [
        "@.",
        "@/",
        "(@),",
        "**@**",
        "_@_",
        "||@||",
        "```\n@\n```",
        "\u{200e}@\u{200b}",
        "[12:03] Ana: to join, tidehost play @ and see you there!",
        "Share this invite:\r\n@\r\nType `help`",
        "@\u{2014}see you",
        "加入@吧",
        "<@|my game>",
        "[tidehost://192.0.2.7:7420/Afv7…](@)",
        "<a href=\"@\">join</a>",
    ] {
        let text = message.replace('@', &invite.to_string());
        assert_eq!(parse(&text).as_ref(), Ok(&invite), "{message}");
    }
}

#[test]
fn an_invite_can_be_wrapped_anywhere() {
    let invite = invite("my-pc.example.org:7420");
    let text = invite.to_string();
    for (front, back) in (0..text.len()).map(|at| text.split_at(at)) {
        let gaps = ["\n", " \r\n    ", "\n> > ", "\u{200b}", "\u{ad}"];
        // A field of one line turns a line break into a space.
        for gap in gaps.into_iter().chain((!back.contains('/')).then_some(" ")) {
            let text = format!("{front}{gap}{back}\nsee you");
            assert_eq!(parse(&text).as_ref(), Ok(&invite), "{text:?}");
        }
    }
}

#[test]
fn escapes_and_typography_are_undone() {
    let invite = Invite {
        pin: KeyPin([0xef, 0xbe, 0xfb, 0xef].repeat(8).try_into().unwrap()),
        ..invite("[::1]:7420")
    };
    let text = invite.to_string();
    for (plain, mangled) in
        [("_", "\\_"), ("--", "—"), ("--", "–"), ("-", "\u{2011}"), ("[::1]", "%5B::1%5D")]
    {
        assert!(text.contains(plain), "{text}");
        assert_eq!(parse(&text.replace(plain, mangled)).as_ref(), Ok(&invite), "{mangled}");
    }
}

#[test]
fn an_address_is_a_name_or_either_kind_of_ip_with_a_port() {
    for address in ["localhost:1", "my-pc.example.org:65535", "[::1]:7420", "[fe80::1%3]:7420"] {
        assert_eq!(parse(&invite(address).to_string()), Ok(invite(address)));
    }
    for address in [
        "",
        "host",
        ":7420",
        "host:",
        "host:0",
        "host:65536",
        "host:+80",
        "host:port",
        "a b:7420",
        "2001:db8::7:7420",
        "[2001:db8::7]",
        "[host]:7420",
        "ana@host:7420",
        "a\u{1b}[2J:7420",
    ] {
        assert_eq!(parse(&invite(address).to_string()), Err(InviteError::Address), "{address}");
    }
}

#[test]
fn another_scheme_is_refused() {
    for text in ["", "192.0.2.7:7420", "https://192.0.2.7:7420/AQ", "tidehost:/é"] {
        assert_eq!(parse(text), Err(InviteError::Scheme), "{text}");
    }
}

#[test]
fn a_token_that_is_cut_short_lengthened_or_mistyped_is_refused() {
    let text = invite("host:7420").to_string();
    let cut = ("tidehost://host:7420".len()..text.len()).map(|length| text[..length].to_owned());
    let spoilt = [format!("{text}AA"), format!("{text}=="), text.replace('_', "/")];
    for text in cut.chain(spoilt).chain(["tidehost://host:7420/TOKENXYZ".into()]) {
        assert_eq!(parse(&text), Err(InviteError::Token), "{text}");
    }
}

#[test]
fn a_token_of_another_version_is_told_apart() {
    let text = invite("host:7420").to_string().replace("/Af", "/Bf");
    assert_eq!(parse(&text), Err(InviteError::Version));
    assert_eq!(parse(&format!("{text}AA")), Err(InviteError::Version));
}

#[test]
fn secrets_stay_out_of_debug_output() {
    let shown = format!("{:?} {:?}", invite("host:7420"), Identity([0xff; 32]));
    assert!(shown.contains("host:7420") && !shown.contains("255"), "{shown}");
}

proptest! {
    #![proptest_config(arbitrary::seeded(256))]

    #[test]
    fn any_keys_survive(pin: [u8; 32], secret: [u8; 16]) {
        let invite = Invite { pin: KeyPin(pin), secret: JoinSecret(secret), ..invite("host:1") };
        prop_assert_eq!(parse(&invite.to_string()), Ok(invite));
    }

    #[test]
    fn a_stray_character_never_changes_the_keys(at: prop::sample::Index, stray: char) {
        let original = invite("host:7420");
        let mut text = original.to_string();
        text.insert(at.index(text.len() + 1), stray);
        if let Ok(Invite { pin, secret, .. }) = parse(&text) {
            prop_assert_eq!((pin, secret), (original.pin, original.secret));
        }
    }
}

#[test]
fn an_online_invite_keeps_its_relays_through_a_chat() {
    let long = format!("https://{}", "a".repeat(247));
    for relays in [&[][..], &["http://a"], &["http://ab", "https://b.example:8443/"], &[&long]] {
        let online = Some(OnlineAddress::new([9; 32], relays).unwrap());
        let sent = Invite { online, ..invite("192.0.2.7:7420") };
        let text = sent.to_string();
        let wrapped = format!("**{}\n{}**. See you!", &text[..90], &text[90..]);
        assert_eq!(wrapped.parse(), Ok(sent.clone()));
        assert!(sent.online.unwrap().relays().eq(relays.iter().copied()));
        assert_eq!(text[..text.len() - 2].parse::<Invite>(), Err(InviteError::Token));
    }
    for relay in ["relay.example", "https://", "https://a b", &format!("{long}a")] {
        assert_eq!(OnlineAddress::new([9; 32], &[relay]), Err(InviteError::Relays));
    }
}
