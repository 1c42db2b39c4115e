//! Bare QUIC connections across one simulated link: a stream of frames, and downloads.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::PrivatePkcs8KeyDer;
use quinn::{ClientConfig, Connection, EndpointConfig, ServerConfig, TransportConfig};
use tidehost_client::quic::Network;
use tidehost_protocol::limits::MAX_DATAGRAM_BYTES;
use tidehost_quic::transport_config;
use tidehost_tests::{PERFECT, ms};
use tidehost_tools::link::{Link, MemoryNetwork, SimulatedLink};
use tokio::time::{Instant, interval, sleep};

pub const FRAME_INTERVAL: Duration = ms(30);

/// One link, whose queue all of its connections share.
pub struct Path {
    network: MemoryNetwork,
    pub link: SimulatedLink,
}

impl Path {
    pub fn new(link: Link) -> Self {
        let network = MemoryNetwork::default();
        Self { link: SimulatedLink::new(Some(&network), link, 1), network }
    }

    /// A connection with Tidehost's settings, whose client sends input as a player's does.
    pub async fn connect(&self) -> Flow {
        let flow = self.connect_with(transport_config()).await;
        let client = flow.client.clone();
        tokio::spawn(async move {
            while client.send_datagram(vec![0; 12].into()).is_ok() {
                sleep(FRAME_INTERVAL).await;
            }
        });
        flow
    }

    /// Starts an endless download under Cubic, which fills whatever queue the link has.
    pub async fn start_bulk_transfer(&self) -> Flow {
        let flow = self.connect_with(TransportConfig::default()).await;
        let (mut send, client) = (flow.host.open_uni().await.unwrap(), flow.client.clone());
        tokio::spawn(async move { while send.write_all(&[0; 1 << 14]).await.is_ok() {} });
        tokio::spawn(async move {
            let mut receive = client.accept_uni().await.unwrap();
            while let Ok(Some(_)) = receive.read_chunk(usize::MAX, false).await {}
        });
        flow
    }

    async fn connect_with(&self, mut transport: TransportConfig) -> Flow {
        transport.max_concurrent_uni_streams(1_u32.into());
        let transport = Arc::new(transport);
        // Its signatures have one length, so a run repeats.
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519).unwrap();
        let params = rcgen::CertificateParams::new(["host".to_owned()]).unwrap();
        let certificate = params.self_signed(&key).unwrap();
        let key = PrivatePkcs8KeyDer::from(key.serialize_der());
        let mut roots = RootCertStore::empty();
        roots.add(certificate.der().clone()).unwrap();
        let mut server =
            ServerConfig::with_single_cert(vec![certificate.into()], key.into()).unwrap();
        let mut client = ClientConfig::with_root_certificates(roots.into()).unwrap();
        server.transport_config(transport.clone());
        client.transport_config(transport);

        let endpoint = |link: &SimulatedLink| {
            link.endpoint(EndpointConfig::default(), ([127, 0, 0, 1], 0).into()).unwrap()
        };
        let host = endpoint(&SimulatedLink::new(Some(&self.network), PERFECT, 0));
        host.set_server_config(Some(server));
        let dialled = endpoint(&self.link).connect_with(client, host.local_addr().unwrap(), "host");
        let (host, client) =
            tokio::join!(async { host.accept().await.unwrap().await }, dialled.unwrap());
        let (host, client) = (host.unwrap(), client.unwrap());
        Flow { empty_buffer_space: host.datagram_send_buffer_space(), host, client }
    }
}

pub struct Flow {
    host: Connection,
    client: Connection,
    empty_buffer_space: usize,
}

/// What became of the frames that were due in some time.
#[derive(Debug)]
pub struct Frames {
    pub due: usize,
    /// Those that were not sent, since the one before was still waiting.
    pub skipped: usize,
    /// The age of each whole frame on arrival, from the least up.
    pub ages: Vec<Duration>,
    /// What arrived, in whole frames or not.
    pub bytes_per_s: f64,
}

impl Frames {
    pub fn age(&self, percentile: usize) -> Duration {
        self.ages.get((self.ages.len().max(1) - 1) * percentile / 100).map_or(Duration::MAX, |&a| a)
    }
}

impl Flow {
    /// Sends frames as the host does, at `bytes_per_s`. It does not wait for the last to arrive.
    pub async fn stream(&self, bytes_per_s: u64, time: Duration) -> Frames {
        let frame_bytes = (bytes_per_s as f64 * FRAME_INTERVAL.as_secs_f64()) as usize;
        let parts = frame_bytes.div_ceil(MAX_DATAGRAM_BYTES);
        let arrivals = Arc::new(Mutex::new(BTreeMap::<Vec<u8>, Vec<Instant>>::new()));
        let (client, log) = (self.client.clone(), arrivals.clone());
        let reader = tokio::spawn(async move {
            while let Ok(part) = client.read_datagram().await {
                log.lock().unwrap().entry(part[..8].into()).or_default().push(Instant::now());
            }
        });

        let due = time.div_duration_f64(FRAME_INTERVAL) as usize;
        let (mut sent, mut frames) = (Vec::new(), interval(FRAME_INTERVAL));
        for _ in 0..due {
            let now = frames.tick().await;
            if self.host.datagram_send_buffer_space() == self.empty_buffer_space {
                let label = fastrand::u64(..).to_le_bytes().to_vec();
                let mut part = label.clone();
                part.resize(frame_bytes / parts, 0);
                (0..parts).for_each(|_| self.host.send_datagram(part.clone().into()).unwrap());
                sent.push((label, now));
            }
        }
        frames.tick().await;
        reader.abort();

        let arrivals = arrivals.lock().unwrap();
        let mut ages = Vec::from_iter(
            sent.iter()
                .filter_map(|(label, sent)| Some(*arrivals.get(label)?.get(parts - 1)? - *sent)),
        );
        ages.sort();
        let arrived_bytes = arrivals.values().map(Vec::len).sum::<usize>() * frame_bytes / parts;
        let bytes_per_s = arrived_bytes as f64 / time.as_secs_f64();
        Frames { due, skipped: due - sent.len(), ages, bytes_per_s }
    }

    /// How long `bytes` take on a stream.
    pub async fn download(&self, bytes: u64) -> Duration {
        let began = Instant::now();
        let send = async {
            let mut stream = self.host.open_uni().await.unwrap();
            stream.write_all(&vec![0; bytes as usize]).await.unwrap();
        };
        let receive = async {
            let mut stream = self.client.accept_uni().await.unwrap();
            assert_eq!(stream.read_to_end(usize::MAX).await.unwrap().len() as u64, bytes);
        };
        tokio::join!(send, receive);
        began.elapsed()
    }

    /// The share of the host's packets that were lost.
    pub fn loss(&self) -> f64 {
        let path = self.host.stats().path;
        path.lost_packets as f64 / path.sent_packets as f64
    }
}

impl Drop for Flow {
    fn drop(&mut self) {
        self.host.close(0_u32.into(), b"");
        self.client.close(0_u32.into(), b"");
    }
}
