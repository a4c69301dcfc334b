"""The results as pictures."""

from pathlib import Path

from matplotlib import rcParams  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

from results import Part
from tables import number

CAUSES = {
    "rows_log": ("rows: log", "#c6dbef"),
    "rows_flush": ("rows: flush", "#6baed6"),
    "rows_compaction": ("rows: compaction", "#2171b5"),
    "entries_log": ("entries: log", "#fdd0a2"),
    "entries_flush": ("entries: flush", "#fd8d3c"),
    "entries_compaction": ("entries: compaction", "#d94801"),
}

# The same results give the same file, with its text as text.
rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "regiondb"})
rcParams.update({"axes.spines.top": False, "axes.spines.right": False})


def save(figure: Figure, file: Path) -> None:
    figure.savefig(file, metadata={"Date": None})


def plot_amplification(part: Part, file: Path) -> None:
    cases = {int(name.split()[0]): case for name, case in part.items() if name.endswith("indexes")}
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    causes, styles = figure.subplots(1, 2, sharey=True)

    local = {count: case["local"] for count, case in cases.items() if "local" in case}
    tops = [0.0] * len(local)
    for counter, (label, color) in CAUSES.items():
        heights = [result[counter] for result in local.values()]
        causes.bar(list(local), heights, bottom=tops, label=label, color=color)
        tops = [top + height for top, height in zip(tops, heights)]
    causes.set(title="Local indexes, by cause", ylabel="bytes written for a byte of row")

    for style, marker in [("local", "o"), ("global", "x"), ("covering", "s"), ("expression", "+")]:
        points = {count: case[style]["written"] for count, case in cases.items() if style in case}
        styles.plot(list(points), list(points.values()), marker=marker, label=style)
    styles.set(title="All causes, by kind of index")

    for axes in (causes, styles):
        axes.set(xlabel="indexes", xticks=list(cases))
        axes.legend(frameon=False, loc="upper left")
    save(figure, file)


def plot_rates(part: Part, unit: str, file: Path) -> None:
    """A panel for each case, and a bar for each engine."""
    bar_counts = [len(case) + 2 for case in part.values()]
    figure = Figure(figsize=(8, 0.6 + 0.24 * sum(bar_counts)), layout="constrained")
    panels = figure.subplots(len(part), squeeze=False, height_ratios=bar_counts)
    for (axes,), (work, case) in zip(panels, part.items()):
        rates = [result["rate"] for result in case.values()]
        colors = ["#2171b5" if engine.startswith("regiondb") else "#bdbdbd" for engine in case]
        bars = axes.barh(list(case), rates, color=colors)
        axes.bar_label(bars, [number(rate) for rate in rates], padding=3)
        axes.set(title=f"{work}: {unit}", xticks=[], xlim=(0, 1.15 * max(rates)))
        axes.invert_yaxis()
    save(figure, file)
