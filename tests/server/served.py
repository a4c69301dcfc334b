"""Starts `regiondb serve` on a store of the test's own."""

import contextlib
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import psycopg

DEFAULT = Path(__file__).resolve().parents[2] / "build/release/regiondb"
PROGRAM = os.path.abspath(os.environ.get("REGIONDB", DEFAULT))
PATIENCE_SECONDS = 60
# SASLprep turns the ligature into two letters.
PASSWORD = "open ﬁle sésame"
EVERY_TYPE = """CREATE TABLE every (id BIGINT PRIMARY KEY, b BOOLEAN, i INTEGER, f DOUBLE,
    n DECIMAL(38,10), d DATE, t TIMESTAMP, s VARCHAR(20), x VARBINARY(8))"""
# It ends only if it is cancelled.
ENDLESS = "SELECT SUM(a.id + b.id + c.id + d.id) FROM t a, t b, t c, t d"

for name in [name for name in os.environ if name.startswith("PG")]:
    del os.environ[name]


class ServedTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.store = self.folder / "db"

    @property
    def socket_path(self):
        return self.store / ".s.PGSQL.5432"

    def serve(self, *words):
        self.server = subprocess.Popen(
            [PROGRAM, "serve", self.store, *words], stderr=subprocess.PIPE, encoding="utf-8"
        )
        self.addCleanup(self.stop, self.server)
        line = self.server.stderr.readline()
        self.assertTrue(line.startswith("serving"), line)
        return line

    def serve_tcp(self, *words):
        (self.folder / "password").write_text(PASSWORD + "\n", "utf-8")
        line = self.serve(
            "--listen", "127.0.0.1:0", "--password-file", self.folder / "password", *words
        )
        self.port = int(line.rsplit(":", 1)[1])

    def stop(self, server):
        if server.returncode is None:
            server.terminate()
            try:
                _, errors = server.communicate(timeout=PATIENCE_SECONDS)
            finally:
                server.kill()
            self.assertEqual((server.returncode, errors), (0, ""))
        server.stderr.close()

    def program(self, *words):
        return subprocess.run(
            [PROGRAM, *words], capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS
        )

    def connect(self, **options):
        options = {"host": str(self.store), "port": 5432, "autocommit": True, **options}
        connection = psycopg.connect(user="tester", **options)
        self.addCleanup(connection.close)
        return connection

    def connect_tcp(self, password=PASSWORD, **options):
        return self.connect(host="127.0.0.1", port=self.port, password=password, **options)

    def fill(self, count=1000):
        """Makes t, where each of ten kinds has a tenth of the rows, and returns the connection."""
        db = self.connect()
        db.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, kind INTEGER)")
        db.execute("CREATE LOCAL INDEX by_kind ON t (kind)")
        db.execute("INSERT INTO t VALUES " + ",".join(f"({i},{i % 10})" for i in range(count)))
        return db

    @contextlib.contextmanager
    def splitting(self):
        """Splits t nine times meanwhile. Gives a function that says if that is still going on."""
        db = self.connect()

        def split():
            for point in range(100, 1000, 100):
                db.execute(f"ALTER TABLE t SPLIT AT ({point})")

        thread = threading.Thread(target=split)
        thread.start()
        try:
            yield thread.is_alive
        finally:
            thread.join()
        self.assertEqual(db.execute("SHOW REGIONS ON t").rowcount, 10)

    @contextlib.contextmanager
    def refused(self, sqlstate, saying=""):
        with self.assertRaises(psycopg.Error) as caught:
            yield
        self.assertEqual(caught.exception.sqlstate, sqlstate, caught.exception)
        self.assertIn(saying, str(caught.exception))
