//! One broadcast feeds several clients over links that lose, delay, repeat and go dark.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use tidehost_protocol::frame::{Broadcast, Receipt, TooFarBehind};
use tidehost_protocol::limits::*;
use tidehost_protocol::*;

use crate::heap;
use crate::horde::Horde;
use crate::link::Link;

/// Every run passes a wrap of the 16-bit tick.
const START: Tick = (3 << 16) - 100;
/// How long a client has to catch up once its link is sound.
const HEALING_TICKS: Tick = 90;

/// One direction of a client's path. Times count from the start of the run.
#[derive(Clone, Default)]
struct Faults {
    loss: f64,
    repeats: f64,
    delay_ticks: Tick,
    jitter_ticks: Tick,
    outage: Range<Tick>,
}

const ROUGH: Faults =
    Faults { loss: 0.2, repeats: 0.2, delay_ticks: 0, jitter_ticks: 12, outage: 0..0 };

struct Path<T> {
    faults: Faults,
    in_flight: BTreeMap<Tick, Vec<T>>,
}

impl<T: Clone> Path<T> {
    fn send(&mut self, now: Tick, item: T, rng: &mut Rng) {
        for _ in 0..1 + u8::from(rng.f64() < self.faults.repeats) {
            if !self.faults.outage.contains(&now) && rng.f64() >= self.faults.loss {
                let arrival =
                    now + 1 + self.faults.delay_ticks + rng.u64(..=self.faults.jitter_ticks);
                self.in_flight.entry(arrival).or_default().push(item.clone());
            }
        }
    }

    fn arrivals(&mut self, now: Tick, rng: &mut Rng) -> Vec<T> {
        let mut items = self.in_flight.remove(&now).unwrap_or_default();
        rng.shuffle(&mut items);
        items
    }
}

struct Client {
    link: Link,
    down: Path<Vec<u8>>,
    up: Path<InputPacket>,
    events: Vec<TimedEvent>,
    views: usize,
    most_parts: usize,
    bytes: usize,
}

/// Runs a horde through each pair of faults (down, up) for `ticks`, heals the links, and demands
/// that every client converges.
fn run(ticks: Tick, faults: &[(Faults, Faults)]) -> Vec<Client> {
    let (mut horde, mut rng) = (Horde::new(ticks, START - 1), Rng::with_seed(ticks));
    let (mut views, mut events) = (vec![horde.step().0], Vec::new());
    let mut broadcast = Broadcast::default();
    let mut clients = Vec::from_iter(faults.iter().cloned().map(|(down, up)| Client {
        link: Link::new(views[0].clone()),
        down: Path { faults: down, in_flight: BTreeMap::new() },
        up: Path { faults: up, in_flight: BTreeMap::new() },
        events: Vec::new(),
        views: 0,
        most_parts: 0,
        bytes: 0,
    }));

    for now in 1..=ticks + HEALING_TICKS {
        let (view, new_events) = horde.step();
        views.push(view.clone());
        events.extend(&new_events);
        broadcast.advance(view, new_events);
        for client in &mut clients {
            if now == ticks {
                (client.down.faults, client.up.faults) = Default::default();
            }
            client.host_side(now, &mut broadcast, &mut rng);
            client.client_side(now, &views, &mut rng);
        }
        broadcast.forget_through(clients.iter().map(|c| c.link.sender.acked_tick()).min().unwrap());
    }

    for client in &clients {
        let tick = client.link.receiver.view().tick;
        assert!(broadcast.view().tick - tick <= 4, "the client did not catch up");
        assert!(broadcast.view().tick - client.link.sender.acked_tick() <= 10, "nor did its acks");
        let due = events.partition_point(|timed: &TimedEvent| timed.tick <= tick);
        assert!(due > 100 && client.events == events[..due], "events differ");
    }
    clients
}

impl Client {
    fn host_side(&mut self, now: Tick, broadcast: &mut Broadcast, rng: &mut Rng) {
        let acks = self.up.arrivals(now, rng);
        acks.iter().for_each(|packet| self.link.sender.acknowledge(packet));
        if now.is_multiple_of(3) {
            let datagrams = self.link.frame(broadcast, Receipt::default());
            self.most_parts = self.most_parts.max(datagrams.len());
            self.bytes += datagrams.iter().map(Vec::len).sum::<usize>();
            datagrams.into_iter().for_each(|datagram| self.down.send(now, datagram, rng));
        }
    }

