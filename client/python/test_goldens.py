"""Holds this client to protocol/goldens.json. Usage: test_goldens.py"""

import json
import unittest
from pathlib import Path

import maps
import wire
from frames import FrameReceiver

GOLDENS = json.loads((Path(__file__).parents[2] / "protocol/goldens.json").read_bytes())


def data(lines: list[str]) -> bytes:
    return bytes.fromhex("".join(line.split("#")[0] for line in lines))


class Goldens(unittest.TestCase):
    def test_what_is_read(self) -> None:
        for section, read in [("welcomes", wire.WELCOME), ("events", wire.EVENT)]:
            for case in GOLDENS[section]:
                self.assertEqual(read(wire.Reader(data(case["bytes"]))), case["value"])

    def test_what_is_written(self) -> None:
        for case in GOLDENS["inputs"]:
            self.assertEqual(wire.write_input(case["value"]), data(case["bytes"]))
        case = GOLDENS["hellos"][0]
        secret, identity, name = (case["value"][key] for key in ("secret", "identity", "name"))
        self.assertEqual(
            wire.write_hello(secret, identity, name), data(case["prefix"] + case["bytes"])
        )

    def test_maps(self) -> None:
        for case in GOLDENS["maps"]:
            packed = wire.PACKED_MAP(wire.Reader(data(case["bytes"])[1:]))
            self.assertEqual(maps.unpack(packed), {"walls": case["walls"], "water": case["water"]})

    def test_frames(self) -> None:
        receiver = FrameReceiver(GOLDENS["welcomes"][0]["value"]["view"])
        views = {case["view"]["tick"]: case["view"] for case in GOLDENS["frames"]}
        for case in GOLDENS["frames"]:
            gives, datagrams = case["gives"], [data(lines) for lines in case["datagrams"]]
            events = [list(e) for datagram in datagrams * 2 for e in receiver.receive(datagram)]
            self.assertEqual(events, gives["events"], case["about"])
            self.assertEqual(receiver.view, views[gives["tick"]], case["about"])
            self.assertEqual(receiver.receipt, gives["receipt"] or receiver.receipt)
            expected = {key: gives[key] for key in ("ack", "nack", "rebuilt")}
            self.assertEqual(receiver.acknowledgement(), expected, case["about"])


if __name__ == "__main__":
    unittest.main()
