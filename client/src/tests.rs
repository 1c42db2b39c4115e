//! The core against a host that is played by hand.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tidehost_protocol::frame::{Broadcast, FrameSender, Receipt};
use tidehost_protocol::limits::MAX_UNACKED_ACTIONS;
use tidehost_protocol::*;

use crate::{Client, Presence};

const START: Vec2 = Vec2::new(5.0, 5.0);
const EAST: Vec2 = Vec2::new(1.0, 0.0);
const ME: PlayerId = PlayerId(0);

fn rulebook() -> Rulebook {
    let (windup_ticks, active_ticks, recovery_ticks, tolerance) =
        (10, 10, 20, Tolerance::default());
    let player = PlayerRules {
        max_hp: 100,
        radius: 0.5,
        speed: 5.0,
        crawl_speed: 1.0,
        revive_range: 1.5,
        dash: DashRules { speed: 20.0, duration_ticks: 10, cooldown_ticks: 45 },
        swing: SwingRules { windup_ticks, active_ticks, recovery_ticks, tolerance },
    };
    let sword = WeaponInfo {
        name: "sword".into(),
        shape: Shape::Arc { range: 2.0, arc_deg: 90.0 },
        swing: None,
    };
    Rulebook {
        player,
        view_radius: 12.0,
        close_warning_ticks: None,
        weapons: vec![sword],
        armor: vec!["cloth".into()],
        kinds: vec![KindInfo {
            name: "dummy".into(),
            radius: 0.5,
            active_ticks: None,
            attacks: vec![],
            max_hp: None,
        }],
        materials: vec!["reed".into()],
        lands: vec![LandMap { size: Vec2::new(10.0, 10.0), ..LandMap::default() }],
        game: Default::default(),
        meta: String::new(),
    }
}

fn placement(epoch: u32, cause: EpochCause) -> Placement {
    let (land, pos, downed) = (LandId::HOME, START.into(), cause == EpochCause::Downed);
    Placement { epoch, cause, land, pos, downed, timeline: Timeline::default() }
}

fn welcome(view: Arc<View>) -> Welcome {
    Welcome {
        you: Some((ME, placement(1, EpochCause::Joined))),
        names: vec![],
        rulebook: rulebook().into(),
        maps: vec![],
        view,
        ongoing: vec![],
        changes: vec![],
    }
}

struct Pair {
    client: Client,
    now: Instant,
    /// What the next frame shows.
    view: View,
    frames: FrameSender,
}

impl Pair {
    fn new() -> Self {
        let view = View { players: vec![Body::default()], ..View::default() };
        let (first, now) = (Arc::new(view.clone()), Instant::now());
        Self {
            client: Client::new(welcome(first.clone()), now).unwrap(),
            now,
            view,
            frames: FrameSender::new(first),
        }
    }

    fn wait(&mut self, ticks: u32) {
        (self.now, self.view.tick) = (self.now + TICK * ticks, self.view.tick + Tick::from(ticks));
        self.client.update(self.now);
    }

    /// The next tick's frame, which says that `actions` have arrived.
    fn frame(&mut self, actions: u8, event: Option<Event>) -> Result<(), DecodeError> {
        self.wait(1);
        let (mut broadcast, mut datagrams) = (Broadcast::default(), Vec::new());
        let timed = event.map(|event| TimedEvent { tick: self.view.tick, event });
        broadcast.advance(self.view.clone().into(), timed);
        let receipt = Receipt { actions, echo: None };
        self.frames.send_frame(&mut broadcast, receipt, |bytes| datagrams.push(bytes)).unwrap();
        datagrams.iter().try_for_each(|datagram| self.client.receive_datagram(datagram, self.now))
    }

    fn put_enemy(&mut self, pos: Vec2, phase: EnemyPhase) {
        let status = EnemyStatus { phase, ..EnemyStatus::default() };
        self.view.enemies = vec![Body { pos: pos.into(), status, ..Body::default() }];
        self.frame(0, None).unwrap();
    }

    #[track_caller]
    fn assert_moved(&self, east: f64) {
        let pos = self.client.me().pos;
        assert!(pos.distance(START + EAST * east) < 0.01, "{pos:?}");
    }
}

#[test]
fn walking_is_capped_at_full_speed_and_stops_at_the_edge() {
    let mut pair = Pair::new();
    pair.client.walk(EAST * 9.0);
    pair.wait(20);
    pair.assert_moved(1.0);
    pair.wait(100);
    pair.assert_moved(4.5);
}

