"""Datagrams in any order, and each view and event once. It trusts its host."""

from itertools import zip_longest

import wire
from delta import EMPTY_VIEW, DeltaDecoder, TimedEvent
from rows import wrap
from wire import Record

HAS_MORE, STARTS_KEYFRAME, PARITY, RECEIPT, RECEIPT_WITH_ECHO = 1, 2, 4, 5, 6
MODULUS = 8192
LENGTHS = 2048


class FrameReceiver:
    def __init__(self, first_view: Record) -> None:
        self.decoder = DeltaDecoder(first_view)
        self.receipt: Record = {"actions": 0, "echo": None}
        self.receipt_tick: int = first_view["tick"]
        self.early: list[TimedEvent] = []
        self.parts: dict[int, tuple[int, bytes]] = {}
        self.parities: list[tuple[range, int, bytes]] = []
        self.next = self.newest = self.rebuilt = self.heard_tick = 0

    @property
    def view(self) -> Record:
        return self.decoder.view

    def acknowledgement(self) -> Record:
        """The fields of an input packet that say what has come and what is missing."""
        gaps = [n for n in reversed(range(self.next, self.newest)) if n not in self.parts]
        nack = {"newest": self.newest % MODULUS, "missing": [self.newest - n for n in gaps[:16]]}
        ack = max(self.view["tick"], self.heard_tick)
        return {"ack": ack, "nack": nack if gaps else None, "rebuilt": self.rebuilt}

    def receive(self, datagram: bytes) -> list[TimedEvent]:
        """Returns the events that have not come before."""
        kind, low_bits = divmod(int.from_bytes(datagram[:2], "big"), MODULUS)
        near = self.newest if kind <= PARITY else max(self.receipt_tick, self.view["tick"])
        number = near + wrap(low_bits - near, 13)
        if kind >= RECEIPT:
            return self.read_receipt(number, kind, wire.Reader(datagram[2:]))
        if kind == PARITY:
            more, shape = divmod(int.from_bytes(datagram[2:4], "big"), MODULUS)
            self.parities.append((range(number, number + more + 1), shape, datagram[4:]))
        else:
            self.add_part(number, kind, datagram[2:])
        while self.rebuild():
            self.rebuilt = (self.rebuilt + 1) % 32
        return self.read_frames()

    def add_part(self, number: int, flags: int, data: bytes) -> None:
        if number >= self.next:
            self.parts[number], self.newest = (flags, data), max(self.newest, number)
            self.next = number if flags & STARTS_KEYFRAME else self.next

    def rebuild(self) -> bool:
        """Uses a parity that lacks one part, if there is one."""
        self.parities = [parity for parity in self.parities if parity[0].stop > self.next]
        for covered, shape, data in self.parities:
            lacking = [number for number in covered if number not in self.parts]
            if len(lacking) == 1 and lacking[0] >= self.next:
                for flags, part in (self.parts[n] for n in covered if n in self.parts):
                    shape ^= flags * LENGTHS + len(part)
                    data = bytes(a ^ b for a, b in zip_longest(data, part, fillvalue=0))
                self.add_part(lacking[0], shape // LENGTHS, data[: shape % LENGTHS])
                return True
        return False

    def read_frames(self) -> list[TimedEvent]:
        events: list[TimedEvent] = []
        run: list[tuple[int, bytes]] = []
        while part := self.parts.get(self.next + len(run)):
            run.append(part)
            if part[0] & HAS_MORE:
                continue
            since = self.view["tick"]
            if run[0][0] & STARTS_KEYFRAME:
                self.decoder = DeltaDecoder(EMPTY_VIEW)
            decoded = self.decoder.decode(b"".join(data for _, data in run))
            events += [e for e in decoded if e[0] > since and not take_out(self.early, e)]
            self.early = [timed for timed in self.early if timed[0] > self.view["tick"]]
            self.next, run = self.next + len(run), []
        self.parts = {n: part for n, part in self.parts.items() if n >= self.next - 8}
        return events

    def read_receipt(self, tick: int, kind: int, source: wire.Reader) -> list[TimedEvent]:
        if tick <= self.receipt_tick:
            return []
        self.receipt_tick, self.receipt = tick, {"actions": wire.u8(source), "echo": None}
        if kind == RECEIPT_WITH_ECHO:
            self.receipt["echo"] = list(source.take(2))
        is_in_order = not source.is_over() and self.view["tick"] >= tick - wire.uint(source)
        self.heard_tick = tick if is_in_order else self.heard_tick
        known, events = list(self.early), []
        while not source.is_over():
            age, is_urgent = divmod(wire.uint(source), 2)
            timed = (tick - age, wire.EVENT(source))
            is_new = timed[0] > self.view["tick"] and (is_urgent or is_in_order)
            if is_new and not take_out(known, timed):
                events.append(timed)
        self.early += events
        return events


def take_out(events: list[TimedEvent], timed: TimedEvent) -> bool:
    """Removes one match, since two events of one tick can be alike."""
    if is_there := timed in events:
        events.remove(timed)
    return is_there
