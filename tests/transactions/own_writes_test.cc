// The same random writes go to one table through a transaction, and to its twin directly. All
// outcomes and all reads must agree.

#include <random>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class OwnWrites : public StoreTest, public testing::WithParamInterface<int> {
 protected:
  Table indexed(const std::string& name) {
    TableSpec spec = people(name);
    spec.salt_buckets = GetParam() % 2 * 3;
    Table table = store().create_table(spec).value();
    for (const IndexSpec& index : std::vector<IndexSpec>{
             {.name = "local", .key = {"city"}},
             {"global", {{"city", Direction::descending}}, {"age", "note"}, IndexKind::global},
             {.name = "partial", .key = {"city"}, .where = column("age") < 20},
             {.name = "unique", .key = {"age"}, .unique = true},
             {.name = "words", .key = {"note"}, .kind = IndexKind::search}}) {
      table.create_index(index).value();
    }
    add_people(store(), table, 0, 20);
    table.split_into(5).value();
    return table;
  }

  std::int64_t below(std::uint64_t end) { return static_cast<std::int64_t>(random_() % end); }
  std::string word() { return fmt::format("c{}", below(6)); }

  void add_random_step(std::span<Batch, 2> batches, std::span<const Table, 2> tables) {
    const std::int64_t id = below(30);
    Fields row = {
        {"id", id}, {"city", word()}, {"age", below(60)}, {"note", word() + " " + word()}};
    if (below(2) == 0) row.erase(row.begin() + 1 + below(3));
    const std::int64_t kind = below(6);
    for (std::size_t i = 0; i < 2; ++i) {
      if (kind == 0) batches[i].insert(tables[i], row);
      if (kind == 1) batches[i].upsert(tables[i], row);
      if (kind == 2) batches[i].replace(tables[i], row);
      if (kind == 3) batches[i].erase(tables[i], {id});
      if (kind == 4) batches[i].require(tables[i], {id});
      if (kind != 5) continue;
      batches[i].modify(tables[i], {id}, [](Row& found, bool exists) {
        found["city"] = "c0";
        return exists ? Edit::write : Edit::keep;
      });
    }
  }

  Scan random_scan() {
    const std::vector<std::string> indexes = {"", "local", "global", "partial", "unique", "words"};
    Scan scan{.index = indexes[below(6)], .order = static_cast<Order>(below(3))};
    if (scan.index == "words") {
      scan.match = below(2) == 0 ? word() : word() + (below(2) == 0 ? " c*" : " " + word());
      return scan;
    }
    const bool by_number = scan.index.empty() || scan.index == "unique";
    for (std::int64_t left = below(3); left > 0; --left) {
      scan.ranges.push_back(by_number ? Range::between(below(20), below(60))
                                      : Range::between(word(), word()));
    }
    if (!scan.index.empty() && below(4) == 0)
      scan.key_ranges = {Range::between(below(10), below(30))};
    return scan;
  }

  static Lines lines_of(Cursor& cursor, const Scan& scan) {
    Lines lines;
    for (const Row& row : cursor) lines.push_back(line_of(row));
    if (scan.order == Order::any || !scan.match.empty()) std::ranges::sort(lines);
    return lines;
  }

 private:
  std::mt19937_64 random_{static_cast<std::uint64_t>(GetParam())};
};

TEST_P(OwnWrites, ReadAsIfCommitted) {
  const std::array tables = {indexed("own"), indexed("twin")};
  Transaction transaction = store().begin().value();
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    // These are opened before the write, and read after it.
    Scan scan = random_scan();
    if (scan.order != Order::any && scan.match.empty() && below(3) == 0) {
      Cursor first = tables[1].scan(scan).value();
      if (first.next().value() != nullptr) scan.after = first.position().value();
    }
    Cursor own = transaction.scan(tables[0], scan).value();
    Cursor twin = tables[1].scan(scan).value();
    const std::array snapshots = {transaction.snapshot().value(), store().snapshot()};

    std::array<Batch, 2> batches;
    for (std::int64_t left = 1 + below(3); left > 0; --left) add_random_step(batches, tables);
    const Result<void> expected = store().write(batches[1]);
    const Result<void> outcome = transaction.write(batches[0]);
    ASSERT_TRUE(expected.ok() ? outcome.ok() : fails(outcome, expected.error().code)) << round;
    refused += expected.ok() ? 0 : 1;

    ASSERT_EQ(lines_of(own, scan), lines_of(twin, scan)) << round << " " << scan.index;
    const Key key = {below(30)};
    const auto shown = [](const std::optional<Row>& row) { return row ? line_of(*row) : ""; };
    ASSERT_EQ(shown(transaction.get(tables[0], key).value()), shown(tables[1].get(key).value()));
    ASSERT_EQ(shown(tables[0].get(key, {snapshots[0]}).value()),
              shown(tables[1].get(key, {snapshots[1]}).value()));
  }
  EXPECT_GT(refused, 30);
  EXPECT_EQ(ids_of(tables[0].scan()).size(), 20);

  transaction.commit().value();
  Cursor own = tables[0].scan().value();
  Cursor twin = tables[1].scan().value();
  EXPECT_EQ(lines_of(own, {}), lines_of(twin, {}));
}

/// With only plain indexes, a transaction's entries wait for its first scan.
TEST_P(OwnWrites, ShowInAScanThatComesLate) {
  const std::array tables = {indexed("own"), indexed("twin")};
  for (const Table& table : tables) {
    for (const char* const index : {"partial", "unique", "words"}) table.drop_index(index).value();
  }
  for (int round = 0; round < 40; ++round) {
    Transaction transaction = store().begin().value();
    for (std::int64_t left = 1 + below(round < 30 ? 5 : 100); left > 0; --left) {
      std::array<Batch, 2> batches;
      add_random_step(batches, tables);
      ASSERT_EQ(transaction.write(batches[0]).ok(), store().write(batches[1]).ok());
    }
    const Scan scan{.index = below(2) == 0 ? "local" : "global", .order = Order::forward};
    Scan at_snapshot = scan;
    if (below(2) == 0) at_snapshot.read.snapshot = transaction.snapshot().value();
    Cursor own = (at_snapshot.read.snapshot ? tables[0].scan(at_snapshot)
                                            : transaction.scan(tables[0], scan))
                     .value();
    Cursor twin = tables[1].scan(scan).value();
    ASSERT_EQ(lines_of(own, scan), lines_of(twin, scan)) << round;
    transaction.commit().value();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, OwnWrites, testing::Range(0, 4));

}  // namespace
}  // namespace regiondb::test
