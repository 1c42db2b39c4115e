//! Which bodies have appeared and which have gone, for a game that keeps an actor for each.

use std::cmp::Ordering;
use std::mem::{replace, swap};
use std::sync::Arc;

use tidehost_protocol::{
    Angle, BoltId, EnemyId, Fixtures, Heading, KindId, LandId, MaterialId, NodeId, ObjectId,
    PlayerId, Point, Rulebook, Vec2, View,
};

use crate::Client;

/// One thing to draw. An enemy that changes its kind is another body with the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs)]
pub enum BodyId {
    Player(PlayerId),
    Enemy(EnemyId, KindId),
    Bolt(BoltId, KindId),
    Node(NodeId, MaterialId),
    Object(ObjectId),
}

/// A body that has appeared or gone.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    /// Which.
    pub id: BodyId,
    /// The name of its kind: for a bolt the kind that fired it, and for a node its material. A
    /// player's is empty.
    pub kind: String,
    /// Where it was first or last seen.
    pub pos: Vec2,
    /// The way it faced.
    pub facing: Angle,
}

/// What has changed between two calls of [`Presence::update`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turnover {
    /// The bodies to remove. Remove them first, since a new one can have the same id.
    pub gone: Vec<Sighting>,
    /// The bodies to add.
    pub appeared: Vec<Sighting>,
}

/// The bodies on the client's land that a game has been told of.
///
/// It compares two moments, so whatever the cause of a change (a spawn, a gate, distance or a
/// rejoin), and however seldom the game asks, the game's actors match the client's lists.
#[derive(Default)]
pub struct Presence {
    rulebook: Option<Arc<Rulebook>>,
    view: Arc<View>,
    fixtures: Fixtures,
    land: LandId,
    /// Those of the view, in order of id.
    bodies: Vec<Row>,
    /// The list before that, whose memory is used again.
    earlier: Vec<Row>,
    /// They change far less often than the view, so they are compared apart.
    objects: Vec<Row>,
}

type Row = (BodyId, Point, Heading);

impl Presence {
    /// What has appeared and gone since the last call. On the first, everything has appeared.
    pub fn update(&mut self, client: &Client) -> Turnover {
        let (book, fixtures, mut turnover) =
            (client.rulebook(), client.fixtures(), Turnover::default());
        let has_crossed = replace(&mut self.land, client.land()) != client.land();
        let old_book = self.rulebook.replace(book.clone()).unwrap_or_else(|| book.clone());
        // A rejoin brings a new book, and a host that has restarted gives its ids to other bodies.
        let has_new_book = !Arc::ptr_eq(&old_book, book);
        let was = |row| sighting(row, &old_book, &self.fixtures);
        let is = |row| sighting(row, book, fixtures);
        let mut compare = |mut old: &[Row], mut new: &[Row]| loop {
            let order = match (old, new) {
                ([], []) => return,
                ([earlier, ..], [later, ..]) => earlier.0.cmp(&later.0),
                ([_, ..], []) => Ordering::Less,
                ([], [_, ..]) => Ordering::Greater,
            };
            match order {
                Ordering::Less => turnover.gone.push(was(old[0])),
                Ordering::Greater => turnover.appeared.push(is(new[0])),
                Ordering::Equal if has_new_book && was(old[0]).kind != is(new[0]).kind => {
                    turnover.gone.push(was(old[0]));
                    turnover.appeared.push(is(new[0]));
                }
                Ordering::Equal => {}
            }
            (old, new) = (&old[order.is_le().into()..], &new[order.is_ge().into()..]);
        };

        if has_crossed || !Arc::ptr_eq(&self.view, client.view()) {
            self.view = client.view().clone();
            swap(&mut self.bodies, &mut self.earlier);
            list(client, &mut self.bodies);
            compare(&self.earlier, &self.bodies);
        }
        if has_crossed || !self.fixtures.objects.ptr_eq(&fixtures.objects) {
            let rows =
                client.objects().map(|(id, it)| (BodyId::Object(id), it.pos.into(), Heading(0)));
            let old = replace(&mut self.objects, rows.collect());
            compare(&old, &self.objects);
            self.fixtures = fixtures.clone();
        }
        turnover
    }
}

fn list(client: &Client, rows: &mut Vec<Row>) {
    let (view, land) = (client.view(), client.land());
    // The player's own row can name the old land for a moment after a crossing.
    let players = view.players.iter().filter(|p| p.status.land == land || p.id == client.id());
    let enemies = view.enemies.iter().filter(|enemy| enemy.status.land == land);
    let bolts = view.bolts.iter().filter(|bolt| bolt.status.land == land);
    let nodes = view.nodes.iter().filter(|node| node.land == land);
    rows.clear();
    rows.extend(players.map(|p| (BodyId::Player(p.id), p.pos, p.facing)));
    rows.extend(enemies.map(|e| (BodyId::Enemy(e.id, e.status.kind), e.pos, e.facing)));
    rows.extend(bolts.map(|b| (BodyId::Bolt(b.id, b.status.kind), b.pos, b.facing)));
    rows.extend(nodes.map(|n| (BodyId::Node(n.id, n.material), n.pos, Heading(0))));
}

fn sighting((id, pos, facing): Row, book: &Rulebook, fixtures: &Fixtures) -> Sighting {
    let mut pos = pos.to_vec2();
    let kind = match id {
        BodyId::Player(_) => None,
        BodyId::Enemy(_, kind) | BodyId::Bolt(_, kind) => {
            book.kinds.get(kind.index()).map(|kind| &kind.name)
        }
        BodyId::Node(_, material) => book.materials.get(material.index()),
        BodyId::Object(id) => fixtures.objects.get(&id).map(|object| {
            // An object's place is exact, and a row's is rounded.
            pos = object.pos;
            &object.kind
        }),
    };
    Sighting { id, kind: kind.cloned().unwrap_or_default(), pos, facing: facing.into() }
}
