"""The figures of all rounds, and their ratios as a table and as a plot."""

from itertools import product
from pathlib import Path
from statistics import median

from measure.trial import Figures

TITLES = {
    "tidehost": "Tidehost",
    "replicon": "bevy_replicon",
    "colyseus": "Colyseus",
    "quinn": "bare quinn",
}
# The flags of each link that Tidehost is measured on. The peers always have a perfect one.
LINKS = {
    "clean": [],
    "far": ["--rtt=260ms"],
    "mixed": ["--rtt=20ms,80ms,140ms,250ms", "--jitter=10ms", "--loss=1%"],
    "bad": ["--rtt=140ms", "--jitter=20ms", "--loss=5%"],
}
PEERS = ("replicon", "colyseus")
# The title of each figure, and how it is written.
METRICS = {
    "down_bytes_per_s": ("B/s down per client", ",.0f"),
    "up_bytes_per_s": ("B/s up per client", ",.0f"),
    "cpu_less_sim_percent": ("% of a core, less the sim", ".2f"),
    "cpu_percent": ("% of a core, whole", ".2f"),
    "rss_mib": ("MiB", ".1f"),
}
# For the clean, mixed and bad links, as far as each has one. The far link is a clean one.
GOALS: dict[str, dict[str, tuple[float, ...]]] = {
    "party": {
        "down_bytes_per_s": (0.4, 0.45, 0.55),
        "up_bytes_per_s": (1, 1),
        "cpu_less_sim_percent": (1, 1),
        "rss_mib": (1,),
    },
    "horde": {
        "down_bytes_per_s": (0.15, 0.2, 0.3),
        "up_bytes_per_s": (1, 1),
        "cpu_less_sim_percent": (0.4, 0.5),
        "rss_mib": (0.45,),
    },
    "fleet": {"up_bytes_per_s": (1, 1), "cpu_less_sim_percent": (0.5, 0.5), "rss_mib": (0.15,)},
}

# By peer, or by link for Tidehost, and then by round.
Rounds = dict[str, list[Figures]]
# By workload.
Results = dict[str, Rounds]


def goal(workload: str, metric: str, link: str) -> float | None:
    goals = dict(zip(("clean", "mixed", "bad"), GOALS[workload].get(metric, ()), strict=False))
    return goals.get("clean" if link == "far" else link)


def ratios(rounds: Rounds, metric: str, link: str = "clean") -> list[float]:
    """Tidehost against the best peer of the same round. Empty if either side did not run."""
    peers = [rounds[peer] for peer in PEERS if peer in rounds]
    if link not in rounds or not peers:
        return []
    return [
        getattr(ours, metric) / min(getattr(figures, metric) for figures in theirs)
        for ours, *theirs in zip(rounds[link], *peers, strict=True)
    ]


def table(results: Results) -> str:
    """A row for each figure on the clean and mixed links, and on any other with a goal for it."""
    peers = [name for name in TITLES if any(name in rounds for rounds in results.values())]
    titles = [TITLES[name] for name in ["tidehost", *peers]]
    rows = [
        ["workload", "figure", "link", *titles, "ratio", "range", "goal"],
        ["---"] * 3 + ["---:"] * (len(titles) + 3),
    ]
    for (workload, rounds), (metric, (title, style)), link in product(
        results.items(), METRICS.items(), LINKS
    ):
        target = goal(workload, metric, link)
        if link not in rounds or (target is None and link not in ("clean", "mixed")):
            continue
        row = [f"`{workload}`", title, link]
        for name in [link, *peers]:
            values = [getattr(figures, metric) for figures in rounds.get(name, [])]
            row.append(format(median(values), style) if values else "")
        if found := ratios(rounds, metric, link):
            row += [f"**{median(found):.2f}**", f"{min(found):.2f} to {max(found):.2f}"]
        else:
            row += ["", ""]
        is_missed = bool(found and target and round(median(found), 2) > target)
        rows.append([*row, f"{target or ''}{', missed' * is_missed}"])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot(results: Results, link: str, path: Path) -> None:
    """A bar for each median ratio, with its range and its goal. The suffix picks the format."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2 + 2.8 * len(results), 2.9), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (workload, rounds) in zip(panels, results.items(), strict=True):
        for row, metric in enumerate(METRICS):
            if found := ratios(rounds, metric, link):
                middle = median(found)
                reach = [[middle - min(found)], [max(found) - middle]]
                bar = panel.barh(row, middle, 0.6, xerr=reach, color="#5b9bc8", capsize=3)
                panel.bar_label(bar, fmt="%.2f", padding=4, bbox={"color": "white", "pad": 0.5})
            if target := goal(workload, metric, link):
                panel.plot(target, row - 0.42, "v", color="#d9622b", markersize=5)
        panel.axvline(1, color="grey", linestyle="--", linewidth=1)
        panel.set_title(workload)
        panel.margins(x=0.2)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(METRICS)), [title for title, _ in METRICS.values()])
    panels[0].invert_yaxis()
    caption = f"Tidehost on the {link} link ÷ the best peer; lower is better. ▼ marks a goal."
    figure.supxlabel(caption, fontsize="medium")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "tidehost"}):
        figure.savefig(path, dpi=130)
