#!/usr/bin/env python3
"""Makes this platform's release archive, and prints its path."""

import argparse
import hashlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The image's files are left out, since it is built from the source.
CARRIED = [
    "CHANGELOG.md",
    "README.md",
    "config/defaults",
    "config/examples",
    "config/tactics.toml",
    "docker/agones",
    "docker/tidehost.service",
    "docs",
]
COMPLETIONS = {
    "bash": "tidehost.bash",
    "fish": "tidehost.fish",
    "powershell": "_tidehost.ps1",
    "zsh": "_tidehost",
}


def output(*command: str | Path) -> str:
    """What a command that succeeds prints."""
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def build() -> Path:
    """The release binary, wherever Cargo puts it."""
    flags = ["--release", "--locked", "--package=tidehost"]
    lines = output("cargo", "build", *flags, "--message-format=json-render-diagnostics")
    built = (json.loads(line).get("executable") for line in lines.splitlines())
    return Path(next(filter(None, built)))


def lay_out(binary: Path, folder: Path) -> None:
    """Only files that Git tracks are carried, so that nobody's keys or notes go along."""
    (folder / "completions").mkdir(parents=True)
    shutil.copy(binary, folder)
    for shell, name in COMPLETIONS.items():
        script = output(binary, "completions", shell)
        (folder / "completions" / name).write_bytes(script.encode())
    for name in filter(None, output("git", "ls-files", "-z", *CARRIED).split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to put it and its SHA-256")
    folder = parser.parse_args().folder.resolve()

    binary = build()
    version = output(binary, "--version").split()[-1]
    platform = output("rustc", "--print", "host-tuple").strip()
    name = f"tidehost-{version}-{platform}"
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(binary, Path(scratch, name))
        kind = "zip" if "windows" in platform else "gztar"
        archive = Path(shutil.make_archive(str(folder / name), kind, scratch, name))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    print(archive)


if __name__ == "__main__":
    main()
