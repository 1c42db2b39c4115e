"""What the tests that run in homes.sh share: its machines, and the programs that run on them."""

import functools
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
LINUX = (str(Path(os.environ.get("TIDEHOST", HERE / "../../target/debug/tidehost")).resolve()),)
PATIENCE_S = 30

Json = dict[str, Any]
Program = tuple[str, ...]
Test = Callable[[Any], None]


def in_lab(router_a: str = "cone", router_b: str = "cone") -> Callable[[Test], Test]:
    """Makes a test run in a new lab, in a process of its own."""

    def decorate(test: Test) -> Test:
        @functools.wraps(test)
        def enter(case: unittest.TestCase) -> None:
            if os.environ.get("IN_LAB") == case.id():
                return test(case)
            command = [
                HERE / "homes.sh",
                router_a,
                router_b,
                sys.executable,
                "-Wignore",
                "-munittest",
            ]
            environment = {"IN_LAB": case.id(), "PYTHONPATH": f"{HERE}:{HERE / 'tests'}"}
            with tempfile.TemporaryDirectory() as folder:
                lab = subprocess.run(
                    [*map(str, command), case.id()],
                    env={**os.environ, **environment, "TMPDIR": folder},
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                    timeout=300,
                )
            case.assertEqual(lab.returncode, 0, f"\n{lab.stdout}")

        return enter

    return decorate


def slow(test: Test) -> Test:
    """Leaves a test out of CI's sample."""
    return unittest.skipIf("LAB_SAMPLE" in os.environ, "not in the sample")(test)


def on(machine: str, *command: str) -> list[str]:
    return ["ip", "netns", "exec", machine, *command]


def shell(machine: str, script: str) -> str:
    return subprocess.check_output(on(machine, "sh", "-ec", script), text=True)


def wait_until(holds: Callable[[], object], within_s: float = PATIENCE_S) -> None:
    deadline = time.monotonic() + within_s
    while not holds():
        assert time.monotonic() < deadline, f"it did not happen within {within_s} s"
        time.sleep(0.05)


def run(machine: str, *args: str, program: Program = LINUX) -> Json:
    """The last line of `tidehost --json ARGS`, whatever its exit status."""
    command = on(machine, *program, "--json", *args)
    lines = subprocess.run(command, stdout=subprocess.PIPE, timeout=PATIENCE_S).stdout
    return dict(json.loads(lines.splitlines()[-1]))


def address(invite_or_link: str) -> str:
    return invite_or_link.split("/")[2]


class Host:
    """A running `tidehost serve`. It ends with the lab."""

    def __init__(
        self, machine: str, *args: str, program: Program = LINUX, **environment: str
    ) -> None:
        self.machine, self.program, self.folder = machine, program, tempfile.mkdtemp()
        self.process = subprocess.Popen(
            on(machine, *program, "serve", "--json", "--data-dir", self.folder, *args),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            env={**os.environ, **environment},
        )
        self.lines: queue.Queue[Json] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        self.ready = self.next("ready")
        self.invite: str = self.ready["invite"]

    def _read(self) -> None:
        for line in self.process.stdout or []:
            self.lines.put(json.loads(line))

    def next(self, event: str, within_s: float = PATIENCE_S) -> Json:
        while (line := self.lines.get(timeout=within_s))["event"] != event:
            pass
        return line

    def admin(self, *words: str) -> Json:
        return run(self.machine, "admin", "--data-dir", self.folder, *words, program=self.program)

    def doctor(self) -> Json:
        return run(self.machine, "doctor", "--data-dir", self.folder, program=self.program)

    def stop(self) -> None:
        self.process.terminate()
        assert self.process.wait(PATIENCE_S) == 0
