"""import --no-header."""

import unittest

from program import ProgramTest

IMPORT = ["import", "db", "t", "-", "--no-header"]


class Headerless(ProgramTest):
    def test_fields_are_the_columns_in_order_under_any_separator(self):
        self.sql("CREATE TABLE t (city VARCHAR, id INT PRIMARY KEY, total DOUBLE)")
        for feed in (
            '"Oslo, N",1,12.5\nid,2,\n',
            "\ufeff\nOslo, N;1;12,5\r\nid;2;",
            "Oslo, N\t1\t12.5\nid\t2\t\n",
            "Oslo, N|1|12.5|\nid|2||\n",
        ):
            self.succeeds(*IMPORT, feed=feed)
            self.assertEqual(self.rows(), [["Oslo, N", 1, 12.5], ["id", 2, None]])
            self.sql("DELETE FROM t")
        self.assertIn("imported 0 rows", self.succeeds(*IMPORT))

    def test_a_row_of_another_length_is_bad_even_if_it_is_the_first(self):
        self.sql("CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR)")
        self.serve()
        feed = "1;x;\n2;y\n3\n4;z\n"
        self.fails(*IMPORT, feed=feed, saying=["line 1", "3 fields, but the table has 2"])
        self.succeeds(*IMPORT, "--rejects", "bad.csv", feed=feed)
        self.assertEqual(self.rows(), [[2, "y"], [4, "z"]])
        self.assertEqual((self.folder / "bad.csv").read_text(), "1;x;\n3\n")

    def test_a_separator_in_doubt_is_not_guessed(self):
        self.sql("CREATE TABLE t (a VARCHAR, b VARCHAR)")
        self.fails(*IMPORT, feed="1;12,5\n", saying="give --delimiter")
        self.succeeds(*IMPORT, "--delimiter", ";", feed="1;12,5\n")
        self.assertEqual(self.rows(), [["1", "12,5"]])

    def test_a_header_that_is_there_after_all_gets_a_note(self):
        self.sql("CREATE TABLE t (a VARCHAR, b VARCHAR)")
        self.assertIn("line 1 names the columns", self.expect(0, *IMPORT, feed="A,B\n").stderr)

    def test_a_new_table_has_numbered_columns(self):
        self.fails(*IMPORT, "--key", "id", feed="x;2\n", saying="column1 to column2")
        self.fails(*IMPORT, "--create", saying="is empty")
        self.succeeds(*IMPORT, "--key", "column2", feed="x;2\ny;1\n")
        self.assertEqual(self.succeeds("export", "db", "t"), "column1,column2\ny,1\nx,2\n")


if __name__ == "__main__":
    unittest.main()
