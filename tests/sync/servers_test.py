"""`sync` against real Solr and OpenSearch nodes. check-servers installs them, and runs this."""

import itertools
import json
import os
import random
import re
import subprocess
import tempfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import nodes
from program import PROGRAM, ProgramTest

BUILD = Path(PROGRAM).parent
SEED = int(os.environ.get("REGIONDB_SEED", 1))
RESTARTS = int(os.environ.get("REGIONDB_RESTARTS", 3))
TABLE = "CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR) CHANGE_FEED=true;"
NUMBERS = itertools.count()
os.environ["no_proxy"] = "127.0.0.1"


def literal(text):
    return "'" + text.replace("'", "''") + "'"


def name(text):
    return '"' + text.replace('"', '""') + '"'


def insert(keys, value="'a'"):
    return "UPSERT INTO t (k, v) VALUES " + ",".join(f"({k}, {value})" for k in keys) + ";"


class EitherServer:
    """A subclass has a `node`, and says what `row_of` a document is."""

    @classmethod
    def start_node(cls, kind, package):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.node = kind(BUILD.parent / package, Path(folder.name))
        cls.addClassCleanup(cls.node.kill)
        cls.node.start()
        cls.node.wait()

    def new_target(self, **options):
        target = f"t{next(NUMBERS)}"
        self.node.create(target, **options)
        self.addCleanup(self.node.drop, target)
        return target

    def words(self, target, *words, table="t"):
        return "sync", "db", table, self.node.option, self.node.url(target), *words

    def sync(self, target, *words, table="t"):
        """Syncs, checks the documents, and returns what it printed."""
        done = self.expect(0, *self.words(target, *words, table=table))
        self.assert_in_step(target, table)
        return done.stderr + done.stdout

    def both_sides(self, target, table="t"):
        lines = self.succeeds("sql", "db", "--format", "jsonl", "-c", f"SELECT * FROM {table}")
        rows = [json.loads(line) for line in lines.split("\n")[:-1]]
        rows = [{k: v for k, v in row.items() if v is not None} for row in rows]
        documents = map(self.row_of, self.node.documents(target).values())
        return [sorted(json.dumps(r, sort_keys=True) for r in side) for side in (documents, rows)]

    def assert_in_step(self, target, table="t"):
        documents, rows = self.both_sides(target, table)
        self.assertEqual((set(documents) - set(rows), set(rows) - set(documents)), (set(), set()))
        self.assertEqual(len(documents), len(rows))

    def wait_until_in_step(self, target):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            documents, rows = self.both_sides(target)
            if documents == rows:
                return
            time.sleep(0.2)
        self.assert_in_step(target)

    def test_each_kind_of_change_arrives(self):
        target = self.new_target()
        self.sql(TABLE + "ALTER TABLE t SPLIT AT (2000);" + insert(range(2500)))
        self.assertIn("sent 2500 rows and 0 deletions", self.sync(target))
        self.assertIn("sent 0 rows and 0 deletions", self.sync(target))
        self.sql("UPDATE t SET v = NULL WHERE k < 2; DELETE FROM t WHERE k = 7")
        self.assertIn("lag 2 batches", self.succeeds(*self.words(target, "--status")))
        self.assertIn("sent 2 rows and 1 deletion;", self.sync(target))
        self.sql("ALTER TABLE t ADD n INTEGER; UPDATE t SET n = 5 WHERE k = 2100")
        self.assertIn("sent 1 row and", self.sync(target))
        self.succeeds("import", "db", "t", "-", feed="k,v\n-1,loaded\n-2,too\n")
        self.assertIn("sent 2 rows and", self.sync(target))
        for statement in [
            "ALTER TABLE t TRUNCATE REGION AT (0)",
            "ALTER TABLE t ADD m INTEGER DEFAULT 3",
            'ALTER TABLE t RENAME COLUMN m TO "m.x"',
            "ALTER TABLE t DROP COLUMN n; ALTER TABLE t ADD n VARCHAR; UPDATE t SET n = 'text'",
            "ALTER TABLE t SET CHANGE_FEED=false; DELETE FROM t WHERE k > 2010",
            "DELETE FROM t WHERE k > 2005; ALTER TABLE t SET CHANGE_FEED=true",
            "DROP TABLE t;" + TABLE + insert([1]),
            "ALTER TABLE t ADD n BOOLEAN; UPSERT INTO t (k, n) VALUES (2, TRUE)",
            "TRUNCATE TABLE t",
            insert([5, 6]),
        ]:
            with self.subTest(statement):
                self.sql(statement)
                self.sync(target)

        self.sql("DELETE FROM t WHERE k = 5")
        self.succeeds("changes", "db", "--trim", self.succeeds("changes", "db", "--position")[:-1])
        self.assertIn("does not have the changes", self.sync(target))
        self.sql("ALTER TABLE t RENAME TO u; INSERT INTO u (k) VALUES (8)")
        self.succeeds(*self.words(target))
        self.assert_in_step(target, "u")
        self.sql("ALTER TABLE u RENAME TO w; INSERT INTO w (k) VALUES (9)")
        self.sync(target, table="w")
        self.sql("ALTER TABLE w ADD day DATE; ALTER TABLE w SET TTL=0, TTL_COLUMN=day")
        self.sql("UPDATE w SET day = DATE '2001-01-01' WHERE k = 8")
        self.sync(target, table="w")

    def test_targets_that_are_taken_lost_or_several(self):
        one, other = self.new_target(), self.new_target()
        self.sql(TABLE + TABLE.replace(" t ", " u ") + insert(range(5)))
        self.node.add(one, "stale")
        self.fails(*self.words(one), saying="--reload")
        self.assertEqual(list(self.node.documents(one)), ["stale"])
        self.sync(one, "--reload")
        self.fails(*self.words(one, table="u"), saying="--reload")
        self.sql(insert([5]))
        self.assertIn("sent 6 rows", self.sync(other))
        self.assertIn("sent 1 row", self.sync(one))

        self.node.delete(one, "3")
        self.assertIn("lost documents", self.sync(one))
        self.sql("DELETE FROM t WHERE k = 1")
        self.sync(one, "--state", "elsewhere")

        server = self.serve()
        follower = self.start(*self.words(other, "--follow"))
        self.wait_until_in_step(other)
        self.node.drop(other)
        self.node.create(other)
        self.wait_until_in_step(other)
        server.terminate()
        server.wait()
        self.sql(insert([6]))
        self.serve()
        self.wait_until_in_step(other)
        follower.terminate()
        self.assertEqual(follower.wait(), 0)

    def test_names_and_values_arrive_as_text(self):
        texts = [
            'say "hi"', "it's", "a\nb\r\n", "*:* OR {!lucene}x", "back\\slash", "北京 🙂",
            '"},"delete":{"query":"*:*"}', "${user.home}", "2024-02-29", "true", " ", "%%x", "\x01",
            "a|b", "%7c",
        ]
        names = [*texts, "id", "id_", "_id", "_version_", "_sync_", ".x", "a", "a.b", "b.c", "b",
                 "v.keyword", "x.", "1st", "_0x20", "score", "n_i", "_childDocuments_", "set"]
        keys = [*texts, "é" * 300, "é" * 300 + "2", "x" * 40_000]
        columns = ",".join(f"{name(text)} VARCHAR" for text in names)
        self.sql(
            f"CREATE TABLE t (v VARCHAR PRIMARY KEY, {columns})"
            " CHANGE_FEED=true; INSERT INTO t VALUES "
            + ",".join("(" + ",".join([literal(key)] + [literal(key[:50])] * len(names)) + ")"
                       for key in keys)
        )
        target = self.new_target()
        self.sync(target)
        self.sql(f"DELETE FROM t WHERE v IN ({','.join(map(literal, keys[1::2]))})")
        self.assertIn("sent 0 rows and 9 deletions", self.sync(target))

    def test_every_type_at_its_extremes(self):
        self.sql(
            f"""CREATE TABLE t (k VARBINARY, b BOOLEAN, i INTEGER, l BIGINT, d DOUBLE,
                  n DECIMAL(38,2), p DECIMAL(8,2), day DATE, ts TIMESTAMP, v VARCHAR, x VARBINARY,
                  PRIMARY KEY (k, l DESC)) CHANGE_FEED=true, SALT_BUCKETS=2;
                INSERT INTO t VALUES
                  (X'00', FALSE, -2147483648, -9223372036854775808, -1.7976931348623157e308,
                   -{"9" * 36}.99, 9.5, DATE '0001-01-01', TIMESTAMP '0001-01-01 00:00:00',
                   '{"北" * 20_000}', X'{"ff" * 20_000}'),
                  (X'00', TRUE, 2147483647, 9223372036854775807, 5e-324, {"9" * 36}.99, 10.25,
                   DATE '9999-12-31', TIMESTAMP '9999-12-31 23:59:59.999999', 'Two Words', X'7c');
                INSERT INTO t (k, l, d, day) VALUES (X'ff7c', 0, 1.0000000001, DATE '1582-10-10');
                INSERT INTO t (k, l, d) VALUES (X'01', 0, CAST('NaN' AS DOUBLE)),
                                               (X'02', 0, CAST('-Infinity' AS DOUBLE))"""
        )
        target = self.new_target()
        self.succeeds(*self.words(target))
        documents = self.node.documents(target)
        rows = self.succeeds("sql", "db", "--format", "jsonl", "-c", "SELECT * FROM t")
        for row in map(json.loads, rows.splitlines()):
            self.assertEqual(documents.pop(f"{row['k']}|{row['l']}"), self.document_of(row))
        self.assertEqual(documents, {})
        high, low = "00|9223372036854775807", "00|-9223372036854775808"
        for query, id in [
            ("p:[10 TO 100]", high), ("d:[1.00000000005 TO 2]", "ff7c|0"), ("v:words", high),
            ('day:[* TO "1000-01-01T00:00:00Z"]', low), ("x:7c", high), ("b:false", low),
        ]:
            self.assertEqual(list(self.node.documents(target, query)), [id], query)

    def test_a_refused_row_is_named_or_set_aside(self):
        target = self.new_target(integer_field="v")
        self.sql(TABLE + insert(range(40), "'1'") + insert([17], "'seventeen'"))
        self.fails(*self.words(target), saying=["key [17]", "--rejects"])
        self.sql(insert([17], "'17'"))
        self.succeeds(*self.words(target))

        self.sql(insert([3], "'three'") + insert(range(40, 1100), "'1'"))
        self.fails(*self.words(target), saying="key [3]")
        self.sql(insert([3], "'3'"))
        self.succeeds(*self.words(target))

        self.sql(insert([4, 5], "'bad'") + insert([1100], "'1'"))
        for _ in range(2):
            self.succeeds(*self.words(target, "--rejects", "rejects"))
        rejects = map(json.loads, (self.folder / "rejects").read_text().splitlines())
        self.assertEqual([r["row"] for r in rejects], [{"k": 4, "v": "bad"}, {"k": 5, "v": "bad"}])
        self.assertEqual(set(map(int, self.node.documents(target))), set(range(1101)) - {4, 5})

    def write_at_random(self, stop):
        """Each round also adds a row that stays as it is, so that no later write hides a loss."""
        draw = random.Random(SEED)
        for round in itertools.count():
            if stop.wait(0.2):
                return
            low = draw.randrange(3000)
            rows = [f"({k}, '{round}', {draw.choice(['NOW()', 'NULL'])})"
                    for k in draw.sample(range(3000), 30)]
            self.sql(
                f"UPSERT INTO t VALUES ({-1 - round}, 'stays', NULL), {','.join(rows)};"
                f"DELETE FROM t WHERE k BETWEEN {low} AND {low + 20};"
                + (f"ALTER TABLE t SPLIT AT ({round * 7 % 3001})" if round % 10 == 0 else "")
            )

    def test_ends_in_step_though_both_are_killed(self):
        target = self.new_target()
        self.sql(
            "CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR, made TIMESTAMP)"
            " CHANGE_FEED=true, TTL=3, TTL_COLUMN=made;"
            "CREATE LOCAL INDEX by_v ON t (v);" + insert(range(500))
        )
        self.serve()
        draw, stop = random.Random(SEED + 1), threading.Event()
        threads = self.enterContext(ThreadPoolExecutor())
        self.addCleanup(stop.set)
        writing = threads.submit(self.write_at_random, stop)

        def follow_until(event):
            follower = self.start(*self.words(target, "--follow"))
            event()
            follower.kill()
            told = follower.communicate()[1].decode()
            self.assertEqual(follower.returncode, -9, told)
            return told

        def a_while():
            time.sleep(draw.uniform(0.1, 1))

        def a_save():
            (bookmark,) = (path for path in self.folder.glob("db/sync/*") if not path.suffix)
            saved, deadline = bookmark.read_bytes(), time.monotonic() + 120
            while bookmark.read_bytes() == saved:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.001)

        def a_crash():
            a_while()
            self.node.kill()
            self.node.start()
            time.sleep(1)

        def a_recovery():
            self.node.wait()
            a_save()

        told = self.expect(0, *self.words(target)).stderr
        for _ in range(RESTARTS):
            told += "".join(map(follow_until, [a_while, a_save, a_crash, a_recovery]))
        stop.set()
        writing.result()
        while self.sql("SELECT k FROM t WHERE made IS NOT NULL"):
            time.sleep(0.2)
        self.succeeds("compact", "db")
        told += self.sync(target)
        self.assertIn("trying again", told)
        # A load would hide what the feed's delivery had lost.
        self.assertNotIn("whole table", told)
        self.assertGreater(dict(self.sql("SHOW STATS"))["rows_swept"], 0)
        self.assertGreater(len(self.sql("SHOW REGIONS ON t")), 1)


