"""Programs that speak JSON Lines, and the tidehost binary."""

import argparse
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, Self

ROOT = Path(__file__).resolve().parents[2]

Line = dict[str, Any]


class MeasureError(Exception):
    """Something that leaves nothing to measure."""


class Process:
    """A program whose lines are read as they come. Leaving the `with` ends it."""

    def __init__(self, command: Sequence[str | Path], *, quiet: bool = False) -> None:
        self.name = " ".join(Path(part).name for part in command[:2])[:40]
        self.latest: dict[str, Line] = {}
        self._lines: queue.Queue[Line | None] = queue.Queue()
        # Every contender runs on its defaults.
        env = {k: v for k, v in os.environ.items() if not k.startswith("TIDEHOST_")}
        self.child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=env | {"NODE_ENV": "production"},
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.terminate()
        try:
            self.child.wait(timeout=3)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()

    def wait_for(self, event: str, seconds: float = 60) -> Line:
        """Passes over other lines until this one comes."""
        deadline = time.monotonic() + seconds
        try:
            while line := self._lines.get(timeout=max(0, deadline - time.monotonic())):
                if line["event"] == event:
                    return line
        except queue.Empty:
            raise MeasureError(f"{self.name} did not say {event!r} in {seconds:.0f} s") from None
        raise MeasureError(f"{self.name} ended with status {self.child.wait()} before {event!r}")

    def _read(self) -> None:
        assert self.child.stdout
        with self.child.stdout as stdout:
            for text in stdout:
                if text.startswith(b'{"'):
                    line = json.loads(text)
                    self.latest[line["event"]] = line
                    self._lines.put(line)
        self._lines.put(None)


def threads(pid: int) -> list[Path]:
    """The folder in /proc of each of a process's threads."""
    return list(Path(f"/proc/{pid}/task").iterdir())


def add_tidehost_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tidehost", type=Path, help="a release binary [default: build one]")


def tidehost(given: Path | None) -> Path:
    return given.resolve(strict=True) if given else build("--bin", "tidehost") / "tidehost"


def build(*what: str) -> Path:
    """Makes a release build in the main workspace, and returns its folder."""
    cargo = ["cargo", "build", "--quiet", "--release", "--workspace", "--locked", *what]
    subprocess.run([*cargo, "--target-dir", ROOT / "target"], cwd=ROOT, check=True)
    return ROOT / "target" / "release"


def whole(least: int) -> Callable[[str], int]:
    """An argparse type."""

    def whole_number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"give {least} or more")
        return int(text)

    return whole_number


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run_main(main: Callable[[], int]) -> NoReturn:
    """Exits with the status of `main`, and with a message in place of a traceback."""
    try:
        sys.exit(main())
    except (MeasureError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped")
