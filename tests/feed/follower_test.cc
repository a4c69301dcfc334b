#include <algorithm>
#include <random>
#include <thread>

#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

void catch_up(const Store& follower, const Store& leader) {
  for (const ChangeBatch& batch : batches_of(leader)) follower.apply(batch).value();
}

/// Columns and rows of each table that has a feed.
Lines followed_contents(const Store& store) {
  Lines lines;
  for (const Table& table : store.tables()) {
    const TableSpec spec = table.schema().value()->table;
    if (!spec.change_feed) continue;
    for (const Column& column : spec.columns) {
      lines.push_back(spec.name + " " + column.name + " " + column.type.to_sql() + " " +
                      column.default_value.to_sql());
    }
    for (const std::string& row : rows_of(table)) lines.push_back(spec.name + " " + row);
  }
  std::ranges::sort(lines);
  return lines;
}

void expect_in_step(const Store& follower, const Store& leader) {
  EXPECT_EQ(follower.feed_position().value(), leader.feed_position().value());
  EXPECT_EQ(followed_contents(follower), followed_contents(leader));
  EXPECT_TRUE(is_sound(follower));
  EXPECT_TRUE(is_sound(leader));
}

class Follower : public WithStores {
 protected:
  /// Applies the leader's latest batch.
  Result<bool> apply_latest() { return follower.apply(batches_of(leader).back()); }

  Store leader = open("leader");
  Table t = leader.create_table(feed_table()).value();
  Table quiet = leader.create_table(feed_table("quiet", false)).value();
  Store follower = copy_of(leader, "follower");
  Table followed = follower.table("t").value();
};

TEST_F(Follower, SkipsRepeatsAndRefusesGaps) {
  for (int id = 0; id < 3; ++id) t.insert({{"id", id}}).value();
  const std::vector<ChangeBatch> batches = batches_of(leader);
  EXPECT_TRUE(fails(follower.apply(batches[2]), ErrorCode::precondition_failed, "gap"));
  EXPECT_FALSE(follower.apply(batches[0]).value());
  EXPECT_TRUE(follower.apply(batches[1]).value());
  EXPECT_FALSE(follower.apply(batches[1]).value());
  EXPECT_TRUE(fails(follower.apply(batches[3]), ErrorCode::precondition_failed, "gap"));
  EXPECT_EQ(rows_of(followed), Lines{"0,NULL,NULL"});
  catch_up(follower, leader);
  expect_in_step(follower, leader);
}

TEST_F(Follower, RefusesBatchesThatDoNotFitAndStaysAsItWas) {
  t.insert({{"id", 1}}).value();
  const ChangeBatch next = batches_of(leader).back();
  EXPECT_TRUE(fails(leader.apply(next), ErrorCode::refused, "only a backup"));

  const auto refuses = [&](ErrorCode code, std::string_view saying, const auto& spoil) {
    ChangeBatch batch = next;
    spoil(batch);
    EXPECT_TRUE(fails(follower.apply(batch), code, saying));
  };
  using enum ErrorCode;
  refuses(refused, "another history", [](ChangeBatch& b) { ++b.position.history; });
  refuses(invalid_argument, "changes nothing", [](ChangeBatch& b) { b.rows.clear(); });
  refuses(invalid_argument, "both", [](ChangeBatch& b) { b.table.emplace(); });
  refuses(not_found, "no table", [](ChangeBatch& b) { b.rows[0].table = "gone"; });
  refuses(precondition_failed, "no feed", [](ChangeBatch& b) { b.rows[0].table = "quiet"; });
  refuses(precondition_failed, "other columns", [](ChangeBatch& b) { b.rows[0].after = Row(); });
  refuses(precondition_failed, "not as the leader had it",
          [](ChangeBatch& b) { b.rows.push_back({"t", {2}, b.rows[0].after}); });

  EXPECT_EQ(follower.feed_position().value().sequence, 1U);
  EXPECT_EQ(rows_of(followed), Lines());
  followed.insert({{"id", 5}}).value();
}

