//! Lands drawn in Tiled.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use tidehost_protocol::Vec2;
use tidehost_sim::Land;

use crate::support::{TILESET, land, load_map, rect, tile_layer, tmx};

const GIDS: [u32; 12] = [2, 2, 2, 3, 2, 2, 2, 3, 1, 0, 1, 1];

fn isle(files: &[(&str, &str)]) -> Land {
    land(&load_map(files).unwrap_or_else(|faults| panic!("{faults}")), "isle").clone()
}

fn csv(gids: [u32; 12]) -> String {
    tile_layer(r#"encoding="csv""#, &gids.map(|gid| gid.to_string()).join(",\n"))
}

pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut stream: Box<dyn Read> = match compression {
        "zlib" => Box::new(ZlibEncoder::new(bytes, Compression::fast())),
        "gzip" => Box::new(GzEncoder::new(bytes, Compression::fast())),
        "zstd" => Box::new(zstd::stream::read::Encoder::new(bytes, 1).unwrap()),
        _ => Box::new(bytes),
    };
    let mut data = Vec::new();
    stream.read_to_end(&mut data).unwrap();
    let format = format!(r#"encoding="base64" compression="{compression}""#);
    tile_layer(&format, &format!("\n  {}\n", BASE64_STANDARD.encode(data)))
}

#[track_caller]
fn assert_drawn(files: &[(&str, &str)]) {
    let map = isle(files).map;
    assert_eq!((map.size, map.spawn), (Vec2::new(4.0, 3.0), Vec2::new(0.5, 0.5)));
    assert_eq!(*map.walls, [rect(0.0, 1.0, 3.0, 3.0)]);
    assert_eq!(*map.water, [rect(3.0, 1.0, 4.0, 3.0)]);
}

#[test]
fn every_encoding_reads_the_same_with_y_up_and_tiles_merged() {
    let bytes = GIDS.map(u32::to_le_bytes).concat();
    let elements = GIDS.map(|gid| format!(r#"<tile gid="{gid}"/>"#).replace(r#" gid="0""#, ""));
    let plain = [csv(GIDS), tile_layer("", &elements.concat())];
    for layer in ["", "zlib", "gzip", "zstd"].map(|how| packed(how, &bytes)).iter().chain(&plain) {
        assert_drawn(&[("isle.tmx", &tmx(layer))]);
    }
}

#[test]
fn flipped_tiles_read_the_same() {
    for flips in 1..8 {
        assert_drawn(&[("isle.tmx", &tmx(&csv(GIDS.map(|gid| gid | flips << 29))))]);
    }
}

#[test]
fn an_external_tileset_reads_the_same_and_so_do_a_bom_and_crlf() {
    let map = tmx(&csv(GIDS)).replace(TILESET, r#"<tileset firstgid="1" source="art/t.tsx"/>"#);
    assert_drawn(&[("isle.tmx", &map), ("art/t.tsx", TILESET)]);
    let long_form = map.replace(r#".tsx"/>"#, r#".tsx"></tileset>"#);
    assert_drawn(&[("isle.tmx", &long_form), ("art/t.tsx", TILESET)]);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_drawn(&[("isle.tmx", &windows(&map)), ("art/t.tsx", &windows(TILESET))]);
}

#[test]
fn a_layer_or_group_can_give_its_tiles_their_role() {
    let walls = csv(GIDS.map(|gid| (gid == 2).into()))
        .replace("name=\"ground\"", "name=\"Walls\" visible=\"0\"");
    let water = csv(GIDS.map(|gid| (gid >= 2).into()));
    let decor = csv([2; 12]).replace("ground", "decor");
    let layers = format!(r#"{walls}<group class="water">{water}</group>{decor}"#);
    assert_drawn(&[("isle.tmx", &tmx(&layers))]);
}

#[test]
fn merged_rectangles_cover_exactly_the_painted_tiles() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..40 {
        let mut gids = [0; 12].map(|_| rng.u32(1..=3));
        gids[8] = 1;
        let map = isle(&[("isle.tmx", &tmx(&csv(gids)))]).map;
        for (cell, gid) in (0..12_u8).zip(gids) {
            let middle = Vec2::new(f64::from(cell % 4) + 0.5, 2.5 - f64::from(cell / 4));
            let covers = [&map.walls, &map.water]
                .map(|all| all.iter().filter(|it| it.contains(middle)).count());
            assert_eq!(covers, [gid == 2, gid == 3].map(usize::from), "{gids:?}");
        }
    }
}

#[test]
fn objects_give_shores_walls_camps_and_nodes() {
    let objects = r#"<group offsetx="10"><objectgroup offsety="-10">
        <object id="2" name="Shore" x="25" y="10" width="5" height="30"/>
        <object id="3" gid="2" x="-10" y="20" width="10" height="10"/>
        <object id="4" class="camp" x="10" y="20" width="10" height="10"><ellipse/><properties>
            <property name="kinds" value="rusher, dummy"/>
            <property name="Refill_ms" value="1500"/></properties></object>
        <object id="5" template="ore.tx" x="11.3" y="35"><properties>
            <property name="yield" type="int" value="2"/></properties></object>
        <object id="6" x="0" y="0"><polygon points="0,0 1,1 2,0"/></object>
        </objectgroup></group>"#;
    let template = r#"<template><object type="node"><properties><property name="material" value="24"/>
        <property name="charges" type="float" value="7"/></properties><point/></object></template>"#;
    let isle = isle(&[("isle.tmx", &tmx(objects)), ("ore.tx", template)]);
    assert_eq!(isle.map.gates[0].area, rect(3.5, 0.0, 4.0, 3.0));
    assert_eq!(*isle.map.walls, [rect(0.0, 2.0, 1.0, 3.0)]);
    let (camp, node) = (&isle.camps[0], isle.nodes[0]);
    assert_eq!(
        (camp.pos, camp.kinds.len(), camp.refill_ticks),
        (Vec2::new(2.5, 1.5), 2, Some(150))
    );
    assert_eq!((node.pos, node.charges, node.amount), (Vec2::new(2.13, 0.5), 7, 2));
}

#[test]
fn a_tileset_needs_no_tile_count_and_no_image_size() {
    let map = tmx(&csv(GIDS)).replace(r#"tilecount="3" columns="3""#, "");
    assert_drawn(&[("isle.tmx", &map)]);
    assert_drawn(&[("isle.tmx", &map.replace(r#"png" width="30" height="10""#, r#"png""#))]);
}

#[test]
fn a_tile_that_is_drawn_at_the_size_of_the_grid_fills_its_cell() {
    let large = r#"name="t" tilewidth="20" tileheight="30" tilerendersize="grid""#;
    let map = tmx(&csv(GIDS)).replace(r#"name="t" tilewidth="10" tileheight="10""#, large);
    assert_drawn(&[("isle.tmx", &map)]);
}

#[test]
fn a_wall_stays_one_on_a_water_layer_and_a_tileset_can_give_a_role() {
    let layer = csv([2, 2, 2, 1, 2, 2, 2, 1, 0, 0, 0, 0]);
    assert_drawn(&[("isle.tmx", &tmx(&layer.replace("ground", "water")))]);
    assert_drawn(&[("isle.tmx", &tmx(&layer).replace("<tileset", r#"<tileset class="water""#))]);
}

#[test]
fn a_tile_object_blocks_where_it_is_drawn() {
    let moved = r#"<tileoffset x="5" y="-2"/><image"#;
    for (size, drawn) in
        [("", rect(1.5, 1.2, 2.5, 2.2)), (r#"width="5" height="15""#, rect(1.25, 1.3, 1.75, 2.8))]
    {
        let object =
            format!(r#"<objectgroup><object gid="2" x="10" y="20" {size}/></objectgroup>"#);
        assert_eq!(
            *isle(&[("isle.tmx", &tmx(&object).replace("<image", moved))]).map.walls,
            [drawn]
        );
    }
}

#[test]
fn an_object_overrides_its_template_as_in_tiled() {
    let template = r#"<template><object type="wall" width="10" height="10"/></template>"#;
    for (own, is_water) in
        [(r#"class="water""#, true), (r#"type="water""#, true), (r#"type="" width="0""#, false)]
    {
        let object =
            format!(r#"<objectgroup><object template="a.tx" x="20" {own}/></objectgroup>"#);
        let map = isle(&[("isle.tmx", &tmx(&object)), ("a.tx", template)]).map;
        assert_eq!(
            *if is_water { map.water } else { map.walls },
            [rect(2.0, 2.0, 3.0, 3.0)],
            "{own}"
        );
    }
}
