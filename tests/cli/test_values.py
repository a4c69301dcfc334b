"""`regiondb import`: how fields become values, and which types `--key` infers."""

import re
import unittest

from program import ProgramTest

# Each column is read by itself: its type, then each field and the value that it must give.
SPELLINGS = [
    ("BOOLEAN", {"TRUE": True, "False": False, "y": True, "No": False, "1": True, "off": False}),
    ("BOOLEAN", {"WAHR": True, "FALSCH": False, "VRAI": True, "FALSO": False, "vero": True}),
    ("DECIMAL(8,2)", {"(1,234.50)": "-1234.50", "5-": "-5.00"}),
    ("BIGINT", {" 12 ": 12, "+007": 7, "12.0": 12, "1.2E+3": 1200, "−5": -5, '""': None}),
    ("BIGINT", {"1,234,567": 1234567, "1,234": 1234, "1 234": 1234, "1'234": 1234}),
    ("BIGINT", {"1.234.567": 1234567, "1.000": 1000}),
    ("BIGINT", {"-9223372036854775808": -(2**63)}),
    ("DOUBLE", {"1.234": 1.234, "0.5": 0.5, "1e-5": 1e-5, "inf": "Infinity", "nan": "NaN"}),
    ("DOUBLE", {"1,234": 1.234, "12,5": 12.5, "0,123": 0.123, "1,5E3": 1500}),
    ("DOUBLE", {"1.234": 1234, "1.234,5": 1234.5, "1\u00a0234,5": 1234.5}),
    ("DECIMAL(8,2)", {"1,234.5": "1234.50", ".5": "0.50", "1e2": "100.00", "0.125": "0.13"}),
    ("DATE", {"03/04/2025": "2025-04-03", "31/1/2025": "2025-01-31"}),
    ("DATE", {"03/04/2025": "2025-03-04", "1/31/2025 0:00": "2025-01-31"}),
    (
        "DATE",
        dict.fromkeys(
            ["2024/02/02", "2.2.2024", "20240202", "2 Feb 2024", "02-FEB-2024", "February 2, 2024"],
            "2024-02-02",
        ),
    ),
    ("DATE", {"2023.1.4": "2023-01-04", "4010-1-2": "4010-01-02", "14.10.1066": "1066-10-14"}),
    (
        "TIMESTAMP",
        dict.fromkeys(
            [
                "2024-02-29 00:30",
                "2024-02-29T00:30:00.000000000Z",
                "2024.2.29 00:30:00.0000000",
                "2024-02-28 14:30-10:00",
                "2024-02-29T06:00:00+05:30",
                "2024-02-28 19:30:00 -0500",
                "2024-02-29 01:30:00+01",
                "2/29/2024 12:30:00 AM",
                "Feb 29, 2024, 0:30 UTC",
            ],
            "2024-02-29T00:30:00Z",
        ),
    ),
    ("TIMESTAMP", {"2024-02-29 12:00:00,25 pm": "2024-02-29T12:00:00.250Z"}),
    ("VARBINARY", {"00FF": "00ff", '""': ""}),
]

UNREADABLE = {
    "BOOLEAN": ["2", "maybe"],
    "INTEGER": ["12.5", "2147483648", "1,23,4", "12 kg", "NA", "0x10", "1e999", "-"],
    "DOUBLE": ["1e999", "1e-999", "1.2.3", "50%", "#DIV/0!", "1,234.567,8", "."],
    "DECIMAL(4,2)": ["100", "NaN", "(-5)", "(5", "-5-", "()", "(+5)"],
    "DATE": ["2023-02-29", "13/13/2024", "1/13/24", "45351", "2024-02-29 08:00", "0000-01-01"],
    "TIMESTAMP": ["2024-02-29 24:01", "2024-02-29 08:00 CET", "2024-02-29 08:00:00.0000001"],
    "VARBINARY": ["abc", "zz"],
}

