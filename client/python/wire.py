"""The messages of docs/protocol.md that a player needs. Values are shaped as in goldens.json."""

import struct
from collections.abc import Callable
from typing import Any

VERSION = 2
WIDTHS = {251: 2, 252: 4, 253: 8}


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, count: int) -> bytes:
        self.at += count
        if self.at > len(self.data):
            raise EOFError("a message ends early")
        return self.data[self.at - count : self.at]

    def is_over(self) -> bool:
        return self.at == len(self.data)


Read = Callable[[Reader], Any]
Record = dict[str, Any]


def u8(source: Reader) -> int:
    return source.take(1)[0]


def flag(source: Reader) -> bool:
    return bool(u8(source))


def uint(source: Reader) -> int:
    first = u8(source)
    return first if first < 251 else int.from_bytes(source.take(WIDTHS[first]), "little")


def i32(source: Reader) -> int:
    folded = uint(source)
    return (folded >> 1) ^ -(folded & 1)


def f64(source: Reader) -> float:
    return float(struct.unpack("<d", source.take(8))[0])


def string(source: Reader) -> str:
    return source.take(uint(source)).decode()


def maybe(read: Read) -> Read:
    return lambda source: read(source) if u8(source) else None


def many(read: Read) -> Read:
    return lambda source: [read(source) for _ in range(uint(source))]


def parts(*reads: Read) -> Read:
    return lambda source: [read(source) for read in reads]


def record(**fields: Read) -> Read:
    return lambda source: {name: read(source) for name, read in fields.items()}


def choice(names: list[str]) -> Read:
    return lambda source: names[uint(source)]


def enum(**variants: Read | None) -> Read:
    """A variant with no parts is `None` here, and reads as its name."""

    def read(source: Reader) -> Record | str:
        name, rest = list(variants.items())[uint(source)]
        return {name: rest(source)} if rest else name

    return read


PLAYER_STATES = ["Idle", "Dashing", "Windup", "Active", "Recovery", "Reviving", "Downed"]
ENEMY_PHASES = ["Idle", "Telegraph", "Active", "Recovery", "Staggered", "Dead"]
EPOCH_CAUSES = [
    "Joined",
    "Correction",
    "Crossing",
    "Deposit",
    "Respawn",
    "Downed",
    "Stall",
    "Moved",
]

SPAN = record(start=uint, end=uint)
VEC2 = record(x=f64, y=f64)
RECT = record(min=VEC2, max=VEC2)
POINT = record(x=i32, y=i32)
AREA = record(
    origin=POINT,
    aim=uint,
    shape=enum(
        Sector=record(range=uint, half_arc=uint),
        Circle=record(radius=uint),
        Lane=record(length=uint, radius=uint),
    ),
)
PLACEMENT = record(
    epoch=uint,
    cause=choice(EPOCH_CAUSES),
    land=u8,
    pos=POINT,
    downed=flag,
    timeline=record(dash=maybe(uint), swing=maybe(uint)),
)
SWING_RULES = record(
    windup_ticks=uint,
    active_ticks=uint,
    recovery_ticks=uint,
    tolerance=record(range=f64, arc_deg=f64),
)
PLAYER_RULES = record(
    max_hp=uint,
    radius=f64,
    speed=f64,
    crawl_speed=f64,
    revive_range=f64,
    dash=record(speed=f64, duration_ticks=uint, cooldown_ticks=uint),
    swing=SWING_RULES,
)
SHAPE = enum(
    Arc=record(range=f64, arc_deg=f64),
    Capsule=record(range=f64, radius=f64),
    Box=record(range=f64, half_width=f64),
    Sweep=record(inner=f64, range=f64, from_deg=f64, to_deg=f64),
)
LAND_MAP = record(
    name=string,
    size=VEC2,
    spawn=VEC2,
    walls=many(RECT),
    water=many(RECT),
    gates=many(record(to=u8, area=RECT)),
    tide=maybe(record(dock_at=uint, window_ticks=uint, period_ticks=uint)),
    doors=many(record(name=string, area=RECT)),
)
KIND = record(
    name=string,
    radius=f64,
    active_ticks=maybe(uint),
    attacks=many(record(name=string, active_ticks=uint)),
    max_hp=maybe(uint),
)
PACKED_MAP = record(land=u8, loose=many(RECT), bytes=many(u8))
RULEBOOK = record(
    player=PLAYER_RULES,
    view_radius=f64,
    close_warning_ticks=maybe(uint),
    weapons=many(record(name=string, shape=SHAPE, swing=maybe(SWING_RULES))),
    armor=many(string),
    kinds=many(KIND),
    materials=many(string),
    lands=many(LAND_MAP),
    game=record(name=string, version=string),
    meta=string,
)
PLAYER_STATUS = record(
    state=choice(PLAYER_STATES),
    span=maybe(SPAN),
    land=u8,
    hp=uint,
    weapon=u8,
    armor=u8,
    reviving=maybe(uint),
    actions_lost=uint,
    aim=maybe(uint),
)
ENEMY_STATUS = record(
    phase=choice(ENEMY_PHASES),
    span=maybe(SPAN),
    area=maybe(AREA),
    land=u8,
    kind=u8,
    attack=u8,
    hp=maybe(uint),
)
VIEW = record(
    tick=uint,
    players=many(record(id=uint, pos=POINT, facing=u8, status=PLAYER_STATUS)),
    enemies=many(record(id=uint, pos=POINT, facing=u8, status=ENEMY_STATUS)),
    bolts=many(record(id=uint, pos=POINT, facing=u8, status=record(land=u8, kind=u8))),
    nodes=many(record(id=uint, land=u8, pos=POINT, material=u8, charges=uint)),
    stocks=many(record(player=uint, material=u8, amount=uint)),
)
EVENT = enum(
    Telegraph=record(
        enemy=uint, target=uint, warning_ticks=uint, active_ticks=uint, area=AREA, attack=u8
    ),
    EnemyHit=record(enemy=uint, by=uint, swing_id=uint, damage=uint),
    PlayerHit=record(player=uint, by=uint, damage=uint),
    Knockback=record(player=uint, direction=uint, distance=uint, ticks=uint),
    Staggered=record(enemy=uint),
    EnemyDied=record(enemy=uint),
    Placed=record(player=uint, placement=PLACEMENT),
    Downed=record(player=uint),
    Revived=record(player=uint, by=uint),
    Died=record(player=uint),
    Left=record(player=uint),
    Harvested=record(player=uint, swing_id=uint, node=uint, material=u8, amount=uint),
    LateDashHit=record(player=uint),
    Docked=record(land=u8),
    Closing=record(land=u8, in_ticks=uint),
    Closed=record(land=u8),
    Hazard=record(id=uint, land=u8, area=AREA, warning_ticks=uint),
    Door=record(land=u8, door=u8, is_shut=flag),
)
VALUE = enum(Flag=flag, Number=f64, Text=string)
HOLDER = enum(Session=None, Player=uint, Enemy=uint, Object=uint)
OBJECT = record(kind=string, label=string, land=u8, pos=VEC2, radius=f64, usable=flag)
CHANGE = enum(
    Object=record(id=uint, object=maybe(OBJECT)),
    Property=record(holder=HOLDER, key=string, value=maybe(VALUE)),
)
WELCOME = record(
    you=maybe(parts(uint, PLACEMENT)),
    names=many(parts(uint, string)),
    rulebook=RULEBOOK,
    maps=many(PACKED_MAP),
    view=VIEW,
    ongoing=many(record(tick=uint, event=EVENT)),
    changes=many(CHANGE),
)