    fn client_side(&mut self, now: Tick, hosts_views: &[Arc<View>], rng: &mut Rng) {
        for datagram in self.down.arrivals(now, rng) {
            let mut before = self.link.receiver.view().tick;
            self.link.receiver.receive(&datagram).unwrap();
            while let Some(news) = self.link.receiver.poll().unwrap() {
                self.events.extend(news.events);
                if let Some(view) = news.view {
                    assert!(view.tick > before, "a view went back");
                    assert!(view == hosts_views[(view.tick - START) as usize], "views differ");
                    (before, self.views) = (view.tick, self.views + 1);
                }
            }
            assert_eq!(self.link.receiver.view().tick, before);
        }
        if now.is_multiple_of(3) {
            self.up.send(now, self.link.input(), rng);
        }
    }
}

#[test]
fn every_view_and_event_is_the_hosts_under_loss_reordering_and_duplication() {
    let (sound, awful) = (Faults::default(), Faults { loss: 0.5, jitter_ticks: 25, ..ROUGH });
    let clients = run(900, &[(sound.clone(), sound), (ROUGH, ROUGH), (awful.clone(), awful)]);
    let views = Vec::from_iter(clients.iter().map(|client| client.views));
    assert!(views[0] >= 309 && views[1] >= 135 && views[2] >= 30, "{views:?}");
    assert!(clients[2].most_parts > 1, "no frame was split");
}

#[test]
fn a_client_recovers_from_an_outage_of_either_direction_almost_long_enough_to_drop_it() {
    let dark = Faults { outage: 40..MAX_ACK_AGE_TICKS - 100, ..ROUGH };
    let sound = Faults::default();
    let clients = run(MAX_ACK_AGE_TICKS, &[(dark.clone(), ROUGH), (sound, dark)]);
    assert!(clients[0].most_parts > 3 && clients[0].views < 150, "no keyframe was sent");
    assert!(clients[1].views >= 400, "frames stopped while only the acks were lost");
}

#[test]
fn bytes_do_not_depend_on_the_round_trip_and_grow_with_the_loss() {
    let link = |delay_ticks, loss| {
        let faults = Faults { delay_ticks, loss, ..Faults::default() };
        (faults.clone(), faults)
    };
    let links = [link(0, 0.0), link(7, 0.0), link(15, 0.0), link(7, 0.01), link(7, 0.05)];
    let bytes = Vec::from_iter(run(3000, &links).iter().map(|client| client.bytes as f64));
    let ratios = Vec::from_iter(bytes.iter().map(|all| all / bytes[0]));
    assert!(ratios[1] < 1.03 && ratios[2] < 1.03, "{ratios:?}");
    assert!(ratios[3] < 1.5 && ratios[4] < 2.2, "{ratios:?}");
}

/// A view of `count` enemies, all of which move with the tick.
fn marching(tick: Tick, count: u32) -> Arc<View> {
    let pos = |id| Point { x: (tick as i32 * id as i32) % 4099, y: id as i32 };
    let enemies = (0..count).map(|id| Body { id: EnemyId(id), pos: pos(id), ..Body::default() });
    Arc::new(View { tick, enemies: enemies.collect(), ..View::default() })
}

fn docked(tick: Tick) -> TimedEvent {
    TimedEvent { tick, event: Event::Docked { land: LandId(1) } }
}

/// A client at the end of its first seconds, on a link that has lost nothing.
fn settled(enemies: u32) -> (Link, Broadcast) {
    let (mut link, mut broadcast) = (Link::new(marching(0, enemies)), Broadcast::default());
    for tick in 1..=100 {
        let datagrams = next_frame(&mut link, &mut broadcast, enemies, None);
        assert_eq!(link.deliver(&datagrams).unwrap().view, Some(marching(tick, enemies)));
        link.acknowledge();
    }
    (link, broadcast)
}

fn next_frame(
    link: &mut Link,
    broadcast: &mut Broadcast,
    enemies: u32,
    urgent: Option<TimedEvent>,
) -> Vec<Vec<u8>> {
    let tick = broadcast.view().tick + 1;
    let other = (tick > 100).then(|| docked(tick));
    broadcast.advance(marching(tick, enemies), other.into_iter().chain(urgent));
    urgent.into_iter().for_each(|timed| link.sender.mark_urgent(timed));
    link.frame(broadcast, Receipt::default())
}

fn downed(tick: Tick) -> TimedEvent {
    TimedEvent { tick, event: Event::Downed { player: PlayerId(0) } }
}

#[test]
fn an_urgent_event_waits_for_no_repair_even_if_its_own_frame_is_lost_too() {
    for lost_frames in 0..3 {
        let (mut link, mut broadcast) = settled(3);
        next_frame(&mut link, &mut broadcast, 3, None);
        let mut datagrams = next_frame(&mut link, &mut broadcast, 3, Some(downed(102)));
        for _ in 0..lost_frames {
            datagrams = next_frame(&mut link, &mut broadcast, 3, None);
        }
        let early = link.deliver(&datagrams).unwrap();
        assert_eq!((early.events, early.view), (vec![downed(102)], None));

        link.acknowledge();
        let datagrams = next_frame(&mut link, &mut broadcast, 3, None);
        let rest = Vec::from_iter((101..=broadcast.view().tick).map(docked));
        assert_eq!(link.deliver(&datagrams).unwrap().events, rest);
    }
}

