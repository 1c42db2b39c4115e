use std::collections::BTreeMap;

use super::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Old {
    id: u16,
    name: String,
    moves: Vec<OldMove>,
    seats: BTreeMap<u8, (i32, u128)>,
    speed: f64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum OldMove {
    Rest,
    Walk { to: Option<i32> },
}

/// Fields and variants are added at the front, in the middle and at the end. One is wider, and two
/// have changed places.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct New {
    aim: Option<u16>,
    id: u32,
    moves: Vec<NewMove>,
    name: String,
    properties: (Vec<String>, NewMove, f64),
    seats: BTreeMap<u8, (i32, u128)>,
    speed: f64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum NewMove {
    Leap(u8),
    Rest,
    Walk { pace: u8, to: Option<i32> },
}

fn old() -> Old {
    let moves = vec![OldMove::Walk { to: Some(-70_000) }, OldMove::Rest];
    let seats = [(255, (-1, u128::MAX))].into();
    Old { id: 300, name: "over eight bytes".into(), moves, seats, speed: -2.5 }
}

fn new() -> New {
    let Old { name, seats, speed, .. } = old();
    let moves = vec![NewMove::Walk { pace: 0, to: Some(-70_000) }, NewMove::Rest];
    let properties = (Vec::new(), NewMove::Leap(0), 0.0);
    New { aim: None, id: 300, moves, name, properties, seats, speed }
}

fn adapter<Stored: DeserializeOwned, T: DeserializeOwned>() -> Adapter<T> {
    Adapter::new(&Type::of::<Stored>(), &Type::of::<T>())
}

fn bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    stored::append(value, &mut bytes);
    bytes
}

#[test]
fn a_value_is_read_by_name_after_its_type_has_grown() {
    assert_eq!(adapter::<Old, New>().whole(&bytes(&old())), Ok(new()));
    assert_eq!(adapter::<New, Old>().whole(&bytes(&new())), Ok(old()));
    let leaps = New { moves: vec![NewMove::Leap(1)], ..new() };
    for unreadable in [leaps, New { id: 1 << 16, ..new() }] {
        assert!(adapter::<New, Old>().whole(&bytes(&unreadable)).is_err());
    }
}

#[test]
fn a_hash_covers_the_stored_fields_and_no_others() {
    let adapter = adapter::<Old, New>();
    let hash = |value: New| {
        let mut hasher = Hasher::default();
        adapter.hash(&value, &mut hasher).map(|()| hasher.finish()).unwrap()
    };
    assert_eq!(hash(New { aim: Some(7), ..new() }), stored::digest(&old()));
    assert_ne!(hash(New { speed: 2.5, ..new() }), stored::digest(&old()));
    assert!(!adapter.knows(&New { moves: vec![NewMove::Leap(1)], ..new() }));
    assert!(adapter.can_hash() && !self::adapter::<New, Old>().can_hash());
}

#[test]
fn a_schema_under_which_nothing_takes_long_to_read_is_the_only_kind_allowed() {
    let schema = Schema::clone(Schema::current());
    assert_eq!(schema.check(), Ok(()));
    let endless = Type::List(Type::Struct(Vec::new()).into());
    let wide = Type::Struct(vec![(String::new(), Type::Text); MAX_PARTS]);
    for view in [endless, wide] {
        assert!(Schema { view, ..schema.clone() }.check().is_err());
    }
}
