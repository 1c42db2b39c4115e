#!/usr/bin/env python3
"""Hands the binary a file or an option past each limit, under a cap on memory and time.

Usage: scripts/past_limits.py [BINARY]    (Unix; the default is target/release/tidehost)
"""

import base64
import os
import resource
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

MEMORY_CAP_MIB = 1024
CPU_CAP_S = 20
MIB = 1 << 20
SERVE = "serve --bind 127.0.0.1:0 --data-dir ."
ITEMS = "keys and values"
LAND = "[lands.home]\nsize = [30, 30]\n"
ANA = "expect = [{ at_ms = 0, who = 'a', hp = 1 }]\n[[player]]\nname = 'a'\npos = [9, 9]\n"


class Case(NamedTuple):
    about: str
    words: str
    """What the refusal has to say."""
    command: str
    files: Callable[[], dict[str, str]] = dict


def config(about: str, words: str, text: Callable[[], str]) -> Case:
    return Case(about, words, "check a.toml", lambda: {"a.toml": text()})


def scenario(about: str, words: str, text: Callable[[], str]) -> Case:
    return Case(about, words, "scenario a.toml", lambda: {"a.toml": text()})


def tiled(about: str, words: str, side: int, body: Callable[[], str]) -> Case:
    start = (
        f'<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" '
        'tilewidth="16" tileheight="16">'
    )
    world = "lands.home.map = 'a.tmx'"
    return Case(
        about, words, "check a.toml", lambda: {"a.toml": world, "a.tmx": f"{start}{body()}</map>"}
    )


def layer(side: int, cells: int) -> str:
    data = base64.b64encode(zlib.compress(bytes(4 * cells))).decode()
    size = f'width="{side}" height="{side}"'
    return f'<layer {size}><data encoding="base64" compression="zlib">{data}</data></layer>'


def numbered(line: str, count: int) -> str:
    return "".join(line.replace("#", str(number)) for number in range(count))


def listed(key: str, item: str, count: int) -> str:
    return f"{key} = [{(item + ',') * count}]\n"


CASES = [
    config("a config's size", "16 MiB", lambda: " " * (16 * MIB + 1)),
    Case("a config with no end", "16 MiB", "check /dev/zero"),
    config("players", "128", lambda: "session.max_players = 129"),
    config("a distance", "1024", lambda: "lands.home.size = [1025, 9]"),
    config("a speed", "1000", lambda: "player.speed = 1e300"),
    config("a duration", "2592000000", lambda: "downed.bleed_out_ms = 9e18"),
    config("HP", "1000000", lambda: "enemies.dummy.hp = 1000001"),
    config("lands", "at most 64", lambda: LAND + numbered("[lands.a#]\nsize = [999, 999]\n", 9999)),
    config("armor", "at most 64", lambda: numbered("armor.a# = {}\n", 100_000)),
    config("walls", "65536", lambda: LAND + listed("walls", "[1,1,2,2]", 65_537)),
    config("walls, filling a file", ITEMS, lambda: LAND + listed("walls", "[1,1,2,2]", 1_600_000)),
    config("numbers, filling a file", ITEMS, lambda: LAND + listed("walls", "1", 8_000_000)),
    config("tables, filling a file", ITEMS, lambda: numbered("[#]\n", 1_600_000)),
    config("dotted keys", ITEMS, lambda: numbered("k#" + ".a" * 63 + "=1\n", 16_000)),
    config("dotted keys that fit", "unknown", lambda: numbered("k#" + ".a" * 63 + "=1\n", 1600)),
    config("keys that fit", "unknown", lambda: numbered("k#=1\n", 500_000)),
    config("nesting", "not valid TOML", lambda: "a = " + "[" * 100_000),
    config("gates", "256", lambda: LAND + listed("gates", "{to='a',area=[1,1,2,2]}", 257)),
    config("nodes", "4096", lambda: LAND + listed("nodes", "{pos=[9,9],material='a'}", 4097)),
    config("enemies", "8192", lambda: LAND + listed("camps", "{pos=[9,9],kinds=['dummy']}", 8193)),
    tiled("a map's side", "1024", 2_000_000_000, str),
    tiled("a map's cells", "cells", 1024, lambda: layer(1024, MIB) * 9),
    tiled("a compression bomb", "64 cells", 8, lambda: layer(8, 64 * MIB)),
    tiled("a map's nesting", "32", 8, lambda: "<group>" * MIB),
    tiled("attributes", "64", 8, lambda: f"<group {numbered('a#=`` ', MIB)}/>".replace("`", '"')),
    scenario("a scenario's length", "3600000", lambda: "duration_ms = 3600010\n" + ANA),
    scenario(
        "a script's steps",
        "65536",
        lambda: "duration_ms = 10\n" + ANA + listed("script", "{at_ms=0}", 65_537),
    ),
    Case("the save", "32 MiB", SERVE, lambda: {"save.json": " " * (32 * MIB + 1)}),
    Case("the keys", "16 MiB", SERVE, lambda: {"keys.json": " " * (16 * MIB + 1)}),
    Case("sessions", "4096", f"{SERVE} --sessions 4097"),
    Case("a benchmark's clients", "4096", "bench fleet --sessions 4096"),
]


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_MIB * MIB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP_S,) * 2)


def write_apart(case: Case, folder: Path) -> None:
    """A child inherits its parent's peak of memory, so another child makes the large texts."""
    if writer := os.fork():
        os.waitpid(writer, 0)
        return
    for name, text in case.files().items():
        (folder / name).write_text(text)
    os._exit(0)


def is_refused(binary: Path, case: Case) -> bool:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        write_apart(case, Path(folder))
        command = [str(binary), *case.command.split()]
        child = subprocess.Popen(command, cwd=folder, stdout=errors, stderr=errors, preexec_fn=cap)
        _, status, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        said = errors.read(4096)
    holds = os.waitstatus_to_exitcode(status) == 2 and case.words in said
    cost = f"{usage.ru_utime + usage.ru_stime:5.2f} s {usage.ru_maxrss // 1024:4} MiB"
    print(f"{'ok' if holds else 'FAILED':6} {cost}  {case.about}: {said[:100]!r}", flush=True)
    return holds


if __name__ == "__main__":
    path = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/tidehost").resolve()
    sys.exit(0 if all([is_refused(path, case) for case in CASES]) else 1)
