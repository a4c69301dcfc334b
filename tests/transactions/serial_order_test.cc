// Random transactions and batches run on several threads, beside splits, merges and index builds.
// Each stamps a row, so the feed gives an order of the commits. Run again in that order on a map,
// each must read what it read. scripts/plant-bugs shows that this notices a missed conflict.
//
// A cluster has no feed. There the order is that in which commits reach their write, with their
// locks held, and all transactions write.

#include <array>
#include <atomic>
#include <map>
#include <random>
#include <thread>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using Random = std::mt19937_64;
constexpr std::int64_t key_count = 12;
constexpr std::int64_t value_count = 12;

/// Of the thread's last commit.
thread_local std::uint64_t ticket = 0;

/// Id, value and stamp.
using Cell = std::array<std::int64_t, 3>;
using Cells = std::map<std::int64_t, Cell>;

struct Act {
  enum Kind : std::uint8_t { get, key_range, local_range, global_range, built_range, put, erase };

  Kind kind = get;
  std::size_t table = 0;
  std::int64_t from = 0;
  /// The end of a range, or the value to put.
  std::int64_t to = 0;
  bool reverse = false;
  std::size_t limit = 0;
  std::vector<Cell> seen{};
};

struct Deed {
  std::int64_t stamp = 0;
  std::vector<Act> acts{};
  /// For one that wrote nothing: the commits that its snapshot had.
  std::optional<std::uint64_t> read_at{};
};

Act random_act(Random& random, Act::Kind kind) {
  const auto from = static_cast<std::int64_t>(random() % key_count);
  const auto to =
      static_cast<std::int64_t>(kind == Act::put ? random() % value_count : from + random() % 4);
  return {kind, random() % 2, from, to, random() % 2 == 0, 1 + random() % 4};
}

Cell cell_of(const Row& row) {
  return {row["id"].as<std::int64_t>(), row["v"].as<std::int64_t>(),
          row["stamp"].as<std::int64_t>()};
}

Fields fields_of(const Act& put, std::int64_t stamp) {
  return {{"id", put.from}, {"v", put.to}, {"stamp", stamp}};
}

/// Returns what the act reads.
std::vector<Cell> act_on_model(const Act& act, std::int64_t stamp, Cells& cells) {
  if (act.kind == Act::put) cells[act.from] = {act.from, act.to, stamp};
  if (act.kind == Act::erase) cells.erase(act.from);
  if (act.kind >= Act::put) return {};

  const std::size_t part = act.kind <= Act::key_range ? 0 : 1;
  const std::int64_t to = act.kind == Act::get ? act.from : act.to;
  std::vector<Cell> found;
  for (const auto& [id, cell] : cells) {
    if (cell.at(part) >= act.from && cell.at(part) <= to) found.push_back(cell);
  }
  std::ranges::stable_sort(found, {}, [&](const Cell& cell) { return cell.at(part); });
  if (act.reverse) std::ranges::reverse(found);
  found.resize(std::min(found.size(), act.limit));
  return found;
}

