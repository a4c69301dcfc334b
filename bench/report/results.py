"""Reads Google Benchmark's JSON files, whose results are named "part/case/engine"."""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path


@dataclass
class Result:
    """The repetitions of one benchmark."""

    runs: list[dict[str, float]] = field(default_factory=list)

    def __contains__(self, counter: str) -> bool:
        return counter in self.runs[0]

    def __getitem__(self, counter: str) -> float:
        """The median."""
        return statistics.median(run[counter] for run in self.runs)

    def spread(self, counter: str) -> float:
        """Half the distance from the least to the greatest, as a share of the median."""
        values = [run[counter] for run in self.runs]
        return (max(values) - min(values)) / 2 / self[counter]


Case = dict[str, Result]
Part = dict[str, Case]


def read_results(folder: Path) -> dict[str, Part]:
    """By part, case and engine, each in the order in which the program lists them."""
    runs = []
    for file in sorted(folder.glob("*.json")):
        # A filter that matches nothing leaves the file empty.
        if text := file.read_text():
            runs += sorted(json.loads(text)["benchmarks"], key=itemgetter("family_index"))
    parts: dict[str, Part] = defaultdict(dict)
    for run in runs:
        if run["run_type"] == "iteration":
            part, case, engine = run["run_name"].split("/")[:3]
            parts[part].setdefault(case, {}).setdefault(engine, Result()).runs.append(run)
    return parts
