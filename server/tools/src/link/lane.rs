//! One direction of a link: when, and whether, each packet arrives.

use std::time::Duration;

use fastrand::Rng;
use tokio::time::Instant;

use super::{Link, Stall};

/// What a home router queues before it drops.
const ROUTER_QUEUE: Duration = Duration::from_millis(500);
const IP_AND_UDP_HEADER_BYTES: usize = 28;

pub(super) struct Lane {
    rng: Rng,
    opened: Instant,
    /// When a narrow link will have sent all that it has queued.
    busy_until: Instant,
    held_until: Instant,
}

impl Lane {
    pub(super) fn new(rng: Rng) -> Self {
        let opened = Instant::now();
        Self { rng, opened, busy_until: opened, held_until: opened }
    }

    pub(super) fn hold(&mut self, until: Instant) {
        self.held_until = self.held_until.max(until);
    }

    /// When each copy of a packet that is sent at `now` arrives.
    pub(super) fn arrivals(
        &mut self,
        link: &Link,
        bytes: usize,
        now: Instant,
    ) -> [Option<Instant>; 2] {
        let is_lost = self.rng.f64() < link.loss || link.mtu.is_some_and(|mtu| bytes > mtu);
        let Some(sent) = self.queue(link, bytes, now).filter(|_| !is_lost) else {
            return [None; 2];
        };
        let sent = link.stall.map_or(sent, |stall| self.after_stall(stall, sent));

        let is_doubled = self.rng.f64() < link.duplication;
        [true, is_doubled].map(|arrives| {
            let delay = link.rtt / 2 + link.jitter.mul_f64(2.0 * self.rng.f64());
            arrives.then(|| (sent + delay.saturating_sub(link.jitter)).max(self.held_until))
        })
    }

    /// When the packet has left the router, unless its queue is full.
    fn queue(&mut self, link: &Link, bytes: usize, now: Instant) -> Option<Instant> {
        let Some(bytes_per_s) = link.bytes_per_s else { return Some(now) };
        (self.busy_until <= now + link.queue.unwrap_or(ROUTER_QUEUE)).then(|| {
            let seconds = (bytes + IP_AND_UDP_HEADER_BYTES) as f64 / bytes_per_s as f64;
            self.busy_until = self.busy_until.max(now) + Duration::from_secs_f64(seconds);
            self.busy_until
        })
    }

    fn after_stall(&self, Stall { length, every }: Stall, sent: Instant) -> Instant {
        let into_period = (sent - self.opened).as_nanos() % every.as_nanos().max(1);
        let left = every.saturating_sub(Duration::from_nanos_u128(into_period));
        if left <= length { sent + left } else { sent }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(ms: u64) -> Duration {
        Duration::from_millis(ms)
    }

    #[test]
    fn loss_is_per_packet_and_jitter_goes_either_way() {
        let link = Link { rtt: ms(140), jitter: ms(20), loss: 0.05, ..Link::default() };
        let mut lane = Lane::new(Rng::with_seed(1));
        let now = lane.opened;
        let arrivals = (0..20_000).flat_map(|_| lane.arrivals(&link, 100, now)).flatten();
        let delays: Vec<_> = arrivals.map(|at| at - now).collect();
        assert!((18_900..19_100).contains(&delays.len()), "{} arrived", delays.len());
        assert!((ms(50)..ms(51)).contains(delays.iter().min().unwrap()));
        assert!((ms(89)..ms(90)).contains(delays.iter().max().unwrap()));
    }

    #[test]
    fn a_narrow_link_queues_so_much_and_drops_the_rest() {
        for (queue, kept) in [(Some(ms(0)), 1), (Some(ms(55)), 6), (None, 51)] {
            let link = Link { bytes_per_s: Some(100_000), queue, ..Link::default() };
            let mut lane = Lane::new(Rng::with_seed(1));
            let (now, bytes) = (lane.opened, 1000 - IP_AND_UDP_HEADER_BYTES);
            let arrivals = (0..100).filter_map(|_| lane.arrivals(&link, bytes, now)[0]);
            assert!(arrivals.eq((1..=kept).map(|packets| now + ms(10 * packets))), "{queue:?}");
        }
    }

    #[test]
    fn a_stall_holds_packets_until_its_end() {
        let link =
            Link { stall: Some(Stall { length: ms(500), every: ms(2000) }), ..Link::default() };
        let mut lane = Lane::new(Rng::with_seed(1));
        let start = lane.opened;
        let arrivals = [1499, 1500, 1999, 2000, 3600]
            .map(|sent| lane.arrivals(&link, 100, start + ms(sent))[0].unwrap() - start);
        assert_eq!(arrivals, [1499, 2000, 2000, 2000, 4000].map(ms));
    }
}
