"""The arithmetic of the measuring scripts. Running them takes minutes and a quiet machine."""

import io
import json
import sys
import unittest

from capacity import MOST_SESSIONS, most_that_holds
from measure.process import MeasureError, Process
from measure.results import ratios, table
from measure.tape import CHANGE, GONE, HEADER, TRACE, pack, write_tape
from measure.trial import Figures, shortfalls


def replay(steps, header=TRACE):
    """The changes and the events of each step, as a peer reads them."""
    empty = {"session": 0, "players": [], "enemies": [], "bolts": [], "events": []}
    lines = [header | {"sessions": 2}, *(empty | step for step in steps)]
    tape = io.BytesIO()
    write_tape(map(json.dumps, lines), tape)
    tape.seek(0)
    records = []
    while sizes := tape.read(HEADER.size):
        changes, events = map(tape.read, HEADER.unpack(sizes))
        records.append((list(CHANGE.iter_unpack(changes)), events))
    return records


def row(number, x):
    return [number, x, 40_960, 255, 1, 2, 0x1_0005, 7]


def change(slot, x):
    return (slot, x, 40_960, 255, 1, 2, 5, 7)


def figures(value):
    return Figures(*[value] * 7)


class Tape(unittest.TestCase):
    def test_only_changes_are_kept_and_a_slot_rests_for_a_step(self):
        steps = [
            {"players": [row(9, 1)], "enemies": [row(9, 2)]},
            {"players": [row(9, 1)], "enemies": [row(9, 3)]},
            {"session": 1, "players": [row(9, 1)]},
            {"players": [row(9, 1)], "enemies": [row(10, 4)]},
            {"players": [row(9, 1)], "enemies": [row(10, 4)], "bolts": [row(0, 5)]},
        ]
        self.assertEqual(
            [changes for changes, _ in replay(steps)],
            [
                [change(0, 1), change(1, 2)],
                [change(1, 3)],
                [change(0, 1)],
                [change(2, 4), (1, 0, 0, 0, 0, GONE, 0, 0)],
                [change(1, 5)],
            ],
        )

    def test_a_bolt_past_the_edge_of_its_land_is_packed(self):
        [(changes, _)] = replay([{"bolts": [row(0, -3)]}])
        self.assertEqual(changes, [change(0, 0x1_0000 - 3)])

    def test_an_event_is_a_byte_for_its_name_and_varints(self):
        [(_, events)] = replay([{"events": [{"EnemyHit": {"enemy": 300, "by": 3}}]}])
        self.assertEqual(events[1:], bytes([0xAC, 0x02, 3]))
        self.assertEqual(len(pack({"cause": "Joined", "downed": True, "dash": None})), 3)

    def test_another_version_is_refused(self):
        with self.assertRaisesRegex(MeasureError, "'version': 2"):
            replay([], TRACE | {"version": 2})


class Ratios(unittest.TestCase):
    def setUp(self):
        values = {"clean": [1, 2, 9], "replicon": [2, 8, 9], "colyseus": [4, 5, 10]}
        self.rounds = {name: list(map(figures, each)) for name, each in values.items()}
        self.rounds["quinn"] = [figures(0.1)] * 3

    def test_each_round_has_its_own_best_peer_and_quinn_is_none(self):
        self.assertEqual(ratios(self.rounds, "rss_mib"), [0.5, 0.4, 1.0])

    def test_the_table_has_medians_the_range_and_the_goal(self):
        self.assertIn(
            "| `horde` | MiB | clean | 2.0 | 8.0 | 5.0 | 0.1 "
            "| **0.50** | 0.40 to 1.00 | 0.45, missed |",
            table({"horde": self.rounds}),
        )

    def test_with_no_peer_there_is_no_ratio(self):
        self.assertNotIn("**", table({"fleet": {"clean": [figures(1)]}}))

    def test_a_peer_that_sends_too_little_is_caught(self):
        first = {"seconds": 1, "updates": [30, 30], "bodies": 29}
        last = {"seconds": 3, "updates": [90, 90], "bodies": 29}
        self.assertEqual(shortfalls(first, last, 29), [])
        self.assertEqual(len(shortfalls(first, last | {"updates": [90, 70]}, 29)), 1)
        self.assertEqual(len(shortfalls(first, last | {"bodies": 20}, 29)), 1)
        self.assertEqual(len(shortfalls(first, first, 29)), 1)


class Capacity(unittest.TestCase):
    def test_the_search_ends_within_a_tenth_below_the_limit(self):
        for limit in [0, 1, 7, 99, 100, 333, MOST_SESSIONS]:
            found = most_that_holds(lambda count, limit=limit: count <= limit, 100)
            self.assertTrue(limit / 1.1 <= found <= limit, (limit, found))


class Processes(unittest.TestCase):
    def test_a_program_that_ends_early_is_an_error_with_its_status(self):
        code = """print('noise\\n{"event": "ready", "n": 4}'); exit(3)"""
        with Process([sys.executable, "-c", code]) as program:
            self.assertEqual(program.wait_for("ready")["n"], 4)
            with self.assertRaisesRegex(MeasureError, "status 3 before 'playing'"):
                program.wait_for("playing")
