"""The main job from Python: store rows, index them, split the table, and look some up."""

import sys

import regiondb

BLOCKS = [("000393", "Apple, Inc."), ("00000C", "Cisco Systems, Inc"), ("F0DBF8", "Apple, Inc.")]


def print_blocks_of(db: regiondb.Connection, owner: str) -> None:
    rows = db.execute("SELECT block FROM oui WHERE owner = ? ORDER BY block", [owner])
    print(f"{owner}:", *(block for block, in rows))


db = regiondb.connect(sys.argv[1] if len(sys.argv) > 1 else "embed.store")
db.execute("CREATE TABLE oui (block VARCHAR(6) PRIMARY KEY, owner VARCHAR)")
db.execute("CREATE LOCAL INDEX by_owner ON oui (owner)")
with db:
    db.executemany("INSERT INTO oui VALUES (?, ?)", BLOCKS)
print_blocks_of(db, "Apple, Inc.")
db.execute("ALTER TABLE oui SPLIT AT ('8')")
print_blocks_of(db, "Apple, Inc.")
db.close()
