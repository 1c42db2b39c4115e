#!/usr/bin/env python3
"""Installs Tidehost as a user would, and runs `demo` and `host` in an empty folder."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import threading
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = "tidehost.exe" if os.name == "nt" else "tidehost"
PATIENCE_S = 120


def from_git(scratch: Path) -> Path:
    """Installs the commit that is checked out."""
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    source = ["--git", ROOT.as_uri(), "--rev", commit, "tidehost"]
    subprocess.run(["cargo", "install", "--locked", "--root", str(scratch), *source], check=True)
    return scratch / "bin" / BINARY


def from_archive(archive: Path, scratch: Path) -> Path:
    shutil.unpack_archive(archive, scratch)
    return next(scratch.glob(f"*/{BINARY}"))


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"failed: {what}")
    print(f"ok: {what}")


def check(binary: Path, empty: Path, data: Path) -> None:
    def summary(*words: str) -> dict[str, int]:
        command = [str(binary), "--json", *words]
        lines = subprocess.check_output(command, cwd=empty, timeout=PATIENCE_S).splitlines()
        return dict(json.loads(lines[-1]))

    require(summary("demo", "--duration", "10s")["hits"] > 0, "the demo's bots land hits")

    flags = ["--json", "--no-open", "--bind", "127.0.0.1:0", "--data-dir", str(data)]
    host = subprocess.Popen(
        [str(binary), "host", *flags], cwd=empty, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    deadline = threading.Timer(PATIENCE_S, host.kill)
    deadline.start()
    try:
        assert host.stdout is not None
        ready = json.loads(host.stdout.readline())
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(ready["page"], timeout=PATIENCE_S) as page:
            require(b"<canvas" in page.read(), "`host` serves the game")
        for who in ["invite", "owner_invite"]:
            joined = summary("bot", ready[who], "--duration", "1s")["joined"]
            require(joined == 1, f"a bot joins by the {who}")
        require(host.wait() == 0, "`host` ends when its owner leaves")
    finally:
        deadline.cancel()
        host.kill()
    require(not any(empty.iterdir()), "the folder is still empty")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "archive", nargs="?", type=Path, help="from archive.py [default: use `cargo install --git`]"
    )
    archive = parser.parse_args().archive
    with tempfile.TemporaryDirectory() as scratch:
        installed, empty = Path(scratch, "installed"), Path(scratch, "empty")
        empty.mkdir()
        binary = from_archive(archive, installed) if archive else from_git(installed)
        check(binary, empty, Path(scratch, "data"))


if __name__ == "__main__":
    main()
