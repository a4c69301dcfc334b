"""import and export of JSON Lines."""

import json
import unittest

from program import ProgramTest

PEOPLE = "CREATE TABLE t (id INT PRIMARY KEY, full_name VARCHAR, age INT DEFAULT 18)"
BAD_LINES = {
    b'{"id":2,"age":"old"}\n': "column age: cannot read 'old' as INTEGER",
    b'{"id":2,"age":1.5}\n': "not a whole number",
    b'{"id":2,"age":1e30}\n': "out of range",
    b'{"id":2,"age":[1]}\n': "cannot read '[1]'",
    b'{"id":2,"age":1,"age":2}\n': "column age: the line names it twice",
    b'{"id":2,"age":null,"AGE":2}\n': "names it twice",
    b'{"id":2,"height":1}\n': "table t has no column 'height'",
    b'{"id":2,"":1}\n': "a field has no name",
    b'{"id":2,"' + b"n" * 1025 + b'":1}\n': "more than 1024 bytes",
    b'{"id":null}\n': "column id: the field is null",
    b'{"age":2}\n': "lacks column id",
    b"{}\n": "lacks column id",
    b'{"id":2,"full_name":"\xe5"}\n': "--encoding",
    b'{"id":2,"full_name":"\\ud800"}\n': "not valid",
    b'{"id":2,"age":NaN}\n': "not valid at 'NaN}'",
    b'{"id":2,}\n': "not valid at '}'",
    b'{"id":2,"full_name":"Bo\n': "ends inside its object",
    b'{"id":2}{"id":4}\n': "follows the object",
    b'[{"id":2}]\n': "must be one JSON object",
    b'{"id":2,"full_name":' + b"[" * 300 + b"]" * 300 + b"}\n": "250 levels",
    b'{"id":2' + b',"age":1' * 17000 + b"}\n": "16384 fields",
}
EXTREMES = {
    "BOOLEAN": ["TRUE", "FALSE"],
    "INTEGER": ["-2147483648", "2147483647", "0"],
    "BIGINT": ["-9223372036854775808", "9223372036854775807", "9007199254740993"],
    "DOUBLE": ["5e-324", "-1.7976931348623157e308", "-0e0", "0.1e0", "1.234e0", "1e22"]
    + [f"CAST('{word}' AS DOUBLE)" for word in ("NaN", "Infinity", "-Infinity")],
    "DECIMAL(38,0)": ["9" * 38, "-" + "9" * 38],
    "DECIMAL(38,38)": [f"CAST('-0.{'0' * 37}1' AS DECIMAL(38,38))", "0"],
    "DECIMAL(6,3)": ["1.234", "100"],
    "DATE": ["'0001-01-01'", "'9999-12-31'"],
    "TIMESTAMP": ["'0001-01-01 00:00:00'", "'9999-12-31 23:59:59.999999'"],
    "VARCHAR": ["''", "' null '", "'\"\\\r\n\t\x01\x7f\u2028\ufeff𝄞'", "'{\"a\": 1}'", "'1.0'"],
    "VARBINARY": ["X''", "X'00ff'", "X'1234'"],
}


class JsonTest(ProgramTest):
    def load(self, feed, *flags, table="t"):
        return self.expect(0, "import", "db", table, "-", "--format", "jsonl", *flags, feed=feed)

    def refuses(self, feed, *flags, saying):
        self.fails("import", "db", "t", "-", "--format", "jsonl", *flags, feed=feed, saying=saying)

    def export(self, table="t", *flags):
        return self.succeeds("export", "db", table, "--format", "jsonl", *flags)


