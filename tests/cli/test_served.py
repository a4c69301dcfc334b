"""The commands on a store that another process serves."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest

from program import PATIENCE_SECONDS, PROGRAM, ProgramTest, run

SHOP = """
CREATE TABLE t (id BIGINT PRIMARY KEY, city VARCHAR(5) NOT NULL, n INTEGER, CHECK (n < 100))
  CHANGE_FEED=true;
CREATE LOCAL INDEX by_city ON t (UPPER(city) DESC) INCLUDE (n) WHERE n > 0;
INSERT INTO t VALUES (1, 'Oslo', 1), (2, '東京', 1), (3, '', NULL);
CREATE TABLE kinds (id INTEGER PRIMARY KEY, b BOOLEAN DEFAULT TRUE, i BIGINT, d DOUBLE,
  m DECIMAL(38,10), day DATE, moment TIMESTAMP, s VARCHAR, raw VARBINARY) CHANGE_FEED=true;
INSERT INTO kinds VALUES
  (-1, FALSE, -9223372036854775807, CAST('NaN' AS DOUBLE),
   -9999999999999999999999999999.9999999999, DATE '0001-01-01',
   TIMESTAMP '9999-12-31 23:59:59.999999', 'a\0b,"\n', X'00ff'),
  (2, NULL, NULL, -1e-300, 1.5, NULL, NULL, '=1', X'');
CREATE TABLE rented (tenant VARCHAR NOT NULL, id BIGINT NOT NULL, v VARCHAR,
  CONSTRAINT pk PRIMARY KEY (tenant, id)) MULTI_TENANT=true;
