// A follower that carries an index which its leader is spared, and is then promoted.

#include <regiondb/regiondb.h>

#include <iostream>

using namespace regiondb;

int main(int argc, char** argv) try {
  const std::filesystem::path folder = argc > 1 ? argv[1] : "follower.stores";
  const Store leader = Store::open(folder / "leader").value();
  Session sql(leader);
  sql.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY, city VARCHAR) CHANGE_FEED=true").value();

  leader.backup(folder / "follower").value();
  const Store follower = Store::open(folder / "follower").value();
  const Table orders = follower.table("orders").value();
  orders.create_index({.name = "by_city", .key = {"city"}}).value();

  sql.execute("INSERT INTO orders VALUES (1, 'Oslo'), (2, 'Bergen'), (3, 'Oslo')").value();
  FeedCursor feed = leader.changes(follower.feed_position().value()).value();
  while (const ChangeBatch* batch = feed.next().value()) follower.apply(*batch).value();
  for (const Row& row : orders.find("by_city", {"Oslo"}).value()) std::cout << row["id"] << '\n';

  std::cout << orders.erase({1}).error().message << '\n';
  follower.promote().value();
  orders.erase({1}).value();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
