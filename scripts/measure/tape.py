"""Turns a trace into a tape, which a peer can replay at next to no cost of its own.

A tape has a record for each step of each session, in the trace's order, little-endian:

    u32 bytes of changes, u32 bytes of events, the changes, the events

A change is all of one body that is new or differs from the step before. Bodies are numbered by
slot, and a slot is used again after a change whose state is GONE. Events are packed as tightly as
Tidehost packs them: a byte for each name and a varint for each number.
"""

import json
import struct
import zlib
from collections.abc import Iterable
from typing import Any, BinaryIO

from measure.process import Line, MeasureError

TRACE = {"format": "tidehost-trace", "version": 1, "steps_per_s": 30}
HEADER = struct.Struct("<II")
# Slot, x, y, facing, kind, state, the tick on which that ends, and HP. The wide ones keep their
# low 16 bits, x and y too: only walls stop a bolt, so one can fly over the land's edge to below 0.
CHANGE = struct.Struct("<HHHBBBHH")
GONE = 255


class Session:
    """The bodies that a peer holds for one session."""

    def __init__(self) -> None:
        self._bodies: dict[tuple[str, int], tuple[int, list[int]]] = {}
        self._free_slots: list[int] = []
        self._slots_made = 0

    def changes(self, step: Line) -> bytes:
        before, self._bodies, changes = self._bodies, {}, []
        for table in ("players", "enemies", "bolts"):
            for row in step[table]:
                body = table, row[0]
                slot, old_row = before.pop(body) if body in before else (self._take_slot(), [])
                self._bodies[body] = slot, row
                if row != old_row:
                    x, y, ends, hp = (row[at] & 0xFFFF for at in (1, 2, 6, 7))
                    changes.append(CHANGE.pack(slot, x, y, *row[3:6], ends, hp))
        for slot, _ in before.values():
            changes.append(CHANGE.pack(slot, 0, 0, 0, 0, GONE, 0, 0))
            self._free_slots.append(slot)
        return b"".join(changes)

    def _take_slot(self) -> int:
        if self._free_slots:
            return self._free_slots.pop()
        self._slots_made += 1
        return self._slots_made - 1


def pack(value: Any) -> bytes:
    """An event, or any part of one. A key with a capital names a variant."""
    match value:
        case dict():
            return b"".join(pack(k) * k[0].isupper() + pack(v) for k, v in value.items())
        case str():
            return bytes([zlib.crc32(value.encode()) % 128])
        case int() if value < 0:
            return pack(-value)
        case int() if value > 127:
            return bytes([value % 128 + 128]) + pack(value // 128)
        case _:
            return bytes([value or 0])


def write_tape(trace: Iterable[str], tape: BinaryIO) -> None:
    lines = map(json.loads, trace)
    header: Line = next(lines, {})
    if not TRACE.items() <= header.items():
        raise MeasureError(f"the trace starts with {header}, and this script reads {TRACE}")
    sessions = [Session() for _ in range(header["sessions"])]
    for step in lines:
        changes = sessions[step["session"]].changes(step)
        events = b"".join(map(pack, step["events"]))
        tape.write(HEADER.pack(len(changes), len(events)) + changes + events)
