"""One contender on one workload, in a network namespace of its own, counted from outside."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path

from measure.process import Line, MeasureError, Process, run_main, threads

# A peer's clients are counted five times a second, so this leaves room for the edges.
LEAST_UPDATES_PER_S = 27
LEAST_SHARE_OF_BODIES = 0.95


@dataclass
class Trial:
    server: list[str]
    # A peer's clients, who take `job` with the server's address. Tidehost starts its own.
    clients: list[str] | None
    job: Line
    bodies: int
    warm_up_s: float
    duration_s: float

    def run(self) -> "Figures":
        unshare = ["unshare", "--net"] + ["--map-root-user"] * (os.geteuid() != 0)
        inside = subprocess.run(
            [*unshare, sys.executable, "-m", "measure.trial", json.dumps(asdict(self))],
            cwd=Path(__file__).parents[1],
            stdout=subprocess.PIPE,
            check=False,
        )
        if inside.returncode:
            raise MeasureError(f"the trial of {Path(self.server[0]).name} failed")
        return Figures(**json.loads(inside.stdout))


@dataclass
class Figures:
    """Traffic is for one client, with IP headers. CPU is in percent of one core."""

    down_bytes_per_s: float
    up_bytes_per_s: float
    down_packets_per_s: float
    up_packets_per_s: float
    cpu_percent: float
    cpu_less_sim_percent: float
    rss_mib: float
    # Why the figures may not be fair.
    faults: list[str] = field(default_factory=list)


def nft(*args: str) -> str:
    return subprocess.run(["nft", *args], stdout=subprocess.PIPE, text=True, check=True).stdout


def count_traffic(port: int) -> None:
    nft(
        "table ip trial { counter up {}; counter down {}; chain input {"
        " type filter hook input priority 0;"
        f" th dport {port} counter name up; th sport {port} counter name down; }}; }}"
    )


def read_counters(pid: int) -> dict[str, float]:
    counts: dict[str, float] = {}
    for item in json.loads(nft("--json", "list counters"))["nftables"]:
        if counter := item.get("counter"):
            counts |= {f"{counter['name']}_{unit}": counter[unit] for unit in ("bytes", "packets")}
    cpu_ns = sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads(pid))
    return counts | {"cpu_s": cpu_ns / 1e9, "s": time.monotonic()}


def rss_mib(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def shortfalls(first: Line, last: Line, bodies: int) -> list[str]:
    """What a peer's clients missed between two tallies. A peer that sends less looks cheaper."""
    seconds = last["seconds"] - first["seconds"]
    updates = min(b - a for a, b in zip(first["updates"], last["updates"], strict=True))
    faults = []
    if updates <= LEAST_UPDATES_PER_S * seconds:
        faults.append(f"a client had {updates} updates in {seconds:.1f} s")
    if last["bodies"] is not None and last["bodies"] < LEAST_SHARE_OF_BODIES * bodies:
        faults.append(f"a client held {last['bodies']} of {bodies} bodies")
    return faults


def measure(trial: Trial) -> Figures:
    # With no segmentation offload, each packet is counted as a real link would carry it.
    subprocess.run(
        ["ip", "link", "set", "lo", "up", "mtu", "1500", "gso_max_segs", "1"], check=True
    )
    with ExitStack() as running:
        server = running.enter_context(Process(trial.server))
        ready = server.wait_for("ready")
        pid = ready["host_pid"]
        count_traffic(int(ready["addr"].rpartition(":")[2]))
        if trial.clients:
            job = json.dumps(trial.job | {"server": ready["addr"]})
            clients = running.enter_context(Process([*trial.clients, job]))
        server.wait_for("playing")
        time.sleep(trial.warm_up_s)

        if trial.clients:
            clients.wait_for("tally")
            first_tally = clients.latest["tally"]
        before = read_counters(pid)
        time.sleep(trial.duration_s)
        after, memory = read_counters(pid), rss_mib(pid)

        if trial.clients:
            sim_percent, faults = 0, shortfalls(first_tally, clients.latest["tally"], trial.bodies)
        else:
            summary = server.wait_for("summary")
            sim_percent, faults = summary["sim_cpu_percent"], summary["unmet"]

    per_s = {name: (after[name] - before[name]) / (after["s"] - before["s"]) for name in after}
    count = trial.job["sessions"] * trial.job["clients"]
    return Figures(
        down_bytes_per_s=per_s["down_bytes"] / count,
        up_bytes_per_s=per_s["up_bytes"] / count,
        down_packets_per_s=per_s["down_packets"] / count,
        up_packets_per_s=per_s["up_packets"] / count,
        cpu_percent=100 * per_s["cpu_s"],
        cpu_less_sim_percent=100 * per_s["cpu_s"] - sim_percent,
        rss_mib=memory,
        faults=faults,
    )


def main() -> int:
    """The part of `Trial.run` that is inside the namespace."""
    print(json.dumps(asdict(measure(Trial(**json.loads(sys.argv[1]))))))
    return 0


if __name__ == "__main__":
    run_main(main)
