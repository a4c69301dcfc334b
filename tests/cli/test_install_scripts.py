"""The scripts that install packages, on made-up systems whose package tools only print."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
TOOLS = {
    "dpkg-query": "exit 1",
    "sudo": 'exec "$@"',
    "apt-get": 'echo "apt-get $*"',
    "cmake": 'echo "cmake $*"; exit 1',
}


class Systems(unittest.TestCase):
    def setUp(self):
        # In the working directory, as TMPDIR may forbid programs.
        folder = tempfile.TemporaryDirectory(dir=Path.cwd())
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for tool, body in TOOLS.items():
            (self.folder / tool).write_text(f"#!/bin/sh\n{body}\n")
            (self.folder / tool).chmod(0o755)
            # Or the real tool would be found.
            self.assertTrue(os.access(self.folder / tool, os.X_OK))

    def run_on(self, system, script):
        release = self.folder / "os-release"
        release.write_text('PRETTY_NAME="Some Linux"\n' + system.replace(" ", "\n"))
        variables = {"PATH": f"{self.folder}:{os.environ['PATH']}", "OS_RELEASE": str(release)}
        return subprocess.run([SCRIPTS / script], env=variables, capture_output=True, text=True)

    def test_one_that_is_too_old_is_told_why_and_gets_nothing(self):
        for system in [
            'ID=ubuntu VERSION_ID="22.04"',
            'ID=ubuntu VERSION_ID="23.10"',
            'ID=debian VERSION_ID="11"',
            'ID=linuxmint VERSION_ID="21.3" UBUNTU_CODENAME=jammy',
        ]:
            for script in ("demo", "build", "test", "install-dependencies"):
                with self.subTest(system=system, script=script):
                    done = self.run_on(system, script)
                    self.assertEqual((done.returncode, done.stdout), (1, ""))
                    self.assertRegex(done.stderr, "Some Linux are too old.*\n.*RocksDB 7.8.3")

    def test_a_later_one_gets_a_boost_that_has_json(self):
        for system, package in {
            'ID=debian VERSION_ID="12" VERSION_CODENAME=bookworm': "libboost-json1.81-dev",
            'ID=linuxmint VERSION_ID="6" DEBIAN_CODENAME=bookworm': "libboost-json1.81-dev",
            'ID=debian VERSION_ID="13" VERSION_CODENAME=trixie': "libboost-json-dev",
            "ID=debian VERSION_CODENAME=sid": "libboost-json-dev",
            'ID=ubuntu VERSION_ID="24.04" UBUNTU_CODENAME=noble': "libboost-json-dev",
        }.items():
            with self.subTest(system):
                done = self.run_on(system, "install-dependencies")
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertRegex(done.stdout, f"apt-get install .* {package}")


if __name__ == "__main__":
    unittest.main()
