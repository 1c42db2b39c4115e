//! What a layer, tile or object stands for.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Wall,
    Water,
    Spawn,
    Shore,
    Gate,
    Camp,
    Node,
    /// The game's own business.
    Decor,
}

impl Role {
    pub(super) const CLASSES: [(Self, &str); 8] = [
        (Self::Wall, "wall"),
        (Self::Water, "water"),
        (Self::Spawn, "spawn"),
        (Self::Shore, "shore"),
        (Self::Gate, "gate"),
        (Self::Camp, "camp"),
        (Self::Node, "node"),
        (Self::Decor, "decor"),
    ];

    /// The roles that a land has a list of, and the key of each list.
    pub(super) const LISTS: [(Self, &str); 6] = [
        (Self::Wall, "walls"),
        (Self::Water, "water"),
        (Self::Shore, "shore"),
        (Self::Gate, "gates"),
        (Self::Camp, "camps"),
        (Self::Node, "nodes"),
    ];

    /// In any letter case, singular or plural.
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.trim();
        let singular = name.strip_suffix(['s', 'S']).unwrap_or(name);
        let found = Self::CLASSES.iter().find(|(_, class)| class.eq_ignore_ascii_case(singular));
        found.map(|&(role, _)| role)
    }
}
