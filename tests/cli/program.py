"""Runs the program that REGIONDB names, as a user would."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DEFAULT = Path(__file__).resolve().parents[2] / "build/release/regiondb"
PROGRAM = os.path.abspath(os.environ.get("REGIONDB", DEFAULT))
PATIENCE_SECONDS = 60


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def run(*words, feed=b"", **options):
    """The ended process, with its output as text whose line ends are untouched."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run(
        [PROGRAM, *words], input=as_bytes(feed), timeout=PATIENCE_SECONDS, **options
    )
    done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
    return done


class ProgramTest(unittest.TestCase):
    """Each test has a folder of its own, in which the program runs, and the store `db` there."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        (self.folder / name).write_bytes(as_bytes(contents))
        return name

    def expect(self, status, *words, **options):
        done = run(*words, cwd=self.folder, **options)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout[:2000]}\n{done.stderr}")
        return done

    def succeeds(self, *words, **options):
        return self.expect(0, *words, **options).stdout

    def fails(self, *words, saying, status=1, **options):
        done = self.expect(status, *words, **options)
        for part in [saying] if isinstance(saying, str) else saying:
            self.assertIn(part, done.stderr)
        return done

    def sql(self, statements, *words):
        """The rows of the last statement."""
        lines = self.succeeds("sql", "db", "--format", "json", *words, feed=statements)
        return json.loads(lines.split("\n")[-2]).get("rows")

    def rows(self, table="t"):
        return self.sql(f"SELECT * FROM {table}")

    def fill(self, count):
        """Makes table t (id, text), whose rows are about 100 bytes each."""
        lines = "".join(f"{i},{i:x>100}\n" for i in range(count))
        self.succeeds("import", "db", "t", "-", "--key", "id", feed="id,text\n" + lines)

    def start(self, *words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([PROGRAM, *words], cwd=self.folder, **{**pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def serve(self, store="db", *words):
        """Serves a store that exists, and returns the server once it listens."""
        server = self.start("serve", store, *words)
        self.assertIn(b"serving", server.stderr.readline())
        return server
