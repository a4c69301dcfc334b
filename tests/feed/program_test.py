"""backup, changes, apply and the bulk format, through the program."""

import json
import random
import struct
import unittest
import uuid

from program import ProgramTest

TABLE = "CREATE TABLE t (id BIGINT PRIMARY KEY, city VARCHAR, code INTEGER) CHANGE_FEED=true;"


class FeedTest(ProgramTest):
    def position(self, store="db"):
        return self.succeeds("changes", store, "--position").strip()

    def changes(self, *words, store="db"):
        return [line + "\n" for line in self.succeeds("changes", store, *words).split("\n")[:-1]]

    def assert_in_step(self, *tables):
        self.assertEqual(self.position("copy"), self.position())
        self.assertEqual(self.changes(store="copy"), self.changes())
        for table in tables:
            query = f"SHOW CREATE TABLE {table}; SELECT * FROM {table}"
            self.assertEqual(
                self.succeeds("sql", "copy", "--format", "json", "-c", query).split("\n")[1:],
                self.succeeds("sql", "db", "--format", "json", "-c", query).split("\n")[1:],
            )


class Retention(FeedTest):
    def test_times_dynamic_columns_and_truncations_reach_a_follower(self):
        self.sql("CREATE TABLE unused (id INTEGER PRIMARY KEY)")
        start = self.succeeds("backup", "db", "copy").split()[-1]
        self.sql(
            "CREATE TABLE t (day DATE, id INTEGER, PRIMARY KEY (day, id))"
            " SALT_BUCKETS=2, CHANGE_FEED=true, VERSIONS=2;"
            "ALTER TABLE t SPLIT AT (1, DATE '2999-01-02');"
            "UPSERT INTO t (day, id, m DECIMAL(4,1), b BOOLEAN) VALUES ('1999-01-01', 0, 1, TRUE),"
            " ('2999-01-01', 1, 2.5, NULL), ('2999-01-03', 2, 3, NULL), ('2999-01-03', 3, 4, NULL);"
            "UPSERT INTO t (day, id, m DECIMAL(4,1)) SELECT day, id, 7 FROM t;"
            "ALTER TABLE t TRUNCATE REGION AT (1, DATE '2999-01-03');"
            "ALTER TABLE t SET TTL=60, TTL_COLUMN=day"
        )
        self.assertRegex(self.succeeds("compact", "db", "T"), "compacted table t; swept")
        lines = "".join(self.changes("--after", start))
        self.assertIn('"op":"truncate","table":"t","start":[1,"2999-01-02"],"end":[]', lines)
        self.assertIn('"new_dynamic":[{"name":"m","type":"DECIMAL(4,1)"', lines)
        self.assertEqual(json.loads(lines.splitlines()[-1])["changes"][0]["op"], "delete")
        self.succeeds("apply", "copy", feed=lines)
        self.assert_in_step("t")
        query = "SELECT *, ROW_TIME() FROM t (m DECIMAL(4,1)) FOR SYSTEM_TIME ALL"
        self.assertEqual(*(self.succeeds("sql", store, "-c", query) for store in ["db", "copy"]))


class Definitions(FeedTest):
    def test_checks_hidden_keys_renames_and_sequences_reach_a_follower(self):
        self.sql("CREATE TABLE unused (id INTEGER PRIMARY KEY)")
        self.succeeds("backup", "db", "copy")
        self.sql(
            "CREATE SEQUENCE s; CREATE TABLE t (a UNSIGNED_LONG, b VARCHAR,"
            " CONSTRAINT quoted CHECK (b NOT IN ('\"', 'it''s'))) CHANGE_FEED=true;"
            "INSERT INTO t VALUES (NEXT VALUE FOR s, 'x'), (NEXT VALUE FOR s, 'x')"
        )
        bulk = [json.loads(line) for line in self.changes("--format", "bulk")]
        self.assertEqual([line["index"]["_id"] for line in bulk[::2]], ["1", "2"])
        self.sql(
            "ALTER TABLE t ADD c UNSIGNED_DATE, d INTEGER; ALTER TABLE t RENAME COLUMN b TO e;"
            "ALTER TABLE t RENAME TO u; INSERT INTO u (a) VALUES (0)"
        )
        lines = "".join(self.changes())
        self.assertIn('"op":"rename_column","table":"t","column":"e","old_name":"b"', lines)
        self.assertIn('"op":"rename_table","table":"u","old_name":"t"', lines)
        self.succeeds("apply", "copy", feed=lines)
        self.assert_in_step("u")
        self.succeeds("apply", "copy", "--promote")
        taken = self.succeeds("sql", "copy", "--format", "csv", "-c", "SELECT NEXT VALUE FOR s n")
        self.assertEqual(taken.split(), ["n", "3"])
        self.fails("changes", "db", "--format", "bulk", saying="rename_column")


