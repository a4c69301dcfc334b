// Reading the change feed: waiting for batches, resuming at a saved position, and trimming.

#include <regiondb/regiondb.h>

#include <iostream>

using namespace regiondb;

static void print(const ChangeBatch& batch) {
  for (const RowChange& change : batch.rows) {
    std::cout << batch.position.sequence << ": " << change.key.front() << " went from "
              << (change.before ? (*change.before)["amount"] : "nothing") << " to "
              << (change.after ? (*change.after)["amount"] : "nothing") << '\n';
  }
}

int main(int argc, char** argv) try {
  const Store store = Store::open(argc > 1 ? argv[1] : "change_feed.store").value();
  Session sql(store);
  sql.execute("CREATE TABLE stock (item VARCHAR PRIMARY KEY, amount INTEGER) CHANGE_FEED=true")
      .value();
  FeedCursor feed = store.changes(store.feed_position().value()).value();

  // The writer could be any thread.
  sql.execute("INSERT INTO stock VALUES ('bolt', 40), ('nut', 25)").value();
  if (const ChangeBatch* batch = feed.next(std::chrono::seconds(10)).value()) print(*batch);
  const std::string saved = feed.position().to_string();

  sql.execute("UPDATE stock SET amount = amount - 1 WHERE item = 'bolt'").value();
  sql.execute("DELETE FROM stock WHERE item = 'nut'").value();
  feed = store.changes(FeedPosition::parse(saved).value()).value();
  while (const ChangeBatch* batch = feed.next().value()) print(*batch);

  store.trim_feed(feed.position()).value();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