TEST_F(Follower, RefusesOtherWritesUntilItIsPromoted) {
  t.insert({{"id", 1}}).value();
  catch_up(follower, leader);
  const auto is_refused = [](const auto& result) {
    return fails(result, ErrorCode::refused, "follower");
  };
  Loader loader = followed.loader({"id"}).value();
  loader.add(Key{2}).value();
  EXPECT_TRUE(is_refused(loader.finish()));
  EXPECT_TRUE(is_refused(followed.erase({1})));
  EXPECT_TRUE(is_refused(followed.add_column({"note", Type::varchar()})));
  EXPECT_TRUE(is_refused(followed.drop_column("city")));
  EXPECT_TRUE(is_refused(followed.set_change_feed(false)));
  EXPECT_TRUE(is_refused(follower.table("quiet").value().set_change_feed(true)));
  EXPECT_TRUE(is_refused(follower.create_table(feed_table("u"))));
  EXPECT_TRUE(is_refused(follower.drop_table("t")));
  expect_in_step(follower, leader);

  FeedCursor old_history = follower.changes(leader.feed_position().value()).value();
  follower.promote().value();
  const FeedPosition promoted = follower.feed_position().value();
  follower.promote().value();
  EXPECT_EQ(follower.feed_position().value(), promoted);
  followed.erase({1}).value();
  EXPECT_EQ(feed_of(follower, promoted), Lines{"3: t 1,NULL,NULL > -;"});
  EXPECT_TRUE(fails(old_history.next(), ErrorCode::refused, "another history"));
  EXPECT_TRUE(fails(apply_latest(), ErrorCode::refused, "another history"));
}

TEST_F(Follower, HasItsOwnRegionsIndexesAndOtherTables) {
  catch_up(follower, leader);
  followed.create_index({.name = "by_city", .key = {"city"}}).value();
  followed.split_at({5}).value();
  followed.set_max_region_bytes(1 << 20).value();
  follower.table("quiet").value().insert({{"id", 1}}).value();
  t.insert({{"id", 7}, {"city", "Oslo"}}).value();
  catch_up(follower, leader);
  EXPECT_EQ(text_of(*followed.find("by_city", {"Oslo"}).value().begin()), "7,Oslo,NULL");
  t.drop_column("city").value();
  catch_up(follower, leader);
  EXPECT_TRUE(followed.schema().value()->indexes.empty());
  EXPECT_EQ(followed.regions().value().size(), 2U);
  expect_in_step(follower, leader);
}

TEST_F(Follower, ABackupLeavesTheHistoryOnlyByAChangeThatTheFeedHolds) {
  follower.table("quiet").value().insert({{"id", 1}}).value();
  EXPECT_EQ(follower.feed_position().value(), leader.feed_position().value());
  followed.insert({{"id", 1}}).value();
  t.insert({{"id", 2}}).value();
  EXPECT_TRUE(fails(apply_latest(), ErrorCode::refused, "another history"));
}

TEST_F(Follower, LeadsFollowersOfItsOwn) {
  const Store second = copy_of(follower, "second");
  t.insert({{"id", 1}}).value();
  t.add_column({"note", Type::varchar()}).value();
  catch_up(follower, leader);
  EXPECT_EQ(feed_of(follower), feed_of(leader));
  catch_up(second, follower);
  expect_in_step(second, leader);
}

TEST_F(Follower, FollowsAnEmptyTableFromTheStartOfItsFeedToTheEnd) {
  quiet.set_change_feed(true).value();
  quiet.insert({{"id", 1}}).value();
  leader.create_table(feed_table("late", false)).value().set_change_feed(true).value();
  catch_up(follower, leader);
  expect_in_step(follower, leader);

  quiet.set_change_feed(false).value();
  catch_up(follower, leader);
  follower.table("quiet").value().erase({1}).value();
}