#[test]
fn a_direction_that_is_not_a_number_moves_nobody() {
    let mut pair = Pair::new();
    pair.client.walk(EAST * f64::NAN);
    pair.client.walk_to(EAST * f64::INFINITY);
    pair.wait(20);
    pair.assert_moved(0.0);
}

#[test]
fn a_refused_action_changes_nothing_and_is_not_sent() {
    let mut pair = Pair::new();
    assert!(pair.client.dash(EAST));
    assert_eq!(pair.client.strike(EAST), None);
    pair.wait(44);
    assert!(!pair.client.dash(EAST));
    pair.wait(1);
    pair.assert_moved(2.0);
    assert!(pair.client.can_dash());
    assert_eq!(pair.client.input().actions.len(), 1);
}

#[test]
fn an_action_goes_at_once_and_again_until_it_is_acknowledged() {
    let mut pair = Pair::new();
    pair.client.input();
    pair.client.strike(EAST).unwrap();
    assert_eq!(pair.client.input_due(), pair.now);
    let first = pair.client.input().actions;
    assert_eq!(pair.client.input_due(), pair.now + Duration::from_millis(10));

    pair.frame(0, None).unwrap();
    pair.client.dash(EAST);
    assert_eq!(pair.client.input().actions[..1], first);
    pair.frame(1, None).unwrap();
    let packet = pair.client.input();
    assert_eq!((packet.first_action, packet.actions[0].action), (1, Action::Dash));
    pair.frame(2, None).unwrap();
    assert!(pair.client.is_flushed());
}

#[test]
fn what_cannot_be_sent_is_not_shown() {
    let mut pair = Pair::new();
    for _ in 0..MAX_UNACKED_ACTIONS {
        pair.client.strike(EAST).unwrap();
        pair.wait(40);
    }
    assert_eq!((pair.client.strike(EAST), pair.client.me().state), (None, PlayerState::Idle));
}

#[test]
fn a_knockback_is_carried_out_until_a_placement_ends_it() {
    let mut pair = Pair::new();
    let push = Event::Knockback { player: ME, direction: Angle(0), distance: 2000, ticks: 20 };
    pair.frame(0, Some(push)).unwrap();
    pair.wait(10);
    pair.assert_moved(1.0);

    let placement = placement(2, EpochCause::Correction);
    pair.frame(0, Some(Event::Placed { player: ME, placement })).unwrap();
    pair.wait(10);
    pair.assert_moved(0.0);
    assert_eq!(pair.client.input().pose.epoch, 2);
}

#[test]
fn the_downed_only_crawl_until_revived() {
    let mut pair = Pair::new();
    let placement = placement(2, EpochCause::Downed);
    pair.frame(0, Some(Event::Placed { player: ME, placement })).unwrap();
    pair.client.walk(EAST);
    pair.wait(50);
    pair.assert_moved(0.5);
    assert!(!pair.client.dash(EAST));
    pair.frame(0, Some(Event::Revived { player: ME, by: PlayerId(1) })).unwrap();
    assert!(pair.client.dash(EAST));
}

#[test]
fn a_swing_names_a_node_only_when_no_living_enemy_is_in_its_arc() {
    for (offset, phase, target) in [
        (EAST, EnemyPhase::Idle, Target::Enemy),
        (EAST, EnemyPhase::Dead, Target::Node(NodeId(0))),
        (EAST * -1.0, EnemyPhase::Idle, Target::Node(NodeId(0))),
    ] {
        let mut pair = Pair::new();
        pair.view.nodes = vec![Node { pos: (START + EAST).into(), charges: 1, ..Node::default() }];
        pair.put_enemy(START + offset, phase);
        assert_eq!(pair.client.strike(EAST).unwrap().intent.target, target);
    }
}

#[test]
fn an_enemys_place_is_interpolated_but_its_telegraph_shows_at_once() {
    let mut pair = Pair::new();
    pair.put_enemy(START, EnemyPhase::Idle);
    pair.wait(11);
    pair.put_enemy(START + EAST * 2.0, EnemyPhase::Telegraph);
    let shown = pair.client.enemies().next().unwrap();
    assert!(shown.pos.distance(START + EAST) < 0.01, "{shown:?}");
    assert_eq!(shown.status.phase, EnemyPhase::Telegraph);
}

