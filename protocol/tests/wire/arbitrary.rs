//! Strategies for valid messages, which favour the edges of each range, and for damage to them.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use proptest::collection::{btree_map, vec};
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tidehost_protocol::frame::Receipt;
use tidehost_protocol::limits::{MAX_NACKED_PARTS, MAX_UNACKED_ACTIONS};
use tidehost_protocol::*;

/// The same cases on every run, and no files.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7420);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn long() -> impl Strategy<Value = u64> + Clone {
    let edges = select(&[0, 250, 251, 0xffff, 1 << 16, 1 << 31, 1 << 32, 1 << 63, u64::MAX][..]);
    prop_oneof![0..8_u64, edges, any::<u64>()]
}

fn word() -> impl Strategy<Value = u32> + Clone {
    long().prop_map(|number| number as u32)
}

fn xy() -> impl Strategy<Value = (i32, i32)> {
    (word(), word()).prop_map(|(x, y)| (x as i32, y as i32))
}

fn span() -> impl Strategy<Value = Option<Span>> {
    of((long(), long()).prop_map(|(start, end)| Span { start, end }))
}

fn name() -> impl Strategy<Value = Name> {
    vec(any::<char>(), 1..12)
        .prop_filter_map("not a name", |chars| String::from_iter(chars).try_into().ok())
}

fn probe() -> impl Strategy<Value = Option<Probe>> {
    of(any::<u32>().prop_map(|micros| Probe::at(Duration::from_micros(micros.into()))))
}

prop_compose! {
    pub fn hello()(secret: [u8; 16], identity: [u8; 32], name in name(), watch: bool, game in of((name(), name()))) -> Hello {
        let game = game.map(|(name, version)| Game { name: name.to_string(), version: version.to_string() });
        Hello { version: VERSION, secret: JoinSecret(secret), identity: Identity(identity), name, watch, game }
    }
}

prop_compose! {
    pub fn control()(player in word(), name in name()) -> Control {
        Control::Named { player: PlayerId(player), name }
    }
}

prop_compose! {
    pub fn receipt()(actions: u8, echo in probe()) -> Receipt {
        Receipt { actions, echo }
    }
}

prop_compose! {
    fn pose()(epoch in word(), stamp in long(), (x, y) in xy(), facing: u8) -> Pose {
        Pose { epoch, stamp, pos: FinePoint { x, y }, facing: Heading(facing) }
    }
}

prop_compose! {
    fn action()(pose in pose(), kind in 0..5, id in word(), swing_id: u16, aim: u16) -> StampedAction {
        let strike = |target| Action::Strike(StrikeIntent { swing_id, aim: Angle(aim), target });
        let action = match kind {
            0 => strike(Target::Enemy),
            1 => strike(Target::Node(NodeId(id))),
            2 => Action::Dash,
            3 => Action::Interact(ObjectId(id)),
            _ => Action::Revive(PlayerId(id)),
        };
        StampedAction { pose, action }
    }
}

prop_compose! {
    pub fn input()(
        ack in long(), probe in probe(), first_action: u8,
        actions in vec(action(), 0..=MAX_UNACKED_ACTIONS), pose in pose(),
        nack in of((any::<u16>(), vec(any::<u16>(), 0..=MAX_NACKED_PARTS))),
        rebuilt in 0..InputPacket::REBUILT_MODULUS,
    ) -> InputPacket {
        let nack = nack.map(|(newest, missing)| Nack { newest, missing });
        InputPacket { ack, nack, rebuilt, probe, first_action, actions, pose }
    }
}

prop_compose! {
    fn area()((x, y) in xy(), [aim, first, second]: [u16; 3], shape in 0..3_usize) -> Area {
        let shapes = [
            AreaShape::Sector { range: first, half_arc: Angle(second) },
            AreaShape::Circle { radius: first },
            AreaShape::Lane { length: first, radius: second },
        ];
        Area { origin: Point { x, y }, aim: Angle(aim), shape: shapes[shape] }
    }
}

prop_compose! {
    fn placement()(
        epoch in word(), cause in 0..8_usize, land: u8, (x, y) in xy(), downed: bool,
        dash in of(long()), swing in of(long()),
    ) -> Placement {
        use EpochCause::*;
        let cause = [Joined, Correction, Crossing, Deposit, Respawn, Downed, Stall, Moved][cause];
        let timeline = Timeline { dash, swing };
        Placement { epoch, cause, land: LandId(land), pos: FinePoint { x, y }, downed, timeline }
    }
}

prop_compose! {
    pub fn event()(
        kind in 0..18_usize, [a, b, amount] in [word(), word(), word()], small: u8, swing_id: u16,
        (ticks, active_ticks) in (long(), long()), area in area(), placement in placement(),
    ) -> Event {
        let (player, enemy, land, damage) = (PlayerId(a), EnemyId(b), LandId(small), amount);
        [
            Event::Telegraph { enemy, target: player, warning_ticks: ticks, active_ticks, area, attack: small },
            Event::EnemyHit { enemy, by: player, swing_id, damage },
            Event::PlayerHit { player, by: enemy, damage },
            Event::Knockback { player, direction: area.aim, distance: amount, ticks },
            Event::Staggered { enemy },
            Event::EnemyDied { enemy },
            Event::Placed { player, placement },
            Event::Downed { player },
            Event::Revived { player, by: PlayerId(b) },
            Event::Died { player },
            Event::Left { player },
            Event::Harvested { player, swing_id, node: NodeId(b), material: MaterialId(small), amount },
            Event::LateDashHit { player },
            Event::Docked { land },
            Event::Closing { land, in_ticks: ticks },
            Event::Closed { land },
            Event::Hazard { id: enemy, land, area, warning_ticks: ticks },
            Event::Door { land, door: DoorId(small), is_shut: a < b },
        ][kind]
    }
}

