"""What all commands share, and `verify` and `dump`."""

import os
import re
import shlex
import signal
import unittest

from program import ProgramTest

READERS = (["verify", "db"], ["dump", "db", "t"], ["export", "db", "t"])
WRITERS = (["sql", "db", "-c", "SHOW TABLES"], ["import", "db", "t", "t.csv", "--key", "id"])
PRINTERS = [["export", "db", "t"], ["dump", "db", "t"]] + [
    ["sql", "db", "--keep-going", "-c", "SELECT * FROM t; DROP TABLE t", "--format", name]
    for name in ("table", "csv", "jsonl", "json")
]


class Usage(ProgramTest):
    def test_version_names_rocksdb(self):
        self.assertRegex(self.succeeds("--version"), r"^regiondb [\d.]+ \(RocksDB [\d.]+\)\n$")

    def test_each_command_has_help_with_an_example(self):
        names = re.findall(r"^  (\w+) ", self.succeeds("--help"), re.M)
        self.assertLessEqual({"sql", "import", "export", "verify", "dump"}, set(names))
        for name in names:
            self.assertIn(f"regiondb {name}", self.succeeds(name, "--help").split("Example:")[1])
        self.assertEqual(self.succeeds("help", "sql"), self.succeeds("sql", "--help"))

    def test_wrong_usage_exits_with_2_and_creates_nothing(self):
        self.write("t.csv", "id\n1\n")
        for line, message in {
            "": "COMMAND is missing",
            "selcet": "no command named 'selcet'",
            "sql": "STORE is missing",
            "import db t": "FILE is missing",
            "verify db more": "unexpected argument 'more'",
            "verify db --rep": "--rep",
            "sql db --format": "--format",
            "sql db --format xml": "table|csv|jsonl|json",
            "sql db --format csv --format json": "--format is given twice",
            "sql db t.csv -c 'SHOW TABLES'": "not both",
            "sql db --set sync": "NAME=VALUE",
            "sql db --set colour=red": "colour",
            "sql db --set cache_bytes=lots": "cache_bytes",
            "dump db t --limit -1": "--limit",
            "dump db t --limit 0": "--limit",
            "dump db t --family cousins": "local_index",
            "import db t t.csv --key id,": "--key",
            "import db t t.csv --key id,ID": "twice",
            "import db t t.csv --key id --delimiter ab": "--delimiter",
            "import db t t.csv --key id --encoding runes": "runes",
            "import db t t.csv --key id --rejects ./t.csv": "overwrite",
        }.items():
            with self.subTest(line):
                done = self.fails(*shlex.split(line), status=2, saying=[message, "--help"])
                self.assertEqual(done.stdout, "")
                self.assertEqual([path.name for path in self.folder.iterdir()], ["t.csv"])


class Stores(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("t.csv", "id\n1\n")

    def test_only_sql_and_import_with_a_key_create_a_store(self):
        for words in [*READERS, ["import", "db", "t", "t.csv"]]:
            self.fails(*words, saying="db")
        self.fails("sql", "db", "missing.sql", saying="missing.sql")
        self.fails("sql", "db", ".", saying="directory")
        self.fails("import", "db", "t", "missing.csv", "--key", "id", saying="missing.csv")
        self.assertFalse((self.folder / "db").exists())

    def test_an_empty_directory_can_become_a_store(self):
        (self.folder / "db").mkdir()
        self.succeeds("import", "db", "t", "t.csv", "--key", "id")
        self.assertEqual(self.rows(), [[1]])

    def test_a_directory_that_is_not_a_store_is_left_alone(self):
        (self.folder / "db").mkdir()
        self.write("db/letter.txt", "Dear all")
        for words in READERS + WRITERS:
            self.fails(*words, saying="db")
        self.assertEqual([path.name for path in (self.folder / "db").iterdir()], ["letter.txt"])

    def test_a_store_in_use_is_refused(self):
        owner = self.start("sql", "db", "--format", "json")
        owner.stdin.write(b"SHOW TABLES;")
        owner.stdin.flush()
        owner.stdout.readline()
        for words in READERS + WRITERS:
            self.fails(*words, saying="in use")

    def test_a_missing_table_is_named(self):
        self.sql("SHOW TABLES")
        self.fails("export", "db", "absent", saying="absent")
        self.fails("dump", "db", "absent", saying="absent")
        self.fails("import", "db", "absent", "t.csv", saying=["absent", "--key"])

    def test_a_closed_pipe_ends_quietly_and_runs_nothing_more(self):
        self.fill(3000)
        for words in PRINTERS:
            with self.subTest(words):
                process = self.start(*words)
                process.stdout.read(1)
                process.stdout.close()
                self.assertEqual(process.stderr.read(), b"")
                self.assertEqual(process.wait(), -signal.SIGPIPE)
        self.assertIn("3000 rows", self.succeeds("verify", "db"))

    def test_results_for_closed_streams_never_reach_the_stores_files(self):
        self.sql("CREATE TABLE t (id BIGINT PRIMARY KEY)")
        words = ["sql", "db", "-c", "SELECT 'mar' || 'ker'; marker"]
        for first in range(3):
            self.expect(1, *words, preexec_fn=lambda: os.closerange(first, 3))
            for path in filter(os.path.isfile, (self.folder / "db").iterdir()):
                self.assertNotIn(b"marker", path.read_bytes(), path)

    def test_a_missing_folder_for_temporary_files_is_named(self):
        self.fails("simulate", env={**os.environ, "TMPDIR": "missing"}, saying="TMPDIR")

    def test_a_full_disk_is_an_error(self):
        self.fill(1)
        with open("/dev/full", "wb") as full:
            for words in [*PRINTERS, ["verify", "db"], ["--help"]]:
                done = self.fails(*words, stdout=full, saying="standard output: No space left")
                self.assertEqual(done.stderr.count("\n"), 1)


class Inspection(ProgramTest):
    def setUp(self):
        super().setUp()
        self.sql(
            """CREATE TABLE t (id VARCHAR PRIMARY KEY, city VARCHAR) SPLIT ON ('m');
               CREATE LOCAL INDEX by_city ON t (city);
               UPSERT INTO t VALUES ('a', 'Oslo'), ('z', '\x1b[2JBergen')"""
        )

    def test_verify_counts_what_it_checked(self):
        report = "checked 1 table, 2 rows and 2 index entries: no problems\n"
        self.assertEqual(self.succeeds("verify", "db"), report)
        self.assertEqual(self.succeeds("verify", "db", "--repair"), report)

    def test_dump_gives_each_key_whole_and_in_parts(self):
        dump = self.succeeds("dump", "db", "t")
        keys = re.findall(r"^(\w+) ([0-9a-f]+)\n((?:  .*\n)+)", dump, re.M)
        self.assertEqual([key[0] for key in keys], ["rows"] * 2 + ["local_index"] * 2)
        for _, whole, lines in keys:
            parts = re.findall(r"^  (?!value).*?  +([0-9a-f]+)  ", lines, re.M)
            self.assertEqual("".join(parts), whole)
        self.assertRegex(keys[3][2], r"region start .*'m'")
        self.assertIn(r"\x1b[2JBergen", dump)
        self.assertNotIn("\x1b", dump)

    def test_dump_of_one_family_up_to_a_limit(self):
        dump = self.succeeds("dump", "db", "t", "--family", "local_index", "--limit", "1")
        self.assertEqual(re.findall(r"^\w+", dump, re.M), ["local_index"])
        self.assertIn("Oslo", dump)


if __name__ == "__main__":
    unittest.main()
