"""The Python module beside sqlite3, on the rows and with the memory of the other benchmarks.

It takes those of regiondb_bench's flags that it knows, and writes the same JSON.
"""

import argparse
import gc
import json
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import regiondb

Row = tuple[int, int, int, int, str]
Connection = regiondb.Connection | sqlite3.Connection

ENGINES = ["regiondb", "regiondb autocommit", "sqlite3"]
ROWS_A_COMMIT = 1000
READS_A_COMMIT = 1000
BODY_BYTES = 168
READS = {"get": (0, "SELECT * FROM t WHERE id = ?"), "lookup": (1, "SELECT * FROM t WHERE c0 = ?")}
# As much memory as regiondb's cache and write buffers, and the other benchmarks' checkpoints.
PRAGMAS = f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -{192 * 1024}; PRAGMA wal_autocheckpoint = 16384"""


@dataclass
class Engine:
    name: str
    folder: Path

    def connect(self) -> Connection:
        if self.name != "sqlite3":
            return regiondb.connect(self.folder, sync=False, autocommit="autocommit" in self.name)
        db = sqlite3.connect(self.folder / "db")
        db.executescript(PRAGMAS)
        return db


def make_rows(count: int) -> list[Row]:
    draw = random.Random(1)
    words = ["".join(draw.choices("etaoinshrdlucmfw", k=draw.randint(2, 9))) for _ in range(4096)]
    text = " ".join(draw.choices(words, k=1_000_000))

    def row() -> Row:
        key, a, b, c = (draw.getrandbits(63) for _ in range(4))
        start = draw.randrange(len(text) - BODY_BYTES)
        return key, a, b, c, text[start : start + BODY_BYTES]

    return [row() for _ in range(count)]


def wait_until_idle() -> float:
    """When this process's other threads, which compact, last worked."""
    while True:
        now, used = time.perf_counter(), time.process_time()
        time.sleep(0.25)
        if time.process_time() - used < 0.005:
            return now


def write(db: Connection, rows: list[Row]) -> float:
    """Rows a second, until the engine has come to rest."""
    is_sqlite = isinstance(db, sqlite3.Connection)
    number, local = ("INTEGER", "") if is_sqlite else ("BIGINT", "LOCAL")
    columns = "".join(f"c{i} {number}, " for i in range(3))
    db.execute(f"CREATE TABLE t (id {number} PRIMARY KEY, {columns}body TEXT)")
    for i in range(3):
        db.execute(f"CREATE {local} INDEX by_c{i} ON t (c{i})")
    start = time.perf_counter()
    for first in range(0, len(rows), ROWS_A_COMMIT):
        db.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", rows[first : first + ROWS_A_COMMIT])
        db.commit()
    if is_sqlite:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return len(rows) / (wait_until_idle() - start)


def read(db: Connection, begins: bool, work: str, rows: list[Row], seconds: float) -> float:
    """Calls a second. Drawing the rows and checking the answers are not timed."""
    column, sql = READS[work]
    cursor = db.cursor()
    calls, spent = 0, 0.0
    while calls == 0 or spent < seconds:
        wanted = random.choices(rows, k=READS_A_COMMIT)
        keys = [(row[column],) for row in wanted]
        start = time.perf_counter()
        if begins:
            cursor.execute("BEGIN")
        found = [cursor.execute(sql, key).fetchall() for key in keys]
        db.commit()
        spent += time.perf_counter() - start
        calls += len(keys)
        if found != [[row] for row in wanted]:
            raise RuntimeError(f"a wrong answer to {sql}")
    return calls / spent


def measure(rows: list[Row], seconds: float, folder: Path) -> Iterator[tuple[str, float]]:
    engines = [Engine(name, folder / name) for name in ENGINES]
    random.shuffle(engines)
    for engine in engines:
        engine.folder.mkdir()
        with closing(engine.connect()) as db:
            yield f"executemany/{engine.name}", write(db, rows)
            if isinstance(db, sqlite3.Connection):
                db.execute("VACUUM")
    yield from measure_reads(engines, rows, seconds)


def measure_reads(
    engines: list[Engine], rows: list[Row], seconds: float
) -> Iterator[tuple[str, float]]:
    readers = {engine.name: (engine.connect(), False) for engine in engines}
    # It then takes no file lock for each read.
    readers["sqlite3 after BEGIN"] = (readers["sqlite3"][0], True)
    for work in READS:
        # Caches fill, and after so many reads regiondb has merged its files by itself.
        for engine in engines:
            for _ in range(0, len(rows) // 4, READS_A_COMMIT):
                read(*readers[engine.name], work, rows, 0)
        wait_until_idle()
        # In turns, as the machine's speed drifts.
        turns = [
            [read(*each, work, rows, seconds / 5) for each in readers.values()] for _ in range(5)
        ]
        for name, rates in zip(readers, zip(*turns)):
            yield f"{work}/{name}", statistics.median(rates)
    for db, _ in readers.values():
        db.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--benchmark_repetitions", type=int, default=1)
    parser.add_argument("--benchmark_min_time", type=float, default=1)
    parser.add_argument("--benchmark_out", type=Path, required=True)
    flags, others = parser.parse_known_args()
    if others:
        print("The part python takes no notice of", *others)
    rows = make_rows(flags.rows)
    # Or the collector would walk them while the engines are timed.
    gc.freeze()
    runs = []
    for _ in range(flags.benchmark_repetitions):
        with tempfile.TemporaryDirectory() as folder:
            for name, rate in measure(rows, flags.benchmark_min_time, Path(folder)):
                print(f"python/{name:36}{rate:12,.0f} a second", flush=True)
                runs.append({
                    "run_name": f"python/{name}", "run_type": "iteration", "family_index": 0,
                    "rate": rate, "rows": len(rows),
                })
    flags.benchmark_out.write_text(json.dumps({"benchmarks": runs}))


if __name__ == "__main__":
    main()
