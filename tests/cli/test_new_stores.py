"""What a run that fails leaves of the store that it made."""

import os
import resource
import signal
import unittest

from program import ProgramTest

QUERY = "SELECT * FROM t"
TABLE = "CREATE TABLE t (id BIGINT PRIMARY KEY)"
NONE = "there was no store at"


class NewStores(ProgramTest):
    def left(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def converse(self, store):
        """A run that has made the store, and waits for more statements."""
        process = self.start("sql", store, "--format", "json")
        process.stdin.write(b"SHOW TABLES;")
        process.stdin.flush()
        process.stdout.readline()
        return process

    def test_a_failed_run_says_that_there_was_none_and_leaves_none(self):
        for store in ("db", "a/b/db", "a/db/", "a/../b/./db", str(self.folder / "a/db")):
            self.fails("sql", store, "-c", QUERY, saying=["no table named t", f"{NONE} {store}"])
            self.assertEqual(self.left(), [])

    def test_each_way_to_fail(self):
        for words, feed in [
            (["sql", "a/db"], "SELEC"),
            (["sql", "a/db"], "SELECT 1".encode("utf-16")),
            (["sql", "a/db", "--keep-going", "--format", "json"], f"{QUERY}; SELECT 1"),
            (["sql", "a/db", "--tenant", "x"], TABLE),
            (["sql", "a/db"], f"{TABLE}; DROP TABLE t; {QUERY}"),
            (["import", "a/db", "t", "-", "--key", "id"], "id\n" + "x" * 70000),
            (["import", "a/db", "", "-", "--key", "id"], "id\n1"),
            (["import", "a/db", "t", "-", "--key", "id", "--rejects", "no/such.csv"], "id\n1"),
        ]:
            with self.subTest(words):
                self.fails(*words, feed=feed, saying=NONE)
                self.assertEqual(self.left(), [])

    def test_a_store_that_cannot_be_made(self):
        def forbid_files_to_grow():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        self.fails("sql", "a/db", "-c", TABLE, preexec_fn=forbid_files_to_grow, saying=NONE)
        self.fails("sql", "a/b/" + "x" * 300, "-c", TABLE, saying="too long")
        self.assertEqual(self.left(), [])

    def test_folders_and_links_that_were_there_stay(self):
        (self.folder / "empty").mkdir()
        (self.folder / "disk/lost+found").mkdir(parents=True)
        os.symlink("empty", self.folder / "link")
        os.symlink("nowhere", self.folder / "broken")
        before = self.left()
        for store in ("empty", "empty/a/db", "link", "link/db", "disk", "new/../empty", "broken"):
            self.fails("sql", store, "-c", QUERY, saying="error")
            self.assertEqual(self.left(), before, store)

    def test_a_store_that_was_there_stays_even_if_it_is_empty(self):
        self.sql("SHOW TABLES")
        for store in ("db", "new/../db"):
            self.assertNotIn(NONE, self.fails("sql", store, "-c", QUERY, saying="no table").stderr)
            self.succeeds("verify", "db")

    def test_what_was_stored_before_the_failure_stays(self):
        done = self.fails("sql", "db", "-c", f"{TABLE}; SELEC", saying="SELEC")
        self.assertNotIn(NONE, done.stderr)
        self.assertEqual(self.rows(), [])

    def test_what_others_put_there_meanwhile_stays(self):
        for store, letter in (("a/db", "a/letter.txt"), ("b/db", "b/db/letter.txt")):
            process = self.converse(store)
            self.write(letter, "Dear all")
            process.communicate(QUERY.encode())
            self.assertEqual(process.returncode, 1)
            self.assertEqual((self.folder / letter).read_text(), "Dear all")
        self.assertFalse((self.folder / "a/db").exists())

    def test_a_run_that_is_refused_leaves_the_store_to_its_maker(self):
        maker = self.converse("db")
        self.fails("sql", "db", "-c", QUERY, saying="in use")
        maker.communicate(TABLE.encode())
        self.assertEqual(self.rows(), [])

    def test_a_closed_pipe_leaves_none(self):
        process = self.converse("db")
        process.stdout.close()
        process.stdin.write(b"SELECT 1;")
        process.stdin.flush()
        self.assertEqual(process.wait(), -signal.SIGPIPE)
        self.assertEqual(self.left(), [])


if __name__ == "__main__":
    unittest.main()
