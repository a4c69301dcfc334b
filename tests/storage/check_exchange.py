#!/usr/bin/env python3
"""Usage: check_exchange.py PROGRAM PROGRAM

Passes a store back and forth between two builds of the program, on different libraries. Each must
find all that the other wrote, and add to it.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAMS = sys.argv[1:]
# Small enough for flushes and compactions.
OPTIONS = ["--set", "sync=false", "--set", "write_buffer_bytes=4MB"]
# Large enough that loads, builds and splits ingest files.
LOADED_ROWS = 20_000
WORDS = ["plain", "caf\u00e9", "ann@example.org", "customer's", "\u6771\u4eac"]


class Exchange(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.store = Path(folder.name) / "db"
        self.rows = {}

    def run_program(self, program, command, *words, feed=""):
        done = subprocess.run(
            [program, command, self.store, *words, *OPTIONS],
            input=feed,
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, 0, f"{program} {command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def sql(self, program, statements):
        lines = self.run_program(program, "sql", "--format", "json", feed=statements).splitlines()
        return [json.loads(line).get("rows") for line in lines]

    def load(self, program, count):
        ids = range(len(self.rows), len(self.rows) + count)
        self.rows |= {i: [i, f"{i % 97:c>100}", WORDS[i % len(WORDS)]] for i in ids}
        lines = "".join("{},{},{}\n".format(*self.rows[i]) for i in ids)
        self.run_program(program, "import", "t", "-", "--key", "id", feed="id,city,note\n" + lines)

    def write_and_die(self, program, city):
        command = [program, "sql", self.store, "--format", "json", *OPTIONS]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdin.write(f"UPDATE t SET city = '{city}' WHERE id < 50;\n".encode())
            process.stdin.flush()
            answer = process.stdout.readline()
            process.kill()
        self.assertEqual(json.loads(answer), {"changed": 50})
        for i in range(50):
            self.rows[i][1] = city

    def check(self, program):
        rows = list(self.rows.values())
        by_key, by_city, by_word = self.sql(
            program,
            f"""SELECT * FROM t ORDER BY id;
            SELECT id FROM t WHERE city = '{rows[0][1]}' ORDER BY id;
            SELECT id FROM t WHERE MATCH(by_word, '{WORDS[1]}') ORDER BY id""",
        )
        self.assertTrue(by_key == rows)
        self.assertEqual(by_city, [[i] for i, city, _ in rows if city == rows[0][1]])
        self.assertEqual(by_word, [[i] for i, _, note in rows if note == WORDS[1]])
        self.run_program(program, "verify")

    def exchange(self, first, second):
        self.load(first, LOADED_ROWS)
        self.sql(
            first,
            """CREATE LOCAL INDEX by_city ON t (city);
            CREATE INDEX by_note ON t (note);
            CREATE SEARCH INDEX by_word ON t (note);
            ALTER TABLE t SPLIT AT (7000)""",
        )
        self.load(first, LOADED_ROWS // 2)
        self.check(second)

        self.sql(second, "ALTER TABLE t MERGE AT (7000); ALTER INDEX by_note ON t REBUILD")
        self.write_and_die(second, "Oslo")
        self.check(first)

    def test_from_the_first_to_the_second_and_back(self):
        self.exchange(*PROGRAMS)

    def test_from_the_second_to_the_first_and_back(self):
        self.exchange(*reversed(PROGRAMS))


if __name__ == "__main__":
    if len(PROGRAMS) != 2:
        sys.exit(__doc__)
    unittest.main(argv=sys.argv[:1])
