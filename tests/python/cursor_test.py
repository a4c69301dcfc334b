import ast
import pickle
from pathlib import Path

import regiondb
from support import StoreTest


class Cursors(StoreTest):
    def test_the_ways_to_fetch_share_one_position(self):
        self.fill(300)
        cursor = self.db.cursor()
        self.assertIs(cursor.connection, self.db)
        self.assertIs(cursor.execute("SELECT k FROM t"), cursor)
        rows = [cursor.fetchone(), next(cursor), *cursor.fetchmany(), *cursor.fetchmany(150)]
        cursor.arraysize = 7
        rows += cursor.fetchmany()
        self.assertEqual(len(rows), 160)
        self.assertEqual(rows + cursor.fetchall(), [(k,) for k in range(300)])
        self.assertEqual((cursor.fetchone(), cursor.fetchmany(), list(cursor)), (None, [], []))

    def test_a_write_has_a_count_and_no_rows(self):
        self.fill(5)
        cursor = self.db.execute("SELECT * FROM t")
        self.assertEqual(cursor.rowcount, -1)
        cursor.execute("DELETE FROM t WHERE k < ?", [3])
        self.assertEqual((cursor.rowcount, cursor.description), (3, None))
        self.assertRaises(regiondb.ProgrammingError, cursor.fetchall)

    def test_queries_keep_their_snapshots_through_writes_commits_and_splits(self):
        self.fill(500)
        sql = "SELECT k, v FROM t WHERE k >= ?"
        first, second = self.db.execute(sql, [0]), self.db.execute(sql, [100])
        self.db.execute("UPDATE t SET v = 1")
        self.db.execute("ALTER TABLE t SPLIT AT (250)")
        self.assertEqual(list(zip(first, second)), [((k, 0), (k + 100, 0)) for k in range(400)])
        self.assertEqual(self.committed("SELECT SUM(v) FROM t"), 500)

    def test_a_statement_follows_the_schema(self):
        self.fill(1)
        self.assertEqual(self.db.execute("SELECT * FROM t").fetchall(), [(0, 0)])
        self.db.execute("ALTER TABLE t ADD w VARCHAR")
        cursor = self.db.execute("SELECT * FROM t")
        self.assertEqual([column[0] for column in cursor.description], ["k", "v", "w"])
        self.assertEqual(cursor.fetchall(), [(0, 0, None)])

    def test_a_query_outlasts_its_prepared_statement(self):
        self.fill(300)
        cursor = self.db.execute("SELECT k FROM t")
        for number in range(600):
            self.assertEqual(self.db.execute(f"SELECT {number}").fetchone(), (number,))
        self.assertEqual(len(cursor.fetchall()), 300)

    def test_a_failed_read_does_not_pass_for_the_end(self):
        self.fill(300)
        cursor = self.db.execute("SELECT 1 / (k - 250) FROM t")
        for _ in range(2):
            self.assertRaises(regiondb.DataError, list, cursor)

    def test_errors_have_their_class_code_and_place(self):
        self.fill(1)
        for sql, kind, code in [
            ("SELEC", regiondb.ProgrammingError, "syntax"),
            ("SELECT * FROM missing", regiondb.ProgrammingError, "not_found"),
            ("INSERT INTO t VALUES (0, 0)", regiondb.IntegrityError, "constraint"),
            ("INSERT INTO t VALUES (1, 'a')", regiondb.DataError, "type_mismatch"),
            ("UPDATE t SET k = 1", regiondb.NotSupportedError, "unsupported"),
        ]:
            with self.subTest(sql), self.assertRaises(kind) as caught:
                self.db.execute(sql)
            self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, code)
        self.assertRaisesRegex(regiondb.Error, "line 1, column 8", self.db.execute, "SELECT x")

    def test_executemany_streams_a_generator_that_may_use_the_connection(self):
        seen = []

        def rows():
            for k in range(2500):
                yield k, None if k % 7 == 0 else k
            seen.extend(self.db.execute("SELECT COUNT(*) FROM t").fetchone())

        self.assertEqual(self.db.executemany("INSERT INTO t VALUES (?, ?)", rows()).rowcount, 2500)
        self.assertEqual(seen, [2000])
        expected = [(k, None if k % 7 == 0 else k) for k in range(2500)]
        self.assertEqual(self.db.execute("SELECT * FROM t").fetchall(), expected)
        changing = self.db.executemany("UPDATE t SET v = v + 1 WHERE k = ?", [[1], [1], [-1]])
        self.assertEqual(changing.rowcount, 2)
        self.assertEqual(self.db.execute("SELECT v FROM t WHERE k = 1").fetchone(), (3,))

    def test_executemany_takes_only_writes_and_fails_with_its_block(self):
        for sql in ["SELECT ?", "SELEC", "DROP TABLE t"]:
            self.assertRaises(regiondb.ProgrammingError, self.db.executemany, sql, [])
        with self.assertRaises(regiondb.IntegrityError), self.db:
            self.db.executemany("INSERT INTO t VALUES (?, 0)", ([k % 1500] for k in range(2000)))
        with self.assertRaises(ZeroDivisionError), self.db:
            self.db.executemany("INSERT INTO t VALUES (?)", ([k + 0 // k] for k in range(-1500, 1)))
        self.assertEqual(self.committed(), 0)

    def test_a_closed_or_busy_cursor_refuses(self):
        self.fill(300)
        with self.db.execute("SELECT * FROM t") as cursor:
            cursor.fetchone()
        cursor.close()
        self.assertRaisesRegex(regiondb.InterfaceError, "closed", next, cursor)
        self.assertRaisesRegex(regiondb.InterfaceError, "closed", cursor.execute, "SELECT 1")
        cursor = self.db.cursor()
        with self.assertRaisesRegex(regiondb.InterfaceError, "in use"):
            cursor.executemany("DELETE FROM t WHERE k = ?", (cursor.fetchone() for _ in "a"))

    def test_the_stub_names_what_the_module_has(self):
        stub = ast.parse(Path(regiondb.__file__).with_name("_native.pyi").read_text())
        classes = [node for node in stub.body if isinstance(node, ast.ClassDef)]
        self.assertEqual([node.name for node in classes], ["Connection", "Cursor"])
        for node in classes:
            stated = {getattr(member, "name", None) or member.target.id for member in node.body}
            present = set(vars(getattr(regiondb, node.name)))
            self.assertLessEqual(stated, present)
            self.assertLessEqual({name for name in present if not name.startswith("_")}, stated)
