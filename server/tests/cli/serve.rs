//! `tidehost serve`, with clients in another process.

use tidehost_protocol::Invite;

use crate::process::{BAD_LINK, Process, run, serve, tidehost};

#[test]
fn five_bots_in_another_process_land_hits_uncorrected_on_a_perfect_and_a_bad_link() {
    let party = concat!(env!("CARGO_MANIFEST_DIR"), "/../config/examples/party.toml");
    let pairs = [&[][..], &BAD_LINK].map(|link| {
        let data = tempfile::tempdir().unwrap();
        let (host, invite) = serve(data.path(), &["--config", party]);
        let mut bots = tidehost(&["bot", &invite, "--count", "5", "--duration", "5s"]);
        (Process::start(bots.args(link)), host, data)
    });
    for (bots, _host, _data) in pairs {
        let finished = bots.finish();
        let summary = finished.last();
        assert!(summary["joined"] == 5 && summary["corrections"] == 0, "{summary}");
        assert!(summary["hits"].as_u64() > Some(0), "{summary}");
    }
}

#[cfg(unix)]
#[test]
fn the_keys_are_their_owners_alone_and_keep_the_invite_through_a_restart() {
    use std::os::unix::fs::PermissionsExt;

    let parent = tempfile::tempdir().unwrap();
    let data = parent.path().join("data");
    let token = || {
        let (host, invite) = serve(&data, &[]);
        host.signal("TERM");
        assert_eq!(host.finish().code, Some(0));
        invite.rsplit('/').next().unwrap().to_owned()
    };
    assert_eq!(token(), token());
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&data), mode(&data.join("keys.json"))), (0o700, 0o600));
}

#[test]
fn each_refusal_exits_1_with_its_own_words() {
    let data = tempfile::tempdir().unwrap();
    let config = data.path().join("small.toml");
    std::fs::write(&config, "session.max_players = 1").unwrap();
    let (_host, invite) = serve(data.path(), &["--config", config.to_str().unwrap()]);
    let refusal = |change: fn(&mut Invite)| {
        let mut invite = invite.parse().unwrap();
        change(&mut invite);
        run(&["bot", &invite.to_string(), "--count", "2", "--duration", "1s"])
    };
    refusal(|invite| invite.secret.0[0] ^= 1).assert_failed(1, "join secret");
    refusal(|invite| invite.pin.0[0] ^= 1).assert_failed(1, "key is not the one in the invite");
    refusal(|_| {}).assert_failed(1, "the session is full (1 of 2 bots)");
}
