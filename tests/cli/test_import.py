"""`regiondb import`: the shape of a file, and what becomes of rows that cannot be read."""

import subprocess
import time
import unittest

from program import ProgramTest

TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, full_name VARCHAR(8), age INTEGER DEFAULT 7)"
HEADER = b"id,full_name,age\n"

# A row that follows two good lines, and what the message about it must say.
BAD_ROWS = {
    b"2,Bo,old\n": "line 3, column age: cannot read 'old' as INTEGER",
    b"2,Bartholomew,1\n": "line 3, column full_name: ",
    b",Bo,1\n": "line 3, column id: the field is empty",
    b'"",Bo,1\n': "line 3, column id: the field is empty",
    b"2,Bo\n": "line 3, column age: the row has 2 fields, but the header has 3",
    b"2,Bo,1,\n": "line 3, column 4: the row has 4 fields",
    b'2,"B"o,1\n': "line 3, column full_name: text follows the closing quote",
    b'2, "Bo",1\n': "line 3, column full_name: a space stands before the opening quote; --trim",
    b"2,B\xf8,1\n": r"line 3, column full_name: 'B\xf8' is not UTF-8; name the encoding",
    b"2,Bo\0,1\n": "line 3, column full_name: a NUL byte",
    b'2,"B\no",\x1b[2J\n': r"line 3, column age: cannot read '\x1b[2J'",
}


