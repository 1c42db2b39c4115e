//! Doors, regions, objects, named camps and gates on any land: by key, from Tiled and by order.

use std::sync::Arc;

use tidehost_config::Config;
use tidehost_config::order::{self, Checked, Rejection};
use tidehost_protocol::{DoorId, LandId, Vec2};
use tidehost_sim::{Rules, World};

use crate::support::*;

#[test]
fn tiled_objects_give_what_the_keys_give() {
    let property = |name: &str, kind: &str, value: &str| {
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    let keys = accept(
        &isle(
            "spawn = [0.5, 0.5]
             doors = [{ name = 'crypt', area = [1, 2, 2, 3] }, { name = '7', area = [2, 2, 3, 3], open = true }]
             regions = [{ name = 'arena', area = [0, 0, 2, 1] }]
             gates = [{ to = 'isle', area = [3, 0, 4, 1] }]
             objects = [{ kind = 'lever', pos = [1, 1], radius = 0.25, label = '12', usable = true }]
             camps = [{ name = 'guards', pos = [2, 1], kinds = ['rusher'] }, { pos = [2, 1], kinds = ['rusher'] }]",
        )
        .replace("[30, 30]", "[4, 3]"),
    );
    // A new property in Tiled is a string.
    for (flag, number, yes) in [("bool", "float", "true"), ("string", "string", " True")] {
        let (open, usable) = (property("open", flag, yes), property("usable", flag, yes));
        let lever =
            [("kind", "string", "lever"), ("radius", number, "0.25"), ("label", "string", "12")];
        let lever = lever.map(|(name, kind, value)| property(name, kind, value)).concat();
        let [kinds, to, name] =
            [("kinds", "rusher"), ("to", "isle"), ("name", "arena")].map(|(name, value)| {
                format!("<properties>{}</properties>", property(name, "string", value))
            });
        let map = tmx(&format!(
            r#"<objectgroup name="Objects">
            <object id="2" name="crypt" type="door" x="10" y="0" width="10" height="10"/>
            <object id="3" name="7" type="Door" x="20" y="0" width="10" height="10"><properties>{open}</properties></object>
            <object id="4" type="gate" x="30" y="20" width="10" height="10">{to}</object>
            <object id="5" type="object" x="10" y="20"><properties>{lever}{usable}</properties><point/></object>
            <object id="6" name="guards" type="camp" x="20" y="20">{kinds}<point/></object>
            <object id="7" name="a note that is far too long to be a name" type="camp" x="20" y="20">{kinds}<point/></object>
            <object id="8" name="door" x="0" y="0" width="10" height="10"/>
            </objectgroup><objectgroup class="regions">
            <object id="9" name="unused" x="0" y="20" width="20" height="10">{name}</object></objectgroup>"#
        ));
        assert_same(&load_map(&[("isle.tmx", &map)]).unwrap(), &keys);
    }
    let isle = land(&keys, "isle");
    assert_eq!(Vec::from_iter(isle.terrain.shut_doors().iter()), [DoorId(0)]);
    assert_eq!((isle.objects[0].land, isle.objects[0].pos), (LandId(1), Vec2::new(1.0, 1.0)));
    assert_eq!((isle.camps[0].name.as_deref(), &*isle.regions[0].name), (Some("guards"), "arena"));
}

#[test]
fn a_faulty_one_is_named() {
    let door = "{ name = 'a', area = [9, 9, 10, 10] }";
    for (keys, key, words) in [
        (&*format!("doors = [{door}, {door}]"), "doors[1].name", "another door"),
        (&format!("regions = [{door}, {door}]"), "regions[1].name", "another region"),
        (&format!("doors = [{}]", [door; 33].join(",")), "doors", "at most 32"),
        ("doors = [{ area = [9, 9, 10, 10] }]", "doors[0].name", "is missing"),
        ("regions = [{ name = 'a', area = [9, 9, 31, 10] }]", "regions[0].area", "off the map"),
        ("objects = [{ kind = 'a', pos = [31, 9] }]", "objects[0].pos", "off the map"),
        ("gates = [{ to = 'home', area = [9, 9, 10, 10] }]", "gates[0].to", "a shore"),
        ("spawn = [9, 9]\ngates = [{ to = 'isle', area = [8, 8, 10, 10] }]", "spawn", "a gate"),
    ] {
        refuse(&isle(keys), &format!("lands.isle.{key}"), words);
    }
}

#[test]
fn what_lies_behind_a_door_or_beyond_another_land_can_be_reached() {
    let beyond = |barrier: &str| {
        let text = isle(&format!(
            "{barrier}\nregions = [{{ name = 'hall', area = [20, 0, 22, 30] }}]
             nodes = [{{ pos = [11.2, 5], material = 'ore' }}]
             gates = [{{ to = 'moon', area = [28, 0, 30, 30] }}]\n[lands.moon]\nsize = [9, 9]"
        ));
        accept(&text).unreachable()
    };
    assert_eq!(beyond("doors = [{ name = 'a', area = [10, 0, 11, 30] }]"), []);
    let found = beyond("walls = [[10, 0, 11, 30]]");
    for list in ["regions", "nodes", "gates"] {
        assert_fault(&found, FILE, &format!("lands.isle.{list}[0]"), "cannot be reached");
    }
    let apart = "[lands.a]\nsize = [9, 9]\ngates = [{ to = 'b', area = [0, 0, 1, 1] }]\n[lands.b]\nsize = [9, 9]";
    assert_eq!(accept(&isle(apart)).unreachable().len(), 2);
}

/// Whether an order is a mistake or is refused, and why.
fn verdict(world: &World, order: &str) -> String {
    match order::read::<Arc<Rules>>(order.parse().unwrap(), world) {
        Ok(Checked::World(_)) => "taken".into(),
        Ok(other) => panic!("{other:?}"),
        Err(Rejection::Mistake(faults)) => format!("mistake {faults}"),
        Err(Rejection::Refused(faults)) => format!("refused {faults}"),
    }
}

#[test]
fn a_new_map_is_checked_and_bounded() {
    let world = World::new(Config::builtin().rules.into());
    let walls = |count: u32, wall: fn(u32) -> [u32; 4]| {
        format!(
            "size = [128, 128]\nspawn = [127, 127]\nwalls = {:?}",
            Vec::from_iter((0..count).map(wall))
        )
    };
    let pillar = |n: u32| [n % 25 * 5, n / 25 * 5, n % 25 * 5 + 1, n / 25 * 5 + 1];
    let cut =
        "size = [60, 60]\nwater = [[9, 0, 10, 60]]\ncamps = [{ pos = [5, 5], kinds = ['rusher'] }]";
    for (map, start, words) in [
        (&*walls(512, pillar), "taken", ""),
        (&walls(513, pillar), "refused", "at most 512 items"),
        (&walls(9, |_| [0, 0, 120, 120]), "refused", "at most 512 items"),
        (&walls(64, |_| [15, 15, 17, 17]), "taken", ""),
        (&walls(65, |_| [15, 15, 17, 17]), "refused", "more than 64 walls"),
        ("size = [129, 60]", "refused", "at most 128"),
        ("size = [9, 9]", "refused", "nowhere to appear"),
        (cut, "refused set_map: lands.crag.camps[0]", "cannot be reached"),
        ("size = [60, 60]\nwalls = [[29, 29, 31, 31]]", "refused", "inside a wall"),
        ("size = [60, 60]\nwalls = [[0, 0, 9, 9]]\nshore = [1, 1, 2, 2]", "refused", "reached"),
        (
            "size = [60, 60]\nnodes = [{ pos = [5, 5], material = 'gold' }]",
            "mistake",
            "unknown material",
        ),
        ("size = [60, 60]\nwals = []", "mistake", "did you mean \"walls\""),
        ("size = [60, 60]\ntide = {}", "mistake", "unknown key"),
        ("walls = 3", "mistake", "size: is missing"),
    ] {
        let found = verdict(&world, &format!("order = 'set_map'\nland = 'crag'\n[map]\n{map}"));
        assert!(found.starts_with(start) && found.contains(words), "{found}, and not {words}");
    }
    for (land, words) in [("marsh", "refused set_map: land: is docked"), ("home", "mistake")] {
        let order = format!("order = 'set_map'\nland = '{land}'\nmap.size = [60, 60]");
        assert!(verdict(&world, &order).starts_with(words));
    }
}

#[test]
fn a_door_needs_its_land_only_if_its_name_is_shared() {
    let doors = "doors = [{ name = 'crypt', area = [1, 1, 2, 2] }]";
    let moon = format!("{doors}\n[lands.moon]\nsize = [9, 9]\n{doors}");
    let [one, two] = [doors, &moon].map(|keys| World::new(accept(&isle(keys)).rules.into()));
    for (world, keys, words) in [
        (&one, "door = 'crypt'", "taken"),
        (&one, "door = 'cript'", "did you mean \"crypt\""),
        (&one, "door = 'crypt'\nland = 'home'", "unknown door"),
        (&one, "door = 'crypt'\nland = 'mars'", "unknown land"),
        (&two, "door = 'crypt'", "give the land too"),
        (&two, "door = 'crypt'\nland = 'moon'", "taken"),
    ] {
        let found = verdict(world, &format!("order = 'open_door'\n{keys}"));
        assert!(found.contains(words), "{found}");
    }
}

#[test]
fn a_large_land_takes_only_the_sizes_of_body_that_it_lists() {
    let listed = "reinforcements = { credits_per_s = 0, interval_ms = 10, max_enemies = 0, kinds = ['rusher'] }";
    for (keys, words) in [("", "too large to find routes"), (listed, "taken")] {
        let config = accept(&isle(keys).replace("[30, 30]", "[1024, 1024]"));
        let order = "order = 'spawn'\nkind = 'rusher'\nland = 'isle'\npos = [9, 9]";
        assert!(verdict(&World::new(config.rules.into()), order).contains(words));
    }
}