class Changes(FeedTest):
    def test_prints_a_batch_a_line_and_resumes(self):
        self.sql(TABLE + "INSERT INTO t VALUES (1, 'Oslo', 7), (2, NULL, 8)")
        saved = self.position()
        history = saved.split("-")[0]
        self.sql("UPDATE t SET code = 9 WHERE id = 1; DELETE FROM t WHERE id = 2")
        self.assertEqual(
            self.changes("--after", saved),
            [
                '{"position":"%s-3","changes":[{"op":"update","table":"t","key":[1],"old":{"id":1,'
                '"city":"Oslo","code":7},"new":{"id":1,"city":"Oslo","code":9}}]}\n' % history,
                '{"position":"%s-4","changes":[{"op":"delete","table":"t","key":[2],"old":{"id":2,'
                '"city":null,"code":8},"new":null}]}\n' % history,
            ],
        )
        self.assertEqual(len(self.changes()), 4)

    def test_has_imports_once_the_feed_is_on(self):
        self.sql("CREATE TABLE t (id BIGINT PRIMARY KEY); ALTER TABLE t SET CHANGE_FEED=true")
        self.succeeds("import", "db", "t", "-", feed="id\n" + "\n".join(map(str, range(2500))))
        self.sql("ALTER TABLE t SET CHANGE_FEED=false; DELETE FROM t WHERE id = 1")
        start, *rows, stop = [c for line in self.changes() for c in json.loads(line)["changes"]]
        self.assertEqual((start["op"], stop["op"]), ("start_feed", "stop_feed"))
        self.assertEqual([row["new"]["id"] for row in rows], list(range(2500)))

    def test_a_trimmed_position_is_an_error(self):
        self.sql(TABLE + "INSERT INTO t (id) VALUES (1); INSERT INTO t (id) VALUES (2)")
        first, second, _ = [json.loads(line)["position"] for line in self.changes()]
        self.assertEqual(self.changes("--trim", second), [])
        self.assertEqual(len(self.changes("--after", second)), 1)
        self.assertEqual(self.fails("changes", "db", "--after", first, saying="trimmed").stdout, "")
        self.sql("INSERT INTO t (id) VALUES (3)", "--set", "max_feed_bytes=1")
        self.fails("changes", "db", "--after", second, saying="trimmed")

    def test_wrong_usage(self):
        self.sql(TABLE)
        for words, saying in [
            (["changes", "db", "--after", "7"], "not a position"),
            (["changes", "db", "--trim", self.position(), "--position"], "stands alone"),
            (["changes", "db", "--table", "t"], "--format bulk"),
            (["export", "db", "t", "--format", "bulk", "--tenant", "a"], "neither"),
        ]:
            self.fails(*words, saying=saying, status=2)
        self.fails("backup", "db", "db", saying="already exists")
        self.fails("backup", "missing", "copy", saying="no store")


