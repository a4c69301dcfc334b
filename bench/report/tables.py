"""The results as Markdown tables."""

from collections.abc import Iterable, Iterator

from results import Part, Result

SQLITES = ["SQLite", "SQLite without rowid"]
READS = ["get", "lookup", "covering range", "range with rows"]
# The work, the counter, our engine, and the peers of which the best is taken.
COMPARISONS = [
    ("writes", "batches of 100", "rate", "regiondb", ["SQLite"]),
    ("writes", "batches of 100", "rate", "regiondb", ["WiredTiger B-tree", "WiredTiger LSM"]),
    ("writes", "batches of 100", "rate", "regiondb", ["RocksDB"]),
    ("writes", "batches of 100", "written", "regiondb", ["SQLite"]),
    ("writes", "single rows", "rate", "regiondb", ["SQLite"]),
    ("writes", "single rows", "rate", "regiondb", ["WiredTiger B-tree", "WiredTiger LSM"]),
    ("writes", "single rows", "rate", "regiondb SQL", ["regiondb"]),
    ("writes", "bulk load", "rate", "regiondb bulk loaded", SQLITES),
    *(("reads", work, "rate", "regiondb", SQLITES) for work in READS),
    *(("reads", work, "rate", "regiondb", ["SQLite mmap"]) for work in READS),
    *(("reads", work, "rate", "regiondb beside a writer", ["regiondb"]) for work in READS),
    *(("reads", work, "rate", "regiondb SQL", ["regiondb"]) for work in READS),
    ("reads", "get", "rate", "regiondb, 2 threads", ["regiondb"]),
    *(
        ("reads", work, "rate", "regiondb 256 regions", ["regiondb global"])
        for work in ["lookup", "range of 10", "LIMIT 10", "covering range"]
    ),
    *(("mixes", f"{mix}, 1 thread", "rate", "regiondb", ["SQLite"]) for mix in "ABE"),
    *(
        ("dead", work, "rate", "old", ["new"])
        for work in ["head of a queue", "job table", "unique value reused", "hot row"]
    ),
    ("retention", "emptying a region", "rate", "truncation", ["deletes"]),
    ("split", "in two", "rate", "steady writer", ["batches under a lock"]),
    ("growth", "regions of 16 KB", "rate", "automatic splits", ["no splits"]),
    ("growth", "regions of 128 KB", "rate", "automatic splits", ["no splits"]),
    ("growth", "split into", "real_time", "4096 regions", ["410 regions"]),
    ("growth", "index build", "real_time", "4096 regions", ["410 regions"]),
    ("transactions", "transfer", "rate", "regiondb", ["SQLite"]),
    ("transactions", "transfer", "rate", "regiondb SQL", ["SQLite"]),
    ("transactions", "unprepared statement", "rate", "5000 tables", ["100 tables"]),
    ("queries", "all ten", "rate", "regiondb", ["SQLite"]),
    ("queries", "all ten", "rate", "regiondb", ["regiondb, a tenth"]),
    ("search", "rare word", "rate", "MATCH", ["full scan"]),
    *(
        ("python", work, "rate", ours, [peer])
        for work in ["executemany", "get", "lookup"]
        for ours in ["regiondb", "regiondb autocommit"]
        for peer in ["sqlite3", "sqlite3 after BEGIN"]
    ),
]

# The counters that each part shows beside its rate, with their headings.
COLUMNS = {
    "writes": {
        "p99_ms": "99% of batches, ms",
        "settle_seconds": "of which settling, s",
        "processor_us": "processor, µs a row",
        "written": "bytes written",
        "space": "space",
    },
    "dead": {"store_mb": "files, MB"},
    "retention": {
        "real_time": "seconds",
        **{f"mb_{ttls}": f"most MB up to {ttls} TTLs" for ttls in range(2, 11, 2)},
        **{f"lookups_{ttls}": f"lookups a second at {ttls}" for ttls in range(2, 11, 2)},
    },
    "split": {
        "real_time": "seconds",
        "writes_per_second": "writes a second",
        "longest_ms": "longest write, ms",
        "longest_percent": "as % of the split",
    },
    "growth": {
        "real_time": "seconds",
        "regions": "regions",
        "stalled_ms": "stalled, ms",
        "longest_ms": "longest write, ms",
        "overgrown_seconds": "longest above 4 times the limit, s",
        "settle_seconds": "splitting after the last write, s",
    },
    "amplification": {
        "written": "bytes written",
        "rows_log": "rows: log",
        "rows_flush": "flush",
        "rows_compaction": "compaction",
        "entries_log": "entries: log",
        "entries_flush": "flush",
        "entries_compaction": "compaction",
        "rewrite": "rewrites",
        "feed": "feed",
        "of_wchar": "share of wchar",
        "space": "space",
        "p99_ms": "99% of batches, ms",
    },
}
LONG_JOBS = ["load", "split", "merge", "verify", "build", "sort"]


def number(value: float) -> str:
    """Three significant digits, and no more than two decimals."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{0 if rounded >= 100 else 1 if rounded >= 10 else 2}f}"


def rate(result: Result) -> str:
    spread = f" ±{result.spread('rate'):.0%}" if len(result.runs) > 1 else ""
    return number(result["rate"]) + spread


def size(results: Iterable[Result]) -> str:
    sizes = {f"{result['rows']:,.0f} × {len(result.runs)}" for result in results}
    return ", ".join(sorted(sizes))


def table(title: str, headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def ratios(parts: dict[str, Part]) -> Iterator[list[str]]:
    for part, work, counter, ours, peers in COMPARISONS:
        case = parts.get(part, {}).get(work, {})
        measured = [engine for engine in peers if engine in case]
        if ours in case and measured:
            peer = max(measured, key=lambda engine: case[engine][counter])
            ratio = number(case[ours][counter] / case[peer][counter])
            yield [f"{work}: {counter}", ours, peer, ratio, size([case[ours], case[peer]])]


def by_result(name: str, part: Part) -> str:
    columns = COLUMNS[name]
    rows = (
        [work, engine, size([result]), rate(result)]
        + [number(result[counter]) if counter in result else "" for counter in columns]
        for work, case in part.items()
        for engine, result in case.items()
    )
    return table(name, ["", "", "rows × runs", "rows a second", *columns.values()], rows)


def rates(name: str, part: Part) -> str:
    engines = list(dict.fromkeys(engine for case in part.values() for engine in case))
    rows = (
        [work, size(case.values())] + [rate(case[each]) if each in case else "" for each in engines]
        for work, case in part.items()
    )
    return table(f"{name}: calls a second", ["", "rows × runs", *engines], rows)


def long_jobs(name: str, part: Part) -> str:
    rows = (
        [size([result]), unit, *(number(result[f"{job}_{suffix}"]) for job in LONG_JOBS)]
        for suffix, unit in [("us", "µs a row"), ("mb", "peak resident MB")]
        for result in part["long jobs"].values()
    )
    return table(name, ["rows × runs", "", *LONG_JOBS], rows)


def all_tables(parts: dict[str, Part]) -> str:
    tables = [table("ratios", ["work", "of", "to", "ratio", "rows × runs"], ratios(parts))]
    for name, part in parts.items():
        layout = by_result if name in COLUMNS else long_jobs if name == "scale" else rates
        tables.append(layout(name, part))
    return "\n".join(tables)
