// A backup of an open store, which later writes leave alone.

#include <regiondb/regiondb.h>

#include <iostream>

using namespace regiondb;

int main(int argc, char** argv) try {
  const std::filesystem::path folder = argc > 1 ? argv[1] : "backup.stores";
  const Store store = Store::open(folder / "shop").value();
  Session sql(store);
  sql.execute("CREATE TABLE stock (item VARCHAR PRIMARY KEY, amount INTEGER)").value();
  sql.execute("INSERT INTO stock VALUES ('bolt', 40), ('nut', 25)").value();

  store.backup(folder / "monday").value();
  sql.execute("DELETE FROM stock").value();

  const Store monday = Store::open(folder / "monday").value();
  for (const Row& row : monday.table("stock").value().scan().value()) {
    std::cout << row["item"] << ' ' << row["amount"] << '\n';
  }
  return monday.verify().value().sound() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