class Apply(FeedTest):
    def setUp(self):
        super().setUp()
        self.sql(TABLE)
        self.assertIn(self.position(), self.succeeds("backup", "db", "copy"))

    def test_carries_every_type_exactly(self):
        draw = random.Random(1)
        doubles = [repr(struct.unpack("d", draw.randbytes(8))[0]) for _ in range(3000)]
        doubles += ["5e-324", "1.7976931348623157e308", "1e22", "2", "NaN", "-Infinity"]
        self.sql(
            """CREATE TABLE "a ""b" (k VARBINARY(9), day DATE, f.flag BOOLEAN DEFAULT TRUE,
                 n BIGINT, x DOUBLE DEFAULT 0.1, d DECIMAL(38,10) NOT NULL DEFAULT 1.5,
                 moment TIMESTAMP, "é\\" VARCHAR(99), PRIMARY KEY (k, day DESC))
                 SALT_BUCKETS=3, MULTI_TENANT=true, CHANGE_FEED=true;
               INSERT INTO "a ""b" VALUES
                 (X'00ff', DATE '0001-01-01', FALSE, -9223372036854775808, CAST('NaN' AS DOUBLE),
                  -9999999999999999999999999999.9999999999,
                  TIMESTAMP '9999-12-31 23:59:59.999999', ' "\\\n\x01\u2028😀 '),
                 (X'', DATE '2024-02-29', NULL, 9223372036854775807, NULL, 0, NULL, '');
               UPDATE "a ""b" SET flag = NOT flag;
               CREATE TABLE x (x DOUBLE PRIMARY KEY) CHANGE_FEED=true;
               UPSERT INTO x VALUES """
            + ",".join(f"(CAST('{x}' AS DOUBLE))" for x in doubles)
        )
        self.succeeds("apply", "copy", feed="".join(self.changes()))
        self.assert_in_step('"a ""b"', "x")

    def test_bad_input_stops_it_after_the_last_good_line(self):
        self.sql("".join(f"INSERT INTO t (id) VALUES ({i}), ({i + 10});" for i in range(3)))
        _, one, two, three = self.changes()
        after_one = json.loads(one)["position"]
        for bad, saying in [
            (three, "gap"),
            (two.replace(after_one[:16], "f" * 16), "another history"),
            (two[:-3], "cut short"),
            (two[: two.index('"table"') + 3] + "\n" + two, "cut short"),
            (two[:-1] + two, "not one JSON value"),
            ("[" * 100_000, "not one JSON value"),
            (b"\xff\x00".decode("latin-1"), "not one JSON value"),
            ("{}\n", "'position' is missing"),
            (two.replace('"insert"', '"merge"'), "'merge' is not a kind"),
            (two.replace('"id":11', '"id":"x"'), "'id'"),
            (two.replace('"id":11', '"id":11,"more":1'), "other columns"),
        ]:
            with self.subTest(saying):
                self.fails("apply", "copy", feed=one + "\n" + bad, saying=["line 3", saying])
                self.assertEqual(self.position("copy"), after_one)
        done = self.succeeds("apply", "copy", feed=one + two[:-1] + " \r\n" + three[:-1])
        self.assertIn("applied 2 batches and skipped 1", done)
        self.assert_in_step("t")

    def test_refuses_other_writes_until_promoted(self):
        write = ("sql", "copy", "-c", "INSERT INTO t (id) VALUES (5)")
        self.fails("apply", "db", saying="only a backup")
        self.succeeds("apply", "copy")
        self.fails(*write, saying="follower")
        self.sql("INSERT INTO t (id) VALUES (1)")
        lines = "".join(self.changes())
        self.assertIn("applied 1 batch", self.succeeds("apply", "copy", "--promote", feed=lines))
        self.succeeds(*write)
        self.fails("apply", "copy", feed=lines, saying="another history")

    def test_equals_its_leader_though_killed_many_times(self):
        self.sql("CREATE UNIQUE INDEX by_code ON t (code)")
        own = "CREATE UNIQUE LOCAL INDEX own ON t (code); ALTER TABLE t SPLIT AT (20)"
        self.succeeds("sql", "copy", "-c", own)
        draw = random.Random(1)
        self.sql(";".join(random_statements(draw, 700)), "--set", "sync=false")
        lines = [line.encode() for line in self.changes()]

        kills = set()
        reached = 0
        rest = b"".join(lines)
        while len(rest) > 150_000:
            process = self.start("apply", "copy", bufsize=0)
            # More than a pipe holds, so the kill finds it at work on what it has read.
            process.stdin.write(rest[: draw.randrange(100_000, 150_000)])
            process.kill()
            self.assertEqual(process.communicate()[1], b"")
            before, reached = reached, int(self.position("copy").split("-")[1])
            self.assertGreaterEqual(reached, before)
            kills.add(reached)
            rest = b"".join(lines[max(0, reached - draw.randrange(5)) :])
        self.assertGreater(len(kills), 12)

        self.succeeds("apply", "copy", feed=b"".join(lines))
        self.assert_in_step("t", "u")
        for store in "db", "copy":
            self.succeeds("verify", store)


def random_statements(draw, count):
    """Many of them shift each row's unique code to another row."""
    create_u = "CREATE TABLE u (id BIGINT PRIMARY KEY, city VARCHAR) CHANGE_FEED=true"
    yield create_u
    yield "INSERT INTO t (id, code) VALUES " + ",".join(f"({i}, {i})" for i in range(40))
    columns = set()
    for number in range(1, count):
        column, row = f"c{draw.randrange(3)}", draw.randrange(60)
        choice = draw.randrange(20)
        if choice < 2:
            change = f"DROP COLUMN {column}" if column in columns else f"ADD {column} INTEGER"
            default = " DEFAULT 5" if choice == 0 and column not in columns else ""
            yield f"ALTER TABLE t {change}{default}"
            columns ^= {column}
        elif choice == 2:
            yield "DROP TABLE u;" + create_u
        elif choice < 5:
            yield f"UPSERT INTO u SELECT id, city FROM t WHERE id < {row}"
        elif choice < 11:
            yield f"UPDATE t SET code = code {draw.choice('+-')} 1"
        elif choice < 13:
            yield f"DELETE FROM t WHERE id = {row}"
        elif choice < 15 and column in columns:
            yield f"UPDATE t SET {column} = {draw.choice([number, 'NULL'])} WHERE id > {row}"
        else:
            yield f"UPSERT INTO t (id, city, code) VALUES ({row}, 'c{number}', {1000 * number})"


