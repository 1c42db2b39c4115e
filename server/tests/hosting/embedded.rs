//! A listen host in a game's own process does what `host` does.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use tempfile::tempdir;
use tidehost_client::Connection;
use tidehost_client::quic::Udp;
use tidehost_host::embedded::{EmbeddedHost, EmbeddedOptions};
use tidehost_host::storage::recording::Reader;
use tidehost_protocol::CloseReason;
use tidehost_tools::replay::{self, Outcome};

use crate::support::{block_on, profile};

fn start(folder: &Path, toml: &str) -> EmbeddedHost {
    let config = folder.join("world.toml");
    fs::write(&config, toml).unwrap();
    let (config, bind) = (Some(config), "127.0.0.1:0".parse().ok());
    EmbeddedHost::start(EmbeddedOptions {
        data_dir: folder.into(),
        config,
        bind,
        public_addr: None,
    })
    .unwrap()
}

#[test]
fn friends_cannot_take_the_hosting_players_place() {
    let folder = tempdir().unwrap();
    let host = start(folder.path(), "session.max_players = 2");
    let (friend, owner) = (host.invite(), host.local_invite());
    block_on(async {
        let join = |invite| Connection::open_on(Arc::new(Udp), invite, profile());
        let _first = join(&friend).await.unwrap();
        assert_eq!(join(&friend).await.err(), Some(CloseReason::Full.into()));
        join(&owner).await.unwrap().leave().await;
        // The game decides when its session ends.
        join(&owner).await.unwrap();
    });
}

#[test]
fn it_records_unless_the_cap_is_zero() {
    let folder = tempdir().unwrap();
    let recordings = folder.path().join("recordings");
    for (toml, is_recorded) in [("host.recordings_mib = 0", false), ("", true)] {
        let host = start(folder.path(), toml);
        let invite = host.local_invite();
        block_on(async {
            Connection::open_on(Arc::new(Udp), &invite, profile()).await.unwrap().leave().await;
        });
        host.stop().unwrap();
        assert_eq!(recordings.exists(), is_recorded);
    }
    let file = File::open(fs::read_dir(recordings).unwrap().next().unwrap().unwrap().path());
    let verdict = replay::verify(Reader::new(file.unwrap()).unwrap()).unwrap();
    assert!(verdict.outcome == Outcome::Same && verdict.whole && verdict.ticks > 0, "{verdict}");
}
