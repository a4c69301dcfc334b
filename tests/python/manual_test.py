"""Runs the `python` blocks of each page of the manual, as one program."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Manual(unittest.TestCase):
    def test_python_examples_run(self):
        programs = {
            page.name: "".join(re.findall(r"^```python\n(.*?)^```$", page.read_text(), re.M | re.S))
            for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        }
        self.assertTrue(programs["python.md"])
        for name, program in programs.items():
            if program:
                with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                    subprocess.run([sys.executable, "-Bc", program], cwd=folder, check=True)