class SerialOrderThreads : public StoreTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    // A commit that dawdles is more often under way when a transaction begins.
    at_each(Step::committing, [this] {
      ticket = ++tickets_;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    });
    for (const std::string name : {"a", "b"}) {
      const TableSpec spec{
          .name = name,
          .columns = {{"id", Type::bigint()}, {"v", Type::bigint()}, {"stamp", Type::bigint()}},
          .key = {"id"},
          .change_feed = !is_on_a_cluster()};
      const Table& table =
          tables_.emplace_back(store().create_table(spec, {{key_count / 2}}).value());
      table.create_index({.name = "local", .key = {"v"}}).value();
      table.create_index({"global", {"v"}, {"stamp"}, IndexKind::global}).value();
    }
    if (!is_on_a_cluster()) start_ = store().feed_position().value();
  }

  void act_on_store(Act& act, std::int64_t stamp, Transaction& transaction) {
    const Table& table = tables_[act.table];
    if (act.kind == Act::put) return transaction.replace(table, fields_of(act, stamp)).value();
    if (act.kind == Act::erase) return transaction.erase(table, {act.from}).value();
    if (act.kind == Act::get) {
      if (const auto row = transaction.get(table, {act.from}).value()) act.seen = {cell_of(*row)};
      return;
    }
    const std::array<std::string, 4> indexes = {"", "local", "global", "built"};
    Scan scan{.index = indexes.at(act.kind - Act::key_range),
              .ranges = {Range::between(act.from, act.to)},
              .order = act.reverse ? Order::reverse : Order::forward,
              .limit = act.limit};
    const auto schema = table.schema(transaction.snapshot().value()).value();
    const IndexInfo* const index = schema->find_index(scan.index);
    if (act.kind == Act::built_range && (index == nullptr || index->state != IndexState::active)) {
      scan.index = "local";
    }
    for (const Row& row : transaction.scan(table, scan).value()) act.seen.push_back(cell_of(row));
  }

  void run_transaction(Random& random) {
    Deed deed{++stamps_};
    Transaction transaction = store().begin().value();
    const bool writes = random() % 8 != 0 || is_on_a_cluster();
    // One kind of read, so that no other covers for it.
    const auto read = static_cast<Act::Kind>(random() % Act::put);
    for (std::uint64_t left = 1 + random() % 3; left > 0; --left) {
      if (writes && random() % 3 == 0) {
        deed.acts.push_back(random_act(random, random() % 2 == 0 ? Act::put : Act::erase));
      }
      deed.acts.push_back(random_act(random, read));
    }
    if (writes) deed.acts.push_back(random_act(random, Act::put));
    for (Act& act : deed.acts) act_on_store(act, deed.stamp, transaction);
    if (!writes)
      deed.read_at = store().feed_position(transaction.snapshot().value()).value().sequence;

    const Result<void> outcome = transaction.commit();
    if (outcome.ok()) return keep(std::move(deed));
    ++conflicts_;
    EXPECT_TRUE(writes && fails(outcome, ErrorCode::conflict)) << outcome.error().message;
  }

  void run_batch(Random& random) {
    Deed deed{++stamps_, {random_act(random, Act::erase), random_act(random, Act::put)}};
    Batch batch;
    batch.erase(tables_[deed.acts[0].table], {deed.acts[0].from});
    batch.replace(tables_[deed.acts[1].table], fields_of(deed.acts[1], deed.stamp));
    store().write(batch).value();
    keep(std::move(deed));
  }

  void reshape(Random& random) {
    const Table& table = tables_[random() % 2];
    const Key point = {1 + random() % (key_count - 1)};
    if (random() % 3 != 0) {
      if (!table.split_at(point).ok()) table.merge_at(point).value();
    } else if (!table.drop_index("built").ok()) {
      const IndexKind kind = random() % 2 == 0 ? IndexKind::local : IndexKind::global;
      table.create_index({.name = "built", .key = {"v"}, .kind = kind}).value();
    }
  }

  void keep(Deed deed) {
    const std::scoped_lock lock(mutex_);
    if (deed.read_at) {
      readers_.emplace(*deed.read_at, std::move(deed));
    } else {
      stamps_by_ticket_[ticket] = deed.stamp;
      writers_.emplace(deed.stamp, std::move(deed));
    }
  }

  void replay(const Deed& deed) {
    for (const Act& act : deed.acts) {
      ASSERT_EQ(act.seen, act_on_model(act, deed.stamp, model_.at(act.table)))
          << "no serial order: transaction " << deed.stamp << ", read of kind " << +act.kind;
    }
  }

  void replay_by_feed() {
    FeedCursor feed = store().changes(start_).value();
    std::size_t commits = 0;
    for (const ChangeBatch* batch = nullptr; !HasFailure(); ++commits) {
      const auto [first, last] = readers_.equal_range(feed.position().sequence);
      for (auto reader = first; reader != last; ++reader) replay(reader->second);
      batch = feed.next().value();
      if (batch == nullptr) break;
      const auto put = std::ranges::find_if(
          batch->rows, [](const RowChange& row) { return row.after.has_value(); });
      replay(writers_.at(cell_of(put->after.value())[2]));
    }
    EXPECT_TRUE(HasFailure() || commits == writers_.size());
  }

  void check_history() {
    if (!is_on_a_cluster()) replay_by_feed();
    for (const auto& [number, stamp] : stamps_by_ticket_) {
      if (is_on_a_cluster() && !HasFailure()) replay(writers_.at(stamp));
    }
    if (HasFailure()) return;
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      Cells stored;
      for (const Row& row : tables_[table].scan().value()) stored[cell_of(row)[0]] = cell_of(row);
      EXPECT_EQ(stored, model_.at(table));
    }
  }

  std::atomic<int> conflicts_;

 private:
  std::vector<Table> tables_;
  FeedPosition start_;
  std::atomic<std::int64_t> stamps_;
  std::atomic<std::uint64_t> tickets_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::int64_t> stamps_by_ticket_;
  std::map<std::int64_t, Deed> writers_;
  std::multimap<std::uint64_t, Deed> readers_;
  std::array<Cells, 2> model_;
};

TEST_P(SerialOrderThreads, EachReadIsThatOfTheOrderOfCommits) {
  const int transactions_each = is_on_a_cluster() ? 60 : 400;
  // With one such thread, each transaction is the first to be open.
  const int transacting = 1 + GetParam() % 2 * 2;
  std::atomic<int> running = transacting;
  on_threads(transacting + 2, [&](int thread) {
    Random random(GetParam() * 100 + thread);
    if (thread < transacting) {
      const std::shared_ptr<void> leaving(nullptr, [&](void*) { --running; });
      for (int i = 0; i < transactions_each; ++i) run_transaction(random);
    }
    while (thread == transacting && running > 0) run_batch(random);
    while (thread == transacting + 1 && running > 0) reshape(random);
  });
  check_history();
  EXPECT_GT(conflicts_, 0);
  EXPECT_LT(conflicts_, transacting * transactions_each * 3 / 4);
  EXPECT_GT(store().statistics().splits + store().statistics().merges, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, SerialOrderThreads, testing::Range(0, 4));

}  // namespace
}  // namespace regiondb::test
