//! From an invite to a welcome, in two round trips.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::{Endpoint, EndpointConfig, TokioRuntime};
use quinn_proto::RandomConnectionIdGenerator;
use tidehost_protocol::{ALPN, Game, Hello, InputPacket, Invite, Message, Pose, Welcome};
use tokio::task::JoinSet;

use super::stream::read_timed_message;
use super::{ConnectionError, Peer, Reader, Writer, pinned_config_for};
use crate::Profile;

/// How long one of a name's addresses gets before the next is tried beside it.
const NEXT_ADDRESS_AFTER: Duration = Duration::from_millis(300);
/// A host that answers and then falls silent may have said why in a close that was lost, so it is
/// asked again.
pub(super) const MAX_HELLOS: u32 = 3;
const NUDGE_INTERVAL: Duration = Duration::from_millis(25);

/// Where a client's packets go: real UDP, or a simulated link.
pub trait Network: Send + Sync + 'static {
    /// A new endpoint that can reach `host`.
    fn endpoint(&self, config: EndpointConfig, host: SocketAddr) -> io::Result<Endpoint>;

    /// Whether it leads to the internet, where an invite's online address can be called.
    fn is_real(&self) -> bool {
        false
    }
}

/// The real network.
pub struct Udp;

impl Network for Udp {
    fn endpoint(&self, config: EndpointConfig, host: SocketAddr) -> io::Result<Endpoint> {
        let socket = Arc::new(tidehost_quic::socket::ClientSocket::toward(host)?);
        Endpoint::new_with_abstract_socket(config, None, socket, Arc::new(TokioRuntime))
    }

    fn is_real(&self) -> bool {
        true
    }
}

/// How to join. By default the client is a player, and joins any game.
#[derive(Clone, Debug, Default)]
pub struct JoinOptions {
    /// To see the session without a body in it. See [`Client::look_at`](crate::Client::look_at).
    pub watch: bool,
    /// The game that the client is made for. A host of another refuses it.
    pub game: Option<Game>,
}

/// An open connection.
pub(super) struct Line {
    pub connection: Peer,
    pub control: Reader,
    pub messages: Writer,
    /// When the host sent the welcome, which is where the clock starts.
    pub welcomed_at: Instant,
}

pub(super) struct Dialer {
    pub network: Arc<dyn Network>,
    pub invite: Invite,
    pub profile: Profile,
    pub options: JoinOptions,
}

impl Dialer {
    pub(super) async fn dial(&self) -> Result<(Line, Welcome), ConnectionError> {
        let mut hellos_left = MAX_HELLOS;
        loop {
            let connection = connect(&self.network, &self.invite, ALPN).await?;
            hellos_left -= 1;
            match self.greet(connection).await {
                Err(error) if error.is_drop() && hellos_left > 0 => {}
                settled => return settled,
            }
        }
    }

    async fn greet(&self, connection: Peer) -> Result<(Line, Welcome), ConnectionError> {
        let (mut messages, mut control) = connection.open_stream().await?;
        let JoinOptions { watch, game } = self.options.clone();
        let hello = Hello { watch, game, ..self.profile.hello(&self.invite) };
        messages.write(&hello.encode_prefixed()).await;
        let (welcome, began) = nudge_until(&connection, read_timed_message(&mut control)).await?;
        let welcomed_at = began.checked_sub(connection.least_rtt() / 2).unwrap_or(began);
        Ok((Line { connection, control, messages, welcomed_at }, welcome))
    }
}

/// Shakes hands with the invite's host, at its address and online at once. The first to answer wins.
pub async fn connect(
    network: &Arc<dyn Network>,
    invite: &Invite,
    alpn: &'static [u8],
) -> Result<Peer, ConnectionError> {
    let direct = connect_directly(network.clone(), invite.clone(), alpn);
    #[cfg(feature = "online")]
    if let Some(address) = invite.online.clone().filter(|_| network.is_real()) {
        // Behind another router the address can be another host's, so only iroh's error counts.
        let online = super::online::connect(address, invite.pin, alpn);
        let (mut online, mut direct) = (Box::pin(online), Box::pin(direct));
        return tokio::select! {
            biased;
            tried = &mut direct => if tried.is_ok() { tried } else { online.await },
            tried = &mut online => if tried.is_ok() { tried } else { direct.await.or(tried) },
        };
    }
    direct.await
}

/// A name can have addresses that lead nowhere, so each is tried beside those before it.
async fn connect_directly(
    network: Arc<dyn Network>,
    Invite { address, pin, .. }: Invite,
    alpn: &'static [u8],
) -> Result<Peer, ConnectionError> {
    let hosts = tokio::net::lookup_host(address.clone()).await;
    let unreachable = move |cause: &dyn std::error::Error| ConnectionError::Unreachable {
        address: address.clone(),
        cause: cause.to_string(),
    };

    let mut attempts = JoinSet::new();
    for (turn, host) in (0..).zip(hosts.map_err(|error| unreachable(&error))?) {
        let (network, unreachable) = (network.clone(), unreachable.clone());
        attempts.spawn(async move {
            if turn > 0 {
                tokio::time::sleep(NEXT_ADDRESS_AFTER * turn).await;
            }
            let endpoint =
                network.endpoint(endpoint_config(), host).map_err(|e| unreachable(&e))?;
            let connecting = endpoint.connect_with(pinned_config_for(alpn, pin), host, "tidehost");
            let connecting = connecting.map_err(|error| unreachable(&error))?;
            Ok(Peer::Quic(connecting.await?, endpoint))
        });
    }

    let mut failure = ConnectionError::NoAnswer;
    while let Some(attempt) = attempts.join_next().await {
        match attempt.expect("an attempt does not panic") {
            Ok(connected) => return Ok(connected),
            Err(error) if failure.is_drop() => failure = error,
            Err(_) => {}
        }
    }
    Err(failure)
}

/// QUIC finds that a packet was lost when a later one is acknowledged, or else after three round
/// trips. These are the later ones, for a hello that was lost or overtook the handshake. They also
/// carry the acknowledgements that do the same for a welcome, and make the host repeat a close that
/// was lost, which it only does for a few round trips. The host ignores their epoch.
pub(super) async fn nudge_until<T>(connection: &Peer, answer: impl Future<Output = T>) -> T {
    let pose = Pose { epoch: u32::MAX, ..Pose::default() };
    let packet = InputPacket { pose, ..InputPacket::default() }.encode();
    let mut answer = std::pin::pin!(answer);
    loop {
        match tokio::time::timeout(NUDGE_INTERVAL, &mut answer).await {
            Ok(answer) => return answer,
            Err(_) => connection.send_datagram(packet.clone().into()),
        }
    }
}

/// Each endpoint has one connection, so the host's packets need no connection id.
fn endpoint_config() -> EndpointConfig {
    let mut config = EndpointConfig::default();
    config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
    config
}
