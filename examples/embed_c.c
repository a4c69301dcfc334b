/* The main job through the C API: store rows, index them, split the table, and look some up. */

#include <regiondb/c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static regiondb_status check(regiondb_status status) {
  if (status >= 0) return status;
  fprintf(stderr, "%s\n", regiondb_error_message());
  exit(1);
}

static void add_block(regiondb_statement* insert, const char* block, const char* owner) {
  check(regiondb_bind_text(insert, 1, block, strlen(block)));
  check(regiondb_bind_text(insert, 2, owner, strlen(owner)));
  check(regiondb_step(insert));
}

static void print_blocks_of(regiondb_statement* find, const char* owner) {
  check(regiondb_bind_text(find, 1, owner, strlen(owner)));
  printf("%s:", owner);
  while (check(regiondb_step(find)) == REGIONDB_ROW) {
    const char* block;
    check(regiondb_column_text(find, 0, &block, NULL));
    printf(" %s", block);
  }
  printf("\n");
}

int main(int argc, char** argv) {
  regiondb_connection* db;
  check(regiondb_open(argc > 1 ? argv[1] : "embed.store", NULL, &db));
  check(regiondb_execute(db,
                         "CREATE TABLE oui (block VARCHAR(6) PRIMARY KEY, owner VARCHAR);"
                         "CREATE LOCAL INDEX by_owner ON oui (owner)"));

  regiondb_statement* insert;
  check(regiondb_prepare(db, "INSERT INTO oui VALUES (?, ?)", &insert));
  check(regiondb_execute(db, "BEGIN"));
  add_block(insert, "000393", "Apple, Inc.");
  add_block(insert, "00000C", "Cisco Systems, Inc");
  add_block(insert, "F0DBF8", "Apple, Inc.");
  check(regiondb_execute(db, "COMMIT"));
  regiondb_finalize(insert);

  regiondb_statement* find;
  check(regiondb_prepare(db, "SELECT block FROM oui WHERE owner = ? ORDER BY block", &find));
  print_blocks_of(find, "Apple, Inc.");
  check(regiondb_execute(db, "ALTER TABLE oui SPLIT AT ('8')"));
  print_blocks_of(find, "Apple, Inc.");
  regiondb_finalize(find);

  check(regiondb_close(db));
  return 0;
}
