"""Compares the time spent writing in pairs of result files: an earlier release's, then ours."""

import argparse
import json
import statistics
from pathlib import Path


def writing_seconds(file: Path) -> dict[str, float]:
    """By case. Release 1 has no such counter, and its time is that alone."""
    runs = json.loads(file.read_text())["benchmarks"]
    return {run["name"].split("/")[1]: run.get("writing_seconds", run["real_time"]) for run in runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    runs = [writing_seconds(file) for file in parser.parse_args().files]
    for case in runs[0]:
        speeds = [old[case] / new[case] for old, new in zip(runs[::2], runs[1::2], strict=True)]
        median = statistics.median(speeds)
        print(f"{case}: {median:.2f} of its speed, from {min(speeds):.2f} to {max(speeds):.2f}")


if __name__ == "__main__":
    main()
