"""The page of `regiondb simulate --report`, as Chromium lays it out. CHROMIUM may name another."""

import html
import json
import os
import re
import statistics
import subprocess
import unittest
from pathlib import Path

from simulation import APPENDING, SimulationTest

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
    # Chromium's sandbox does not start as root.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Page(SimulationTest):
    def inspect(self, script, width):
        """Checks what must hold of every page, and returns what the script saw."""
        inspector = (Path(__file__).parent / script).read_text()
        copy = self.folder / "inspected.html"
        copy.write_text(f"{self.report.read_text('utf-8')}<script>{inspector}</script>", "utf-8")
        dom = subprocess.run(
            [os.environ.get("CHROMIUM", "chromium"), *FLAGS, f"--window-size={width},900",
             f"--user-data-dir={self.folder / 'profile'}", "--dump-dom", copy.as_uri()],
            capture_output=True, encoding="utf-8", check=True,
        ).stdout
        page = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
        self.assertEqual((page["scripts"], page["references"]), (0, 0))
        self.assertFalse(page["scrollsSideways"])
        return page

    def open_report(self, width=1200):
        page = self.inspect("inspect_page.js", width)
        self.assertEqual(list(page["charts"]),
                         ["key-space", "write-latency", "lookup-latency", "bytes", "seeks"])
        for name, chart in page["charts"].items():
            self.assertGreater(chart["width"], 300, name)
            self.assertEqual(chart["cutOff"] + chart["crowded"], [], name)
        return page

    def test_it_draws_the_run_in_a_wide_and_a_narrow_window(self):
        figures = self.figures("--report report.html")
        self.open_report(width=520)
        page = self.open_report()
        self.assertEqual(page["tiles"]["Splits"], str(figures["splits"]["count"]))
        self.assertEqual(page["tiles"]["Merges"], str(figures["merges"]["count"]))
        latency = {"line main", "line accent", "mark split", "mark merge"}
        for name, styles in {
            "key-space": {"boundary", "dot split", "dot merge"},
            "write-latency": latency,
            "lookup-latency": latency,
            "bytes": {"area main", "area accent"},
            "seeks": {"line main", "line accent"},
        }.items():
            self.assertLessEqual(styles, set(page["charts"][name]["drawn"]), name)

    def test_it_shows_the_hot_last_region_and_that_salt_removes_it(self):
        self.simulate(APPENDING + " --report report.html")
        plain = self.open_report()
        self.assertEqual(plain["headline"], "The last region runs hot")
        self.assertGreaterEqual(statistics.median(plain["topEdge"]), 6)

        self.simulate(APPENDING + " --salt 8 --report report.html")
        salted = self.open_report()
        self.assertEqual(salted["headline"], "No region runs hot")
        self.assertLessEqual(max(salted["topEdge"]), 5)

    def test_four_runs_with_long_and_hostile_names(self):
        table = "</h3><script>alert(1)</script><img src=x>&amp" + "W" * 300
        names = ["<b>bold", "W" * 200, "plain"]
        setup = f'CREATE TABLE "{table}" (id INTEGER PRIMARY KEY, v INTEGER);' + "".join(
            f'CREATE LOCAL INDEX "{name}" ON "{table}" (v);' for name in names
        )
        trace = [f'UPSERT INTO "{table}" VALUES ({n}, {n})' for n in range(300)]
        trace += [f'SELECT id FROM "{table}" WHERE v = 7', 'SELECT "<script>"']
        options = self.own_workload(setup, trace) + f"--vary 'without-index=-,{','.join(names)}'"
        self.simulate(options + " --report report.html")
        for width in [1200, 400]:
            page = self.inspect("inspect_study.js", width)
            self.assertEqual(page["cutOff"], [])
            self.assertEqual(page["barsInEachPicture"], [4])
            self.assertGreater(page["narrowestBar"], 40)
            self.assertIn(f"<b>bold on {table}", page["titles"])
            self.assertIn("line 302: no column named <script>", page["sentences"][0])

    def test_an_option_stays_text(self):
        option = "rocksdb=db_host_id=</code><script>'&amp"
        figures = self.figures(f'--operations 9 --set "{option}" --report report.html')
        self.assertIn("<script>", figures["command"])
        self.assertEqual(self.open_report()["command"], figures["command"])


if __name__ == "__main__":
    unittest.main()