#[test]
fn a_telegraph_shows_while_its_frame_has_yet_to_come() {
    let mut pair = Pair::new();
    pair.put_enemy(START, EnemyPhase::Idle);
    pair.wait(1);
    let (enemy, area) = (EnemyId(0), Area { aim: Angle(7), ..Area::default() });
    let event = Event::Telegraph {
        enemy,
        target: ME,
        warning_ticks: 40,
        active_ticks: 10,
        area,
        attack: 0,
    };
    let (timed, mut broadcast) = (TimedEvent { tick: pair.view.tick, event }, Broadcast::default());
    broadcast.advance(pair.view.clone().into(), [timed]);
    pair.frames.mark_urgent(timed);
    let deliver = |datagram: Vec<u8>| pair.client.receive_datagram(&datagram, pair.now).unwrap();
    pair.frames.send_receipt(&broadcast, Receipt::default(), deliver);

    let EnemyStatus { phase, span, area: shown, .. } = pair.client.enemies().next().unwrap().status;
    assert_eq!((phase, shown), (EnemyPhase::Telegraph, Some(area)));
    assert_eq!(span, Some(Span::new(timed.tick, 40)));
}

#[test]
fn an_ally_who_swings_faces_its_aim_at_once() {
    let mut pair = Pair::new();
    let status = PlayerStatus { aim: Some(Angle(9000)), ..PlayerStatus::default() };
    pair.view.players.push(Body { id: PlayerId(1), status, ..Body::default() });
    pair.frame(0, None).unwrap();
    assert_eq!(pair.client.allies().next().unwrap().facing, Angle(9000));
}

#[test]
fn a_host_that_names_an_unknown_land_is_an_error_and_no_panic() {
    let placement = Placement { land: LandId(7), ..placement(2, EpochCause::Crossing) };
    assert!(Pair::new().frame(0, Some(Event::Placed { player: ME, placement })).is_err());
}

#[test]
fn an_ally_whom_the_host_places_gets_no_velocity_from_the_jump() {
    for jump in [0.5, 4.0] {
        let (mut pair, player) = (Pair::new(), PlayerId(1));
        pair.view.players.push(Body { id: player, pos: START.into(), ..Body::default() });
        let mut step = |east: f64, event| {
            let pos = &mut pair.view.players[1].pos;
            *pos = (pos.to_vec2() + EAST * east).into();
            pair.wait(2);
            pair.frame(0, event).unwrap();
            pair.client.allies().next().unwrap().velocity.x
        };
        (0..10).for_each(|_| assert_eq!(step(0.0, None), 0.0));
        let placed = Event::Placed { player, placement: placement(2, EpochCause::Moved) };
        assert_eq!(step(jump, Some(placed)), 0.0);
        (0..10).for_each(|_| assert_eq!(step(0.0, None), 0.0));
        assert!(step(-0.25, None) < 0.0);
    }
}

/// A host that has crashed and started again counts its ids anew, perhaps from another config.
#[test]
fn a_rejoin_replaces_the_bodies_whose_ids_now_mean_other_kinds() {
    let world = |enemy: &str, object: &str| {
        let (players, enemies) = (vec![Body::default()], vec![Body::default()]);
        let mut welcome = welcome(View { players, enemies, ..View::default() }.into());
        Arc::make_mut(&mut welcome.rulebook).kinds[0].name = enemy.into();
        let (kind, label, land) = (object.into(), String::new(), LandId::HOME);
        let object = Some(Object { kind, label, land, pos: START, radius: 0.5, usable: false });
        Welcome { changes: vec![Change::Object { id: ObjectId(0), object }], ..welcome }
    };
    let (now, mut presence) = (Instant::now(), Presence::default());
    let mut client = Client::new(world("ogre", "key"), now).unwrap();
    assert_eq!(presence.update(&client).appeared.len(), 3);
    let mut rejoin = |welcome| {
        client.rejoin(welcome, now).unwrap();
        let turnover = presence.update(&client);
        [turnover.gone, turnover.appeared]
            .map(|all| Vec::from_iter(all.into_iter().map(|it| it.kind)))
    };
    assert!(rejoin(world("ogre", "key")).concat().is_empty());
    assert_eq!(rejoin(world("elf", "coin")), [["ogre", "key"], ["elf", "coin"]]);
}