class Shapes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.sql(TABLE)

    def test_files_that_hold_the_same_row(self):
        for number, (text, *flags) in enumerate(
            [
                ["id,full_name,age\n#,Bo,7"],
                ["id,full_name\r#,Bo\r"],
                ["age|FULL_NAME|Id\n7|Bo|#\n"],
                ['"id", "Full Name" ,age \n#,Bo, 7 \n'],
                ["sep=;\nid;full_name\n#;Bo\n"],
                ['Staff, "all" of them\n# id list\n,,\n\nid,full_name\n\n  \n#,Bo\n,\n'],
                ["\ufeffid\tfull_name\n#\tBo\n"],
                [",id,full_name,,\n,#,Bo,,\n"],
                ["id,full_name,\n#,Bo\n"],
                ['"id","full_name"\n"",""\n"#","Bo"\n"",""\n'],
                ["ｉｄ\u00a0,Full\u00a0Name\n#,Bo\n"],
                ["a,id,b,b,full_name,c\n1,#,2,3,Bo,4\n", "--skip-unknown"],
                ["id:full_name\n#:Bo\n", "--delimiter", ":"],
                ["id\tfull_name\n#\t Bo\n", "--delimiter", "tab", "--trim"],
                ['id, full_name\n#, "Bo" \n', "--trim"],
            ]
        ):
            feed = text.replace("#", str(number))
            self.succeeds("import", "db", "t", "-", *flags, feed=feed)
        self.assertEqual(self.rows(), [[i, "Bo", 7] for i in range(number + 1)])

    def test_text_is_kept_as_it_is(self):
        fields = {"": None, '""': "", " a ": " a ", "NA": "NA", "007": "007", '5" "x': '5" "x'}
        fields |= {'"a\r\nb"': "a\r\nb", '"""a"","': '"a",', '"\0"': "\0", "a;b|\t": "a;b|\t"}
        lines = "".join(f"{i},{field}\n" for i, field in enumerate(fields))
        self.succeeds("import", "db", "t", "-", feed="id,full_name\n" + lines)
        self.assertEqual([row[1] for row in self.rows()], list(fields.values()))

    def test_a_space_after_every_separator_is_kept_with_a_note(self):
        done = self.expect(0, "import", "db", "t", "-", feed="id, full_name, age\n1, Al,30\n")
        self.assertIn("--trim", done.stderr)
        self.assertEqual(self.rows(), [[1, " Al", 30]])

    def test_an_unknown_column_is_left_out_only_on_request(self):
        words = ["import", "db", "t", "-"]
        self.fails(*words, feed="id,height\n1,2\n", saying="--skip-unknown")
        self.fails(*words, "--skip-unknown", feed="id,height\n1\n", saying="line 2")
        done = self.expect(0, *words, "--skip-unknown", feed="id,height\n1,2\n")
        self.assertIn("skipped column 'height'", done.stderr)

    def test_accents_in_names_match_however_they_are_encoded(self):
        self.sql("CREATE TABLE u (año INTEGER PRIMARY KEY)")
        self.succeeds("import", "db", "u", "-", feed="an\u0303o\n1\n")
        self.assertEqual(self.rows("u"), [[1]])

    def test_a_refusal_while_storing_says_that_rows_may_be_stored(self):
        self.sql("CREATE UNIQUE INDEX i ON t (full_name); UPSERT INTO t VALUES (1, 'Al')")
        feed = "id,full_name\n2,Al\n"
        self.fails("import", "db", "t", "-", feed=feed, saying=["'Al'", "may be stored"])

    def test_a_file_without_a_needed_column_can_only_change_rows(self):
        self.sql(
            """CREATE TABLE u (n INTEGER, id INTEGER PRIMARY KEY, name VARCHAR NOT NULL);
               UPSERT INTO u VALUES (0, 1, 'Al')"""
        )
        words, feed = ["import", "db", "u", "-"], "n,id\n5,1\n6,2\n"
        self.fails(*words, feed=feed, saying=["line 3: the row is new", "column name"])
        self.assertEqual(self.rows("u"), [[0, 1, "Al"]])
        self.succeeds(*words, "--rejects", "bad.csv", feed=feed)
        self.assertEqual(self.rows("u"), [[5, 1, "Al"]])

    def test_upserts_and_the_later_row_wins(self):
        self.sql("UPSERT INTO t VALUES (1, 'Al', 30), (2, 'Bo', 40)")
        summary = self.succeeds("import", "db", "t", "-", feed="id,age\n1,31\n3,\n1,32\n")
        self.assertEqual(
            summary, "imported 2 rows into t; 1 row replaced an earlier one with the same key\n"
        )
        self.assertEqual(self.rows(), [[1, "Al", 32], [2, "Bo", 40], [3, None, None]])

    def test_faults_of_the_header(self):
        for text, message in {
            b"": "is empty",
            b"full_name,age\nBo,1\n": "no row names the key (id); line 1 is 'full_name,age'",
            b"Staff\nid,height\n1,2\n": "line 2: table t has no column 'height'",
            b"id,age,AGE\n1,2,3\n": "line 1: the header names column age twice",
            b"id,\xe5ge\n1,2\n": "line 1, column 2: '\\xe5ge' is not UTF-8",
            b"id,,age\n1,x,2\n": "line 2, column 2: 'x' stands in a column that has no name",
            "id,age\n".encode("utf-16"): "--encoding utf-16",
            "id,age\n".encode("utf-16-le"): "--encoding",
        }.items():
            self.fails("import", "db", "t", self.write("a.csv", text), saying=["a.csv", message])

    def test_encodings(self):
        names = {"utf-16": "𝄞é", "utf-16be": "𝄞é", "cp1252": "€é", "shift_jis": "東京", "utf8": "é"}
        for encoding, name in names.items():
            # The odd lengths put a character across the boundary of some block.
            lines = "".join(f"{i},{name * 4}\n" for i in range(9000))
            feed = ("id,full_name\n" + lines).encode(encoding)
            self.succeeds("import", "db", "t", self.write("a.csv", feed), "--encoding", encoding)
            found = self.sql(f"SELECT COUNT(*) FROM t WHERE full_name = '{name * 4}'")
            self.assertEqual(found, [[9000]])
        words = ["import", "db", "t", "-", "--encoding", "ascii"]
        self.fails(*words, feed=HEADER + b"1,\xe9,1\n", saying="line 2: the text is not ascii")

    def test_a_bad_row_stops_it_before_anything_is_written(self):
        for row, message in BAD_ROWS.items():
            with self.subTest(row):
                feed = HEADER + b"1,Al,1\n" + row + b"3,Cy,3\n"
                self.fails("import", "db", "t", "-", feed=feed, saying=message)
        self.assertEqual(self.rows(), [])

    def test_lines_are_counted_through_quotes_and_any_line_end(self):
        for end in ("\n", "\r\n", "\r"):
            feed = 'Staff\nid,full_name\n1,"a\nb"\n\nx,c\n'.replace("\n", end)
            self.fails("import", "db", "t", "-", feed=feed, saying="line 6, column id")

    def test_rejects_are_saved_as_they_were_and_the_rest_loads(self):
        feed = HEADER + b"".join(b"%d,Al,1\n" % (10 + i) + row for i, row in enumerate(BAD_ROWS))
        done = self.expect(0, "import", "db", "t", "-", "--rejects", "bad.csv", feed=feed)
        self.assertEqual(self.rows(), [[10 + i, "Al", 1] for i in range(len(BAD_ROWS))])
        self.assertEqual((self.folder / "bad.csv").read_bytes(), HEADER + b"".join(BAD_ROWS))
        self.assertIn(f"rejected {len(BAD_ROWS)} rows", done.stdout)
        self.assertEqual(done.stderr.count("rejected: "), len(BAD_ROWS))

    def test_rejects_that_cannot_be_saved_stop_it(self):
        feed = HEADER + b"1,Al,1\nx,Bo,2\n"
        self.fails("import", "db", "t", "-", "--rejects", "/dev/full", feed=feed, saying="space")
        self.assertEqual(self.rows(), [])

    def test_an_open_quote_is_never_allowed_to_swallow_rows(self):
        for rest in (b"2,Bo,2\n", b'2,"Bo",2\n3,Cy,3\n'):
            feed = HEADER + b'1,"Al,1\n' + rest
            for flags in ([], ["--rejects", "bad.csv"]):
                saying = ["line 2, column full_name", "quote"]
                self.fails("import", "db", "t", "-", *flags, feed=feed, saying=saying)
        self.assertEqual(self.rows(), [])

    def test_an_endless_row_is_refused(self):
        self.fails("import", "db", "t", "-", feed=HEADER + b"," * 20000 + b"x", saying="too many")
        feed = HEADER + b'1,"' + b"x" * (69 << 20)
        self.fails("import", "db", "t", "-", feed=feed, saying="line 2, column full_name: the row")


