#!/usr/bin/env python3
"""Checks that a clean, comma-separated file imports and exports to the same rows, and that it still
does when saved in the other ways that people save it. REGIONDB names the program."""

import argparse
import re
import sys
import tempfile
from datetime import date
from decimal import Decimal
from pathlib import Path

sys.dont_write_bytecode = True
from program import run  # noqa: E402

FIELD = re.compile(r'(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)')
NUMBERS = ("BIGINT", "DOUBLE", "DECIMAL")


def parse(text):
    """Unlike the csv module, it tells an empty field (None) from an empty string."""
    rows = [[]]
    for field in FIELD.finditer(text.rstrip("\r\n") + "\n"):
        rows[-1].append(field[2] or None if field[1] is None else field[1].replace('""', '"'))
        if field[3] != ",":
            rows.append([])
    return rows[:-1]


def render(rows, delimiter=",", end="\n"):
    special = re.compile(f'^$|["\r\n{delimiter}]')

    def field(text):
        if text is None:
            return ""
        return '"' + text.replace('"', '""') + '"' if special.search(text) else text

    return "".join(delimiter.join(map(field, row)) + end for row in rows)


def respell(rows, types, spellings):
    """`spellings` maps a type to a function of its fields."""
    changes = [spellings.get(kind, str) for kind in types]
    return [[text and change(text) for change, text in zip(changes, row)] for row in rows]


def saved_forms(header, rows, types):
    """Each form's name, its bytes, and the flags that it is allowed."""
    whole = [header, *rows]

    def respelled(spellings, delimiter=","):
        return render([header, *respell(rows, types, spellings)], delimiter).encode()

    def dates(pattern):
        def spell(text):
            return date.fromisoformat(text[:10]).strftime(pattern) + text[10:].replace("T", " ")

        return respelled({"DATE": spell, "TIMESTAMP": spell})

    yield "Excel's UTF-8", render(whole, end="\r\n").encode("utf-8-sig"), []
    for name, delimiter in (("semicolons", ";"), ("tabs", "\t"), ("bars", "|")):
        yield name, render(whole, delimiter).encode(), []
    blank = [None] * len(header)
    yield "a line that names the separator", b"sep=;\n" + render(whole, ";").encode(), []
    yield "a title", render([["Report, all rows", *blank[1:]], blank, *whole]).encode(), []
    yield "empty rows", render([header, [], *rows[:1], blank, *rows[1:], blank, []]).encode(), []
    retyped = [f" {name.swapcase()} " for name in header]
    yield "another header", render([retyped, *rows]).encode(), []
    yield "UTF-16", render(whole, "\t", "\r\n").encode("utf-16"), ["--encoding", "utf-16"]
    text = render(whole)
    legacy = "cp1252" if text.encode("cp1252", "ignore").decode("cp1252") == text else "gb18030"
    yield legacy, text.encode(legacy), ["--encoding", legacy]
    commas = dict.fromkeys(NUMBERS, lambda text: text.replace(".", ","))
    yield "decimal commas", respelled(commas, ";"), []
    thousands = dict.fromkeys(
        NUMBERS, lambda text: f"{Decimal(text):,f}".translate(str.maketrans(",.", ".,"))
    )
    yield "thousands points", respelled(thousands, ";"), ["--decimal", "comma"]
    if "BOOLEAN" in types:
        yield "booleans in capitals", respelled({"BOOLEAN": str.upper}), []
    if "DATE" in types or "TIMESTAMP" in types:
        yield "day first", dates("%d.%m.%Y"), ["--dates", "dmy"]
        yield "month first", dates("%m/%d/%Y"), ["--dates", "mdy"]
        yield "month names", dates("%d %b %Y"), []


def output_of(*words, **options):
    done = run(*words, **options)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return done


def faults(path, key):
    header, *rows = parse(path.read_bytes().decode())
    found = []
    with tempfile.TemporaryDirectory() as store:

        def load(contents, *flags):
            notes = output_of("import", store, "t", "-", "--key", key, *flags, feed=contents).stderr
            return notes, output_of("export", store, "t").stdout.partition("\n")[2]

        notes, clean = load(path.read_bytes())
        types = [re.search(f"[( ]{re.escape(name)} ([A-Z]+)", notes)[1] for name in header]
        columns = notes.splitlines()[0].partition("(")[2][:-1]
        for name in header:
            columns = re.sub(f"(^|, ){re.escape(name)} ", f'\\1"{name}" ', columns)
        quoted_key = ", ".join(f'"{name}"' for name in key.split(","))
        create = f"CREATE TABLE t ({columns}, PRIMARY KEY ({quoted_key}))"

        def by_key(some_rows):
            positions = [header.index(name) for name in key.split(",")]
            exact = respell(some_rows, types, dict.fromkeys(NUMBERS, Decimal))
            return {tuple(row[i] for i in positions): row for row in exact}

        if by_key(parse(clean)) != by_key(rows):
            found.append("the export has other rows than the file")
        for name, contents, flags in saved_forms(header, rows, types):
            for table, preparation in (("a new table", ""), ("a typed table", create)):
                output_of("sql", store, "-c", "DROP TABLE IF EXISTS t;" + preparation)
                try:
                    if load(contents, *flags)[1] != clean:
                        found.append(f"{name}, into {table}: other rows")
                except RuntimeError as error:
                    found.append(f"{name}, into {table}: {error}")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("key", help="COLUMN[,COLUMN], spelled as in the header")
    arguments = parser.parse_args()
    found = faults(arguments.file, arguments.key)
    print("\n".join(found) or f"{arguments.file.name}: every form gives the same rows")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