class Bulk(FeedTest):
    def test_versions_come_from_the_feed(self):
        self.sql(
            """CREATE TABLE Shop.Items (id BIGINT PRIMARY KEY, x DOUBLE, y DOUBLE) CHANGE_FEED=true;
               INSERT INTO shop.items VALUES (1, 2, CAST('NaN' AS DOUBLE)), (2, NULL, 1e300);
               DELETE FROM shop.items WHERE id = 2"""
        )
        request = (
            '{"%s":{"_index":"shop.items","_id":"%d","version":%d,"version_type":"external"}}\n'
        )
        self.assertEqual(
            self.changes("--format", "bulk"),
            [
                request % ("index", 1, 2),
                '{"id":1,"x":2.0}\n',
                request % ("index", 2, 2),
                '{"id":2,"y":1e+300}\n',
                request % ("delete", 2, 3),
            ],
        )
        exported = self.succeeds("export", "db", "shop.items", "--format", "bulk")
        self.assertEqual(exported, request % ("index", 1, 3) + '{"id":1,"x":2.0}\n')

    def test_names_are_valid_and_distinct(self):
        long = "x" * 600
        self.sql(
            f"""CREATE TABLE "_A b" (a VARCHAR, b VARCHAR, PRIMARY KEY (a, b));
                INSERT INTO "_A b" VALUES
                  ('a', 'b|c'), ('a%7cb', 'c'), ('a|b', 'c'), ('{long}', '')"""
        )
        lines = self.succeeds("export", "db", "_A b", "--format", "bulk").splitlines()
        requests = [json.loads(line)["index"] for line in lines[::2]]
        self.assertEqual(
            [request["_id"] for request in requests],
            ["a|b%7cc", "a%257cb|c", "a%7cb|c", f"%%{uuid.uuid5(uuid.NAMESPACE_URL, long + '|')}"],
        )
        self.assertEqual(requests[0]["_index"], "%5fa%20b")
        self.assertEqual(requests[0]["version_type"], "external_gte")

    def test_renames_only_the_columns_that_the_server_would_refuse(self):
        fields = {
            "_id": "%%_id", "_source.x": "%%_source%2ex", ".x": "%%%2ex", "p..q": "%%p%2e%2eq",
            "p. ": "%%p%2e ", "a": "a", "a.b": "%%a%2eb", "a.": "%%a%2e", "c.d": "c.d",
            "c.e": "c.e", "c": "%%c", "%%_id": "%%%25%25_id", "_x": "_x", "5%": "5%", " ": " ",
            "z." * 20 + "z": "%%" + "z%2e" * 20 + "z",
        }
        columns = ",".join(f'"{name}" INTEGER DEFAULT 1' for name in fields)
        self.sql(f"CREATE TABLE t (k INTEGER PRIMARY KEY, {columns}); INSERT INTO t (k) VALUES (1)")
        document = self.succeeds("export", "db", "t", "--format", "bulk").splitlines()[1]
        self.assertEqual(list(json.loads(document)), ["k", *fields.values()])

    def test_stops_at_a_change_that_outdates_documents(self):
        self.sql(TABLE + TABLE.replace(" t ", " u ") + "ALTER TABLE t ADD note VARCHAR")
        self.assertEqual(self.changes("--format", "bulk"), [])
        for statement, saying in [
            ("ALTER TABLE t ADD n INTEGER DEFAULT 1", "add_column"),
            ("ALTER TABLE t DROP COLUMN city", "drop_column"),
            ("ALTER TABLE t SET CHANGE_FEED=false", "stop_feed"),
            ("ALTER TABLE t SET CHANGE_FEED=true; DROP TABLE t", "drop_table"),
        ]:
            before = self.position()
            self.sql(statement)
            words = ("changes", "db", "--format", "bulk", "--after", before)
            self.fails(*words, saying=[saying, self.position()])
            self.succeeds(*words, "--table", "U")


if __name__ == "__main__":
    unittest.main()
