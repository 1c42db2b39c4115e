#!/usr/bin/env python3
"""Times what users wait for, on a job and on one ten times as large, and prints a table."""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from measure import process
from measure.process import ROOT, MeasureError, Process, whole

# Ten times the job may take this many times as long before it is marked.
MOST_GROWTH = 12
GRASS, WALL, WATER = "1", "4", "5"


class Jobs:
    """Each method does one job of size `n`, and returns the seconds that a user would wait."""

    def __init__(self, tidehost: Path, folder: Path) -> None:
        self.tidehost, self.folder = tidehost, folder

    def start_sessions(self, n: int) -> float:
        return self._serve(f"--sessions={n}")

    def start_map(self, n: int) -> float:
        return self._serve(f"--config={self._world(n)}")

    def check(self, n: int) -> float:
        return self._run("check", self._world(n))

    def join_enemies(self, n: int) -> float:
        return self._join(f"--enemies={n}")

    def join_map(self, n: int) -> float:
        return self._join(f"--config={self._world(n)}")

    def scenarios(self, n: int) -> float:
        folder = self.folder / f"scenarios-{n}"
        folder.mkdir(exist_ok=True)
        # The first of the project's files in turn, so that both sizes hold the same mix.
        sources = sorted((ROOT / "tests" / "scenarios").glob("*.toml"))[:20]
        for number in range(n):
            shutil.copy(sources[number % len(sources)], folder / f"{number}.toml")
        return self._run("scenario", folder)

    def decode(self, n: int) -> float:
        example = process.build("--example", "frame_cost") / "examples" / "frame_cost"
        table = subprocess.run([example, str(n)], stdout=subprocess.PIPE, text=True, check=True)
        found = re.search(r"([\d.]+)(ns|µs|ms) *$", table.stdout, re.MULTILINE)
        if not found:
            raise MeasureError(f"frame_cost gave no time in {table.stdout!r}")
        return float(found[1]) * {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3}[found[2]]

    def _run(self, *args: str | Path) -> float:
        began = time.perf_counter()
        subprocess.run([self.tidehost, *args], stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    def _serve(self, option: str) -> float:
        data = tempfile.mkdtemp(dir=self.folder)
        options = ["--json", "--log=warn", "--bind=127.0.0.1:0", f"--data-dir={data}", option]
        began = time.perf_counter()
        with Process([self.tidehost, "serve", *options]) as host:
            host.wait_for("ready")
            return time.perf_counter() - began

    def _join(self, option: str) -> float:
        options = ["--json", "--warm-up=0s", "--duration=1s", "--no-proof", option]
        # So short a fight may not count as a real one, which matters nothing to a join.
        with Process([self.tidehost, "bench", "party", *options], quiet=True) as fight:
            return float(fight.wait_for("summary")["first_view_ms"]["p50"]) / 1000

    def _world(self, cells: int) -> Path:
        """A config with a Tiled map of this many cells, and a short wall or pond in each 100."""
        side, rng = round(cells**0.5), random.Random(1)
        rows = [[GRASS] * side for _ in range(side)]
        for _ in range(cells // 100):
            x, y = rng.randrange(12, side - 6), rng.randrange(side - 6)
            tile, is_across = rng.choice([WALL, WALL, WATER]), rng.random() < 0.5
            for step in range(rng.randrange(2, 7)):
                rows[y + step * (not is_across)][x + step * is_across] = tile
        size, tiles = f'width="{side}" height="{side}"', 'tilewidth="16" tileheight="16"'
        data = ",\n".join(map(",".join, rows))
        cove = ROOT / "config" / "examples" / "cove"
        shutil.copytree(cove, self.folder / str(cells), dirs_exist_ok=True)
        (self.folder / str(cells) / "cove.tmx").write_text(
            f"""<map version="1.10" orientation="orthogonal" {size} {tiles}>
            <tileset firstgid="1" source="ground.tsx"/>
            <layer id="1" name="ground" {size}><data encoding="csv">{data}</data></layer>
            <objectgroup id="2" name="places">
             <object id="1" type="spawn" x="64" y="160"><point/></object>
             <object id="2" type="shore" x="0" y="0" width="32" height="320"/>
             <object id="3" type="camp" x="{16 * side - 8}" y="{16 * side - 8}"><point/>
              <properties><property name="kinds" value="rusher, bulwark"/></properties>
             </object>
            </objectgroup></map>""",
            encoding="utf-8",
        )
        return self.folder / str(cells) / "cove.toml"


# The title, the smaller size, and what the size counts.
JOBS: dict[str, tuple[Callable[[Jobs, int], float], str, int, str]] = {
    "start-sessions": (Jobs.start_sessions, "`serve`, to the ready line", 400, "sessions"),
    "start-map": (Jobs.start_map, "`serve`, to the ready line", 100_000, "map cells"),
    "join-enemies": (Jobs.join_enemies, "join, to the first view", 512, "enemies"),
    "join-map": (Jobs.join_map, "join, to the first view", 100_000, "map cells"),
    "check": (Jobs.check, "`check`", 100_000, "map cells"),
    "scenarios": (Jobs.scenarios, "`scenario` on a folder", 100, "files"),
    "decode": (Jobs.decode, "decoding a frame", 512, "enemies"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--runs", type=whole(1), default=3, help="for each median [default: 3]")
    process.add_tidehost_option(parser)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        jobs = Jobs(process.tidehost(options.tidehost), Path(folder))
        print("| wait | size | ms | ms at ten times the size | growth |")
        print("| --- | --- | ---: | ---: | ---: |")
        for job, title, size, unit in (JOBS[name] for name in options.jobs):
            small, large = (
                1000 * median(job(jobs, n) for _ in range(options.runs)) for n in (size, 10 * size)
            )
            growth = f"{large / small:.1f}" + ", superlinear" * (large > MOST_GROWTH * small)
            print(f"| {title} | {size:,} {unit} | {small:.2f} | {large:.2f} | {growth} |")
    return 0


if __name__ == "__main__":
    process.run_main(main)