# The fields of a column, and the type that loses nothing of them.
INFERRED = [
    ("BIGINT", ["1", "-20", "0", '"3"', "", '""', "9223372036854775807"]),
    ("BIGINT", ["1,234,567", "1,234"]),
    ("DECIMAL(38,0)", ["1", "9223372036854775808", "12345678901234567890"]),
    ("DECIMAL(38,2)", ["12.50", "3.99", "10"]),
    ("DECIMAL(38,1)", ["1.0", "2.5"]),
    ("DECIMAL(38,17)", ["0.10000000000000001"]),
    ("DECIMAL(38,1)", ["9007199254740993", "0.5"]),
    ("DOUBLE", ["1.5", "52.55889892578125", "3", "12.0", "1e-05", "1.5E3", "NaN", "-0"]),
    ("DOUBLE", ["1,5", "2,125"]),
    ("BOOLEAN", ["true", "FALSE"]),
    ("DATE", ["2024-02-29", "31/01/2024", "01/02/2024"]),
    ("TIMESTAMP", ["2024-02-29", "2024-02-29T08:00:00Z"]),
    *(
        ("VARCHAR", ["1", odd])
        for odd in ["007", "+47", " 2", "2 ", "NA", "1e5", "12E4", ".5", "5.", "555 010", "0x1F"]
    ),
    ("VARCHAR", ["1", "(2)"]),
    ("VARCHAR", ["1", "2-"]),
    ("VARCHAR", ["1.1", "1.10"]),
    ("VARCHAR", ["1" + "0" * 38]),
    ("VARCHAR", ["1.5", "2,5"]),
    ("VARCHAR", ["192.168.100.200"]),
    ("VARCHAR", ["NO", "YES"]),
    ("VARCHAR", ["NaN"]),
    ("VARCHAR", [""]),
    ("VARCHAR", ["2024-02-30"]),
    ("VARCHAR", ["13/01/2024", "01/13/2024"]),
    ("VARCHAR", ["2024-02-29T08:00:00.123456789Z"]),
    ("TIMESTAMP", ["2024-05-01 10:00:00.1234560", "2024.5.1 10:00", "2024-5-1 10:00"]),
    ("TIMESTAMP", ["2024-05-01T09:00-10:00", "2024-05-01 09:00:00-10:00", "2024-05-01 9:00 -0500"]),
    ("DATE", ["2024/1/5", "13.2.2024", "31.12.9999", "01.01.0001", "1066-10-14", "2024-Mar-5"]),
    ("DECIMAL(38,2)", ["12345678901234567000", "0.25"]),
    ("VARCHAR", ["1", "12E-3"]),
    *(
        ("VARCHAR", fields)
        for code in [
            *("2023.1.4", "2023.10.14", "2021.01.08", "6.1.7601", "13.1.1200"),
            *("4010-1-2", "2010-10-2", "4010/10/12", "20-10-4010", "12-DEC-5000", "01020304"),
            *("2024-05-01 09:00-10:00", "9999-12-31T23:59:59-05:00"),
        ]
        for fields in ([code], ["2024-01-31", code])
    ),
]

# In each, the first two fields would have one value in the column's type if it were no key.
KEYS_THAT_ONLY_TEXT_KEEPS_APART = [
    ["1", "1.0", "1.1"],
    ["10", "10.00", "12.50"],
    ["0", "-0"],
    ["1e-5", "0.00001"],
    ["1,000,000", "1000000"],
    ["1'000", "1000"],
    ["-5", "\u22125"],
    ["true", "TRUE"],
    ["2024-01-31", "31.01.2024"],
    ["31.1.2024", "31.01.2024"],
    ["2024-01-31", "2024-01-31 00:00"],
    ["2024-01-31T10:00:00Z", "2024-01-31T11:00:00+01:00"],
    ["2024-01-31 10:00:00.1", "2024-01-31 10:00:00.10"],
]


def column_of(fields):
    return "id;v\n" + "".join(f"{i};{field}\n" for i, field in enumerate(fields))


