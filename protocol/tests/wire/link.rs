//! The two ends of one client's frames, joined by hand.

use std::sync::Arc;

use tidehost_protocol::frame::{Broadcast, FrameReceiver, FrameSender, News, Receipt};
use tidehost_protocol::limits::MAX_DATAGRAM_BYTES;
use tidehost_protocol::{DecodeError, View};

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
        self.sender.send(broadcast, receipt, |datagram| datagrams.push(datagram)).unwrap();
        assert!(datagrams.iter().all(|datagram| datagram.len() <= MAX_DATAGRAM_BYTES));
        datagrams
    }

    /// All the news of `datagrams` together.
    pub fn deliver(&mut self, datagrams: &[Vec<u8>]) -> Result<News, DecodeError> {
        datagrams.iter().try_fold(News::default(), |earlier, datagram| {
            let news = self.receiver.receive(datagram)?;
            Ok(News {
                receipt: news.receipt.or(earlier.receipt),
                events: [earlier.events, news.events].concat(),
                view: news.view.or(earlier.view),
            })
        })
    }
}