class Tables(JsonTest):
    def setUp(self):
        super().setUp()
        self.sql(PEOPLE)

    def test_files_that_hold_the_same_rows(self):
        clean = '{"id":1,"full_name":"Åsa","age":30}\n{"id":2,"full_name":"Bo","age":0}\n'
        for name, contents, *flags in (
            ("a.jsonl", clean.rstrip()),
            ("A.NDJSON", "\ufeff\n" + clean.replace("\n", " \r\n\r\n")),
            ("a.jsonl", clean.replace("\n", "\r").replace("Å", "\\u00c5")),
            ("a.jsonl", clean.replace("full_name", "Full Name").replace("age", "AGE", 1)),
            ("a.jsonl", clean.replace("30", '"30"').replace(":0", ":0.0e+3")),
            ("a.jsonl", clean.replace("30", "30.000"), "--decimal", "comma"),
            ("a.txt", clean.encode("utf-16"), "--format", "jsonl", "--encoding", "utf-16"),
            ("a.jsonl", clean.replace("}", ',"x":{}}', 1), "--skip-unknown"),
        ):
            self.succeeds("import", "db", "t", self.write(name, contents), *flags)
            self.assertEqual(self.export(), clean)
            self.sql("DELETE FROM t")

    def test_a_bad_line_stops_it_before_anything_is_written(self):
        for line, message in BAD_LINES.items():
            with self.subTest(line[:40]):
                self.refuses(b'{"id":1}\n\n' + line + b'{"id":3}\n', saying=["line 3", message])
        self.assertEqual(self.rows(), [])

    def test_rejects_are_saved_as_they_were_and_the_rest_loads(self):
        feed = b"".join(b'{"id":%d}\n' % (10 + i) + line for i, line in enumerate(BAD_LINES))
        self.load(feed, "--rejects", "bad.jsonl")
        self.assertEqual(self.rows(), [[10 + i, None, 18] for i in range(len(BAD_LINES))])
        self.assertEqual((self.folder / "bad.jsonl").read_bytes(), b"".join(BAD_LINES))

    def test_null_clears_and_an_absent_field_keeps_or_takes_the_default(self):
        self.sql("INSERT INTO t VALUES (1, 'Al', 1), (2, 'Bo', 2), (3, 'Cy', 3)")
        self.load('{"id":1,"age":null}\n{"full_name":"B","id":2}\n{"id":3}\n{"id":4}\n')
        self.assertEqual(self.rows(), [[1, "Al", None], [2, "B", 2], [3, "Cy", 3], [4, None, 18]])

    def test_only_a_row_that_exists_can_do_without_a_needed_field(self):
        self.sql("DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT)")
        self.load('{"id":1,"a":1}\n')
        self.load('{"id":1,"b":5}\n{"id":2,"a":2}\n')
        self.refuses('{"id":4,"a":2}\n{"id":3,"b":5}\n', saying="line 2: the line lacks column a")
        self.assertEqual(self.rows(), [[1, 1, 5], [2, 2, None]])

    def test_every_type_comes_back_with_extreme_values(self):
        names = [f'"c ""{i}\\"' for i in range(len(EXTREMES))]
        columns = ", ".join(f"{name} {kind}" for name, kind in zip(names, EXTREMES))
        lists = [values + ["NULL"] * 10 for values in EXTREMES.values()]
        rows = ", ".join(f"({', '.join(row)})" for row in zip(*lists))
        self.sql(f"CREATE TABLE a ({columns}); CREATE TABLE b ({columns})")
        self.load(self.export("a"), table="b")
        self.sql(f"INSERT INTO a VALUES {rows}")
        exported = self.export("a")
        self.load(exported, table="b")
        self.assertEqual(self.export("b"), exported)
        self.assertEqual(self.rows("b"), self.rows("a"))
        lines = exported.split("\n")[:-1]
        self.assertEqual([list(json.loads(line).values()) for line in lines], self.rows("a"))

    def test_a_tenant_has_only_its_own_rows(self):
        self.sql(
            "CREATE TABLE m (org VARCHAR, id INT, a INT, PRIMARY KEY (org, id)) MULTI_TENANT=true;"
            "INSERT INTO m VALUES ('x', 1, 5), ('y', 1, 6)"
        )
        self.load('{"id":1}\n{"id":2,"a":7}\n', "--tenant", "y", table="m")
        self.assertEqual(self.export("m", "--tenant", "y"), '{"id":1,"a":6}\n{"id":2,"a":7}\n')


class ServedTables(Tables):
    def setUp(self):
        super().setUp()
        self.serve()


