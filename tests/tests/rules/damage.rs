//! Damage rounds on the decimals that a designer typed.

use tidehost_tests::arena;

#[test]
fn each_row_of_the_table_rounds_as_it_says() {
    for row in include_str!("damage.csv").lines().skip(1) {
        let [formula, amount, factor, expected] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("{row} does not have four fields");
        };
        let found = if formula == "dealt" {
            let sword = format!("{{ damage = {amount}, damage_modifier = {factor} }}");
            let rules = arena(&format!("weapons.sword = {sword}"));
            rules.weapon(rules.starting_gear.weapon).dealt()
        } else {
            let rules = arena(&format!("armor.cloth.damage_reduction = {factor}"));
            rules.armor[rules.starting_gear.armor.index()].taken(amount.parse().unwrap())
        };
        assert_eq!(found.to_string(), expected, "{row}");
    }
}