class OnSolr(EitherServer, ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.start_node(nodes.Solr, "solr")

    @staticmethod
    def row_of(document):
        def column(field):
            escaped = re.sub(r"^(id_*)_$", r"\1", field)
            return unquote(escaped.replace("_0x", "%"))

        return {column(field): value for field, value in document.items()}

    @staticmethod
    def document_of(row):
        document = {k: v for k, v in row.items() if v is not None}
        if "n" in document:
            document |= {"n": float(row["n"]), "n.exact": row["n"], "p": float(row["p"])}
        if "day" in document:
            document["day"] += "T00:00:00Z"
        if document.get("ts", "").endswith("999999Z"):
            document |= {"ts": row["ts"][:-4] + "Z", "ts.exact": row["ts"]}
        return document

    def test_the_example_fetches_the_rows_that_solr_finds(self):
        self.sql(
            """CREATE TABLE notes (id BIGINT PRIMARY KEY, body VARCHAR) CHANGE_FEED=true;
               INSERT INTO notes VALUES (1, 'a grey heron'), (2, 'a grey seal'), (3, 'Heron, grey'),
                                        (9007199254740993, 'the rare grey heron of the north')"""
        )
        target = self.new_target()
        self.sync(target, table="notes")
        self.sql("DELETE FROM notes WHERE id = 3; UPDATE notes SET body = 'newer' WHERE id = 1")
        for words, rows in [
            ("HERON grey", "1: newer\n9007199254740993: the rare grey heron of the north\n"),
            ('-"seal & (', "2: a grey seal\n"),
            ("{!lucene}*:*", ""),
        ]:
            example = BUILD / "examples/example_solr_search"
            command = [example, self.folder / "db", self.node.url(target), words]
            self.assertEqual(subprocess.check_output(command, text=True), rows)

    def test_a_missing_core_is_named(self):
        self.sql(TABLE)
        self.fails(*self.words("missing"), saying=["no core", "/solr/missing"])


class OnOpenSearch(EitherServer, ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.start_node(nodes.OpenSearch, "opensearch")

    @staticmethod
    def row_of(document):
        return {unquote(k[2:]) if k.startswith("%%") else k: v for k, v in document.items()}

    @staticmethod
    def document_of(row):
        return {k: v for k, v in row.items() if v not in (None, "NaN", "-Infinity")}

    def test_requests_are_cut_by_bytes(self):
        """The node takes 8 MB."""
        self.sql(TABLE + insert(range(10), f"'{'x' * 1_000_000}'"))
        target = self.new_target()
        self.sync(target)
        self.sql(insert([10], f"'{'x' * 9_000_000}'"))
        self.fails(*self.words(target), saying=["key [10]", "413"])

    def test_an_index_is_named_after_its_table_and_keeps_its_settings(self):
        self.sql('CREATE TABLE "_É *" (v INTEGER) CHANGE_FEED=true; INSERT INTO "_É *" VALUES (1)')
        index = "%255f%C3%A9%2520%252a"
        self.succeeds(*self.words("", table="_É *"))
        self.addCleanup(self.node.drop, index)
        self.node.call("PUT", f"/{index}/_alias/other")
        self.node.call("PUT", f"/{index}/_settings", {"index.max_result_window": 12345})
        self.sql('DROP TABLE "_É *"; CREATE TABLE "_É *" (v DATE PRIMARY KEY) CHANGE_FEED=true')
        self.succeeds(*self.words("", table="_É *"))
        (made,) = self.node.call("GET", "/other").values()
        self.assertEqual(made["mappings"]["properties"], {"v": {"type": "date"}})
        self.assertEqual(made["settings"]["index"]["max_result_window"], "12345")

    def test_the_bulk_format_is_taken_once(self):
        self.sql(
            """CREATE TABLE plain (a VARCHAR, "a.b" VARCHAR, "_id" INTEGER, ".x" DOUBLE,
                 PRIMARY KEY (a, "a.b")) CHANGE_FEED=true;
               INSERT INTO plain VALUES ('a', 'b|c', 1, 1.5), ('a|b', 'c', 2, NULL),
                                        ('', '', 3, 0.5);
               DELETE FROM plain WHERE a = 'a'"""
        )
        requests = self.succeeds("changes", "db", "--format", "bulk")
        self.addCleanup(self.node.drop, "plain")
        for statuses in {200, 201}, {409}:
            items = self.node.call("POST", "/_bulk?refresh=true", requests)["items"]
            self.assertEqual({o["status"] for item in items for o in item.values()}, statuses)
            self.assert_in_step("plain", "plain")


if __name__ == "__main__":
    unittest.main()