#[test]
fn between_frames_an_urgent_event_keeps_its_place_unless_a_frame_is_missing() {
    for (is_lost, early) in [(false, vec![docked(102), downed(102)]), (true, vec![downed(102)])] {
        let (mut link, mut broadcast) = settled(3);
        let last = next_frame(&mut link, &mut broadcast, 3, None);
        link.deliver(if is_lost { &[] } else { &last }).unwrap();
        broadcast.advance(marching(102, 3), [docked(102), downed(102)]);
        link.sender.mark_urgent(downed(102));
        let urgent = link.receipt(&broadcast, Receipt::default());
        assert_eq!(link.deliver(&[urgent.clone(), urgent].concat()).unwrap().events, early);

        let next = next_frame(&mut link, &mut broadcast, 3, None);
        let later = link.deliver(&[last, next].concat()).unwrap().events;
        assert_eq!(later, Vec::from_iter((if is_lost { 101 } else { 103 }..=103).map(docked)));
    }
}

#[test]
fn on_a_lossy_link_parity_repairs_two_lost_frames_in_a_row_unasked() {
    let (mut link, mut broadcast) = settled(3);
    link.sender.acknowledge(&InputPacket { rebuilt: 15, ..link.input() });
    for is_lost in [false, true, true, false, false] {
        let datagrams = next_frame(&mut link, &mut broadcast, 3, None);
        link.deliver(if is_lost { &[] } else { &datagrams }).unwrap();
    }
    assert_eq!((link.receiver.view(), link.input().rebuilt), (broadcast.view(), 2));
}

#[test]
fn a_client_that_joins_late_or_skips_frames_comes_to_share_the_others_bytes() {
    let (mut first, mut broadcast) = settled(40);
    let mut late = Link::new(broadcast.view().clone());
    let mut shares = |broadcast: &mut Broadcast, is_skipped| {
        let ours = next_frame(&mut first, broadcast, 40, None);
        first.deliver(&ours).unwrap();
        first.acknowledge();
        if is_skipped {
            late.sender.note_congestion(broadcast.view().tick);
            return false;
        }
        let theirs = late.frame(broadcast, Receipt::default());
        assert_eq!(late.deliver(&theirs).unwrap().view.as_ref(), Some(broadcast.view()));
        late.acknowledge();
        ours[0][2..] == theirs[0][2..]
    };
    for is_skipped in [false, true] {
        assert!(!shares(&mut broadcast, is_skipped));
        let shared = Vec::from_iter((0..200).map(|_| shares(&mut broadcast, false)));
        assert!(!shared[150..].contains(&false));
    }
}

#[test]
fn a_frame_of_too_many_events_is_not_sent_at_all() {
    let (mut link, mut broadcast) = (Link::new(Arc::default()), Broadcast::default());
    broadcast.advance(marching(1, 0), vec![docked(1); MAX_FRAME_EVENTS + 1]);
    let sent = link.sender.send_frame(&mut broadcast, Receipt::default(), |_| panic!("it was"));
    assert_eq!((sent, link.sender.sent_tick()), (Err(TooFarBehind), 0));
}

#[test]
fn memory_stops_growing() {
    let peak_after = |frames| {
        let work = || {
            let (mut link, mut broadcast) = (Link::new(marching(0, 8)), Broadcast::default());
            for tick in 1..=frames {
                let datagrams = next_frame(&mut link, &mut broadcast, 8, Some(downed(tick)));
                link.deliver(if tick % 50 == 0 { &[] } else { &datagrams }).unwrap();
                link.acknowledge();
                broadcast.forget_through(link.sender.acked_tick());
            }
            // The number of a part has wrapped by then.
            assert_eq!(link.receiver.view().tick, frames - 1);
        };
        heap::peak_bytes(work).1
    };
    assert!(peak_after(9000) <= peak_after(1500) + 256);
}

#[test]
fn frames_that_never_finish_do_not_pile_up() {
    let peak_after = |parts: u16| {
        let mut link = Link::new(Arc::default());
        let part = |number: u16| [&(number % 8192).to_be_bytes()[..], &[0; 1000]].concat();
        let work = || (1..=parts).for_each(|number| drop(link.deliver(&[part(number)]).unwrap()));
        heap::peak_bytes(work).1
    };
    assert!(peak_after(20_000) <= peak_after(2 * MAX_UNACKED_PARTS as u16) + 4096);
}
