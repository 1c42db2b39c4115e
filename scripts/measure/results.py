"""The figures of all rounds, and their ratios as a table and as a plot."""

from pathlib import Path
from statistics import median

from measure.trial import Figures

TITLES = {
    "tidehost": "Tidehost",
    "replicon": "bevy_replicon",
    "colyseus": "Colyseus",
    "quinn": "bare quinn",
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
GOALS = {
    "party": {"down_bytes_per_s": 0.5, "cpu_less_sim_percent": 1, "rss_mib": 1},
    "horde": {"down_bytes_per_s": 0.2, "cpu_less_sim_percent": 0.5, "rss_mib": 0.5},
    "fleet": {"cpu_less_sim_percent": 0.5, "rss_mib": 0.25},
}

# By contender, then by round.
Rounds = dict[str, list[Figures]]
# By workload.
Results = dict[str, Rounds]


def ratios(rounds: Rounds, metric: str) -> list[float]:
    """Tidehost against the best peer of the same round. Empty if either side did not run."""
    peers = [rounds[peer] for peer in PEERS if peer in rounds]
    if "tidehost" not in rounds or not peers:
        return []
    return [
        getattr(ours, metric) / min(getattr(figures, metric) for figures in theirs)
        for ours, *theirs in zip(rounds["tidehost"], *peers, strict=True)
    ]


def table(results: Results) -> str:
    names = [name for name in TITLES if any(name in rounds for rounds in results.values())]
    rows = [
        ["workload", "figure", *(TITLES[name] for name in names), "ratio", "range", "goal"],
        ["---", "---", *["---:"] * (len(names) + 3)],
    ]
    for workload, rounds in results.items():
        for metric, (title, style) in METRICS.items():
            row = [f"`{workload}`", title]
            for name in names:
                values = [getattr(figures, metric) for figures in rounds.get(name, [])]
                row.append(format(median(values), style) if values else "")
            if found := ratios(rounds, metric):
                row += [f"**{median(found):.2f}**", f"{min(found):.2f} to {max(found):.2f}"]
            else:
                row += ["", ""]
            rows.append([*row, str(GOALS[workload].get(metric, ""))])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot(results: Results, path: Path) -> None:
    """A bar for each median ratio, with its range and its goal. The suffix picks the format."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2 + 2.8 * len(results), 2.9), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (workload, rounds) in zip(panels, results.items(), strict=True):
        for row, metric in enumerate(METRICS):
            if found := ratios(rounds, metric):
                middle = median(found)
                reach = [[middle - min(found)], [max(found) - middle]]
                bar = panel.barh(row, middle, 0.6, xerr=reach, color="#5b9bc8", capsize=3)
                panel.bar_label(bar, fmt="%.2f", padding=4, bbox={"color": "white", "pad": 0.5})
            if goal := GOALS[workload].get(metric):
                panel.plot(goal, row - 0.42, "v", color="#d9622b", markersize=5)
        panel.axvline(1, color="grey", linestyle="--", linewidth=1)
        panel.set_title(workload)
        panel.margins(x=0.2)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(METRICS)), [title for title, _ in METRICS.values()])
    panels[0].invert_yaxis()
    caption = "Tidehost ÷ the best peer, median and range; lower is better. ▼ marks a goal."
    figure.supxlabel(caption, fontsize="medium")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "tidehost"}):
        figure.savefig(path, dpi=130)
