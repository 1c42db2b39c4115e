//! The two ends of one client's frames, joined by hand.

use std::sync::Arc;

use tidehost_protocol::frame::{Broadcast, FrameReceiver, FrameSender, News, Receipt};
use tidehost_protocol::limits::MAX_DATAGRAM_BYTES;
use tidehost_protocol::{DecodeError, InputPacket, Message, View};

pub struct Link {
    pub sender: FrameSender,
    pub receiver: FrameReceiver,
}

impl Link {
    pub fn new(first: Arc<View>) -> Self {
        Self { sender: FrameSender::new(first.clone()), receiver: FrameReceiver::new(first) }
    }

    /// The datagrams of the next frame, each held to the size limit.
    pub fn frame(&mut self, broadcast: &mut Broadcast, receipt: Receipt) -> Vec<Vec<u8>> {
        let mut datagrams = Vec::new();
        self.sender.send_frame(broadcast, receipt, |datagram| datagrams.push(datagram)).unwrap();
        assert!(datagrams.iter().all(|datagram| datagram.len() <= MAX_DATAGRAM_BYTES));
        datagrams
    }

    /// What is sent on a tick that has urgent events and no frame.
    pub fn receipt(&mut self, broadcast: &Broadcast, receipt: Receipt) -> Vec<Vec<u8>> {
        let mut datagrams = Vec::new();
        self.sender.send_receipt(broadcast, receipt, |datagram| datagrams.push(datagram));
        datagrams
    }

    /// All the news of `datagrams` together.
    pub fn deliver(&mut self, datagrams: &[Vec<u8>]) -> Result<News, DecodeError> {
        let mut all = News::default();
        for datagram in datagrams {
            self.receiver.receive(datagram)?;
            while let Some(news) = self.receiver.poll()? {
                all.tick = news.tick;
                all.receipt = news.receipt.or(all.receipt);
                all.events.extend(news.events);
                all.view = news.view.or(all.view);
            }
        }
        Ok(all)
    }

    /// What the client would send now, as the host would read it.
    pub fn input(&self) -> InputPacket {
        InputPacket::decode(&self.receiver.acknowledgement().encode()).unwrap()
    }

    pub fn acknowledge(&mut self) {
        self.sender.acknowledge(&self.input());
    }
}