class Values(ProgramTest):
    def make_tables(self, types):
        tables = (f"CREATE TABLE t{i} (id BIGINT PRIMARY KEY, v {t});" for i, t in enumerate(types))
        self.sql("".join(tables))

    def values(self, table):
        return [row[1] for row in self.rows(table)]

    def test_spellings(self):
        self.make_tables(kind for kind, _ in SPELLINGS)
        for i, (kind, values) in enumerate(SPELLINGS):
            with self.subTest(values):
                self.succeeds("import", "db", f"t{i}", "-", feed=column_of(values))
                self.assertEqual(self.values(f"t{i}"), list(values.values()))

    def test_fields_that_are_no_value_of_the_type(self):
        self.make_tables(UNREADABLE)
        for i, fields in enumerate(UNREADABLE.values()):
            feed = column_of(fields)
            self.succeeds("import", "db", f"t{i}", "-", "--rejects", "bad.csv", feed=feed)
            self.assertEqual((self.folder / "bad.csv").read_text(), feed)

    def test_an_ambiguous_value_names_the_flag_that_settles_it(self):
        cases = [
            ("DATE", ["03/04/2025"], "--dates", {"dmy": "2025-04-03", "mdy": "2025-03-04"}),
            ("DATE", ["3.4.2025", "2025-12-31"], "--dates", {"dmy": "2025-04-03"}),
            ("DOUBLE", ["1,234"], "--decimal", {"point": 1234, "comma": 1.234}),
            ("DOUBLE", ["1.234", "56"], "--decimal", {"point": 1.234, "comma": 1234}),
            ("DOUBLE", ["1,234", "10.5"], "--decimal", {"point": 1234}),
            ("DOUBLE", ["1.234", "10,5"], "--decimal", {"comma": 1234}),
        ]
        self.make_tables(kind for kind, *_ in cases)
        for i, (_, fields, flag, answers) in enumerate(cases):
            for table in (f"t{i}", f"new{i}"):
                words, feed = ["import", "db", table, "-", "--key", "id"], column_of(fields)
                saying = [f"line 2, column v: '{fields[0]}' is ambiguous", flag]
                self.fails(*words, feed=feed, saying=saying)
                for choice, value in answers.items():
                    self.sql(f"DROP TABLE IF EXISTS new{i}")
                    self.succeeds(*words, flag, choice, feed=feed)
                    self.assertEqual(self.values(table)[0], value)

    def test_a_year_of_two_digits_needs_its_century(self):
        self.make_tables(["DATE"])
        feed = column_of(["1/31/25", "3/4/50", "31-Jan-49", "Feb 29, 00", "12/31/1900"])
        words = ["import", "db", "t0", "-", "--dates", "mdy"]
        self.fails(*words, feed=feed, saying=["line 2, column v", "--years-from"])
        self.fails(*words[:4], "--years-from", "1950", feed=feed, status=2, saying="needs --dates")
        self.succeeds(*words, "--years-from", "1950", feed=feed)
        self.assertEqual(
            self.values("t0"),
            ["2025-01-31", "1950-03-04", "2049-01-31", "2000-02-29", "1900-12-31"],
        )

    def test_values_that_disagree_settle_nothing(self):
        self.make_tables(["DATE", "DOUBLE"])
        for table, fields in {
            "t0": ["03/04/2025", "13/04/2025", "04/13/2025"],
            "t1": ["1.234", "1,5", "2.5"],
        }.items():
            self.fails("import", "db", table, "-", feed=column_of(fields), saying="ambiguous")

    def test_a_point_between_commas_is_decimal_unless_the_column_is_whole(self):
        self.make_tables(["DOUBLE", "BIGINT"])
        self.succeeds("import", "db", "t0", "-", feed="id,v\n1,1.234\n")
        self.assertEqual(self.values("t0"), [1.234])
        self.fails("import", "db", "t1", "-", feed="id,v\n1,1.000\n", saying="ambiguous")

    def test_a_flag_is_never_overruled(self):
        self.make_tables(["DATE", "DOUBLE"])
        for table, field, flag, choice in [
            ("t0", "13/04/2025", "--dates", "mdy"),
            ("t1", "1.5", "--decimal", "comma"),
        ]:
            feed = column_of([field])
            self.fails("import", "db", table, "-", flag, choice, feed=feed, saying=flag)

    def test_other_columns_speak_for_one_that_shows_nothing(self):
        feed = "id;a;b;c;d;note\n1;1,234;0,5;03/04/2025;13/04/2025;1.5 kg\n"
        for _ in ("new table", "same table"):
            self.succeeds("import", "db", "t", "-", "--key", "id", feed=feed)
            self.assertEqual(self.rows(), [[1, 1.234, 0.5, "2025-04-03", "2025-04-13", "1.5 kg"]])

    def test_inferred_types(self):
        lines = [";".join(["id"] + [f"c{i}" for i in range(len(INFERRED))])]
        for row in range(max(len(fields) for _, fields in INFERRED)):
            cells = (fields[row] if row < len(fields) else "" for _, fields in INFERRED)
            lines.append(";".join([str(row), *cells]))
        done = self.expect(0, "import", "db", "t", "-", "--key", "id", feed="\n".join(lines))
        types = re.findall(r"c\d+ ([A-Z]+(?:\(38,\d+\))?)", done.stderr.splitlines()[0])
        self.assertEqual(list(zip(types, (fields for _, fields in INFERRED))), INFERRED)
        columns = list(zip(*self.rows()))[1:]
        for (kind, fields), stored in zip(INFERRED, columns):
            if kind == "VARCHAR":
                self.assertEqual(list(stored[: len(fields)]), [field or None for field in fields])

    def test_an_inferred_key_joins_no_fields_that_differ(self):
        for i, fields in enumerate(KEYS_THAT_ONLY_TEXT_KEEPS_APART):
            for table, key in ((f"t{i}", "v"), (f"pair{i}", "same,v")):
                with self.subTest(fields=fields, key=key):
                    feed = "same;v\n" + "".join(f"1;{field}\n" for field in fields)
                    done = self.expect(0, "import", "db", table, "-", "--key", key, feed=feed)
                    self.assertEqual(self.values(table), sorted(fields))
                    self.assertIn("column v is VARCHAR: lines 2 and 3 differ", done.stderr)

    def test_a_key_whose_values_have_one_spelling_each_keeps_its_type(self):
        for kind, fields in {
            "BIGINT": ["999", "1,000,000", "5000"],
            "DOUBLE": ["1", "1.5", "2.25"],
            "DECIMAL": ["10", "12.50"],
            "DATE": ["31.01.2024", "2024-02-01"],
            "TIMESTAMP": ["2024-10-27T02:30:00+02:00", "2024-10-27T02:30:00+01:00"],
        }.items():
            feed = column_of(fields * 2)
            done = self.expect(0, "import", "db", f"t_{kind}", "-", "--key", "v", feed=feed)
            self.assertIn(f"v {kind}", done.stderr)
            self.assertEqual(len(self.values(f"t_{kind}")), len(fields))

    def test_two_spellings_of_a_key_are_found_however_far_apart(self):
        feed = "v\n" + "".join(f"{i}.5\n" for i in range(70_000))
        for table, last, kind in (("t", "7.5", "v DOUBLE"), ("u", "0.75e1", "lines 9 and 70002")):
            done = self.expect(0, "import", "db", table, "-", "--key", "v", feed=feed + last)
            self.assertIn(kind, done.stderr)

    def test_names_the_part_of_a_time_that_is_wrong(self):
        self.make_tables(["TIMESTAMP"])
        for field, part in {
            "2024-05-01 10:00:00.1234567": "fraction of a second",
            "5/31/2024 10:00:00.0000001 PM": "fraction of a second",
            "2024-05-01 25:00": "time of day",
            "2024-05-01 10:00 CET": "offset",
            "2024-05-32 10:00:00.1234567": "real day",
        }.items():
            self.fails("import", "db", "t0", "-", feed=column_of([field]), saying=part)

    def test_sql_reads_a_fraction_as_import_does(self):
        for form in ("TIMESTAMP '%s'", "CAST('%s' AS TIMESTAMP)"):
            query = "SELECT " + form % "2024-05-01 10:00:00.123456%s"
            self.assertEqual(self.sql(query % "000"), [["2024-05-01T10:00:00.123456Z"]])
            self.fails("sql", "db", "-c", query % "7", saying="fraction of a second")

    def test_says_why_a_column_of_numbers_is_text(self):
        feed = 'id,n,list,v\n1,10,"1,2",2023.1.4\n2,n/a,"3,4",\n'
        notes = self.expect(0, "import", "db", "t", "-", "--key", "id", feed=feed).stderr
        self.assertIn("column n is VARCHAR: line 3 has 'n/a'", notes)
        self.assertIn("column list is VARCHAR: with --decimal comma", notes)
        self.assertIn("column v is VARCHAR: line 2 has '2023.1.4'", notes)
        self.assertEqual(self.rows(), [[1, "10", "1,2", "2023.1.4"], [2, "n/a", "3,4", None]])


if __name__ == "__main__":
    unittest.main()
