//! The changes between two sets of fixtures turn the one into the other, and are no more than needed.

use fastrand::Rng;
use tidehost_protocol::limits::MAX_OBJECTS;
use tidehost_protocol::*;

fn object(label: u8, land: u8) -> Option<Object> {
    let (kind, label, land) = ("chest".into(), label.to_string(), LandId(land));
    Some(Object { kind, label, land, pos: Vec2::ZERO, radius: 1.0, usable: true })
}

fn change(rng: &mut Rng, ids: u32) -> Change {
    let (id, value) = (rng.u32(..ids), rng.u8(..4));
    let holder = [Holder::Session, Holder::Player(PlayerId(id)), Holder::Enemy(EnemyId(id))];
    match holder.get(rng.usize(..4)) {
        Some(&holder) => {
            let value = (value > 0).then_some(Value::Number(value.into()));
            Change::Property { holder, key: rng.lowercase().into(), value }
        }
        None => Change::Object { id: ObjectId(id), object: object(value, 0).filter(|_| value > 0) },
    }
}

#[test]
fn a_client_that_takes_the_changes_has_what_the_host_has() {
    for (seed, ids) in (0..).zip([1, 3, 40, 1000]) {
        let (rng, mut host, mut client) =
            (&mut Rng::with_seed(seed), Fixtures::default(), Fixtures::default());
        for _ in 0..60 {
            let (sent, count) = (host.clone(), [0, 1, 7, 300][rng.usize(..4)]);
            (0..count).for_each(|_| host.apply(change(rng, ids)));
            let changes = host.changes_since(&sent);
            assert!(changes.len() <= count);
            client.receive(changes, 1).unwrap();
            assert!(client.objects.iter().eq(&host.objects));
            assert!(client.properties.iter().eq(&host.properties));
        }
    }
}

#[test]
fn a_client_refuses_what_it_could_not_hold_or_place() {
    let add = |id, land| Change::Object { id: ObjectId(id), object: object(0, land) };
    let refusal = |changes| Fixtures::default().receive(changes, 1).unwrap_err().to_string();
    assert!(refusal(vec![add(0, 1)]).contains("on a land that there is not"));
    assert!(refusal((0..=MAX_OBJECTS as u32).map(|id| add(id, 0)).collect()).contains("too many"));
}
