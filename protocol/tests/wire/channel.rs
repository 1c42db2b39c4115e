//! One broadcast feeds several clients over links that lose, delay, repeat and go dark.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use tidehost_protocol::frame::{Broadcast, FrameTooLarge, Receipt};
use tidehost_protocol::limits::*;
use tidehost_protocol::*;

use crate::heap;
use crate::horde::Horde;
use crate::link::Link;

/// Every run passes a wrap of the 16-bit tick.
const START: Tick = (3 << 16) - 100;
/// How long a client has to catch up once its link is sound.
const HEALING_TICKS: Tick = 30;

/// One direction of a client's path. Times count from the start of the run.
#[derive(Clone, Default)]
struct Faults {
    loss: f64,
    repeats: f64,
    jitter_ticks: Tick,
    outage: Range<Tick>,
}

const ROUGH: Faults = Faults { loss: 0.2, repeats: 0.2, jitter_ticks: 12, outage: 0..0 };

struct Path<T> {
    faults: Faults,
    in_flight: BTreeMap<Tick, Vec<T>>,
}

impl<T: Clone> Path<T> {
    fn send(&mut self, now: Tick, item: T, rng: &mut Rng) {
        for _ in 0..1 + u8::from(rng.f64() < self.faults.repeats) {
            if !self.faults.outage.contains(&now) && rng.f64() >= self.faults.loss {
                let arrival = now + 1 + rng.u64(..=self.faults.jitter_ticks);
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
    up: Path<Tick>,
    events: Vec<TimedEvent>,
    views: usize,
    most_parts: usize,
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
        acks.into_iter().for_each(|tick| self.link.sender.acknowledge(tick));
        let is_urgent = rng.u8(..20) == 0;
        if is_urgent || START + now - self.link.sender.sent_tick() >= 3 {
            let datagrams = self.link.frame(broadcast, Receipt::default());
            self.most_parts = self.most_parts.max(datagrams.len());
            datagrams.into_iter().for_each(|datagram| self.down.send(now, datagram, rng));
        }
    }

    fn client_side(&mut self, now: Tick, hosts_views: &[Arc<View>], rng: &mut Rng) {
        for datagram in self.down.arrivals(now, rng) {
            let before = self.link.receiver.view().tick;
            let news = self.link.receiver.receive(&datagram).unwrap();
            self.events.extend(news.events);
            let newest = news.view.as_ref().map_or(before, |view| view.tick);
            assert_eq!(self.link.receiver.view().tick, newest);
            if let Some(view) = news.view {
                assert!(view.tick > before, "a view went back");
                assert!(view == hosts_views[(view.tick - START) as usize], "views differ");
                self.views += 1;
            }
        }
        if now.is_multiple_of(3) {
            self.up.send(now, self.link.receiver.view().tick, rng);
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
    assert!(clients.iter().all(|client| client.most_parts > 10));
    assert!(clients[1].views >= 400, "frames stopped while only the acks were lost");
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

#[test]
fn the_oldest_frame_that_the_host_lets_a_client_acknowledge_is_still_held() {
    for (sent, acked) in [(ACK_WINDOW_FRAMES, 201), (ACK_WINDOW_FRAMES + 1, 5)] {
        let (mut link, mut broadcast) = (Link::new(marching(0, 3)), Broadcast::default());
        let last = 200 + sent as Tick;
        for tick in 1..=last + 1 {
            broadcast.advance(marching(tick, 3), []);
            let datagrams = link.frame(&mut broadcast, Receipt::default());
            assert_eq!(link.deliver(&datagrams).unwrap().view.as_ref(), Some(broadcast.view()));
            match tick {
                5 => link.sender.acknowledge(5),
                _ if tick == last => link.sender.acknowledge(201),
                _ => {}
            }
        }
        assert_eq!(link.sender.acked_tick(), acked);
    }
}

#[test]
fn the_first_part_of_a_split_frame_gives_its_events_at_once() {
    let (mut link, mut broadcast) = (Link::new(Arc::default()), Broadcast::default());
    broadcast.advance(marching(9, 512), [docked(8)]);
    let parts = link.frame(&mut broadcast, Receipt::default());

    let early = link.deliver(&parts[..1]).unwrap();
    assert_eq!((early.events, early.view), (vec![docked(8)], None));
    let late = link.deliver(&parts).unwrap();
    assert_eq!((late.events, late.view.as_ref()), (vec![], Some(broadcast.view())));
}

#[test]
fn a_frame_of_too_many_parts_is_not_sent_at_all() {
    let (mut link, mut broadcast) = (Link::new(Arc::default()), Broadcast::default());
    broadcast.advance(marching(1, 0), vec![docked(1); MAX_FRAME_PARTS * MAX_DATAGRAM_BYTES / 3]);
    let sent = link.sender.send(&mut broadcast, Receipt::default(), |_| panic!("a part was sent"));
    assert_eq!((sent, link.sender.sent_tick()), (Err(FrameTooLarge), 0));
}

#[test]
fn memory_stops_growing_with_or_without_acks() {
    for acks in [true, false] {
        let peak_after = |frames| {
            let work = || {
                let (mut link, mut broadcast) = (Link::new(marching(0, 8)), Broadcast::default());
                for tick in 1..=frames {
                    // Unacknowledged events are kept by design, until the host drops the client.
                    broadcast.advance(marching(tick, 8), acks.then(|| docked(tick)));
                    let datagrams = link.frame(&mut broadcast, Receipt::default());
                    link.deliver(&datagrams).unwrap();
                    link.sender.acknowledge(if acks { tick } else { 0 });
                    broadcast.forget_through(link.sender.acked_tick());
                }
            };
            heap::peak_bytes(work).1
        };
        assert!(peak_after(1500) <= peak_after(500) + 256, "acks: {acks}");
    }
}

#[test]
fn frames_that_never_finish_do_not_pile_up() {
    let peak_after = |frames: u16| {
        let mut link = Link::new(Arc::default());
        let part = |tick: u16| [&tick.to_le_bytes()[..], &[255, 7], &[0; 1000]].concat();
        let work = || (1..=frames).for_each(|tick| drop(link.deliver(&[part(tick)]).unwrap()));
        heap::peak_bytes(work).1
    };
    assert_eq!(peak_after(1000), peak_after(20));
}
