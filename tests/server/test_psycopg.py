import random
import threading
import unittest
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import psycopg
from served import ENDLESS, EVERY_TYPE, ServedTest

ROWS = [
    (1, True, -2**31, 0.1, Decimal("-9999999999999999999999999999.9999999999"), date(1, 1, 1),
     datetime(9999, 12, 31, 23, 59, 59, 999999), "it's $1 blåbær?", b"\0\xff\\"),
    (2**63 - 1, False, 2**31 - 1, float("-inf"), Decimal("1E-10"), date(2024, 2, 29),
     datetime(1969, 12, 31, 0, 0, 0, 1000), "", b""),
    (-2**63, *[None] * 8),
]


class Psycopg(ServedTest):
    def setUp(self):
        super().setUp()
        self.serve_tcp()

    def test_every_type_in_text_and_binary(self):
        db = self.connect_tcp(autocommit=False)
        db.execute(EVERY_TYPE)
        db.execute("CREATE LOCAL INDEX by_s ON every (s)")
        for mark in ("%s", "%t", "%b"):
            cursor = db.cursor()
            cursor.executemany(f"INSERT INTO every VALUES ({', '.join([mark] * 9)})", ROWS)
            self.assertEqual(cursor.rowcount, 3)
            for binary in (False, True):
                cursor = db.execute("SELECT * FROM every", binary=binary)
                self.assertEqual(cursor.fetchall(), sorted(ROWS))
            db.rollback()
        sizes = [(c.display_size, c.precision, c.scale) for c in cursor.description]
        self.assertEqual((sizes[4], sizes[7]), ((None, 38, 10), (20, None, None)))

    def test_decimals_keep_their_digits_and_scale(self):
        db = self.connect()
        draw = random.Random(1)
        for _ in range(150):
            digits = draw.choice([0, 10 ** draw.randrange(38), draw.randrange(10**38)])
            number = Decimal(f"{draw.choice([digits, -digits])}E-{draw.randrange(39)}")
            for binary in (False, True):
                row = db.execute("SELECT %t, %b", [number] * 2, binary=binary).fetchone()
                self.assertEqual([x.as_tuple() for x in row], [number.as_tuple()] * 2)
        for bad in (Decimal("1E+38"), Decimal("1E-39"), Decimal("NaN")):
            with self.refused("22003", "parameter $1"):
                db.execute("SELECT %b", [bad])

    def test_a_parameter_of_unknown_type_takes_that_of_its_place(self):
        db = self.connect()
        db.execute(EVERY_TYPE)
        texts = ["1", "yes", "2", "0.5", "1.25", "2024-02-29", "2024-02-29 08:00", "007", r"\x00"]
        db.execute(f"INSERT INTO every VALUES ({', '.join(['%s'] * 9)})", texts)
        for sql, values, expected in [
            ("SELECT s FROM every WHERE id = %s AND %s LIMIT %s", ["1", "t", "1"], "007"),
            ("SELECT i FROM every WHERE (id, s) IN ((%s, %s))", ["1", "007"], 2),
            ("SELECT i * %s FROM every WHERE n BETWEEN %s AND %s", ["4", "1.1", "2"], 8),
            ("SELECT SUBSTR(s, %s) || %s FROM every WHERE x = %s", ["3", "1", r"\000"], "71"),
            ("SELECT CASE WHEN %s THEN %s ELSE 2 END", ["on", "5"], 5),
            ("SELECT (SELECT MAX(i) FROM every WHERE f < %s)", ["1"], 2),
            ("SELECT %s IN (SELECT i FROM every)", ["2"], True),
            ("SELECT %s", ["1"], "1"),
        ]:
            self.assertEqual(db.execute(sql, values).fetchall(), [(expected,)], sql)
        self.assertEqual(db.execute("UPDATE every SET i = %s WHERE b = %s", ["3", "t"]).rowcount, 1)
        with self.refused("22P02", "parameter $1"):
            db.execute("SELECT * FROM every WHERE id = %s", ["one"])
        with self.refused("0A000", "OID"):
            db.execute("SELECT %s", [timedelta(1)])

    def test_a_time_with_a_zone_becomes_utc(self):
        time = datetime(2024, 1, 1, 2, tzinfo=timezone(timedelta(hours=2)))
        row = self.connect().execute("SELECT %t, %b", [time, time]).fetchone()
        self.assertEqual(row, (datetime(2024, 1, 1),) * 2)

    def test_a_prepared_query_during_splits(self):
        db = self.fill()

        def ask(kind):
            sql = "SELECT COUNT(*), SUM(id) FROM t WHERE kind = %s"
            return db.execute(sql, [kind], prepare=True).fetchone()

        self.assertEqual(ask(0), (100, 49500))
        with self.splitting() as is_going_on:
            while is_going_on():
                self.assertEqual(ask(3), (100, 49800))
        self.assertEqual(ask(1), (100, 49600))

    def test_a_conflict_is_retried(self):
        rival, db = self.fill(), self.connect(autocommit=False)
        db.isolation_level = psycopg.IsolationLevel.SERIALIZABLE

        def add_one():
            (kind,) = db.execute("SELECT kind FROM t WHERE id = 1").fetchone()
            db.execute("UPDATE t SET kind = %s WHERE id = 1", [kind + 1])

        add_one()
        rival.execute("UPDATE t SET kind = 50 WHERE id = 1")
        self.assertEqual(db.info.transaction_status.name, "INTRANS")
        self.assertRaises(psycopg.errors.SerializationFailure, db.commit)
        self.assertEqual(db.info.transaction_status.name, "IDLE")
        add_one()
        db.commit()
        self.assertEqual(rival.execute("SELECT kind FROM t WHERE id = 1").fetchone(), (51,))

    def test_errors_have_their_usual_states(self):
        db = self.fill(1)
        db.execute("CREATE TABLE c (a INT PRIMARY KEY, b INT NOT NULL CHECK (b > 0))")
        for state, sql in [
            ("42601", "SELEC 1"), ("42P01", "SELECT * FROM u"), ("42703", "SELECT u FROM t"),
            ("42883", "SELECT u(1)"), ("42P07", "CREATE TABLE t (a INT PRIMARY KEY)"),
            ("23505", "INSERT INTO t VALUES (0, 0)"), ("23502", "INSERT INTO c VALUES (1, NULL)"),
            ("23514", "INSERT INTO c VALUES (1, 0)"), ("22012", "SELECT 1 / 0"),
            ("22003", "INSERT INTO c VALUES (1, 9999999999)"), ("42804", "SELECT 1 + 'a'"),
            ("0A000", "SAVEPOINT a"), ("26000", "DEALLOCATE a"), ("42704", "SET colour = red"),
            ("0A000", "SET client_encoding TO 'LATIN1'"), ("42501", "SET regiondb.tenant = a"),
            ("25006", "BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY; DELETE FROM t"),
            ("25001", "BEGIN"),
        ]:
            with self.subTest(sql), self.refused(state):
                db.execute(sql)

    def test_an_error_has_its_code_and_place(self):
        with self.assertRaises(psycopg.Error) as caught:
            self.connect().execute("SELECT 'é';\nSELECT 1; SELECT u")
        told = caught.exception.diag
        self.assertEqual(
            (told.message_primary, told.source_function, told.statement_position),
            ("no column named u", "not_found 2 18", "30"),
        )

    def test_notices_and_settings(self):
        db, notices = self.connect(application_name="first"), []
        db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
        db.execute("END")
        self.assertEqual(notices, ["no transaction is open"])
        db.execute("SET application_name = 'it''s'")
        self.assertEqual(db.info.parameter_status("application_name"), "it's")
        db.execute("DISCARD ALL")
        self.assertEqual(db.execute("SHOW application_name").fetchone(), ("first",))
        self.assertEqual(db.execute("select pg_backend_pid()").fetchone(), (db.info.backend_pid,))
        self.assertEqual(db.execute("SELECT current_user").fetchone(), ("tester",))
        self.assertEqual(db.execute("SELECT 'current_user'").fetchone(), ("current_user",))
        self.assertEqual(db.execute("/**/SELECT-.5").statusmessage, "SELECT 1")

    def test_a_query_is_cancelled(self):
        db, ended = self.fill(), threading.Event()

        def cancel():
            while not ended.wait(0.02):
                db.cancel()

        thread = threading.Thread(target=cancel)
        thread.start()
        try:
            with self.refused("57014"):
                db.execute(ENDLESS)
        finally:
            ended.set()
            thread.join()
        db.cancel()
        self.assertEqual(db.execute("SELECT COUNT(*) FROM t").fetchone(), (1000,))

    def test_options_choose_a_tenant_and_a_time_limit(self):
        db = self.fill()
        db.execute("CREATE TABLE m (o VARCHAR, id INT, PRIMARY KEY (o, id)) MULTI_TENANT=true")
        db.execute("INSERT INTO m VALUES ('a b', 1), ('c', 2)")
        for connect in (self.connect, self.connect_tcp):
            tenant = connect(options=r"-c regiondb.tenant=a\ b")
            self.assertEqual(tenant.execute("SELECT * FROM m").fetchall(), [(1,)])
        with self.refused("42501"):
            tenant.execute("DROP TABLE m")
        with self.refused("57014", "time limit of 20 ms"):
            self.connect(options="-c regiondb.time_limit_ms=20").execute(ENDLESS)
        for bad in ("-c regiondb.tenent=a", "-c regiondb.time_limit_ms=soon", "-x"):
            self.assertRaises(psycopg.OperationalError, self.connect, options=bad)

    def test_tcp_needs_the_password_and_takes_no_request_that_names_a_file(self):
        with self.refused(None, "the password is wrong"):
            self.connect_tcp(password="guess")
        copy = self.folder / "copy"
        for values in (None, [str(copy)]):
            with self.refused("42501", "not by TCP"):
                self.connect_tcp().execute(f"REGIONDB BACKUP {'%s' if values else copy}", values)
        self.assertFalse(copy.exists())


if __name__ == "__main__":
    unittest.main()
