"""A frame's bytes: a view and its events, read against all that the frames before it taught."""

from collections import defaultdict

import wire
from arithmetic import Decoder, Fields, Models, NumberModel
from rows import TABLES, Motion, is_due, short_step
from wire import Record

TELEGRAPH, ENEMY_HIT, STAGGERED, ENEMY_DIED, OTHER = range(1, 6)
EMPTY_VIEW: Record = {"tick": 0, **{name: [] for name in TABLES}}
TimedEvent = tuple[int, Record]


class DeltaDecoder:
    def __init__(self, view: Record) -> None:
        self.view = view
        self.restart()

    def restart(self) -> None:
        self.interval = 0
        self.models: dict[str, Models] = defaultdict(lambda: defaultdict(NumberModel))
        self.motions: dict[str, dict[int, Motion]] = defaultdict(dict)

    def decode(self, frame: bytes) -> list[TimedEvent]:
        """Moves on to the frame's view, and returns its events."""
        decoder = Decoder(frame)
        if decoder.raw(1024):
            self.restart()
        last_interval = self.interval
        self.interval = Fields(decoder, self.models["timing"]).repeated(0)
        since = self.view["tick"]
        tables = {name: self.read_table(decoder, name, last_interval) for name in TABLES}
        self.view = {"tick": since + self.interval, **tables}
        return read_events(Fields(decoder, self.models["events"]), since, self.view)

    def read_table(self, decoder: Decoder, name: str, last_interval: int) -> list[Record]:
        table, tick = TABLES[name], self.view["tick"] + self.interval
        kept, added = (Fields(decoder, self.models[name + part]) for part in (" kept", " added"))
        gone = set(rising(kept))
        base = {table.key(row): row for at, row in enumerate(self.view[name]) if at not in gone}
        last, self.motions[name] = self.motions[name], {}
        rows = []
        for key in sorted([*base, *rising(added)]):
            if key not in base:
                rows.append(table.change(table.blank(key), added, Motion(), tick))
                continue
            row, motion = base[key], last.get(key) or Motion()
            motion.step = [scaled(step, self.interval, last_interval) for step in motion.step]
            if any(motion.step) or motion.turn or is_due(row, tick) or kept.flag(2):
                row, self.motions[name][key] = table.change(row, kept, motion, tick), motion
            rows.append(row)
        return rows


def scaled(step: int, interval: int, last: int) -> int:
    if interval == last:
        return step
    return 0 if max(interval, last) > 64 else short_step(int(step * interval / max(last, 1)))


def rising(f: Fields) -> list[int]:
    number = -1
    return [number := number + 1 + f.number(1) for _ in range(f.number(0))]


def read_events(f: Fields, since: int, view: Record) -> list[TimedEvent]:
    events: list[TimedEvent] = []
    kind, tick, enemy = 0, since + 1, 0
    while kind := f.number(0, kind):
        tick += f.number(1, kind)
        if kind == OTHER:
            data = bytes(f.decoder.digits(8) for _ in range(f.number(2)))
            events.append((tick, wire.EVENT(wire.Reader(data))))
            continue
        enemy += f.number(3, kind)
        event = {"enemy": enemy}
        if kind == TELEGRAPH:
            status = next(body["status"] for body in view["enemies"] if body["id"] == enemy)
            event.update(target=f.repeated(4), active_ticks=f.repeated(5, status["kind"]))
            event.update(warning_ticks=status["span"]["end"] - tick, area=status["area"])
            event.update(attack=status["attack"])
        elif kind == ENEMY_HIT:
            by = f.repeated(6)
            event.update(by=by, swing_id=f.repeated(7, by % 64), damage=f.repeated(8))
        names = ["Telegraph", "EnemyHit", "Staggered", "EnemyDied"]
        events.append((tick, {names[kind - TELEGRAPH]: event}))
    return events
