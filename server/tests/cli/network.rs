//! What QUIC does for a client when the host restarts, or its own address changes.

use std::sync::Arc;

use quinn::{Connection, ConnectionError, Endpoint, RecvStream, SendStream, TokioRuntime};
use tidehost_client::Profile;
use tidehost_client::quic::{pinned_config, read_message};
use tidehost_protocol::{ClientMessage, Control, InputPacket, Invite, Message, Welcome};
use tidehost_quic::socket::ClientSocket;

use crate::process::{Process, serve, tidehost};

fn socket() -> Arc<ClientSocket> {
    Arc::new(ClientSocket::toward(([127, 0, 0, 1], 0).into()).unwrap())
}

async fn join(invite: &Invite) -> (Endpoint, Connection, SendStream, RecvStream) {
    let endpoint = Endpoint::new_with_abstract_socket(
        Default::default(),
        None,
        socket(),
        Arc::new(TokioRuntime),
    )
    .unwrap();
    let addr = invite.address.parse().unwrap();
    let connecting = endpoint.connect_with(pinned_config(invite.pin), addr, "tidehost");
    let connection = connecting.unwrap().await.unwrap();
    let (mut send, mut receive) = connection.open_bi().await.unwrap();
    let hello = Profile::new("Ana".parse().unwrap()).hello(invite);
    send.write_all(&hello.encode_prefixed()).await.unwrap();
    read_message::<Welcome>(&mut receive).await.unwrap();
    (endpoint, connection, send, receive)
}

#[tokio::test]
async fn after_a_crash_the_next_run_resets_a_client_that_would_otherwise_time_out() {
    let data = tempfile::tempdir().unwrap();
    let (host, invite) = serve(data.path(), &[]);
    let invite: Invite = invite.parse().unwrap();
    let (_endpoint, connection, ..) = &join(&invite).await;
    drop(host);

    let again = ["serve", "--bind", &invite.address, "--data-dir"];
    let mut host = Process::start(tidehost(&again).arg(data.path()));
    host.next("ready");
    let _ = connection.send_datagram(InputPacket::default().encode().into());
    assert_eq!(connection.closed().await, ConnectionError::Reset);
}

#[tokio::test]
async fn a_client_keeps_its_connection_when_its_address_changes() {
    let data = tempfile::tempdir().unwrap();
    let (_host, invite) = serve(data.path(), &[]);
    let (endpoint, _connection, mut send, mut receive) = join(&invite.parse().unwrap()).await;
    for round in 0..3 {
        endpoint.rebind_abstract(socket()).unwrap();
        send.write_all(&ClientMessage::Relay(vec![round]).encode_prefixed()).await.unwrap();
        let echo = read_message(&mut receive).await.unwrap();
        assert!(matches!(echo, Control::Relayed { payload, .. } if payload == [round]));
    }
}
