"""`regiondb sql` in a pipe or with a file."""

import json
import unittest

from program import ProgramTest

TABLE = "CREATE TABLE t (id BIGINT PRIMARY KEY, text VARCHAR);\n"


class Formats(ProgramTest):
    def printed(self, name, sql):
        return self.succeeds("sql", "db", "--format", name, "-c", sql)

    def test_each_format(self):
        self.sql(TABLE + "UPSERT INTO t VALUES (1, 'a,\"b\"'), (20, NULL), (300, '')")
        for name, expected in {
            "table": ' id | text\n----+------\n  1 | a,"b"\n 20 | NULL\n300 | \n(3 rows)\n'
            "1 row changed\n",
            "csv": 'id,text\n1,"a,""b"""\n20,\n300,""\n',
            "jsonl": '{"id":1,"text":"a,\\"b\\""}\n{"id":20,"text":null}\n{"id":300,"text":""}\n',
            "json": '{"columns":["id","text"],"rows":[[1,"a,\\"b\\""],[20,null],[300,""]]}\n'
            '{"changed":1}\n',
        }.items():
            sql = "SELECT * FROM t; UPSERT INTO t VALUES (20, NULL)"
            self.assertEqual(self.printed(name, sql), expected)

    def test_no_rows(self):
        self.assertEqual(self.printed("table", TABLE), "OK\n")
        for name, expected in {
            "table": "id\n--\n(0 rows)\n",
            "csv": "id\n",
            "jsonl": "",
            "json": '{"columns":["id"],"rows":[]}\n',
        }.items():
            self.assertEqual(self.printed(name, "SELECT id FROM t"), expected)

    def test_jsonl_gives_each_column_a_key_of_its_own(self):
        for names, keys in {
            "n n n": "n n_2 n_3",
            "n n n_2": "n n_3 n_2",
            "n_2 n n n_2 n_3": "n_2 n n_4 n_2_2 n_3",
        }.items():
            columns = ", ".join(f"{i} AS {name}" for i, name in enumerate(names.split()))
            row = json.loads(self.printed("jsonl", f"SELECT {columns}"))
            self.assertEqual(row, {key: i for i, key in enumerate(keys.split())})
        self.sql(TABLE + "UPSERT INTO t VALUES (1, 'a')")
        line = self.printed("jsonl", "SELECT id, * FROM t")
        self.assertEqual(line, '{"id":1,"id_2":1,"text":"a"}\n')

    def test_json_of_each_type(self):
        self.sql(TABLE + "UPSERT INTO t VALUES (1, 'é\n\x01')")
        for expression, expected in {
            "text": "é\n\x01",
            "TRUE": True,
            "9223372036854775807": 9223372036854775807,
            "CAST('1e300' AS DOUBLE)": 1e300,
            "CAST('NaN' AS DOUBLE)": "NaN",
            "CAST('-Infinity' AS DOUBLE)": "-Infinity",
            "1.50": "1.50",
            "DATE '2024-02-29'": "2024-02-29",
            "TIMESTAMP '2024-02-29 08:00:00.001'": "2024-02-29T08:00:00.001Z",
            "X'00ff'": "00ff",
        }.items():
            self.assertEqual(self.sql(f"SELECT {expression} FROM t"), [[expected]])

    def test_table_aligns_wide_characters_and_escapes_controls(self):
        self.sql(TABLE + "UPSERT INTO t VALUES (1,'東京'),(2,'e\u0301'),(3,'\x1b\n'),(4,'\u202e')")
        self.assertEqual(
            self.printed("table", "SELECT text, id FROM t").splitlines()[2:-1],
            ["東京   |  1", "e\u0301      |  2", r"\x1b\n |  3", r"\u202e |  4"],
        )

    def test_notices(self):
        make = TABLE + "CREATE LOCAL INDEX by_text ON t (text); ALTER TABLE t DROP COLUMN text;"
        reply = json.loads(self.printed("json", make).splitlines()[-1])
        self.assertIn("by_text", reply["notices"][0])
        done = self.expect(0, "sql", "db", "--format", "csv", "-c", "DROP TABLE t;" + make)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, "^note: .*by_text")

    def test_results_that_outgrow_memory(self):
        self.fill(45000)
        sql = "SELECT * FROM t; SELECT text, 1 / (id - 44999) FROM t"
        lines = self.expect(1, "sql", "db", "--format", "json", "-c", sql).stdout.splitlines()
        whole, failed = map(json.loads, lines)
        self.assertEqual(whole["rows"], [[i, f"{i:x>100}"] for i in range(45000)])
        self.assertEqual(list(failed), ["error"])
        self.assertEqual(failed["error"]["code"], "out_of_range")
        table = self.printed("table", "SELECT * FROM t").splitlines()
        self.assertEqual(len(table), 2 + 45000 + 1)
        self.assertEqual({line.index("|") for line in table[2:-1]}, {6})