prop_compose! {
    fn player_status()(
        state in 0..7_usize, span in span(), [land, weapon, armor]: [u8; 3],
        hp in word(), reviving in of(word()), actions_lost in word(), aim: Option<u16>,
    ) -> PlayerStatus {
        use PlayerState::*;
        let state = [Idle, Dashing, Windup, Active, Recovery, Reviving, Downed][state];
        let (land, weapon, armor) = (LandId(land), WeaponId(weapon), ArmorId(armor));
        let reviving = reviving.map(PlayerId);
        PlayerStatus { state, span, land, hp, weapon, armor, reviving, actions_lost, aim: aim.map(Angle) }
    }
}

prop_compose! {
    fn enemy_status()(
        phase in 0..6_usize, span in span(), area in of(area()), [land, kind, attack]: [u8; 3],
        hp in of(word()),
    ) -> EnemyStatus {
        use EnemyPhase::*;
        let phase = [Idle, Telegraph, Active, Recovery, Staggered, Dead][phase];
        EnemyStatus { phase, span, area, land: LandId(land), kind: KindId(kind), attack, hp }
    }
}

/// Keys come from a small set and half of the values are the default, so that successive views
/// share rows, and those rows share fields.
fn rows<T: Debug + Clone + Default, Row: Debug>(
    value: impl Strategy<Value = T>,
    row: impl Fn(u32, Point, u8, T) -> Row,
) -> impl Strategy<Value = Vec<Row>> {
    let key = select(&[0, 1, 2, 3, 300, 1 << 31, u32::MAX][..]);
    let place = prop_oneof![Just(((0, 0), 0)), (xy(), any::<u8>())];
    btree_map(key, (place, of(value)), 0..6).prop_map(move |rows| {
        let rows = rows.into_iter();
        rows.map(|(key, (((x, y), byte), value))| {
            row(key, Point { x, y }, byte, value.unwrap_or_default())
        })
        .collect()
    })
}

fn bodies<Id: Debug, Status: Debug + Clone + Default>(
    id: fn(u32) -> Id,
    status: impl Strategy<Value = Status>,
) -> impl Strategy<Value = Vec<Body<Id, Status>>> {
    rows(status, move |key, pos, byte, status| Body {
        id: id(key),
        pos,
        facing: Heading(byte),
        status,
    })
}

prop_compose! {
    /// A view of tick 0.
    pub fn view()(
        players in bodies(PlayerId, player_status()),
        enemies in bodies(EnemyId, enemy_status()),
        bolts in bodies(BoltId, any::<[u8; 2]>().prop_map(|[land, kind]| {
            BoltStatus { land: LandId(land), kind: KindId(kind) }
        })),
        nodes in rows((any::<u8>(), word()), |id, pos, land, (material, charges)| {
            Node { id: NodeId(id), land: LandId(land), pos, material: MaterialId(material), charges }
        }),
        stocks in rows(word(), |id, _, material, amount| {
            Stock { player: PlayerId(id), material: MaterialId(material), amount }
        }),
    ) -> View {
        View { tick: 0, players, enemies, bolts, nodes, stocks }
    }
}

prop_compose! {
    /// The golden welcome with other contents, moved onto the things that its rulebook has.
    pub fn welcome()(
        mut view in view(), tick in 0..1_u64 << 48, placement in placement(),
        names in vec((word().prop_map(PlayerId), name()), 0..4),
        speed in 0.0..1000.0, (x, y) in (0.0..1024.0, 0.0..1024.0),
    ) -> Welcome {
        let (land, kind, material) = Default::default();
        let (weapon, armor) = Default::default();
        view.tick = tick;
        if view.players.is_empty() {
            view.players.push(Body::default());
        }
        view.players.iter_mut().for_each(|p| p.status = PlayerStatus { land, weapon, armor, ..p.status });
        view.enemies.iter_mut().for_each(|e| e.status = EnemyStatus { land, kind, ..e.status });
        view.bolts.iter_mut().for_each(|bolt| bolt.status = BoltStatus { land, kind });
        view.nodes.iter_mut().for_each(|node| *node = Node { land, material, ..*node });
        view.stocks.iter_mut().for_each(|stock| stock.material = material);

        let mut rulebook = Arc::unwrap_or_clone(crate::goldens::welcome().rulebook);
        (rulebook.player.speed, rulebook.lands[0].size) = (speed, Vec2 { x, y });
        let you = (tick % 4 > 0).then_some((view.players[0].id, Placement { land, ..placement }));
        Welcome { you, names, rulebook: rulebook.into(), maps: Vec::new(), view: view.into(), ..crate::goldens::welcome() }
    }
}

/// A few places, each with the bytes that go in place of the one there.
pub fn edits() -> impl Strategy<Value = Vec<(Index, Vec<u8>)>> {
    vec((any::<Index>(), prop_oneof![3 => vec(any::<u8>(), 1), 1 => vec(any::<u8>(), 0..4)]), 1..4)
}

pub fn edited(bytes: &[u8], edits: &[(Index, Vec<u8>)]) -> Vec<u8> {
    let mut pieces = Vec::from_iter(bytes.chunks(1));
    edits.iter().for_each(|(at, with)| *at.get_mut(&mut pieces) = with);
    pieces.concat()
}