TEST_F(Follower, CannotFollowATableWhoseRowsCameBeforeItsFeed) {
  quiet.insert({{"id", 1}}).value();
  quiet.set_change_feed(true).value();
  EXPECT_TRUE(fails(apply_latest(), ErrorCode::precondition_failed, "new backup"));
  const Store fresh = copy_of(leader, "fresh");
  quiet.erase({1}).value();
  catch_up(fresh, leader);
  expect_in_step(fresh, leader);
}

TEST_F(Follower, NeverOverwritesATableOfItsOwn) {
  follower.table("quiet").value().insert({{"id", 1}}).value();
  quiet.set_change_feed(true).value();
  EXPECT_TRUE(fails(apply_latest(), ErrorCode::already_exists, "drop it"));
  follower.drop_table("quiet").value();
  catch_up(follower, leader);
  expect_in_step(follower, leader);
}

/// Row writes, unique values that move round a ring of rows, and changes of columns and tables.
void change_at_random(const Store& store, std::mt19937& random) {
  const auto below = [&](unsigned bound) { return static_cast<int>(random() % bound); };
  const Table t = store.table("t").value();
  const Result<Table> u = store.table("u");
  const std::string extra = "extra" + std::to_string(below(2));
  const bool has_extra = t.schema().value()->table.find_column(extra).has_value();
  Batch batch;
  if (const int choice = below(20); choice == 0 && has_extra) {
    t.drop_column(extra).value();
  } else if (choice == 0) {
    t.add_column({.name = extra, .type = Type::integer(), .default_value = below(9)}).value();
  } else if (choice == 1 && u.ok()) {
    store.drop_table("u").value();
  } else if (choice == 1) {
    store.create_table(feed_table("u")).value();
  } else if (choice < 8) {
    std::vector<Row> ring;
    for (const Row& row : t.scan().value()) ring.push_back(row);
    for (std::size_t i = 0; i < ring.size(); ++i) {
      batch.upsert(t, {{"id", ring[i]["id"]}, {"code", ring[(i + 1) % ring.size()]["code"]}});
    }
  } else {
    Fields row = {{"id", below(12)}, {"city", std::to_string(below(3))}, {"code", below(1 << 30)}};
    if (u.ok()) batch.upsert(u.value(), row);
    if (has_extra) row.push_back({extra, nullptr});
    batch.upsert(t, row);
    if (below(3) == 0) batch.erase(t, {below(12)});
  }
  store.write(batch).value();
}

using FollowerThreads = WithStores;

TEST_F(FollowerThreads, KeepsUpWhileBothStoresSplitAndBuild) {
  const Store leader = open("leader");
  const Table t = leader.create_table(feed_table()).value();
  t.create_index({.name = "by_code", .key = {"code"}, .unique = true}).value();
  const Store follower = copy_of(leader, "follower");
  const auto reshape = [](const std::stop_token& stop, const Table& table, int point) {
    while (!stop.stop_requested()) {
      table.split_at({point}).value();
      table.create_index({.name = "by_city", .key = {"city"}}).value();
      table.merge_at({point}).value();
      table.drop_index("by_city").value();
    }
  };
  {
    const std::jthread leader_reshaping(reshape, t, 4);
    const std::jthread follower_reshaping(reshape, follower.table("t").value(), 8);
    const std::jthread following([&](const std::stop_token& stop) {
      FeedCursor feed = leader.changes(follower.feed_position().value()).value();
      while (const ChangeBatch* const batch = feed.next(std::chrono::hours(1), stop).value()) {
        EXPECT_TRUE(follower.apply(*batch).value());
      }
    });
    std::mt19937 random(1);
    for (int round = 0; round < 400; ++round) change_at_random(leader, random);
  }
  catch_up(follower, leader);
  expect_in_step(follower, leader);
  EXPECT_EQ(feed_of(follower), feed_of(leader));
}

}  // namespace
}  // namespace regiondb::test
