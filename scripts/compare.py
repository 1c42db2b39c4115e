#!/usr/bin/env python3
"""Measures Tidehost beside bevy_replicon, Colyseus and bare quinn, and prints a table of ratios.

It needs Linux, nftables, iproute2, Node and matplotlib. docs/performance.md gives the method.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from measure import process
from measure.process import ROOT, Line, MeasureError, Process, note, whole
from measure.results import GOALS, LINKS, TITLES, Results, plot, table
from measure.tape import write_tape
from measure.trial import Trial

PEERS = ROOT / "scripts" / "peers"
COLYSEUS = PEERS / "colyseus"
# How much longer than a trial its tape and its fight last.
SPARE_TAPE_S = 2
SPARE_FIGHT_S = 0.3


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--workloads", nargs="+", choices=GOALS, default=list(GOALS))
    add("--contenders", nargs="+", choices=TITLES, default=list(TITLES))
    add("--links", nargs="+", choices=LINKS, default=list(LINKS), help="for Tidehost's bots")
    add("--rounds", type=whole(1), default=5, help="[default: 5]")
    add("--duration", type=whole(1), default=5, help="seconds measured in a trial [default: 5]")
    add("--warm-up", type=whole(1), default=2, help="seconds before those [default: 2]")
    add("--jit-warm-up", type=whole(1), default=6, help="the same for Colyseus [default: 6]")
    add("--seed", type=whole(0), default=1, help="of the land and the fight [default: 1]")
    add("--config", type=Path, help="take the land from this config, as `tidehost bench` does")
    add("--land", help="which land of the config, or of the built-in world")
    process.add_tidehost_option(parser)
    add("--peers-target", type=Path, help="a target folder with the peers built [default: build]")
    add("--plot", type=Path, default=Path("ratios.svg"), help="SVG or PNG [default: ratios.svg]")
    add("--raw", type=Path, help="also write every trial's figures here, as JSON")
    options = parser.parse_args()
    if options.plot.suffix.lower() not in (".svg", ".png"):
        parser.error("--plot must end in .svg or .png")
    for path in filter(None, (options.plot, options.raw)):
        if not path.parent.is_dir():
            parser.error(f"there is no folder {path.parent}")
    return options


def prepare(options: argparse.Namespace) -> None:
    """Builds and installs what is missing, and sets the options to where it is."""
    tools = ["unshare", "ip", "nft"] + ["node", "npm"] * ("colyseus" in options.contenders)
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing := missing + ["matplotlib"] * (not find_spec("matplotlib")):
        raise MeasureError(f"install {', '.join(missing)} first")
    options.tidehost = process.tidehost(options.tidehost)
    if not options.peers_target and {"replicon", "quinn"} & set(options.contenders):
        options.peers_target = PEERS / "target"
        build = ["cargo", "build", "--release", "--locked", "--target-dir", options.peers_target]
        subprocess.run(build, cwd=PEERS, check=True)
    if "colyseus" in options.contenders and not (COLYSEUS / "node_modules").exists():
        install = ["npm", "install", "--no-package-lock", "--ignore-scripts", "--silent"]
        subprocess.run(install, cwd=COLYSEUS, check=True)


def bench(options: argparse.Namespace, workload: str, seconds: float) -> list[str]:
    command = [str(options.tidehost), "bench", workload, "--json", f"--seed={options.seed}"]
    command += [f"--warm-up={options.warm_up}s", f"--duration={seconds * 1000:.0f}ms"]
    command += [f"--config={options.config.resolve()}"] if options.config else []
    return command + ([f"--land={options.land}"] if options.land else [])


def record(options: argparse.Namespace, workload: str, tape: Path) -> Line:
    """Plays the fight once with the proof on, writes its tape, and returns its summary."""
    seconds = max(options.warm_up, options.jit_warm_up) + options.duration + SPARE_TAPE_S
    trace = tape.with_suffix(".jsonl")
    with Process([*bench(options, workload, seconds), f"--trace={trace}"]) as fight:
        summary = fight.wait_for("summary", 2 * seconds + 60)
    with trace.open(encoding="utf-8") as lines, tape.open("wb") as out:
        write_tape(lines, out)
    return summary


def trial(options: argparse.Namespace, name: str, workload: str, fight: Line, tape: Path) -> Trial:
    swings_per_s = fight["strikes"] / fight["joined"] / fight["seconds"]
    job = {
        "tape": str(tape),
        "sessions": fight["sessions"],
        "clients": fight["clients"],
        "steps_per_swing": round(30 / swings_per_s),
    }
    clients, warm_up = None, options.warm_up
    if name in LINKS:
        server = bench(options, workload, options.duration + SPARE_FIGHT_S)
        server += ["--no-proof", *LINKS[name]]
    elif name == "colyseus":
        server = ["node", str(COLYSEUS / "server.js"), json.dumps(job)]
        clients, warm_up = ["node", str(COLYSEUS / "clients.js")], options.jit_warm_up
    else:
        clients = [str((options.peers_target / "release" / name).resolve(strict=True))]
        server = [*clients, json.dumps(job)]
    bodies = fight["clients"] + fight["enemies"]
    return Trial(server, clients, job, bodies, warm_up, options.duration)


def main() -> int:
    options = parse_options()
    prepare(options)
    results: Results = {workload: {} for workload in options.workloads}
    trials: dict[str, dict[str, Trial]] = {}
    faults: list[str] = []
    peers = [name for name in options.contenders if name != "tidehost"]
    links = options.links if "tidehost" in options.contenders else []
    with tempfile.TemporaryDirectory() as folder:
        for workload in results:
            note(f"recording {workload}")
            tape = Path(folder, f"{workload}.tape")
            fight = record(options, workload, tape)
            faults += [f"the recording of {workload}: {fault}" for fault in fight["unmet"]]
            trials[workload] = {
                name: trial(options, name, workload, fight, tape)
                for name in links + peers
                if name != "replicon" or fight["sessions"] == 1  # It has no rooms.
            }

        for number in range(options.rounds):
            for workload, entrants in trials.items():
                names = list(entrants)
                # Each round starts with another contender.
                for name in (names[(number + at) % len(names)] for at in range(len(names))):
                    figures = entrants[name].run()
                    results[workload].setdefault(name, []).append(figures)
                    which = f"round {number + 1}, {workload}, {name}"
                    faults += [f"{which}: {fault}" for fault in figures.faults]
                    note(
                        f"{which}: {figures.down_bytes_per_s:,.0f} B/s down, "
                        f"{figures.cpu_percent:.2f}% of a core, {figures.rss_mib:.1f} MiB"
                    )

    print(table(results))
    if options.raw:
        options.raw.write_text(json.dumps(results, default=asdict, indent=1), encoding="utf-8")
    plot(results, "mixed" if "mixed" in links else options.links[0], options.plot)
    for fault in faults:
        note(f"unsound: {fault}")
    return 1 if faults else 0


if __name__ == "__main__":
    process.run_main(main)
