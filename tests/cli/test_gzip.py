"""import of files that gzip has packed."""

import gzip
import random
import resource
import unittest

from program import ProgramTest

ROWS = [[i, random.Random(i).randbytes(40).hex() + "é"] for i in range(2000)]
CSV = "id,text\n" + "".join(f"{i},{text}\n" for i, text in ROWS)
JSON = "".join(f'{{"id":{i},"text":"{text}"}}\n' for i, text in ROWS)


def packed(text, encoding="utf-8"):
    return gzip.compress(text.encode(encoding))


class Gzip(ProgramTest):
    def test_files_that_hold_the_same_rows(self):
        with gzip.open(self.folder / "named.gz", "wb") as file:
            file.write(CSV.encode())
        members = b"".join(packed(CSV[i:][:9999]) + packed("") for i in range(0, len(CSV), 9999))
        for table, (name, *flags) in enumerate(
            (
                ["named.gz"],
                [self.write("a.jsonl.gz", packed(JSON, "utf-8-sig"))],
                [self.write("wide.gz", packed(CSV, "utf-16")), "--encoding", "utf-16"],
                [self.write("unpacked-by-a-browser.gz", CSV)],
                ["-"],
            )
        ):
            self.succeeds("import", "db", f"t{table}", name, "--key", "id", *flags, feed=members)
            self.assertEqual(self.rows(f"t{table}"), ROWS)

    def test_damage_stops_it_before_anything_is_written(self):
        self.sql("CREATE TABLE t (id INT PRIMARY KEY, text VARCHAR)")
        whole = packed(CSV)
        broken = [whole[:size] for size in (2, 10, 500, len(whole) - 100, -8, -1)]
        broken += [whole[:at] + bytes([whole[at] ^ 1]) + whole[at:][1:] for at in (2, 9000, -6)]
        for contents in [*broken, whole + b"more", whole + whole[:50]]:
            words = ["import", "db", "t", self.write("a.gz", contents), "--rejects", "bad.csv"]
            self.fails(*words, saying="cannot unpack a.gz")
        self.assertEqual(self.rows(), [])

    def test_bad_rows_are_named_and_saved_unpacked(self):
        words = ["import", "db", "t", self.write("a.gz", packed("id,a\n1,2\n3\n")), "--key", "id"]
        self.fails(*words, saying="a.gz, line 3")
        self.succeeds(*words, "--rejects", "bad.csv")
        self.assertEqual((self.folder / "bad.csv").read_text(), "id,a\n3\n")

    def test_a_row_of_many_gigabytes_is_refused_without_unpacking_it(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (80 << 20, 80 << 20))

        words = ["import", "db", "t", "-", "--key", "id", "--rejects", "bad", "--format"]
        for form, start, filling in (
            (["jsonl"], '{"id":1}\n{"id":"', "x"),
            (["csv", "--delimiter", ","], 'id\n"', "x" * 1023 + "\n"),
        ):
            feed = packed(start) + packed(filling * ((1 << 20) // len(filling))) * 8000
            saying = ["line 2", "longer than 68 MB"]
            self.fails(*words, *form, feed=feed, preexec_fn=limit_files, saying=saying)


if __name__ == "__main__":
    unittest.main()
