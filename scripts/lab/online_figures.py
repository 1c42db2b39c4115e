#!/usr/bin/env python3
"""Prints a table of docs/performance.md: a fight on a plain, a punched and a relayed path."""

import fcntl
import json
import os
import select
import struct
import subprocess
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Process

from lab import HERE, LINUX, Host, on, shell, wait_until
from relay import ONLINE, Relay

ROUND_TRIPS_MS = (20, 140, 300)
FRIENDS_ROUTER = {"plain": "cone", "punched": "cone", "relayed": "no-udp"}
BOTS, WARM_UP_S, MEASURED_S = 5, 5, 10
ETHERNET_HEADER_BYTES = 14
TUNSETIFF, IFF_TAP_NO_PI = 0x400454CA, 0x1002


def open_tap(name: str) -> int:
    tap = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH", name.encode(), IFF_TAP_NO_PI))
    return tap


def pass_frames(near: int, far: int, delay_s: float) -> None:
    held: deque[tuple[float, int, bytes]] = deque()
    while True:
        wait = max(0.0, held[0][0] - time.monotonic()) if held else None
        for tap in select.select([near, far], [], [], wait)[0]:
            held.append((time.monotonic() + delay_s, near + far - tap, os.read(tap, 65536)))
        while held and held[0][0] <= time.monotonic():
            os.write(*held.popleft()[1:])


def delay_home_b(round_trip_s: float) -> None:
    """Not every kernel has netem, so a process holds each frame between two taps."""
    taps = open_tap("near"), open_tap("far")
    shell(
        "net",
        """ip link add street up type bridge; ip link set to-b master street
           ip link set near up master street; ip link set far up master internet""",
    )
    Process(target=pass_frames, args=(*taps, round_trip_s / 2), daemon=True).start()


def received() -> int:
    """By the friends' computer, with IP headers, and so with all that a relay adds."""
    [link] = json.loads(shell("b", "ip -json -stats link show eth0"))
    counts = link["stats64"]["rx"]
    return int(counts["bytes"] - ETHERNET_HEADER_BYTES * counts["packets"])


def measure(path: str, round_trip_ms: int) -> str:
    delay_home_b(round_trip_ms / 1000)
    Relay()
    party = ("--config", str(HERE / "../../config/examples/party.toml"))
    host = Host("net", *party) if path == "plain" else Host("a", *party, *ONLINE)
    wait_until(lambda: path == "plain" or host.admin("status")["online"]["relay"])
    fight = ("--count", str(BOTS), "--duration", f"{WARM_UP_S + MEASURED_S + 1}s")
    bots = subprocess.Popen(
        on("b", *LINUX, "--json", "bot", host.invite, *fight), stdout=subprocess.PIPE
    )
    time.sleep(WARM_UP_S + 1)
    before = received()
    time.sleep(MEASURED_S)
    down = (received() - before) / MEASURED_S / BOTS
    found = json.loads(bots.communicate()[0].splitlines()[-1])
    figures = (
        f"{down:,.0f}",
        found["views_per_s"]["min"],
        found["confirm_ms"]["p50"],
        found["warning_ms"]["p1"],
        found["actions_lost"],
        found["corrections"],
        found["first_view_ms"]["max"],
    )
    return f"| {round_trip_ms} ms | {path} | {' | '.join(map(str, figures))} |"


def measure_in_lab(case: tuple[int, str]) -> str:
    round_trip_ms, path = case
    lab = [str(HERE / "homes.sh"), "cone", FRIENDS_ROUTER[path]]
    return subprocess.check_output(
        [*lab, sys.executable, __file__, path, str(round_trip_ms)], text=True
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        print(measure(sys.argv[1], int(sys.argv[2])))
        sys.exit()
    print("| round trip | path | B/s down | views a second, least | `confirm_ms`, p50 ", end="")
    print("| `warning_ms`, for 99% | actions lost | corrections | `first_view_ms`, most |")
    print("|---:|---|---:|---:|---:|---:|---:|---:|---:|")
    with ThreadPoolExecutor(len(FRIENDS_ROUTER)) as pool:
        cases = [(ms, path) for ms in ROUND_TRIPS_MS for path in FRIENDS_ROUTER]
        print(*pool.map(measure_in_lab, cases), sep="", end="")
