"""Finds a page's code blocks. As a script, makes a program of a page's C++."""

import re
import sys
from pathlib import Path

PROGRAM = """#include <regiondb/regiondb.h>
#include <iostream>
using namespace regiondb;
int main(int, char** argv) {{
const char* const directory = argv[1];
{}}}
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.parent.mkdir(exist_ok=True)
    target.write_text(PROGRAM.format("".join(blocks(source, "cpp"))), "utf-8")
