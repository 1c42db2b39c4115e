//! What the numbers add up to.

use tidehost_config::{Balance, Config, Stagger};

use crate::support::accept;

fn hits(balance: &Balance, weapon: &str, kind: &str) -> Option<u32> {
    balance.hits_to_kill.iter().find(|it| it.weapon == weapon && it.kind == kind).unwrap().hits
}

fn mistakes(balance: &Balance, armor: &str, kind: &str) -> Option<u32> {
    let mut all = balance.mistakes_to_fall.iter();
    all.find(|it| it.armor == armor && it.kind == kind).unwrap().mistakes
}

fn sword_on(kind: &str, text: &str) -> Option<(u32, u32, bool)> {
    let all = accept(text).balance().staggers;
    let found = all.iter().find(|it| it.weapon == "sword" && it.kind == kind).unwrap().stagger;
    found.map(|Stagger { players, hits, needs_spacing }| (players, hits, needs_spacing))
}

#[test]
fn balance_of_the_defaults_is_as_designed() {
    let balance = Config::builtin().balance();
    for (kind, sword, hands) in
        [("rusher", 2..=3, 4..=5), ("spacer", 2..=3, 4..=6), ("bulwark", 4..=4, 7..=8)]
    {
        assert!(sword.contains(&hits(&balance, "sword", kind).unwrap()), "{kind}");
        assert!(hands.contains(&hits(&balance, "none", kind).unwrap()), "{kind}");
    }
    assert!((7..=10).contains(&mistakes(&balance, "cloth", "rusher").unwrap()));
    assert_eq!(mistakes(&balance, "cloth", "bulwark"), Some(4));
    assert_eq!(mistakes(&balance, "reinforced", "bulwark"), Some(5));
    let mut foes = balance.staggers.iter().filter(|it| it.kind != "dummy");
    assert!(foes.all(|it| it.stagger.is_some()), "every foe can be staggered");
}

#[test]
fn balance_says_never_when_damage_rounds_to_nothing() {
    let text = "weapons.sword.damage_modifier = 0.01\narmor.cloth.damage_reduction = 0.99";
    let balance = accept(text).balance();
    assert_eq!(hits(&balance, "sword", "rusher"), None);
    assert_eq!(mistakes(&balance, "cloth", "rusher"), None);
}

#[test]
fn balance_finds_the_easiest_stagger() {
    // 35 - 8 + 17.5 passes 40.
    assert_eq!(sword_on("rusher", ""), Some((1, 2, false)));
    // Quick hits give 35, 44.5 and 54; a second apart they give 35, 50 and 65.
    assert_eq!(sword_on("bulwark", ""), Some((1, 3, true)));
    // Two on one tick give 52.5, and a second later 67.5.
    assert_eq!(sword_on("bulwark", "enemies.bulwark.stagger_threshold = 67.5"), Some((2, 3, true)));
    assert_eq!(sword_on("bulwark", "enemies.bulwark.stagger_threshold = 67.6"), None);
    assert_eq!(sword_on("rusher", "enemies.rusher.stagger_threshold = 52.5"), Some((2, 2, false)));
    // The hit that fills the meter also kills.
    assert_eq!(sword_on("rusher", "enemies.rusher.hp = 56"), None);
}

#[test]
fn balance_displays_as_aligned_tables() {
    let text = Config::builtin().balance().to_string();
    let start = "Hits to kill      none   sword   tempered_sword   tidecutter
  bulwark         8      4       3                3\n";
    assert!(text.starts_with(start), "{text}");
    assert!(
        text.contains("\n\nMistakes to fall         cloth   reinforced   scale   silver_mail\n"),
        "{text}"
    );
    assert!(text.contains("   3 spaced   3 spaced   2 spaced         2 spaced\n"), "{text}");
}
