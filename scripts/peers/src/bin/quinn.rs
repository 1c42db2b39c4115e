//! Bare quinn with no game: 100 bytes down and 12 up, 30 times a second. It is a floor, not a peer.

use std::error::Error;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytes::Bytes;
use peers::{Job, STEP, say_playing, say_ready, say_tally};
use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::PrivatePkcs8KeyDer;
use quinn::{
    AckFrequencyConfig, ClientConfig, Connection, Endpoint, ServerConfig, TransportConfig,
};
use tokio::time::{Instant, MissedTickBehavior, interval, interval_at};

const FRAME: &[u8] = &[0; 100];
const INPUT: &[u8] = &[0; 12];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let job = Job::from_args();
    match job.server {
        None => serve(&job).await,
        Some(server) => play(&job, server).await,
    }
}

async fn serve(job: &Job) -> Result<(), Box<dyn Error>> {
    let made = rcgen::generate_simple_self_signed(["localhost".into()])?;
    std::fs::write(job.tape.with_extension("der"), made.cert.der())?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![made.cert.into()], key.into())?;
    config.transport_config(transport());
    let endpoint = Endpoint::server(config, "127.0.0.1:0".parse()?)?;
    say_ready(endpoint.local_addr()?);

    let mut connections = Vec::new();
    while connections.len() < job.sessions * job.clients {
        let connection = endpoint.accept().await.ok_or("the endpoint closed")?.await?;
        tokio::spawn(count_datagrams(connection.clone(), Arc::default()));
        connections.push(connection);
    }
    say_playing();
    let mut steps = interval(STEP);
    loop {
        steps.tick().await;
        for connection in &connections {
            connection.send_datagram(Bytes::from_static(FRAME))?;
        }
    }
}

async fn play(job: &Job, server: SocketAddr) -> Result<(), Box<dyn Error>> {
    let mut roots = RootCertStore::empty();
    roots.add(std::fs::read(job.tape.with_extension("der"))?.into())?;
    let mut config = ClientConfig::with_root_certificates(Arc::new(roots))?;
    config.transport_config(transport());

    let (start, count) = (Instant::now(), (job.sessions * job.clients) as u32);
    let mut counters = Vec::new();
    for number in 0..count {
        let endpoint = Endpoint::client("127.0.0.1:0".parse()?)?;
        let connection = endpoint.connect_with(config.clone(), server, "localhost")?.await?;
        let counter = Arc::<AtomicU64>::default();
        tokio::spawn(count_datagrams(connection.clone(), counter.clone()));
        // Spread over the step, as real clients are.
        tokio::spawn(send_input(connection, start + STEP * number / count));
        counters.push(counter);
    }
    let mut reports = interval(Duration::from_millis(200));
    loop {
        reports.tick().await;
        let updates: Vec<_> = counters.iter().map(|counter| counter.load(Relaxed)).collect();
        say_tally(start.elapsed(), &updates, None);
    }
}

async fn send_input(connection: Connection, first: Instant) {
    let mut steps = interval_at(first, STEP);
    steps.set_missed_tick_behavior(MissedTickBehavior::Skip);
    while connection.send_datagram(Bytes::from_static(INPUT)).is_ok() {
        steps.tick().await;
    }
}

async fn count_datagrams(connection: Connection, counter: Arc<AtomicU64>) {
    while connection.read_datagram().await.is_ok() {
        counter.fetch_add(1, Relaxed);
    }
}

/// Acknowledgements wait long enough to ride on the next datagram.
fn transport() -> Arc<TransportConfig> {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(16_u32.into()).max_ack_delay(Some(Duration::from_millis(50)));
    let mut config = TransportConfig::default();
    config.ack_frequency_config(Some(acks));
    Arc::new(config)
}
