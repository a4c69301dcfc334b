"""`regiondb export`, and files that must come back as the same rows."""

import random
import unittest

import check_saved_forms
from program import ProgramTest

EXTREMES = {
    "BOOLEAN": ["true", "false"],
    "INTEGER": ["-2147483648", "2147483647"],
    "BIGINT": ["-9223372036854775808", "9223372036854775807"],
    "DOUBLE": ["1.234", "0.1", "5e-324", "1.7976931348623157e308", "-0.0", "NaN", "-Infinity"],
    "DECIMAL(38,3)": ["1.000", "-" + "9" * 35 + ".999"],
    "DATE": ["0001-01-01", "9999-12-31"],
    "TIMESTAMP": ["0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "1969-12-31 23:59:59.5"],
    "VARCHAR": ["", " ", "NULL", "=1+1", "1,234"],
}


def literal(text):
    return "'" + text.replace("'", "''") + "'"


class Export(ProgramTest):
    def assert_round_trip(self, columns, rows):
        values = ", ".join("(" + ", ".join(row) + ")" for row in rows)
        self.sql(
            f"""CREATE TABLE t ({columns}); CREATE TABLE copy ({columns});
                UPSERT INTO t VALUES {values}"""
        )
        exported = self.succeeds("export", "db", "t")
        self.succeeds("import", "db", "copy", "-", feed=exported)
        self.assertEqual(len(self.rows()), len(rows))
        self.assertEqual(self.rows("copy"), self.rows())
        self.assertEqual(self.succeeds("export", "db", "copy"), exported)

    def test_every_type(self):
        columns = "".join(f", c{i} {kind}" for i, kind in enumerate(EXTREMES))
        rows = [
            [str(row), ["X''", "X'00ff'", "NULL"][row % 3]]
            + [
                f"CAST('{texts[row]}' AS {kind})" if row < len(texts) else "NULL"
                for kind, texts in EXTREMES.items()
            ]
            for row in range(9)
        ]
        self.assert_round_trip("id BIGINT PRIMARY KEY, bytes VARBINARY" + columns, rows)

    def test_one_column_of_awkward_text(self):
        draw = random.Random(1)
        pieces = list("a \t\r\n\"',;|\\\0é\ufeff") + ["\r\n", "id"]
        texts = {"".join(draw.choices(pieces, k=draw.randrange(5))) for _ in range(3000)}
        self.assert_round_trip("id VARCHAR PRIMARY KEY", [[literal(text)] for text in texts])

    def test_awkward_names(self):
        columns = '"\ufeffa;b" VARCHAR PRIMARY KEY, " c " VARCHAR, c VARCHAR, "d,""e""" VARCHAR'
        self.assert_round_trip(columns, [["''"] * 4, ["'1'", "'2'", "'3'", "NULL"]])

    def test_spreadsheet_keeps_text_from_running(self):
        feed = 'id,=name\n-1,=1+1\n2,+47\n3,-x\n4,@A1\n5," =1"\n6,"\t1"\n7,a=b\n'
        self.succeeds("import", "db", "t", "-", "--key", "id", feed=feed)
        self.assertEqual(self.succeeds("export", "db", "t"), feed)
        self.assertEqual(
            self.succeeds("export", "db", "t", "--spreadsheet"),
            "id,'=name\n-1,'=1+1\n2,'+47\n3,'-x\n4,'@A1\n5,' =1\n6,\"'\t1\"\n7,a=b\n",
        )

    def test_a_file_saved_in_each_way_gives_the_same_rows(self):
        sample = (
            "id,harbour_name,code,depth_m,fee,dredged,opened,last_call\n"
            '1,"Tromsø, Breivika",007,12.125,1250.50,true,1961-04-03,2025-03-04T08:00:00Z\n'
            '2,"The ""Old""\nQuay",NA,-0.5,3.00,false,2001-12-31,2025-01-20T23:59:59.250Z\n'
            '3,"", 12,1234.75,,,,\n'
        )
        path = self.folder / self.write("harbours.csv", sample)
        self.assertEqual(check_saved_forms.faults(path, "id"), [])


if __name__ == "__main__":
    unittest.main()
