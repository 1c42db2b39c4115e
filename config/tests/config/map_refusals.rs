//! Maps that cannot be used.

use crate::maps::packed;
use crate::support::{TILESET, assert_fault, faults, load_map, tile_layer, tmx};

/// Asserts that `map` has one fault, which names it, a place that starts with `place`, and `words`.
#[track_caller]
fn refuse(map: &str, place: &str, words: &str) {
    let found = faults(load_map(&[("isle.tmx", map)]));
    assert!(found.len() == 1 && found[0].key.starts_with(place), "{found}");
    assert_fault(&found, "isle.tmx", &found[0].key, words);
}

fn object(rest: &str) -> String {
    tmx(&format!(r#"<objectgroup><object id="7" x="20" y="10" {rest}</object></objectgroup>"#))
}

fn with_tile(gid: u32) -> String {
    tmx(&tile_layer(r#"encoding="csv""#, &format!("0,{gid},0,0,0,0,0,0,0,0,0,0")))
}

#[test]
fn an_unsupported_map_is_refused_by_name() {
    refuse(&tmx("").replace("orthogonal", "isometric"), "map", "isometric");
    refuse(&tmx("").replace("<map", r#"<map infinite="1""#), "line 2", "infinite");
    refuse(&tmx("").replacen(r#"tileheight="10""#, r#"tileheight="5""#, 1), "map", "square");
    refuse(&tmx("").replace("spawn", "decor"), "map", "one object of class spawn, not 0");
    refuse(&object(r#"type="spawn">"#), "map", "one object of class spawn, not 2");
    refuse(r#"{ "width": 4 }"#, "", "JSON");
    refuse(&tmx("<group>"), "line", "group");
    refuse("", "", "not a readable Tiled map");
}

#[test]
fn an_unsupported_object_is_refused_by_name() {
    refuse(&object(r#"type="wall"><polygon points="0,0 1,1 2,0"/>"#), "object 7", "a polygon");
    refuse(&object(r#"type="water" width="5" height="5"><ellipse/>"#), "object 7", "an ellipse");
    refuse(&object(r#"type="wall" width="5" height="5" rotation="45">"#), "object 7", "rotation");
    refuse(&object(r#"type="wall" width="NaN">"#), "object 7", "finite");
    refuse(&object(r#"type="cmap">"#), "object 7", "did you mean \"camp\"?");
}

#[test]
fn an_unsupported_layer_is_refused_by_name() {
    refuse(&with_tile(9), "layer \"ground\"", "column 1, row 0 is not in its tileset");
    refuse(&with_tile(2).replace("<layer", r#"<layer offsetx="3""#), "layer", "offset");
    let shaped = r#"<tile id="0"><objectgroup><object width="1"/></objectgroup></tile></tileset>"#;
    refuse(&with_tile(1).replace("</tileset>", shaped), "layer", "collision shapes");
    refuse(&tmx(&packed("lzma", &[0; 48])), "line", "\"lzma\" is not supported");
    refuse(&tmx(&packed("", &[0; 48]).replace("\"\"", "\"zlib\"")), "line", "zlib data is damaged");
}

#[test]
fn a_broken_rule_names_the_map_and_the_object() {
    let camp = r#"type="camp"><properties><property name="kinds" value="rushr"/></properties>"#;
    refuse(&object(camp), "lands.isle.camps[0].kinds[0]", "did you mean \"rusher\"? (object 7)");
    let flood = tmx(&tile_layer(r#"encoding="csv""#, &["3"; 12].join(",")));
    refuse(&flood, "lands.isle.spawn", "is in water (object 1)");
}

#[test]
fn a_missing_file_is_named() {
    assert_fault(&faults(load_map(&[])), "isle.tmx", "", "cannot be read");
    let map = tmx("").replace(TILESET, r#"<tileset firstgid="1" source="gone.tsx"/>"#);
    assert_fault(&faults(load_map(&[("isle.tmx", &map)])), "gone.tsx", "", "cannot be read");
}

#[test]
fn layer_data_must_match_its_size() {
    refuse(&tmx(&tile_layer(r#"encoding="csv""#, "1,1")), "line", "fewer than the 12 cells");
    for compression in ["zlib", "gzip", "zstd"] {
        refuse(&tmx(&packed(compression, &vec![0; 4 << 20])), "line", "more than the 12 cells");
    }
}

#[test]
fn declared_sizes_are_refused_before_they_are_allocated() {
    let huge = |map: String, old: &str| map.replace(old, &old.replace(['3', '4'], "4000000000"));
    refuse(&huge(tmx(""), r#"width="4""#), "map", "1 to 1024 tiles");
    refuse(
        &huge(with_tile(1), r#"ground" width="4" height="3""#),
        "line",
        "cells in its tile layers",
    );
    refuse(&huge(tmx(""), r#"tilecount="3""#), "line", "tiles in its tilesets");
}

#[test]
fn nesting_is_bounded() {
    refuse(&tmx(&("<group>".repeat(9999) + &"</group>".repeat(9999))), "line", "nest at most 32");
    let map = object(r#"template="self.tx">"#);
    let template = r#"<template><object template="self.tx"/></template>"#;
    let found = faults(load_map(&[("isle.tmx", &map), ("self.tx", template)]));
    assert_fault(&found, "self.tx", "line 1", "a template is not supported inside");
}

#[test]
fn a_painted_wall_that_is_drawn_off_its_cell_is_refused() {
    let (wall, size) = (with_tile(2), r#"name="t" tilewidth="10" tileheight="10""#);
    let sized = |attributes| wall.replace(size, attributes);
    refuse(&sized(r#"tilewidth="10" tileheight="20""#), "layer", "10 x 20 pixels on a grid of 10");
    refuse(&sized(r#"tilewidth="5" tileheight="5""#), "layer", "5 x 5 pixels");
    let fitted =
        r#"tilewidth="10" tileheight="20" tilerendersize="grid" fillmode="preserve-aspect-fit""#;
    refuse(&sized(fitted), "layer", "Fill Mode");
    let own_image = r#"type="wall"><image source="a.png" width="30" height="10"/></tile>"#;
    refuse(&wall.replace(r#"type="wall"/>"#, own_image), "layer", "30 x 10 pixels");
    refuse(
        &wall.replace("<image", r#"<tileoffset x="0" y="3"/><image"#),
        "layer",
        "drawing offset",
    );
    refuse(&wall.replace("<layer", r#"<layer parallaxy="0.5""#), "layer", "parallax");
    refuse(&wall.replace("<layer", r#"<layer x="1""#), "line", "x and y");
    let later = TILESET.replace(r#"firstgid="1""#, r#"firstgid="4""#);
    refuse(&wall.replace(TILESET, &(later + TILESET)), "line", "order of their firstgid");
}

#[test]
fn an_object_that_would_not_block_what_it_shows_is_refused() {
    let shaped = r#"<tile id="0"><objectgroup><object width="1"/></objectgroup></tile></tileset>"#;
    refuse(&object(r#"gid="1">"#).replace("</tileset>", shaped), "object 7", "collision shapes");
    refuse(&object(r#"gid="9">"#), "object 7", "not in its tileset");
    refuse(&object(r#"gid="2" rotation="90">"#), "object 7", "rotation");
    refuse(&object(r#"type="wall">"#), "object 7", "no size");
    let far = object(r#"gid="2">"#)
        .replace(r#"<objectgroup><object id="7""#, r#"<objectgroup parallaxx="2"><object id="7""#);
    refuse(&far, "object 7", "parallax");
}
