#!/usr/bin/env python3
"""Churns bots through a real `serve` on loopback, and samples its memory from outside.

It fails unless memory is flat, no bot is refused or loses its session, and the recording verifies.
It needs Linux.
"""

import argparse
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from measure import process
from measure.process import MeasureError, Process, note, whole
from measure.trial import rss_mib

SQUADS = 16
BOTS_PER_SQUAD = 4
# Short enough that newcomers fill the session's list of known players in the first ten minutes.
STAY_S = (5, 35)
RETURNING_SHARE = 1 / 3
DROPPED_SHARE = 1 / 5
# The default world, whose tides repeat every ten minutes, with room for the bodies of the dropped.
CONFIG = "session.max_players = 128\n"
# New players who harvest get a record in the save, and that much growth is meant.
MOST_GROWTH = 0.05


class Squad:
    """Bots in one process. They leave when their time is up, or are killed without a word."""

    def __init__(self, tidehost: Path, invite: str, slot: int, rng: random.Random) -> None:
        stay = rng.randint(*STAY_S)
        self.is_returning = rng.random() < RETURNING_SHARE
        self.drops_at = time.monotonic() + stay if rng.random() < DROPPED_SHARE else None
        options = [
            f"--count={BOTS_PER_SQUAD}",
            f"--duration={2 * stay if self.drops_at else stay}s",
            f"--seed={rng.getrandbits(32)}",
            "--behavior=fighter,fighter,brawler,wander",
            *[f"--identity=squad {slot}"] * self.is_returning,
        ]
        self.bots = Process([tidehost, "bot", invite, "--json", *options], quiet=True)

    def ending(self) -> str | None:
        """How they went, once they have."""
        child = self.bots.child
        if child.poll() is None and self.drops_at and time.monotonic() >= self.drops_at:
            child.kill()
            child.wait()
            return "dropped"
        if child.returncode:
            raise MeasureError(f"a squad failed: {self.bots.wait_for('error', 5)['message']}")
        return None if child.returncode is None else "left"


def churn(tidehost: Path, host: Process, seconds: int, seed: int) -> list[float]:
    """The host's memory, about once a second."""
    invite, rng = host.wait_for("ready")["invite"], random.Random(seed)
    squads = [Squad(tidehost, invite, slot, rng) for slot in range(SQUADS)]
    visits: Counter[str] = Counter()
    samples = []
    start = time.monotonic()
    try:
        while time.monotonic() < start + seconds:
            time.sleep(1)
            if host.child.poll() is not None:
                raise MeasureError(f"the host ended with status {host.child.returncode}")
            samples.append(rss_mib(host.child.pid))
            if len(samples) % 60 == 0:
                note(f"minute {(time.monotonic() - start) / 60:.0f}: {samples[-1]:.1f} MiB")
            for slot, squad in enumerate(squads):
                if ending := squad.ending():
                    visits[ending] += BOTS_PER_SQUAD
                    visits["new"] += 0 if squad.is_returning else BOTS_PER_SQUAD
                    squads[slot] = Squad(tidehost, invite, slot, rng)
    finally:
        for squad in squads:
            squad.bots.child.kill()
    print(f"{visits['left']} bots left, {visits['dropped']} dropped, and {visits['new']} were new.")
    return samples


def thirds(samples: Sequence[float]) -> list[float]:
    """The median of each third of the run."""
    count = len(samples)
    return [statistics.median(samples[count * n // 3 : count * (n + 1) // 3]) for n in range(3)]


def is_flat(samples: Sequence[float]) -> bool:
    """The first third is for tables to fill, up to their limits."""
    _, middle, last = thirds(samples)
    return last <= middle * (1 + MOST_GROWTH)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duration", type=whole(6), default=1800, help="seconds [default: 1800]")
    parser.add_argument("--seed", type=whole(0), default=1, help="of the churn [default: 1]")
    process.add_tidehost_option(parser)
    options = parser.parse_args()
    tidehost = process.tidehost(options.tidehost)

    with tempfile.TemporaryDirectory(prefix="tidehost-soak-") as temporary:
        folder = Path(temporary)
        config, recording = folder / "soak.toml", folder / "soak.tide"
        config.write_text(CONFIG)
        serve = [f"--config={config}", f"--data-dir={folder / 'data'}", f"--record={recording}"]
        with Process(
            [tidehost, "serve", "--json", "--bind=127.0.0.1:0", *serve], quiet=True
        ) as host:
            samples = churn(tidehost, host, options.duration, options.seed)
            host.child.terminate()
            host.child.wait()

        medians = ", ".join(f"{median:.1f}" for median in thirds(samples))
        verdict = "flat" if is_flat(samples) else "NOT FLAT"
        print(f"Memory is {verdict}: {medians} MiB by thirds, and {max(samples):.1f} at most.")
        print(f"The recording has {recording.stat().st_size / 2**20:.1f} MiB.", flush=True)
        verify = subprocess.run([tidehost, "replay", "verify", recording], check=False)
    return 0 if is_flat(samples) and host.child.returncode == verify.returncode == 0 else 1


if __name__ == "__main__":
    process.run_main(main)
