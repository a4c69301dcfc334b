#include <stdexcept>

#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

using Listener = WithStores;

TEST_F(Listener, HearsOfABuildAndMayWriteOrThrow) {
  std::vector<Event> events;
  const Table* log = nullptr;
  const auto listener = [&](const Event& event) {
    events.push_back(event);
    log->insert({{"id", 1}}).value();
    throw std::runtime_error("ignored");
  };
  const Store store = open("db", {.listener = listener});
  const Table t = store.create_table(feed_table()).value();
  log = &t;
  t.create_index({.name = "by_city", .key = {"city"}}).value();
  ASSERT_EQ(events.size(), 1U);
  EXPECT_EQ(events[0].kind, Event::Kind::build);
  EXPECT_EQ(events[0].index, "by_city");
  EXPECT_FALSE(events[0].error);
  EXPECT_EQ(ids_of(t.scan()), Ids{1});
}

}  // namespace
}  // namespace regiondb::test