class NewTables(JsonTest):
    def test_inference_changes_no_value(self):
        cases = [
            ("BIGINT", "-9223372036854775808 9007199254740993", [-(2**63), 2**53 + 1]),
            ("DECIMAL(38,0)", "18446744073709551616 1", [str(2**64), "1"]),
            ("DECIMAL(38,1)", "9007199254740993 0.5", ["9007199254740993.0", "0.5"]),
            ("DECIMAL(38,2)", "12.50 3.99", ["12.50", "3.99"]),
            ("DECIMAL(38,20)", f"0.{'1' * 20} null", ["0." + "1" * 20, None]),
            ("DOUBLE", "1.0 2.5", [1, 2.5]),
            ("DOUBLE", "1.10 1.234", [1.1, 1.234]),
            ("DOUBLE", '1e5 "NaN"', [1e5, "NaN"]),
            ("BOOLEAN", "true false", [True, False]),
            ("DATE", '"2024-02-29" null', ["2024-02-29", None]),
            ("TIMESTAMP", '"2024-02-29T10:00:00Z" null', ["2024-02-29T10:00:00Z", None]),
            ("VARCHAR", "1e999 1", ["1e999", "1"]),
            ("VARCHAR", f"{'7' * 40} -1", ["7" * 40, "-1"]),
            ("VARCHAR", '"12" "7"', ["12", "7"]),
            ("VARCHAR", '"true" false', ["true", "false"]),
            ("VARCHAR", '1.50 ""', ["1.50", ""]),
            ("VARCHAR", '"2024-02-29" ""', ["2024-02-29", ""]),
            ("VARCHAR", '"20240229" null', ["20240229", None]),
            ("VARCHAR", '[\t1.50,{"a":[],"a":"\\n"}] {}', ['[1.50,{"a":[],"a":"\\n"}]', "{}"]),
        ]
        feed = ""
        for row in range(2):
            members = (f'"c{i}":{case[1].split(" ")[row]}' for i, case in enumerate(cases))
            feed += "{" + ",".join(members) + "}\n"
        created = ", ".join(f"c{i} {case[0]}" for i, case in enumerate(cases))
        self.assertIn(f"({created})", self.load(feed, "--create").stderr)
        self.assertEqual([list(found) for found in zip(*self.rows())], [case[2] for case in cases])

    def test_a_field_may_first_appear_in_the_last_line(self):
        feed = "".join(f'{{"id":{i}}}\n' for i in range(3000)) + '{"late":"x","id":-1}\n'
        self.load(feed, "--key", "id")
        self.assertEqual(self.rows()[:2], [[-1, "x"], [0, None]])

    def test_escapes_may_make_a_line_longer_than_any_row(self):
        self.load('{"a":"' + "\\u0001" * 12_000_000 + '"}\n', "--create")
        self.assertEqual(self.sql("SELECT LENGTH(a) FROM t"), [[12_000_000]])

    def test_a_fault_leaves_no_store(self):
        for feed, flags, message in (
            ("", ["--create"], "no column has a name"),
            ('[\n{"a":1}\n]\n', ["--create"], "line 1: each line must be one JSON object"),
            ('{"a":1}\n', ["--key", "id"], "line 1, column id: the field is absent"),
            ("".join(f'{{"c{i}":1}}\n' for i in range(2001)), ["--create"], "line 2001: a table"),
            ("".join(f'{{"c{i}":1}}\n' for i in range(17000)), ["--create"], "16384 names"),
        ):
            self.refuses(feed, *flags, saying=message)
            self.assertFalse((self.folder / "db").exists())

    def test_the_formats_are_not_mixed_up(self):
        self.fails("import", "db", "t", "-", "--create", feed='{"a":1}\n', saying="--format jsonl")
        self.fails("import", "db", "t", "a.jsonl", "--no-header", status=2, saying="is for CSV")
        words = ["export", "db", "t", "--format", "jsonl", "--spreadsheet"]
        self.fails(*words, status=2, saying="is for CSV")


if __name__ == "__main__":
    unittest.main()
