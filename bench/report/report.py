"""Turns the JSON files in a folder into tables.md and plots beside them."""

import argparse
from pathlib import Path

from plots import plot_amplification, plot_rates
from results import read_results
from tables import all_tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    parts = read_results(folder)
    (folder / "tables.md").write_text(all_tables(parts), encoding="utf-8")
    if "amplification" in parts:
        plot_amplification(parts["amplification"], folder / "amplification.svg")
    for name, unit in [("writes", "rows a second"), ("reads", "calls a second")]:
        if name in parts:
            plot_rates(parts[name], unit, folder / f"{name}.svg")
    print(f"The tables and plots are in {folder}.")


if __name__ == "__main__":
    main()
