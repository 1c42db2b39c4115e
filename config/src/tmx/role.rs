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
    Door,
    Region,
    Object,
    /// The game's own business.
    Decor,
}

impl Role {
    pub(super) const CLASSES: [(Self, &str); 11] = [
        (Self::Wall, "wall"),
        (Self::Water, "water"),
        (Self::Spawn, "spawn"),
        (Self::Shore, "shore"),
        (Self::Gate, "gate"),
        (Self::Camp, "camp"),
        (Self::Node, "node"),
        (Self::Door, "door"),
        (Self::Region, "region"),
        (Self::Object, "object"),
        (Self::Decor, "decor"),
    ];

    /// The roles that a land has a list of, and the key of each list.
    pub(super) const LISTS: [(Self, &str); 9] = [
        (Self::Wall, "walls"),
        (Self::Water, "water"),
        (Self::Shore, "shore"),
        (Self::Gate, "gates"),
        (Self::Camp, "camps"),
        (Self::Node, "nodes"),
        (Self::Door, "doors"),
        (Self::Region, "regions"),
        (Self::Object, "objects"),
    ];

    /// The role that a layer's or an object's name, or a tile's class, suggests. Maps call all
    /// sorts of things `objects`, `door` or `region`, so only a class gives those roles.
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::of_class(name)
            .filter(|role| !matches!(role, Self::Door | Self::Region | Self::Object))
    }

    /// In any letter case, singular or plural.
    pub(super) fn of_class(name: &str) -> Option<Self> {
        let name = name.trim();
        let singular = name.strip_suffix(['s', 'S']).unwrap_or(name);
        let found = Self::CLASSES.iter().find(|(_, class)| class.eq_ignore_ascii_case(singular));
        found.map(|&(role, _)| role)
    }
}
