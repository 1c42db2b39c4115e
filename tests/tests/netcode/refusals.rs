//! Each way of not getting in has its own reason.

use std::sync::Arc;

use quinn::EndpointConfig;
use tidehost_client::ConnectionError;
use tidehost_client::quic::{Network, connect, pinned_config, read_message};
use tidehost_protocol::{ALPN, CloseReason, Game, Hello, Invite, Message, VERSION, Welcome};
use tidehost_tests::{Player, Rig, STEADY, arena, pass};

async fn refusal(rig: &Rig, invite: Invite) -> Option<ConnectionError> {
    rig.dial(&invite, &Player::profile("Cy"), STEADY).await.err()
}

#[tokio::test(start_paused = true)]
async fn a_wrong_secret() {
    let rig = Rig::new(arena(""));
    let mut invite = rig.invite();
    invite.secret.0[0] ^= 1;
    assert_eq!(refusal(&rig, invite).await, Some(CloseReason::WrongSecret.into()));
    assert_eq!(rig.view().players, []);
}

#[tokio::test(start_paused = true)]
async fn a_wrong_pin() {
    let rig = Rig::new(arena(""));
    let mut invite = rig.invite();
    invite.pin.0[0] ^= 1;
    assert_eq!(refusal(&rig, invite).await, Some(ConnectionError::WrongKey));
}

#[tokio::test(start_paused = true)]
async fn a_wrong_version() {
    let rig = Rig::new(arena(""));
    let (invite, addr) = (rig.invite(), rig.host.addr());
    let endpoint = rig.link(STEADY).endpoint(EndpointConfig::default(), addr).unwrap();
    let connecting = endpoint.connect_with(pinned_config(invite.pin), addr, "tidehost");
    let connection = connecting.unwrap().await.unwrap();

    let hello = Hello { version: VERSION + 1, ..Player::profile("Cy").hello(&invite) };
    let (mut stream, _welcome) = connection.open_bi().await.unwrap();
    stream.write_all(&hello.encode_prefixed()).await.unwrap();
    assert_eq!(ConnectionError::from(connection.closed().await), CloseReason::WrongVersion.into());
}

#[tokio::test(start_paused = true)]
async fn a_full_session_until_someone_leaves() {
    let rig = Rig::new(arena("session.max_players = 1"));
    let ana = rig.join("Ana", STEADY).await;
    assert_eq!(refusal(&rig, rig.invite()).await, Some(CloseReason::Full.into()));

    ana.connection.leave().await;
    pass(200).await;
    assert_eq!(refusal(&rig, rig.invite()).await, None);
}

#[tokio::test(start_paused = true)]
async fn nobody_there() {
    let rig = Rig::new(arena(""));
    let invite = Invite { address: "127.9.9.9:7420".into(), ..rig.invite() };
    assert_eq!(refusal(&rig, invite).await, Some(ConnectionError::NoAnswer));
}

#[tokio::test(start_paused = true)]
async fn another_game_is_told_which_one_the_host_runs() {
    let rig = Rig::new(arena("game = { name = 'Saltmarsh', version = '1.2' }"));
    let join = async |invite: &Invite, name: &str, version: &str| {
        let game = Game { name: name.into(), version: version.into() };
        let network: Arc<dyn Network> = Arc::new(rig.link(STEADY));
        let connection = connect(&network, invite, ALPN).await.unwrap();
        let (mut writer, mut reader) = connection.open_stream().await.unwrap();
        let hello = Hello { game: Some(game), ..Player::profile("Cy").hello(invite) };
        writer.write(&hello.encode_prefixed()).await;
        read_message::<Welcome>(&mut reader).await.err().map(ConnectionError::from)
    };
    let mut invite = rig.invite();
    for (name, version) in [("Saltmarsh", "1.3"), ("Other", "1.2"), ("Other", "")] {
        let error = join(&invite, name, version).await.unwrap();
        let words = "the host runs Saltmarsh 1.2, and this client is for";
        assert_eq!(error.to_string(), format!("{words} {name} {version}").trim_end());
        assert!(!error.is_drop());
    }
    assert_eq!(rig.view().players, []);
    assert_eq!(join(&invite, "Saltmarsh", "1.2").await, None);
    assert_eq!(join(&invite, "Saltmarsh", "").await, None);
    assert_eq!(refusal(&rig, rig.invite()).await, None);

    invite.secret.0[0] ^= 1;
    assert_eq!(join(&invite, "Other", "").await, Some(CloseReason::WrongSecret.into()));
}
