//! What a client is sent of a large land.

use std::sync::Arc;

use tidehost_protocol::*;

const RADIUS: f64 = 64.0;

fn following(interest: Interest, side: f64, pos: Vec2) -> Interest {
    let map = LandMap { size: Vec2::new(side, side), ..LandMap::default() };
    interest.following(LandId::HOME, &map, pos, RADIUS)
}

fn enemies_at(places: impl IntoIterator<Item = Vec2>) -> Arc<View> {
    let body =
        |(id, pos): (u32, Vec2)| Body { id: EnemyId(id), pos: pos.into(), ..Body::default() };
    Arc::new(View { enemies: (0..).zip(places).map(body).collect(), ..View::default() })
}

#[test]
fn a_land_of_twice_the_radius_is_whole_from_any_corner() {
    let view = enemies_at([Vec2::ZERO, Vec2::new(128.0, 128.0)]);
    let interest = following(Interest::EVERYTHING, 128.0, Vec2::ZERO);
    assert_eq!(interest.select(&view, &View::default()), view);
}

#[test]
fn all_within_the_radius_is_sent_wherever_a_client_walks_and_nothing_far_beyond() {
    let mut interest = Interest::EVERYTHING;
    for step in 0..2000 {
        let pos = Vec2::new(512.0, 512.0) + Vec2::from_radians(f64::from(step) / 200.0) * 300.0;
        interest = following(interest, 1024.0, pos);
        let ring = |radius| (0..8).map(move |way| pos + Angle(way * 8192).unit() * radius);
        let view = enemies_at(ring(RADIUS - 0.05).chain(ring(3.0 * RADIUS)));
        assert_eq!(interest.select(&view, &view).enemies, view.enemies[..8], "{pos:?}");
    }
}

#[test]
fn neither_a_client_nor_an_enemy_that_paces_at_an_edge_makes_anything_flicker() {
    for x in 300..500 {
        let paces = (0..8).map(|step| Vec2::new(f64::from(x + step % 2 * 6), 400.0));
        let mut interests =
            Vec::from_iter(paces.clone().scan(Interest::EVERYTHING, |last, pos| {
                *last = following(*last, 1024.0, pos);
                Some(*last)
            }));
        interests.dedup();
        assert!(interests.len() <= 2, "{x}");

        let interest = following(Interest::EVERYTHING, 1024.0, Vec2::new(300.0, 400.0));
        let mut counts = Vec::from_iter(paces.scan(Arc::default(), |held: &mut Arc<View>, pos| {
            *held = interest.select(&enemies_at([pos]), held);
            Some(held.enemies.len())
        }));
        counts.dedup();
        assert!(counts.len() == 1, "{x}: {counts:?}");
    }
}

#[test]
fn a_far_ally_has_its_health_at_once_and_its_place_once_a_second() {
    let interest = following(Interest::EVERYTHING, 1024.0, Vec2::ZERO);
    let (mut held, mut places) = (Arc::<View>::default(), Vec::new());
    for tick in (0..300).step_by(3) {
        let status =
            PlayerStatus { hp: tick, state: PlayerState::Windup, ..PlayerStatus::default() };
        let ally = Body { pos: Point { x: 20_000 + tick as i32, y: 0 }, status, ..Body::default() };
        let view = View { tick: tick.into(), players: vec![ally], ..View::default() };
        held = interest.select(&Arc::new(view), &held);
        assert_eq!(held.players[0].status, PlayerStatus { state: PlayerState::Idle, ..status });
        places.push(held.players[0].pos);
    }
    places.dedup();
    assert_eq!(places.len(), 3);
}
