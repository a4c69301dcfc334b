import regiondb
from support import StoreTest


class Transactions(StoreTest):
    def test_writes_wait_for_commit(self):
        self.assertFalse(self.db.in_transaction)
        self.db.execute("INSERT INTO t VALUES (1, 1)")
        self.assertTrue(self.db.in_transaction)
        self.assertEqual(self.committed(), 0)
        self.db.rollback()
        self.db.execute("INSERT INTO t VALUES (2, 2)")
        self.assertRaises(regiondb.IntegrityError, self.db.execute, "INSERT INTO t VALUES (2, 3)")
        self.db.commit()
        self.db.execute("INSERT INTO t VALUES (3, 3)")
        self.db.close()
        self.assertEqual(self.connect().execute("SELECT * FROM t").fetchall(), [(2, 2)])

    def test_a_change_of_schema_commits_first(self):
        self.db.execute("INSERT INTO t VALUES (1, 1)")
        self.db.execute("CREATE LOCAL INDEX by_v ON t (v)")
        self.db.rollback()
        self.assertEqual(self.committed(), 1)

    def test_a_block_is_atomic_with_or_without_autocommit(self):
        for key, self.db.autocommit in enumerate([False, True]):
            with self.assertRaises(KeyError), self.db:
                self.db.execute("INSERT INTO t VALUES (?, 0)", [key])
                raise KeyError
            self.assertEqual(self.committed(), key)
            with self.db as db:
                db.execute("INSERT INTO t VALUES (?, 0)", [key])
            self.assertEqual(self.committed(), key + 1)

    def test_autocommit_commits_what_is_open_and_each_statement(self):
        self.db.execute("INSERT INTO t VALUES (1, 1)")
        self.db.autocommit = True
        self.assertEqual(self.committed(), 1)
        self.db.executemany("INSERT INTO t VALUES (?, 1)", [[2], [3]])
        self.assertEqual(self.committed(), 3)

    def test_a_read_and_a_later_write_conflict_with_another_writer(self):
        self.fill(1)
        with self.assertRaises(regiondb.ConflictError) as caught, self.db:
            self.db.execute("SELECT v FROM t WHERE k = 0")
            self.connect(autocommit=True).execute("UPDATE t SET v = 5")
            self.db.execute("UPSERT INTO t VALUES (0, 1)")
        self.assertIsInstance(caught.exception, regiondb.OperationalError)
        self.assertEqual(self.db.execute("SELECT v FROM t").fetchall(), [(5,)])

    def test_many_reads_depend_on_whole_tables_and_do_not_fail(self):
        self.fill(200)
        self.db.execute("CREATE LOCAL INDEX by_v ON t (v)")
        for table in ["later", "unread"]:
            self.db.execute(f"CREATE TABLE {table} (k BIGINT PRIMARY KEY)")
        self.db.close()

        def work(db, other_write):
            with db:
                for k in range(100):
                    [row] = db.execute("SELECT k FROM t WHERE k = ?", [k])
                    self.assertEqual(row, (k,))
                    db.execute("SELECT k FROM t WHERE v = ?", [k + 10])
                db.execute("SELECT k FROM later WHERE k = 1")
                self.connect(autocommit=True).execute(other_write)
                db.execute("UPSERT INTO t VALUES (199, 1)")

        strict = self.connect(read_set_bytes=2000, widen_read_sets=False)
        self.assertRaisesRegex(regiondb.OperationalError, "read_set_bytes", work, strict, "")
        strict.close()
        db = self.connect(read_set_bytes=2000)
        for row in ["t VALUES (0, 1)", "t VALUES (99, 1)", "t VALUES (-1, 10)", "later VALUES (1)"]:
            self.assertRaises(regiondb.ConflictError, work, db, f"UPSERT INTO {row}")
        self.assertEqual(self.committed("SELECT v FROM t WHERE k = 199"), 0)
        work(db, "UPSERT INTO unread VALUES (1)")
        self.assertEqual(self.committed("SELECT v FROM t WHERE k = 199"), 1)

    def test_sql_may_begin_a_read_only_one(self):
        self.db.execute("BEGIN READ ONLY")
        self.assertRaises(regiondb.OperationalError, self.db.execute, "INSERT INTO t VALUES (1)")


class Opening(StoreTest):
    def test_connections_share_a_store_by_any_path(self):
        self.fill(3)
        (self.folder / "link").symlink_to(self.path)
        other = regiondb.connect(f"{self.folder}/link/", sync=False)
        self.db.close()
        self.assertEqual(other.execute("SELECT COUNT(*) FROM t").fetchone(), (3,))
        self.assertRaisesRegex(regiondb.OperationalError, "sync=true", self.connect, sync=True)
        del other
        reader = self.connect(read_only=True)
        self.assertEqual(reader.execute("SELECT COUNT(*) FROM t").fetchone(), (3,))
        self.assertRaises(regiondb.OperationalError, reader.execute, "DELETE FROM t")

    def test_what_cannot_be_opened_is_named(self):
        self.assertRaisesRegex(regiondb.OperationalError, "synk", self.connect, synk=True)
        with self.assertRaisesRegex(regiondb.OperationalError, "not a store"):
            regiondb.connect(self.folder)
        self.assertRaises(regiondb.OperationalError, regiondb.connect, "")
        self.assertRaises(ValueError, regiondb.connect, f"{self.path}\0")

    def test_closing_frees_the_store_though_cursors_are_left(self):
        self.fill(300)
        cursor = self.db.execute("SELECT * FROM t")
        child = self.start("print('open'); db.execute('SELECT 1'); import signal; signal.pause()")
        self.assertEqual(child.stdout.readline(), "open\n")
        with self.assertRaises(regiondb.OperationalError) as caught:
            self.connect()
        self.assertEqual(caught.exception.code, "in_use")
        for call in [cursor.fetchone, self.db.cursor, self.db.commit, self.db.interrupt]:
            self.assertRaisesRegex(regiondb.InterfaceError, "closed", call)
        cursor.close()
        self.db.close()
