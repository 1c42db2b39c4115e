//! Each way of not getting in has its own reason.

use quinn::EndpointConfig;
use tidehost_client::ConnectionError;
use tidehost_client::quic::{Network, pinned_config};
use tidehost_protocol::{CloseReason, Hello, Invite, Message, VERSION};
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