class Input(ProgramTest):
    def test_answers_before_reading_more(self):
        process = self.start("sql", "db", "--format", "json")
        for sql, answer in [(TABLE, 0), ("UPSERT INTO t VALUES (1, ';');", 1)]:
            process.stdin.write(sql.encode())
            process.stdin.flush()
            self.assertEqual(json.loads(process.stdout.readline()), {"changed": answer})
        self.assertEqual(process.communicate(), (b"", b""))

    def test_file_with_a_byte_order_mark_and_crlf(self):
        text = "\ufeff-- first;\n" + TABLE + "UPSERT INTO t\nVALUES (1, 'é')\n-- last"
        self.succeeds("sql", "db", self.write("a.sql", text.replace("\n", "\r\n")))
        self.assertEqual(self.rows(), [[1, "é"]])

    def test_utf16_is_named(self):
        self.fails("sql", "db", self.write("a.sql", TABLE.encode("utf-16")), saying="UTF-16")

    def test_empty_input_makes_an_empty_store(self):
        self.assertEqual(self.succeeds("sql", "db"), "")
        self.assertIn("0 tables", self.succeeds("verify", "db"))

    def test_set_reaches_the_store(self):
        self.fill(3)
        words = ["sql", "db", "--set", "sync=false", "--set", "max_result_rows=2"]
        self.fails(*words, "-c", "SELECT * FROM t", saying="max_result_rows")


class Errors(ProgramTest):
    def test_stops_at_the_first_unless_told_to_keep_going(self):
        self.sql(TABLE)
        script = "UPSERT INTO t VALUES (1); oops; UPSERT INTO t VALUES (2)"
        self.expect(1, "sql", "db", feed=script)
        self.assertEqual(self.rows(), [[1, None]])
        self.expect(1, "sql", "db", "--keep-going", feed=script)
        self.assertEqual(self.rows(), [[1, None], [2, None]])

    def test_time_limit(self):
        rows = ", ".join(f"({number})" for number in range(1000))
        self.sql(f"CREATE TABLE n (i INT); INSERT INTO n VALUES {rows}")
        endless = "SELECT COUNT(*) FROM n a, n b, n c, n d"
        self.fails("sql", "db", "--time-limit", "50", feed=endless, saying="time limit of 50 ms")

    def test_place_is_counted_in_the_whole_input(self):
        self.sql(TABLE)
        for script, place in {
            "SELECT * FROM tset": "(line 1, column 15)",
            "\ufeffSELECT * FROM tset": "(line 1, column 15)",
            "SELECT 'é' FROM t; SELECT * FROM tset": "(line 1, column 34)",
            "SHOW TABLES;\r\n\r\n  SELECT *\r\n FROM tset;": "(line 4, column 7)",
            "SHOW TABLES;\n INSERT INTO t VALUES (1), (1)": "(line 2, column ",
        }.items():
            done = self.fails("sql", "db", "--format", "json", feed=script, saying=place)
            self.assertIn(place, json.loads(done.stdout.splitlines()[-1])["error"]["message"])

    def test_caret_stands_under_the_place(self):
        self.sql(TABLE)
        done = self.expect(1, "sql", "db", "-c", "SELECT\n'東\x1b', nope FROM t")
        self.assertEqual(done.stderr.splitlines()[1:], [r"  '東\x1b', nope FROM t", " " * 12 + "^"])
        done = self.expect(1, "sql", "db", feed=f"SELECT '{'a' * 500}', nope, '{'b' * 500}' FROM t")
        text, caret = done.stderr.splitlines()[1:]
        self.assertLess(len(text), 100)
        self.assertEqual(text.index("nope"), caret.index("^"))

    def test_messages_cannot_command_the_terminal_or_break_json(self):
        for sql in (b'SELECT * FROM "\x1b[2J"', b"SELECT * FROM \xff", b"SELECT \0", b"SELECT 'a"):
            self.assertNotIn("\x1b", self.expect(1, "sql", "db", feed=sql).stderr)
            done = self.expect(1, "sql", "db", "--format", "json", feed=sql)
            self.assertIn("error", json.loads(done.stdout))


class Transactions(ProgramTest):
    def test_input_that_ends_inside_one_rolls_it_back(self):
        self.sql(TABLE + "BEGIN; UPSERT INTO t VALUES (1, 'kept'); COMMIT")
        lost = "BEGIN; UPSERT INTO t VALUES (2, 'lost');"
        self.fails("sql", "db", feed=lost, saying="rolled back")
        self.fails("sql", "db", feed=lost + "SELECT nope FROM t; COMMIT", saying="nope")
        self.assertEqual(self.rows(), [[1, "kept"]])

    def test_a_failed_statement_undoes_only_itself(self):
        sql = "BEGIN; INSERT INTO t VALUES (1, 'a'); INSERT INTO t VALUES (2, ''), (1, ''); COMMIT"
        self.fails("sql", "db", "--keep-going", feed=TABLE + sql, saying="already has a row")
        self.assertEqual(self.rows(), [[1, "a"]])


class Background(ProgramTest):
    def state(self):
        shown = self.succeeds("sql", "db", "--format", "jsonl", "-c", "SHOW INDEXES ON t")
        return json.loads(shown)["state"]

    def test_waits_for_a_build(self):
        self.fill(3000)
        self.sql("CREATE LOCAL INDEX i ON t (text) ASYNC")
        self.assertEqual(self.state(), "ACTIVE")

    def test_reports_a_failed_build_in_that_run_alone(self):
        self.sql(TABLE + "UPSERT INTO t VALUES (1, 'twin'), (2, 'twin')")
        for sql in ("CREATE UNIQUE INDEX i ON t (text) ASYNC", "ALTER INDEX i ON t REBUILD ASYNC"):
            self.fails("sql", "db", "-c", sql, saying=["index i on t", "DISABLED", "twin"])
            self.assertEqual(self.state(), "DISABLED")


if __name__ == "__main__":
    unittest.main()
