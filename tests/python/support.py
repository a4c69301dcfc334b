import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

import regiondb

# It would take days.
ENDLESS = "SELECT COUNT(*) FROM t a, t b, t c, t d WHERE a.k + b.k + c.k + d.k < 0"


class StoreTest(unittest.TestCase):
    """Has a store with an empty table t."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "store"
        self.db = self.connect(sync=False)
        self.db.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT)")

    def connect(self, **options):
        db = regiondb.connect(self.path, **options)
        self.addCleanup(db.close)
        return db

    def fill(self, count):
        with self.db:
            self.db.executemany("INSERT INTO t VALUES (?, 0)", ((k,) for k in range(count)))

    def committed(self, sql="SELECT COUNT(*) FROM t"):
        db = regiondb.connect(self.path)
        [(value,)] = db.execute(sql)
        db.close()
        return value

    def start(self, program):
        """Hands the store over to another Python, which has it as db."""
        self.db.close()
        opening = f"import os, sys, regiondb\ndb = regiondb.connect({str(self.path)!r})\n"
        child = subprocess.Popen(
            [sys.executable, "-uBc", opening + textwrap.dedent(program)],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        )
        self.enterContext(child)
        self.addCleanup(child.kill)
        return child

    def assert_ends(self, child, output):
        self.assertEqual((child.stdout.read(), child.wait()), (output, 0))