class NewTables(ProgramTest):
    def test_composite_key_in_the_order_given(self):
        self.succeeds("import", "db", "t", "-", "--key", "B, a", feed="a, b\n1,y\n2,x\n")
        self.assertEqual(self.succeeds("export", "db", "t"), "a,b\n2,x\n1,y\n")

    def test_files_that_were_joined_get_a_note(self):
        done = self.expect(0, "import", "db", "t", "-", "--key", "a", feed="a,b\nx,y\na,b\nz,y\n")
        self.assertIn("line 3 repeats the header", done.stderr)

    def test_a_fault_leaves_no_store(self):
        wide = "id," + ",".join(f"c{i}" for i in range(2000))
        for feed in ("id,a\n1,2\n3\n", "id,a\n,2\n", "id,a,A\n", "id;a\n1;1,234\n", "a\n", wide):
            self.fails("import", "db", "t", "-", "--key", "id", feed=feed, saying="standard input")
            self.assertFalse((self.folder / "db").exists())

    def test_a_key_past_its_limit_leaves_no_table(self):
        feed = "id\na\n" + "b" * 70000
        self.fails("import", "db", "t", "-", "--key", "id", feed=feed, saying="line 3")
        self.assertEqual(self.sql("SHOW TABLES"), [])

    def test_rejected_rows_have_no_say_in_the_types(self):
        feed = "id,n\n1,10\n,total\nx\n"
        self.succeeds("import", "db", "t", "-", "--key", "id", "--rejects", "bad.csv", feed=feed)
        self.assertEqual(self.rows(), [[1, 10]])
        self.assertEqual((self.folder / "bad.csv").read_text(), "id,n\n,total\nx\n")

    def test_key_must_agree_with_a_table_that_exists(self):
        self.fill(1)
        words = ["import", "db", "t", "-", "--key", "text"]
        self.fails(*words, feed="id,text\n1,a\n", saying="its key is id")

    def test_export_can_feed_it_from_the_same_store(self):
        self.fill(2000)
        source = self.start("export", "db", "t")
        copy = self.start("import", "db", "copy", "-", "--key", "id", stdin=source.stdout)
        self.assertEqual(copy.wait(), 0)
        self.assertEqual(self.rows("copy"), self.rows())

    def test_killed_import_stores_whole_rows_and_can_be_run_again(self):
        rows = [[i, f"{i:x>200}", -i] for i in range(1, 8000)]
        self.write("a.csv", "id,text,n\n" + "".join("%d,%s,%d\n" % tuple(row) for row in rows))
        words = ["import", "db", "t", "a.csv", "--key", "id"]
        self.sql(
            """CREATE TABLE t (id BIGINT PRIMARY KEY, text VARCHAR, n BIGINT);
               CREATE LOCAL INDEX i ON t (n); UPSERT INTO t VALUES (1, '%s', -1)"""
            % rows[0][1]
        )

        def stored_bytes():
            usage = subprocess.run(["du", "-sb", self.folder / "db"], capture_output=True)
            return int(usage.stdout.split()[0])

        before = stored_bytes()
        process = self.start(*words)
        while process.poll() is None and stored_bytes() < before + 300_000:
            time.sleep(0.001)
        process.kill()
        process.wait()
        self.succeeds("verify", "db")
        for row in self.rows():
            self.assertEqual(row, rows[row[0] - 1])
        self.succeeds(*words)
        self.assertEqual(self.rows(), rows)


class Tenants(ProgramTest):
    def test_each_sees_only_its_own_rows(self):
        self.sql(
            """CREATE TABLE t (name VARCHAR, org VARCHAR, id BIGINT, PRIMARY KEY (org, id))
               MULTI_TENANT=true, SALT_BUCKETS=2"""
        )
        self.succeeds("import", "db", "t", "-", "--tenant", "a", feed="id,name\n1,Al\n2,Bo\n")
        self.succeeds("import", "db", "t", "-", "--tenant", "ab", "--key", "id", feed="id\n1\n")
        self.assertEqual(self.rows(), [["Al", "a", 1], ["Bo", "a", 2], [None, "ab", 1]])
        self.assertEqual(self.sql("SELECT * FROM t", "--tenant", "ab"), [[None, 1]])
        exported = self.succeeds("export", "db", "t", "--tenant", "a")
        self.assertEqual(exported, "name,id\nAl,1\nBo,2\n")

        as_tenant = ["-", "--tenant", "a"]
        self.fails("import", "db", "t", *as_tenant, feed="org,id\nab,9\n", saying="no column 'org'")
        self.fails("import", "db", "u", *as_tenant, "--key", "id", feed="id\n1\n", saying="tenant")


if __name__ == "__main__":
    unittest.main()
