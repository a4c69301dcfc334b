import math
import warnings
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy
import pandas
import regiondb
from support import StoreTest

COLUMNS = """k INTEGER PRIMARY KEY, b BOOLEAN, i BIGINT, f DOUBLE, m DECIMAL(38,2), d DATE,
    t TIMESTAMP, s VARCHAR(20), x VARBINARY"""
ROWS = [
    (1, False, -2**63, -math.inf, Decimal("-" + "9" * 36 + ".99"), date.min, datetime.min, "", b""),
    (2, True, 2**63 - 1, 0.1, Decimal("1.50"), date.max, datetime.max, "'é\0😀", b"\0\xff"),
    (3, *[None] * 4, date(1969, 12, 31), datetime(1969, 12, 31, 23, 59, 59, 1), None, None),
]


class Values(StoreTest):
    def echo(self, value):
        return self.db.execute("SELECT ?", [value]).fetchone()[0]

    def write_every_type(self):
        self.db.execute(f"CREATE TABLE e ({COLUMNS})")
        self.db.executemany("INSERT INTO e VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", ROWS)

    def test_every_type_comes_back_as_it_went_in(self):
        self.write_every_type()
        self.assertEqual(repr(self.db.execute("SELECT * FROM e").fetchall()), repr(ROWS))

    def test_description_has_names_sizes_and_types(self):
        self.write_every_type()
        described = self.db.execute("SELECT * FROM e WHERE k = 0").description
        self.assertEqual(described[4], ("m", "DECIMAL", None, None, 38, 2, None))
        self.assertEqual(described[7], ("s", "VARCHAR", None, 20, None, None, None))
        kinds = [regiondb.NUMBER] * 5 + [regiondb.DATETIME] * 2 + [regiondb.STRING, regiondb.BINARY]
        self.assertEqual([column[1] for column in described], kinds)
        self.assertNotEqual(described[0][1], regiondb.STRING)

    def test_other_objects_become_the_nearest_type(self):
        east = timezone(timedelta(hours=5, minutes=30))
        west = timezone(timedelta(hours=-8))
        for given, expected in [
            (2**64, Decimal(2**64)),
            (Decimal("1E+3"), Decimal(1000)),
            (Decimal("1.50E-9"), Decimal("1.50E-9")),
            (Decimal(1) / 3, Decimal(1) / 3),
            (datetime(2024, 3, 1, tzinfo=east), datetime(2024, 2, 29, 18, 30)),
            (datetime(2024, 3, 1, tzinfo=west), datetime(2024, 3, 1, 8)),
            (bytearray(b"ab"), b"ab"),
            (memoryview(b"abcd")[::2], b"ac"),
            (time(8, 30), "08:30:00"),
            (numpy.int32(7), 7),
            (numpy.float32(0.5), 0.5),
            (numpy.bool_(True), True),
            (pandas.Timestamp("2024-02-29 08:00"), datetime(2024, 2, 29, 8)),
            (regiondb.TimestampFromTicks(86400.5), datetime(1970, 1, 2, 0, 0, 0, 500000)),
            (regiondb.DateFromTicks(86400), regiondb.Date(1970, 1, 2)),
            (regiondb.Binary(b"x"), b"x"),
        ]:
            with self.subTest(given):
                self.assertEqual(repr(self.echo(given)), repr(expected))

    def test_values_that_sql_lacks_are_refused(self):
        too_early = datetime.min.replace(tzinfo=timezone(timedelta(hours=1)))
        for value in [10**38, Decimal("NaN"), Decimal("Inf"), Decimal("1E+999999999"), too_early]:
            with self.subTest(value), self.assertRaises(regiondb.DataError):
                self.echo(value)
        for value in ["\ud800", pandas.NaT]:
            with self.assertRaises(ValueError):
                self.echo(value)
        with self.assertRaisesRegex(regiondb.ProgrammingError, "parameter 1 is of the type set"):
            self.echo({1})

    def test_parameters_are_a_sequence_of_the_right_length(self):
        for parameters in ["a", b"a", {"a": 1}, 1, (), (1, 2)]:
            with self.subTest(parameters), self.assertRaises(regiondb.ProgrammingError):
                self.db.execute("SELECT ?", parameters)

    def test_pandas_reads_a_query(self):
        self.fill(250)
        sql = "SELECT k, k * 2 AS twice, 'n' || k AS name FROM t WHERE k >= ?"
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "pandas only supports SQLAlchemy")
            frame = pandas.read_sql_query(sql, self.db, params=[10])
            chunks = list(pandas.read_sql_query(sql, self.db, params=[10], chunksize=200))
        self.assertEqual(list(frame.columns), ["k", "twice", "name"])
        self.assertEqual(frame.values.tolist(), [[k, 2 * k, f"n{k}"] for k in range(10, 250)])
        self.assertEqual([len(chunk) for chunk in chunks], [200, 40])
