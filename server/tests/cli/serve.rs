//! `tidehost serve`, with clients in another process.

use crate::process::{run, serve};

#[test]
fn five_bots_in_another_process_land_hits_uncorrected() {
    let data = tempfile::tempdir().unwrap();
    let party = concat!(env!("CARGO_MANIFEST_DIR"), "/../config/examples/party.toml");
    let (_host, invite) = serve(data.path(), &["--config", party]);
    let bots = run(&["bot", &invite, "--count", "5", "--duration", "5s"]);
    let summary = bots.last();
    assert_eq!((&summary["joined"], &summary["corrections"]), (&5.into(), &0.into()), "{summary}");
    assert!(summary["hits"].as_u64() > Some(0), "{summary}");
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
