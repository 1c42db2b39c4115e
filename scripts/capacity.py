#!/usr/bin/env python3
"""Finds how many clients one core holds with ticks on time, in sessions of `fleet`.

The host is pinned to one core and the bots to the others. It needs Linux and two cores.
"""

import argparse
import os
import resource
from collections.abc import Callable
from pathlib import Path

from measure import process
from measure.process import Line, MeasureError, Process, threads, whole

CLIENTS_PER_SESSION = 4
# The most that `tidehost bench` takes.
MOST_SESSIONS = 1024
# A tick that begins this late has run into the next one's time.
LATE_US = 10_000
# Past this the bots, who have one thread, may be what fails.
BUSY_BOTS_PERCENT = 85


def pin(pid: int, cores: set[int]) -> None:
    for thread in threads(pid):
        os.sched_setaffinity(int(thread.name), cores)


def fight(tidehost: Path, sessions: int, seconds: int) -> Line:
    core, *others = sorted(os.sched_getaffinity(0))
    options = ["--json", "--no-proof", f"--sessions={sessions}", f"--duration={seconds}s"]
    with Process([tidehost, "bench", "fleet", *options], quiet=True) as bench:
        pin(bench.wait_for("ready")["host_pid"], {core})
        pin(bench.child.pid, set(others))
        return bench.wait_for("summary", 2 * seconds + 90)


def faults(summary: Line) -> list[str]:
    late = summary["lateness_us"]["p99"] > LATE_US
    return ["over 1% of ticks began a whole tick late"] * late + list(summary["unmet"])


def most_that_holds(holds: Callable[[int], bool], first: int) -> int:
    """Doubles until a count fails, and then halves the gap until it is within a tenth."""
    good, bad, count = 0, MOST_SESSIONS + 1, first
    while bad - good > max(1, good / 10):
        good, bad = (count, bad) if holds(count) else (good, count)
        count = min(2 * good, MOST_SESSIONS) if bad > MOST_SESSIONS else (good + bad) // 2
    return good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=whole(1), default=100, help="sessions [default: 100]")
    parser.add_argument("--duration", type=whole(1), default=5, help="of each try [default: 5]")
    process.add_tidehost_option(parser)
    options = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        raise MeasureError("it takes two cores")
    tidehost = process.tidehost(options.tidehost)
    # Each bot has a socket.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    bots_failed = set()

    def holds(sessions: int) -> bool:
        try:
            summary = fight(tidehost, sessions, options.duration)
        except MeasureError as error:
            print(f"| {sessions * CLIENTS_PER_SESSION} | | | | | | {error} |", flush=True)
            return False
        found = faults(summary)
        if found and summary["bots_cpu_percent"] > BUSY_BOTS_PERCENT:
            bots_failed.add(sessions)
        print(
            f"| {summary['joined']} | {summary['cpu_percent']:.0f} | {summary['rss_mib']:.0f} "
            f"| {summary['lateness_us']['p99']} | {summary['least_views_per_s']} "
            f"| {summary['bots_cpu_percent']:.0f} | {'; '.join(found) or 'on time'} |",
            flush=True,
        )
        return not found

    print("| clients | host CPU % | MiB | lateness p99, µs | views a second | bots CPU % | |")
    print("| ---: " * 6 + "| --- |")
    sessions = most_that_holds(holds, min(options.first, MOST_SESSIONS))
    print(f"\nOne core held {sessions * CLIENTS_PER_SESSION} clients in {sessions} sessions.")
    if bots_failed:
        print("The bots filled their core in a try that failed, so the host may hold more.")
    return 0 if sessions else 1


if __name__ == "__main__":
    process.run_main(main)