def write_hello(secret: bytes, identity: bytes, name: str) -> bytes:
    """A player's, for any game, after its length. The version and a name's length fit a byte."""
    text = name.encode()
    hello = bytes([VERSION, *secret, *identity, len(text), *text, 0, 0])
    return len(hello).to_bytes(4, "little") + hello


def unsigned(*values: int) -> bytes:
    """LEB128."""
    out = bytearray()
    for value in values:
        while value >= 128:
            out.append(128 + value % 128)
            value //= 128
        out.append(value)
    return bytes(out)


def signed(*values: int) -> bytes:
    return unsigned(*(2 * value if value >= 0 else -2 * value - 1 for value in values))


def write_pose(pose: Record, base: Record) -> bytes:
    steps = [pose["pos"][axis] - base["pos"][axis] for axis in "xy"]
    numbers = signed(pose["epoch"] - base["epoch"], pose["stamp"] - base["stamp"], *steps)
    return numbers + bytes([pose["facing"]])


def write_action(action: Any) -> bytes:
    if action == "Dash":
        return b"\2"
    if "Revive" in action:
        return b"\3" + unsigned(action["Revive"])
    if "Interact" in action:
        return b"\4" + unsigned(action["Interact"])
    strike = action["Strike"]
    node = [] if strike["target"] == "Enemy" else [strike["target"]["Node"]]
    aim: bytes = strike["aim"].to_bytes(2, "little")
    return unsigned(len(node), strike["swing_id"]) + aim + unsigned(*node)


def write_input(packet: Record) -> bytes:
    pose, probe, actions, nack = (packet[key] for key in ("pose", "probe", "actions", "nack"))
    has_actions = bool(actions or packet["first_action"])
    out = bytes([packet["rebuilt"] * 8 + bool(nack) * 4 + has_actions * 2 + bool(probe)])
    out += write_pose(pose, {"epoch": 0, "stamp": 0, "pos": {"x": 0, "y": 0}})
    out += signed(pose["stamp"] - packet["ack"]) + bytes(probe or [])
    if has_actions:
        out += bytes([packet["first_action"], len(actions)])
        out += b"".join(write_pose(a["pose"], pose) + write_action(a["action"]) for a in actions)
    if nack:
        out += unsigned(nack["newest"], len(nack["missing"]), *nack["missing"])
    return out
