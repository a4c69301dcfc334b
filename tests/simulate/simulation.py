"""Runs `regiondb simulate`, which the variable REGIONDB names, at a small scale."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

SMALL = {"--operations": "2000", "--row-bytes": "1KB", "--region-bytes": "64KB"}
# Inserts alone, into many regions. Each phase ends with a wait for splits, so a slow machine
# gives the same picture as a quick one.
APPENDING = "--keys time-ordered --region-bytes 32KB --indexes 1" + " --mix 1:0:0:0" * 10


class SimulationTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.folder = Path(directory.name)
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        self.report = self.folder / "report.html"

    def start(self, options, **popen_options):
        words = shlex.split(options)
        for option, value in SMALL.items():
            if option not in words and "--trace" not in words:
                words += [option, value]
        process = subprocess.Popen(
            [os.environ["REGIONDB"], "simulate", *words],
            cwd=self.folder,
            env={**os.environ, "TMPDIR": str(self.scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **popen_options,
        )
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status):
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, errors)
        self.assertEqual(list(self.scratch.iterdir()), [], "the temporary store was left behind")
        return output, errors

    def simulate(self, options="", status=0):
        return self.finish(self.start(options), status)

    def figures(self, options=""):
        output, errors = self.simulate(options + " --format json")
        self.assertEqual(errors, "")
        return json.loads(output)

    def own_workload(self, setup, trace):
        """Writes both files, and returns the options that name them."""
        (self.folder / "setup.sql").write_text(setup, "utf-8")
        (self.folder / "trace.sql").write_text("".join(f"{line};\n" for line in trace), "utf-8")
        return "--setup setup.sql --trace trace.sql "
