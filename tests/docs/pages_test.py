"""Runs the manual's examples: a page's `sql` blocks on one store, its `sh` blocks in one folder."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from blocks import blocks

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
PROGRAM = Path(os.environ["REGIONDB"])
# Not a lambda's [](...) or [&](...).
LINK = re.compile(r"(?<![\[&])\]\((?!https?:)([^)#]+)")


class Pages(unittest.TestCase):
    def run_blocks(self, language, command):
        scripts = {page: "".join(blocks(page, language)) for page in PAGES}
        self.assertTrue(any(scripts.values()))
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        for page, script in scripts.items():
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                done = subprocess.run(
                    [*command, script], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                    capture_output=True, encoding="utf-8",
                )
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_sql_examples_run(self):
        self.run_blocks("sql", [PROGRAM, "sql", "store", "-c"])

    def test_shell_examples_run(self):
        self.run_blocks("sh", ["bash", "-euo", "pipefail", "-c"])

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self):
        linked = {page: LINK.findall(page.read_text("utf-8")) for page in PAGES}
        for page, targets in linked.items():
            for target in targets:
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
        for page in PAGES[1:]:
            self.assertIn(f"docs/{page.name}", linked[README])


if __name__ == "__main__":
    unittest.main()
