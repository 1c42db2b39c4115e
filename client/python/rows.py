"""How each table's row changes in a frame. A row is never altered: a new one is made."""

from collections.abc import Callable
from dataclasses import dataclass, field

from arithmetic import Fields
from wire import ENEMY_PHASES, PLAYER_STATES, Record


@dataclass
class Motion:
    step: list[int] = field(default_factory=lambda: [0, 0])
    error: list[int] = field(default_factory=lambda: [0, 0])
    turn: int = 0


@dataclass
class Table:
    key: Callable[[Record], int]
    blank: Callable[[int], Record]
    change: Callable[[Record, Fields, Motion, int], Record]


def wrap(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def short_step(step: int) -> int:
    return step if -128 <= step < 128 else 0


def width(value: int) -> int:
    return min(abs(value).bit_length(), 3)


def sign(value: int) -> int:
    return -1 if value < 0 else 1


def is_due(row: Record, tick: int) -> bool:
    span = row.get("status", {}).get("span")
    return bool(span and span["end"] <= tick)


def moved(pos: Record, f: Fields, number: int, context: int = 0) -> Record:
    return {axis: pos[axis] + f.number(number, context) for axis in "xy"}


def bodies(blank: Record, read_status: Callable[[Record, Fields, int], Record]) -> Table:
    def change(row: Record, f: Fields, motion: Motion, tick: int) -> Record:
        was_moving, swerved, pos = any(motion.step), False, {}
        for axis, name in enumerate("xy"):
            start, last = row["pos"][name], motion.error[axis]
            context = (width(last) if was_moving else 4) * 2 + swerved
            motion.error[axis] = error = wrap(f.number(3 + axis, context) * sign(last), 32)
            pos[name] = wrap(start + motion.step[axis] + error, 32)
            motion.step[axis] = short_step(wrap(pos[name] - start, 32))
            swerved |= abs(error) > 1
        motion.turn = wrap(f.number(5, width(motion.turn) * 2 + swerved) * sign(motion.turn), 8)
        body = {**row, "pos": pos, "facing": (row["facing"] + motion.turn) % 256}
        if f.flag(6, is_due(row, tick) * 2 + swerved):
            body["status"] = read_status(body, f, tick)
        return body

    def new(key: int) -> Record:
        return {"id": key, "pos": {"x": 0, "y": 0}, "facing": 0, "status": blank}

    return Table(lambda row: row["id"], new, change)


def read_span(last: Record | None, f: Fields, tick: int, state: int, kind: int) -> Record | None:
    if not f.flag(8, state):
        return None
    start = (min(last["end"], tick) if last else tick) + f.number(9, state)
    return {"start": start, "end": start + f.repeated(10, kind * 8 + state)}


def read_player(body: Record, f: Fields, tick: int) -> Record:
    new = dict(body["status"])
    state = PLAYER_STATES.index(new["state"])
    state += f.number(7, state)
    new.update(state=PLAYER_STATES[state], span=read_span(new["span"], f, tick, state, 0))
    aim = body["facing"] * 256 if new["aim"] is None else new["aim"]
    new["aim"] = (aim + f.number(12, state)) % 65536 if f.flag(11, state) else None
    new["hp"] += f.number(13)
    if f.flag(14):
        for number, name in enumerate(["land", "weapon", "armor"], 15):
            new[name] += f.number(number)
        new["reviving"] = f.number(19) if f.flag(18) else None
        new["actions_lost"] += f.number(20)
    return new


def read_area(body: Record, f: Fields, kind: int) -> Record:
    origin, aim = moved(body["pos"], f, 15, kind), (body["facing"] * 256 + f.number(16)) % 65536
    variant, first, second = (f.repeated(number, kind) for number in (17, 18, 19))
    shapes = [
        {"Sector": {"range": first, "half_arc": second}},
        {"Circle": {"radius": first}},
        {"Lane": {"length": first, "radius": second}},
    ]
    return {"origin": origin, "aim": aim, "shape": shapes[variant]}


def read_enemy(body: Record, f: Fields, tick: int) -> Record:
    new = dict(body["status"])
    new["land"] += f.number(11)
    new["kind"] += f.number(12)
    phase = ENEMY_PHASES.index(new["phase"])
    phase += f.number(7, phase)
    new.update(phase=ENEMY_PHASES[phase], span=read_span(new["span"], f, tick, phase, new["kind"]))
    if f.flag(13, phase):
        new["area"] = read_area(body, f, new["kind"]) if f.flag(14, phase) else None
    if f.flag(20):
        new["attack"] = f.number(21)
        new["hp"] = (new["hp"] or 0) + f.number(23) if f.flag(22) else None
    return new


def read_bolt(_body: Record, f: Fields, _tick: int) -> Record:
    return {"land": f.repeated(7), "kind": f.repeated(8)}


def change_node(row: Record, f: Fields, _motion: Motion, _tick: int) -> Record:
    new = {**row, "pos": moved(row["pos"], f, 3)}
    for number, name in enumerate(["land", "material", "charges"], 4):
        new[name] += f.number(number)
    return new


BLANK_PLAYER = {
    **dict.fromkeys(["span", "reviving", "aim"]),
    **dict.fromkeys(["land", "hp", "weapon", "armor", "actions_lost"], 0),
    "state": "Idle",
}
BLANK_ENEMY = {
    **dict.fromkeys(["span", "area", "hp"]),
    **dict.fromkeys(["land", "kind", "attack"], 0),
    "phase": "Idle",
}
TABLES = {
    "players": bodies(BLANK_PLAYER, read_player),
    "enemies": bodies(BLANK_ENEMY, read_enemy),
    "bolts": bodies({"land": 0, "kind": 0}, read_bolt),
    "nodes": Table(
        lambda row: row["id"],
        lambda key: {"id": key, "land": 0, "pos": {"x": 0, "y": 0}, "material": 0, "charges": 0},
        change_node,
    ),
    "stocks": Table(
        lambda row: row["player"] * 256 + row["material"],
        lambda key: {"player": key // 256, "material": key % 256, "amount": 0},
        lambda row, f, _motion, _tick: {**row, "amount": row["amount"] + f.number(3)},
    ),
}
