//! What a game draws from: velocities and aims, bodies that come and go, and a watcher's view.

use std::collections::BTreeSet;
use std::sync::Arc;

use tidehost_client::{BodyId, Client, Connection, Focus, JoinOptions, Presence, Status};
use tidehost_protocol::{Angle, LandId, PlayerState, Vec2};
use tidehost_tests::{BAD, EAST, PERFECT, Player, Rig, SPAWN, STEADY, arena, ms, pass};
use tidehost_tools::link::Link;

const NORTH: Vec2 = Vec2::new(0.0, 1.0);
const CUT: Link = Link { loss: 1.0, ..STEADY };
const WORLD: &str = "
    lands.home.gates = [{ to = 'arena', area = [16, 14, 18, 16] }]
    lands.home.nodes = [{ pos = [3, 3], material = 'iron' }]
    lands.arena.camps = [{ pos = [25, 25], kinds = ['dummy'] }]";

async fn watch(rig: &Rig, link: Link) -> Player {
    let (link, profile) = (rig.link(link), Player::profile("Wat"));
    let (invite, options) = (rig.invite(), JoinOptions { watch: true, game: None });
    let opening = Connection::open_with(Arc::new(link.clone()), &invite, profile.clone(), options);
    Player { connection: opening.await.unwrap(), link, profile }
}

#[tokio::test(start_paused = true)]
async fn a_walking_allys_velocity_is_steady_and_falls_to_zero() {
    for rtt in [0, 20, 140, 300] {
        let (rig, link) = (Rig::new(arena("")), Link { rtt: ms(rtt), ..PERFECT });
        let (ana, bo) = (rig.join("Ana", link).await, rig.join("Bo", link).await);
        let walking = NORTH * ana.client().rulebook().player.speed;
        ana.client().walk(NORTH);
        assert!(ana.client().me().velocity.distance(walking) < 1e-6);
        pass(600).await;
        for _ in 0..100 {
            pass(7).await;
            let seen = bo.client().allies().next().unwrap().velocity;
            assert!(seen.distance(walking) < walking.length() / 4.0, "{seen:?} at {rtt} ms");
        }
        ana.client().walk(Vec2::ZERO);
        pass(600).await;
        assert_eq!(bo.client().allies().next().unwrap().velocity, Vec2::ZERO);
    }
}

#[tokio::test(start_paused = true)]
async fn a_dash_has_its_own_direction_whichever_way_the_player_then_faces() {
    for (rtt, phase_ms) in [0, 20, 140, 300].into_iter().flat_map(|r| [0, 10, 20].map(|p| (r, p))) {
        let (rig, link) = (Rig::new(arena("")), Link { rtt: ms(rtt), ..PERFECT });
        let (ana, bo) = (rig.join("Ana", link).await, rig.join("Bo", link).await);
        pass(phase_ms).await;
        assert!(ana.client().dash(NORTH));
        ana.client().face(EAST);
        assert_eq!(ana.client().me().aim, Some(Angle::of(NORTH)));
        let mut aims = Vec::new();
        for _ in 0..60 {
            pass(10).await;
            let status = bo.client().allies().next().unwrap().status;
            aims.extend((status.state == PlayerState::Dashing).then_some(status.aim));
        }
        aims.dedup();
        assert!(
            aims == [Some(Angle::of(NORTH))] || rtt == 300 && aims.is_empty(),
            "{aims:?} at {rtt} ms"
        );
        assert_eq!(ana.client().me().aim, None);
        assert_eq!(bo.client().allies().next().unwrap().facing, Angle::of(EAST));
    }
}

#[tokio::test(start_paused = true)]
async fn actors_made_from_turnover_match_the_lists_through_a_gate_and_a_rejoin() {
    for poll_ms in [5, 100, 3000] {
        let rig = Rig::new(arena(WORLD));
        let (ana, _bo) = (rig.join("Ana", BAD).await, rig.join("Bo", STEADY).await);
        let (mut presence, mut actors, mut story) = (Presence::default(), BTreeSet::new(), vec![]);
        for now in (0..39_000).step_by(poll_ms) {
            match now {
                3000 => ana.client().walk_to(SPAWN + EAST * 2.0),
                6000 => ana.link.set(CUT),
                21_000 => ana.link.set(BAD),
                _ => {}
            }
            let turnover = presence.update(&ana.client());
            for (sign, bodies) in [('-', turnover.gone), ('+', turnover.appeared)] {
                for body in bodies {
                    assert!(if sign == '-' {
                        actors.remove(&body.id)
                    } else {
                        actors.insert(body.id)
                    });
                    let is_player = matches!(body.id, BodyId::Player(_));
                    story.push(match is_player {
                        true => format!("{sign}player"),
                        false => format!("{sign}{} at {}", body.kind, body.pos.x),
                    });
                }
            }
            pass(poll_ms as u64).await;
        }
        assert_eq!(ana.status(), Status::Playing);
        let expected =
            ["+player", "+player", "+iron at 3", "-player", "-iron at 3", "+dummy at 25"];
        assert_eq!(story, expected, "polling every {poll_ms} ms");
    }
}

#[tokio::test(start_paused = true)]
async fn a_watcher_follows_the_first_player_or_looks_where_it_is_told() {
    let rig = Rig::new(arena(WORLD));
    let watcher = watch(&rig, BAD).await;
    assert_eq!((watcher.id(), rig.view().players.len()), (Client::WATCHER, 0));
    assert!(!watcher.client().dash(EAST) && watcher.client().strike(EAST).is_none());

    let (ana, bo) = (rig.join("Ana", STEADY).await, rig.join("Bo", STEADY).await);
    assert!(!ana.client().look_at(Focus::Anyone));
    ana.client().walk_to(SPAWN + EAST * 2.0);
    bo.client().walk_to(SPAWN + NORTH);
    let sight = || {
        let client = watcher.client();
        (client.land(), client.me().pos, client.enemies().count())
    };
    pass(3000).await;
    assert_eq!(sight(), (LandId(1), SPAWN, 1));
    assert!(watcher.client().look_at(Focus::Player(bo.id())));
    pass(3000).await;
    assert_eq!(sight(), (LandId::HOME, SPAWN + NORTH, 0));

    assert!(!watcher.client().look_at(Focus::Place(LandId(2), SPAWN)));
    assert!(watcher.client().look_at(Focus::Place(LandId(1), EAST * 1e9)));
    watcher.link.set(CUT);
    pass(15_000).await;
    assert_eq!(watcher.status(), Status::Rejoining);
    watcher.link.set(BAD);
    pass(15_000).await;
    assert_eq!((watcher.status(), sight()), (Status::Playing, (LandId(1), EAST * 30.0, 1)));
}
