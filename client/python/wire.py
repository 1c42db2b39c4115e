"""As much of docs/protocol.md as a client needs that reads only the welcome and the events."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

WIDTHS = {251: 2, 252: 4, 253: 8}


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, count: int) -> bytes:
        self.at += count
        if self.at > len(self.data):
            raise EOFError("a message ends early")
        return self.data[self.at - count : self.at]


Read = Callable[[Reader], Any]
Record = dict[str, Any]


def u8(source: Reader) -> int:
    return source.take(1)[0]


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


def enum(**variants: Read) -> Read:
    def read(source: Reader) -> tuple[str, Any]:
        name = list(variants)[uint(source)]
        return name, variants[name](source)

    return read


SPAN = parts(uint, uint)
VEC2 = parts(f64, f64)
RECT = parts(VEC2, VEC2)
POINT = parts(i32, i32)
AREA = parts(POINT, uint, enum(Sector=parts(uint, uint), Circle=uint, Lane=parts(uint, uint)))
PLACEMENT = record(
    epoch=uint, cause=uint, land=u8, pos=POINT, downed=u8, timeline=parts(maybe(uint), maybe(uint))
)
RULEBOOK = record(
    player=record(
        max_hp=uint,
        radius=f64,
        speed=f64,
        crawl_speed=f64,
        revive_range=f64,
        dash=parts(f64, uint, uint),
        swing=record(ticks=parts(uint, uint, uint), tolerance=VEC2),
    ),
    view_radius=f64,
    weapons=many(parts(string, enum(Arc=VEC2, Capsule=VEC2, Box=VEC2, Sweep=RECT))),
    armor=many(string),
    kinds=many(parts(string, f64, maybe(uint))),
    materials=many(string),
    lands=many(
        record(
            name=string,
            size=VEC2,
            spawn=VEC2,
            walls=many(RECT),
            water=many(RECT),
            gates=many(parts(u8, RECT)),
            tide=maybe(parts(uint, uint, uint)),
        )
    ),
)
PLAYER_STATUS = parts(uint, maybe(SPAN), u8, uint, u8, u8, maybe(uint), uint)
ENEMY_STATUS = record(phase=uint, span=maybe(SPAN), area=maybe(AREA), land=u8, kind=u8)
VIEW = record(
    tick=uint,
    players=many(parts(uint, POINT, u8, PLAYER_STATUS)),
    enemies=many(record(id=uint, pos=POINT, facing=u8, status=ENEMY_STATUS)),
    bolts=many(parts(uint, POINT, u8, u8, u8)),
    nodes=many(parts(uint, u8, POINT, u8, uint)),
    stocks=many(parts(uint, u8, uint)),
)
WELCOME = record(
    you=maybe(parts(uint, PLACEMENT)), names=many(parts(uint, string)), rulebook=RULEBOOK, view=VIEW
)
EVENT = enum(
    Telegraph=parts(uint, uint, uint, uint, AREA),
    EnemyHit=record(enemy=uint, by=uint, swing_id=uint, damage=uint),
    PlayerHit=parts(uint, uint, uint),
    Knockback=parts(uint, uint, uint, uint),
    Staggered=uint,
    EnemyDied=uint,
    Placed=record(player=uint, placement=PLACEMENT),
    Downed=uint,
    Revived=parts(uint, uint),
    Died=uint,
    Left=uint,
    Harvested=parts(uint, uint, uint, u8, uint),
    LateDashHit=uint,
    Docked=u8,
    Closing=parts(u8, uint),
    Closed=u8,
)
FRONT = record(
    actions=u8,
    echo=maybe(parts(u8, u8)),
    base_age=uint,
    older_age=uint,
    events=many(parts(uint, EVENT)),
)


def read_front(datagram: bytes, heard: int) -> tuple[int, Record] | None:
    """The tick and the front of a frame that is later than `heard`, if part 0 holds all of it."""
    source = Reader(datagram)
    ahead = (int.from_bytes(source.take(2), "little") - heard + 0x8000) % 0x10000 - 0x8000
    if ahead <= 0 or (u8(source) > 1 and u8(source) > 0):
        return None
    try:
        return heard + ahead, FRONT(source)
    except EOFError:
        return None


def write_uint(value: int) -> bytes:
    if value < 251:
        return bytes([value])
    marker = next(marker for marker, width in WIDTHS.items() if value < 256**width)
    return bytes([marker]) + value.to_bytes(WIDTHS[marker], "little")


def write_hello(secret: bytes, identity: bytes, name: str) -> bytes:
    """With its length, as it goes on the stream."""
    text = name.encode()
    hello = write_uint(1) + secret + identity + write_uint(len(text)) + text + b"\0"
    return len(hello).to_bytes(4, "little") + hello


@dataclass
class Pose:
    epoch: int
    stamp: int
    pos: complex

    def write(self) -> bytes:
        steps = [round(length * 1000) for length in (self.pos.real, self.pos.imag)]
        folded = [2 * step if step >= 0 else -2 * step - 1 for step in steps]
        return b"".join(map(write_uint, [self.epoch, self.stamp, *folded])) + b"\0"


def write_strike(pose: Pose, swing_id: int, aim: int) -> bytes:
    return pose.write() + b"".join(map(write_uint, [0, swing_id, aim, 0]))


def write_input(ack: int, first_action: int, actions: list[bytes], pose: Pose) -> bytes:
    head = write_uint(ack) + bytes([0, first_action % 256]) + write_uint(len(actions))
    return head + b"".join(actions) + pose.write()
