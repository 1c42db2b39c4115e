//! What a browser sends for a WebTransport session. The page's own tests use a real one.

use std::sync::Arc;

use quinn::{Connection, EndpointConfig, RecvStream, SendStream};
use tidehost_client::quic::{Network, pinned_config_for, read_message};
use tidehost_protocol::{CloseReason, Hello, Invite, Message, Welcome};
use web_transport_proto::{
    Capsule, ConnectRequest, ConnectResponse, Frame, Http3CapsuleReader, Settings,
};

use crate::support::profile;

pub struct Browser {
    pub connection: Connection,
    request: SendStream,
    capsules: Http3CapsuleReader<RecvStream>,
    _control: RecvStream,
    stream: Option<(SendStream, RecvStream)>,
}

impl Browser {
    /// As far as the end of the TLS handshake.
    pub async fn shake_hands(network: &dyn Network, invite: &Invite) -> Connection {
        let addr = invite.address.parse().unwrap();
        let mut config = pinned_config_for(b"h3", invite.pin);
        let mut transport = quinn::TransportConfig::default();
        transport.mtu_discovery_config(None);
        config.transport_config(Arc::new(transport));
        let endpoint = network.endpoint(EndpointConfig::default(), addr).unwrap();
        endpoint.connect_with(config, addr, "tidehost").unwrap().await.unwrap()
    }

    pub async fn connect(network: &dyn Network, invite: &Invite) -> Self {
        let connection = Self::shake_hands(network, invite).await;
        let mut control = connection.accept_uni().await.unwrap();
        assert_eq!(Settings::read(&mut control).await.unwrap().supports_webtransport(), 1);
        let (mut request, mut response) = connection.open_bi().await.unwrap();
        let url: url::Url = format!("https://{}/", invite.address).parse().unwrap();
        ConnectRequest::new(url).write(&mut request).await.unwrap();
        ConnectResponse::read(&mut response).await.unwrap();
        let capsules = Http3CapsuleReader::new(response);
        Self { connection, request, capsules, _control: control, stream: None }
    }

    /// Connects and says hello as a new player.
    pub async fn greet(network: &dyn Network, invite: &Invite) -> Self {
        Self::connect(network, invite).await.say(&profile().hello(invite)).await
    }

    pub async fn say(mut self, hello: &Hello) -> Self {
        let (send, _) = self.stream.insert(self.connection.open_bi().await.unwrap());
        let mut bytes = Vec::new();
        Frame::WEBTRANSPORT.encode(&mut bytes);
        bytes.push(0);
        send.write_all(&[bytes, hello.encode_prefixed()].concat()).await.unwrap();
        self
    }

    pub async fn welcome(&mut self) -> Welcome {
        read_message(&mut self.stream.as_mut().unwrap().1).await.unwrap()
    }

    /// Waits for the host to close the session, and checks that the code and the words agree.
    pub async fn closed(mut self) -> CloseReason {
        let Ok(Some(Capsule::CloseWebTransportSession { code, reason })) =
            self.capsules.read().await
        else {
            panic!("no reason came: {:?}", self.connection.close_reason())
        };
        let known = CloseReason::from_code(code.into()).unwrap();
        assert_eq!(reason, known.to_string());
        known
    }

    /// Closes the session as `WebTransport.close` does.
    pub async fn close(mut self, code: u32) {
        let mut capsule = Vec::new();
        Capsule::CloseWebTransportSession { code, reason: String::new() }.encode(&mut capsule);
        let frame = [vec![0, capsule.len() as u8], capsule].concat();
        self.request.write_all(&frame).await.unwrap();
        self.connection.closed().await;
    }
}
