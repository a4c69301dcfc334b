"""RocksDB's own ldb shows the documented keys, through a split and a merge."""

import subprocess
import unittest

from program import ProgramTest

FIRST_REGION = "00"
REGION_FROM_5 = "810500"


def entry(start, region_id, city, row):
    """Of index 3 in table 1, as docs/format.md has it."""
    return f"01{start}{region_id:02x}03" + f"03{city.encode().hex()}00" + f"81{row:02x}"


class Ldb(ProgramTest):
    def entries(self):
        # The system's ldb may be too old to know the options of our RocksDB.
        command = ["ldb", "--db=db", "--try_load_options=false"]
        command += ["--column_family=local_index", "--hex", "scan"]
        lines = subprocess.check_output(command, cwd=self.folder, text=True).splitlines()
        return [line.split()[0].lower().removeprefix("0x") for line in lines]

    def test_the_start_key_follows_a_split_and_a_merge(self):
        def all_in_first(region_id):
            rows = [("Lima", 2), ("Lima", 7), ("Oslo", 1), ("Oslo", 5)]
            return [entry(FIRST_REGION, region_id, city, row) for city, row in rows]

        self.sql(
            """CREATE TABLE t (id BIGINT PRIMARY KEY, city VARCHAR);
            CREATE LOCAL INDEX by_city ON t (city);
            INSERT INTO t VALUES (1, 'Oslo'), (2, 'Lima'), (5, 'Oslo'), (7, 'Lima')"""
        )
        self.assertEqual(self.entries(), all_in_first(2))

        self.sql("ALTER TABLE t SPLIT AT (5)")
        self.assertEqual(
            self.entries(),
            [
                entry(FIRST_REGION, 4, "Lima", 2),
                entry(FIRST_REGION, 4, "Oslo", 1),
                entry(REGION_FROM_5, 5, "Lima", 7),
                entry(REGION_FROM_5, 5, "Oslo", 5),
            ],
        )

        self.sql("ALTER TABLE t MERGE AT (5)")
        self.assertEqual(self.entries(), all_in_first(6))


if __name__ == "__main__":
    unittest.main()
