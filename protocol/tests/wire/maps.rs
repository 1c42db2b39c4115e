//! Packed maps, and what else a later host may put on the stream.

use proptest::collection::vec;
use proptest::prelude::*;
use tidehost_protocol::limits::MAX_OBSTACLES;
use tidehost_protocol::*;

use crate::{arbitrary, goldens};

fn unpacked(packed: &PackedMap) -> Result<LandMap, DecodeError> {
    let mut rulebook = goldens::welcome().rulebook.without_obstacles();
    rulebook.add_map(packed).map(|()| rulebook.lands.swap_remove(0))
}

fn tiles(count: usize) -> LandMap {
    let mut rng = fastrand::Rng::with_seed(1);
    let tile = |at: usize| {
        let min = Vec2::new((at % 128 * 8 + rng.usize(..4)) as f64, (at / 128) as f64);
        Rect { min, max: min + Vec2::new(rng.u8(1..5).into(), 1.0) }
    };
    LandMap { walls: (0..count).map(tile).collect(), ..LandMap::default() }
}

#[test]
fn the_largest_map_of_tiles_takes_about_a_byte_for_each_and_a_larger_one_is_refused() {
    let packed = PackedMap::new(LandId::HOME, &tiles(MAX_OBSTACLES));
    assert!(packed.size() < MAX_OBSTACLES * 5 / 4, "{}", packed.size());
    assert!(unpacked(&packed).unwrap().walls == tiles(MAX_OBSTACLES).walls);
    assert!(unpacked(&PackedMap::new(LandId::HOME, &tiles(MAX_OBSTACLES + 1))).is_err());
}

#[test]
fn a_map_of_no_land_or_out_of_range_is_refused() {
    assert!(unpacked(&PackedMap::new(LandId(2), &tiles(1))).is_err());
    for far in [2000.0, f64::NAN, f64::MAX] {
        let water = vec![Rect { min: Vec2::ZERO, max: Vec2::new(far, 1.0) }].into();
        let packed = PackedMap::new(LandId::HOME, &LandMap { water, ..LandMap::default() });
        assert!(unpacked(&packed).is_err(), "{far}");
    }
}

#[test]
fn a_control_of_a_later_host_is_passed_over() {
    for bytes in [&[7][..], &[7, 1, 2, 3], &[200, 0xff], &[251, 0, 1, 7]] {
        assert_eq!(Control::decode(bytes), Ok(Control::Unknown));
    }
}

fn rects() -> impl Strategy<Value = Vec<Rect>> {
    let rect = (any::<[i16; 4]>(), prop_oneof![Just(32.0), Just(100.0), 32.0..1000.0]);
    let rect = rect.prop_map(|(steps, grid)| {
        let [a, b, c, d] = steps.map(|steps| f64::from(steps) / grid);
        Rect { min: Vec2::new(a, b), max: Vec2::new(c, d) }
    });
    vec(rect, 0..12)
}

proptest! {
    #![proptest_config(arbitrary::seeded(256))]

    #[test]
    fn any_map_comes_back_exactly_and_a_damaged_one_never_panics(
        walls in rects(), water in rects(), edits in arbitrary::edits(),
    ) {
        let map = LandMap { walls: walls.into(), water: water.into(), ..LandMap::default() };
        let packed = PackedMap::new(LandId::HOME, &map);
        let LandMap { walls, water, .. } = unpacked(&packed).unwrap();
        prop_assert_eq!((walls, water), (map.walls, map.water));

        let damaged = arbitrary::edited(&Control::Map(packed).encode(), &edits);
        if let Ok(Control::Map(packed)) = Control::decode(&damaged) {
            let _ = unpacked(&packed);
        }
    }
}