INSERT INTO rented VALUES ('a \\ b', 1, 'mine'), ('other', 1, 'theirs');
CREATE TABLE keyless (a INTEGER, b VARCHAR);
"""
TENANT = ("--tenant", "a \\ b")


class SameAsClosed(ProgramTest):
    """Two folders hold copies of one store, and one of those is served."""

    def setUp(self):
        super().setUp()
        self.places = [self.folder / "closed", self.folder / "served"]
        self.succeeds("sql", "closed/db", feed=SHOP)
        shutil.copytree(*self.places)
        self.serve("served/db")

    def same(self, status, command, *words, feed=b""):
        closed, served = (run(command, "db", *words, feed=feed, cwd=at) for at in self.places)
        self.assertEqual(closed.returncode, status, closed.stderr)
        self.assertEqual(served.stderr, closed.stderr)
        self.assertTrue(served.stdout == closed.stdout, (served.stdout[:999], closed.stdout[:999]))
        self.assertEqual(served.returncode, status)
        return served

    def test_every_type_error_and_notice_in_every_format(self):
        script = b"""
            SELECT * FROM kinds; SELECT NULL, 1 AS n, 2 AS n; SELECT * FROM t WHERE id < 0;
            UPDATE t SET n = n + 1; COMMIT; EXPLAIN SELECT * FROM t WHERE id = 1;
            SELECT id, 1 / (id - 3) FROM t; SELECT *
              FROM absent; SELECT "a\0b" FROM t; SELECT '\xff'; SELEC 1;
            SET application_name = 'x'; SHOW server_version; SELECT $1; SELECT ?; REGIONDB verify;
            BEGIN; INSERT INTO t VALUES (1, 'again', 1); DELETE FROM t; SELECT COUNT(*) FROM t"""
        for name in ("table", "csv", "jsonl", "json"):
            done = self.same(1, "sql", "--format", name, "--keep-going", feed=script)
            self.assertIn("rolled back", done.stderr)
        self.same(1, "sql", feed=script)
        self.same(0, "sql", "-c", "BEGIN; DELETE FROM t WHERE id = 1; COMMIT; SELECT * FROM t")

    def test_time_limit(self):
        endless = "SELECT COUNT(*) FROM " + ", ".join(f"t t{i}" for i in range(30))
        self.assertIn("time limit", self.same(1, "sql", "--time-limit", "20", "-c", endless).stderr)

    def test_background_builds(self):
        self.same(0, "sql", "-c", "CREATE INDEX fine ON t (n) ASYNC")
        failing = ("CREATE UNIQUE INDEX one ON t (n) ASYNC", "ALTER INDEX one ON t REBUILD ASYNC")
        for statement in failing:
            self.assertIn("DISABLED", self.same(1, "sql", "-c", statement).stderr)
        self.same(0, "sql", "-c", "CREATE INDEX another_one ON t (city) ASYNC")

    def test_tenants(self):
        self.same(0, "import", "rented", "-", *TENANT, feed="id,v\n2,new\n")
        self.assertEqual(self.same(0, "export", "rented", *TENANT).stdout.count("\n"), 3)
        self.same(1, "sql", *TENANT, "-c", "SELECT * FROM rented; DROP TABLE rented")
        self.same(1, "import", "new", "-", "--key", "id", *TENANT, feed="id\n1\n")
        self.same(0, "export", "rented")

    def test_export_and_import(self):
        exported = self.same(0, "export", "KINDS").stdout
        self.same(0, "import", "kinds", "-", feed=exported)
        self.same(0, "import", "copy", "-", "--key", "id", feed=exported)
        self.same(0, "import", "keyless", "-", feed="a,b\n1,x\n1,x\n")
        for table in ("kinds", "copy", "keyless"):
            self.same(0, "export", table, "--spreadsheet")
        self.same(0, "export", "kinds", "--format", "bulk")
        self.same(1, "export", "absent")
        self.same(1, "import", "absent", "-", feed="id\n1\n")
        self.same(1, "import", "long", "-", "--key", "id", feed="id\n" + "x" * 70_000)
        self.same(0, "sql", "-c", "SHOW TABLES")

    def test_rejects_keep_the_order_of_the_file(self):
        faults = {700: "x,Oslo,1", 400: "{},Oslo,100", 1100: "{},Bergen,1"}
        lines = [faults.get(i % 1200, "{},Oslo,1").format(i) + "\n" for i in range(3000)]
        rows = "id,city,n\n" + "".join(lines)
        self.assertIn("line 402", self.same(1, "import", "t", "-", feed=rows).stderr)
        self.same(0, "import", "t", "-", "--rejects", "bad.csv", feed=rows)
        bad = "id,city,n\n" + "".join(line for i, line in enumerate(lines) if i % 1200 in faults)
        for place in self.places:
            self.assertEqual((place / "bad.csv").read_text(), bad)
        partial = "id,n\n1,7\n400,7\nx,7\n2,100\n3,7\n"
        done = self.same(0, "import", "t", "-", "--rejects", "bad.csv", feed=partial)
        self.assertIn("imported 2 rows into t; rejected 3", done.stdout)
        self.same(0, "export", "t")

    def test_values_longer_than_one_message(self):
        text = "x" * 2_500_000
        self.same(0, "sql", feed=f"INSERT INTO keyless VALUES (1, '{text}')")
        self.same(0, "import", "keyless", "-", feed=f"a,b\n2,{text}\n")
        self.assertEqual(self.same(0, "export", "keyless").stdout.count(text), 2)

    def test_the_feed(self):
        start = self.same(0, "changes", "--position").stdout.strip()
        changes = """UPSERT INTO t (id, city, extra DATE) VALUES (1, 'Rome', DATE '2020-02-29');
            DELETE FROM kinds WHERE id = -1; ALTER TABLE t ADD x INTEGER DEFAULT 3; DROP TABLE t"""
        self.same(0, "sql", "-c", changes)
        self.assertIn("new_dynamic", self.same(0, "changes").stdout)
        self.same(0, "changes", "--after", start, "--format", "bulk", "--table", "kinds")
        self.same(1, "changes", "--format", "bulk")
        self.same(1, "changes", "--format", "bulk", "--table", "keyless")
        self.same(0, "changes", "--trim", self.same(0, "changes", "--position").stdout.strip())
        self.same(1, "changes", "--after", start)

    def test_verify_compact_and_backup(self):
        self.same(0, "verify")
        self.same(0, "verify", "--repair")
        self.same(0, "compact")
        self.same(0, "compact", "T")
        self.same(1, "compact", "absent")
        self.same(0, "backup", "copies/one")
        self.assertIn("Oslo", self.succeeds("export", "served/copies/one", "t"))
        for taken in ("copies/one", "db/inside", ""):
            self.same(1, "backup", taken)


class Reaching(ProgramTest):
    def make(self, store="db"):
        table = "CREATE TABLE t (id BIGINT PRIMARY KEY) CHANGE_FEED=true; INSERT INTO t VALUES (1)"
        self.succeeds("sql", store, "-c", table)

    def converse(self, statement):
        """A `sql` that has answered, and waits for more."""
        process = self.start("sql", "db", "--format", "json", "--keep-going")
        process.stdin.write(statement)
        process.stdin.flush()
        process.stdout.readline()
        return process

    def test_awkward_paths(self):
        for store in ("a,b 'c'", "@abstract", "long/" * 40 + "db"):
            self.make(store)
            self.serve(store)
            for path in (store, str(self.folder / store) + "/"):
                self.assertEqual(self.succeeds("export", path, "t").split(), ["id", "1"])

    def test_variables_of_libpq_are_ignored(self):
        self.make()
        self.serve()
        variables = {
            "PGHOST": str(self.folder / "nowhere"),
            "PGHOSTADDR": "not an address",
            "PGPORT": "no port",
            "PGSERVICE": "absent",
            "PGOPTIONS": "-c regiondb.tenant=x",
            "PGCLIENTENCODING": "LATIN1",
            "PGTARGETSESSIONATTRS": "standby",
        }
        self.succeeds("verify", "db", env={**os.environ, **variables})

    def test_what_needs_a_closed_store_says_so(self):
        self.make()
        self.serve()
        self.fails("dump", "db", "t", saying=["being served", "stop the server"])
        self.fails("apply", "db", saying="being served")
        for command in ("sql", "verify"):
            self.fails(command, "db", "--set", "sync=false", saying=["being served", "--set"])

    def test_a_store_in_use_says_how_to_serve_it_with_or_without_a_stale_socket(self):
        self.make()
        for stale in (False, True):
            self.assertEqual((self.folder / "db/.s.PGSQL.5432").exists(), stale)
            owner = self.converse(b"SELECT 1;")
            for words in (["sql", "db"], ["dump", "db", "t"]):
                self.fails(*words, saying=["in use", "regiondb serve db"])
            owner.communicate()
            server = self.serve()
            server.kill()
            server.wait()
            self.assertEqual(self.rows(), [[1]])

    def test_a_lost_server_ends_the_script(self):
        self.make()
        server = self.serve()
        client = self.converse(b"BEGIN;")
        server.kill()
        server.wait()
        answers, errors = client.communicate(b"SELECT 1; SELECT 2;", PATIENCE_SECONDS)
        self.assertEqual(json.loads(answers)["error"]["code"], "io")
        self.assertIn(b"lost the connection to the server of db", errors)
        self.assertEqual(client.returncode, 1)

    def test_an_idle_transaction_is_dropped(self):
        self.make()
        self.serve("db", "--idle-limit", "1", "--max-connections", "1")
        client = self.converse(b"BEGIN; DELETE FROM t;")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while run("verify", "db", cwd=self.folder).returncode != 0:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.2)
        self.assertIn(b"silent", client.communicate(b"COMMIT;", PATIENCE_SECONDS)[1])
        self.assertEqual(client.returncode, 1)

    def test_a_reader_that_leaves_ends_only_its_command(self):
        self.fill(10_000)
        server = self.serve()
        for words in (["export", "db", "t"], ["sql", "db", "-c", "SELECT * FROM t; DROP TABLE t"]):
            client = self.start(*words)
            client.stdout.readline()
            client.stdout.close()
            self.assertEqual(client.wait(PATIENCE_SECONDS), -signal.SIGPIPE)
        stalled = self.start("export", "db", "t")
        stalled.stdout.readline()
        self.assertEqual(self.sql("SELECT COUNT(*) FROM t"), [[10_000]])
        server.terminate()
        self.assertEqual(server.wait(PATIENCE_SECONDS), 0)

    def test_follow_prints_until_the_server_stops(self):
        self.make()
        closed = self.expect(0, "changes", "db", "--follow")
        self.assertIn("not being served", closed.stderr)
        server = self.serve()
        follower = self.start("changes", "db", "--follow")
        for line in closed.stdout.splitlines(keepends=True):
            self.assertEqual(follower.stdout.readline().decode(), line)
        for key in (2, 3):
            self.sql(f"INSERT INTO t VALUES ({key})")
            self.assertEqual(json.loads(follower.stdout.readline())["changes"][0]["key"], [key])
        server.terminate()
        self.assertEqual(server.wait(PATIENCE_SECONDS), 0)
        self.assertEqual(follower.wait(PATIENCE_SECONDS), 1)
        self.assertIn(b"server", follower.stderr.read())

    def peak_megabytes(self, *words):
        """Of the program, measured by a small parent, since a child starts with its parent's."""
        measure = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=open("output", "wb"), check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
        # AddressSanitizer would hold on to what has been freed.
        options = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
        peak = subprocess.check_output(
            [sys.executable, "-c", measure, PROGRAM, *words],
            cwd=self.folder,
            env={**os.environ, "ASAN_OPTIONS": options},
        )
        return int(peak) / 1024

    def test_memory_does_not_grow_with_the_file(self):
        self.sql("CREATE TABLE t (id BIGINT PRIMARY KEY, text VARCHAR)")
        self.serve()
        peaks = []
        for count in (500, 10_000):
            rows = "id,text\n" + "".join(f"{i},{i:x>4000}\n" for i in range(count))
            importing = self.peak_megabytes("import", "db", "t", self.write("t.csv", rows))
            peaks.append((importing, self.peak_megabytes("export", "db", "t")))
            self.assertTrue((self.folder / "output").read_text() == rows)
        for small, large in zip(*peaks):
            self.assertLess(large, small + 15)


if __name__ == "__main__":
    unittest.main()
