// The main job through the typed API: store rows, index them, look one up, split, merge, verify.

#include <regiondb/regiondb.h>

#include <iostream>

using namespace regiondb;

static void print_blocks_of(const Table& table, const char* owner) {
  std::cout << owner << ", in " << table.regions().value().size() << " region(s):";
  for (const Row& row : table.find("by_owner", {owner}).value()) std::cout << ' ' << row["block"];
  std::cout << '\n';
}

// Each call returns a Result. `value()` unwraps it, and throws if it holds an error.
int main(int argc, char** argv) try {
  const Store store = Store::open(argc > 1 ? argv[1] : "embed.store").value();
  const TableSpec spec = {.name = "oui",
                          .columns = {{"block", Type::varchar(6)}, {"owner", Type::varchar()}},
                          .key = {"block"}};
  const Table oui = store.create_table(spec).value();
  oui.create_index({.name = "by_owner", .key = {"owner"}}).value();

  Batch batch;
  batch.insert(oui, {{"block", "000393"}, {"owner", "Apple, Inc."}});
  batch.insert(oui, {{"block", "00000C"}, {"owner", "Cisco Systems, Inc"}});
  batch.insert(oui, {{"block", "F0DBF8"}, {"owner", "Apple, Inc."}});
  store.write(batch).value();
  print_blocks_of(oui, "Apple, Inc.");

  oui.split_at({"8"}).value();
  print_blocks_of(oui, "Apple, Inc.");
  oui.merge_at({"8"}).value();
  print_blocks_of(oui, "Apple, Inc.");

  return store.verify().value().sound() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
