// Writers and readers run through splits, merges and builds, and every answer is compared with a
// std::map. Rows and queries are drawn independently.

#include <atomic>
#include <map>
#include <random>
#include <shared_mutex>
#include <thread>

#include "region/base/locks.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using Number = std::optional<std::int64_t>;
struct Person {
  Number city;
  Number age;
};
using People = std::map<std::int64_t, Person>;

constexpr std::int64_t key_count = 600;
constexpr int writer_count = 3;

Value value_of(Number number) { return number ? Value(*number) : Value(); }

/// An index, and what the model says of it: a row's indexed value, if it has an entry.
struct ModelIndex {
  IndexSpec spec;
  std::function<std::optional<Number>(const Person&)> key_of;
};

std::vector<ModelIndex> model_indexes() {
  using Entry = std::optional<Number>;
  const auto city = [](const Person& row) { return Entry(row.city); };
  return {
      {{.name = "local", .key = {"city"}}, city},
      {{.name = "covering", .key = {{"city", Direction::descending}}, .include = {"age"}}, city},
      {{.name = "global",
        .key = {"city"},
        .include = {"age"},
        .kind = IndexKind::global,
        .salt_buckets = 3},
       city},
      {{.name = "sum", .key = {column("city") + column("age")}},
       [](const Person& row) {
         return Entry(row.city && row.age ? Number(*row.city + *row.age) : Number());
       }},
      {{.name = "partial", .key = {"city"}, .where = column("age") > 10},
       [](const Person& row) { return row.age > 10 ? Entry(row.city) : Entry(); }},
  };
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}
  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random_() % end); }
  Number value() { return below(5) == 0 ? Number() : below(20); }

 private:
  std::mt19937_64 random_;
};

class ModelThreads : public testing::TestWithParam<int> {
 protected:
  ModelThreads() {
    // A tiny record of changes and a tiny sort, so that both spill.
    const StoreOptions options{.sync = false, .sort_bytes = 4096, .capture_bytes = 512};
    const auto let_writers_in = [this](Step step) {
      if (step != Step::captured && step != Step::ingested && step != Step::caught_up) return;
      for (const std::uint64_t goal = writes_ + 5; writes_ < goal && !done_;) rest(100);
    };
    store_ =
        region::open_with_hooks(place_for(directory_.path()), options, {.on_step = let_writers_in})
            .value();
    table_ = store_
                 ->create_table({.name = "t",
                                 .columns = {{"id", Type::bigint()},
                                             {"city", Type::integer()},
                                             {"age", Type::integer()}},
                                 .key = {"id"},
                                 .salt_buckets = salted() ? 2U : 0U})
                 .value();
  }

  static bool salted() { return GetParam() % 2 == 1; }
  static void rest(int microseconds) {
    std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
  }

  /// Each writer has its own rows, so that the model needs no order among writers.
  void write_batch(Dice& dice, int writer) {
    const std::shared_lock writing(gate_);
    People& rows = rows_[writer];
    Batch batch;
    for (std::int64_t steps = 1 + dice.below(4); steps > 0; --steps) {
      const std::int64_t id = dice.below(key_count / writer_count) * writer_count + writer;
      const Number value = dice.value();
      switch (dice.below(5)) {
        case 0:
          batch.erase(*table_, {id});
          rows.erase(id);
          break;
        case 1:
          batch.replace(*table_, {{"id", id}, {"age", value_of(value)}});
          rows[id] = {.city = {}, .age = value};
          break;
        case 2:
          batch.upsert(*table_, {{"id", id}, {"age", value_of(value)}});
          rows[id].age = value;
          break;
        default:
          batch.upsert(*table_, {{"id", id}, {"city", value_of(value)}});
          rows[id].city = value;
      }
    }
    store_->write(batch).value();
    ++writes_;
  }

  void reshape(Dice& dice) {
    const std::vector<RegionInfo> regions = table_->regions().value();
    if (std::ssize(regions) > 1 + dice.below(10)) {
      table_->merge_at(regions[1 + dice.below(std::ssize(regions) - 1)].start).value();
      return;
    }
    Key point = {dice.below(key_count)};
    if (salted()) point.insert(point.begin(), dice.below(2));
    if (std::ranges::count(regions, point, &RegionInfo::start) == 0)
      table_->split_at(point).value();
  }

  void rebuild(Dice& dice) {
    const IndexSpec& spec = indexes_[dice.below(std::ssize(indexes_))].spec;
    if (dice.below(2) == 0) {
      table_->rebuild_index(spec.name).value();
      return;
    }
    table_->drop_index(spec.name).value();
    table_->create_index(spec).value();
  }

  /// Stops the writers for an instant, to pair a snapshot with the model.
  void check_against_model(Dice& dice) {
    People rows;
    std::optional<Snapshot> snapshot;
    {
      const std::scoped_lock still(gate_);
      snapshot = store_->snapshot();
      for (const People& part : rows_) rows.insert(part.begin(), part.end());
    }
    for (const ModelIndex& index : indexes_) check_query(dice, index, *snapshot, rows);
  }

  /// Stops nobody, so that the snapshot may fall anywhere in a write.
  void check_against_rows(Dice& dice) {
    const auto number = [](const Value& value) {
      return value.is_null() ? Number() : value.as<std::int64_t>();
    };
    const Snapshot snapshot = store_->snapshot();
    People rows;
    for (const Row& row : table_->scan({.read = {snapshot}}).value()) {
      rows[row["id"].as<std::int64_t>()] = {number(row["city"]), number(row["age"])};
    }
    for (const ModelIndex& index : indexes_) check_query(dice, index, snapshot, rows);
  }

  void check_query(Dice& dice, const ModelIndex& index, const Snapshot& snapshot,
                   const People& rows) {
    const auto schema = table_->schema(snapshot).value();
    const IndexInfo* const info = schema->find_index(index.spec.name);
    if (info == nullptr || info->state != IndexState::active) return;

    const Number min = dice.value();
    const Number max = dice.below(2) == 0 ? min : dice.below(40);
    const std::int64_t first_id = dice.below(2) == 0 ? 0 : dice.below(key_count);
    const bool reverse = dice.below(2) == 0;
    const bool descending = index.spec.key.front().direction == Direction::descending;

    std::vector<std::pair<std::int64_t, std::int64_t>> order;
    for (const auto& [id, row] : rows) {
      const std::optional<Number> key = index.key_of(row);
      if (!key || *key < min || *key > max || id < first_id) continue;
      order.emplace_back(key->value_or(-1) * (descending ? -1 : 1), id);
    }
    std::ranges::sort(order);
    if (reverse) std::ranges::reverse(order);
    std::vector<Key> expected;
    expected.reserve(order.size());
    for (const auto& [key, id] : order) {
      expected.push_back({id, value_of(rows.at(id).city), value_of(rows.at(id).age)});
    }

    const Scan scan{.index = index.spec.name,
                    .ranges = {Range::between(value_of(min), value_of(max))},
                    .key_ranges = {{.min = Bound{first_id}}},
                    .order = reverse ? Order::reverse : Order::forward,
                    .read = {snapshot}};
    std::vector<Key> found;
    for (const Row& row : table_->scan(scan).value())
      found.emplace_back(row.values().begin(), row.values().end());
    EXPECT_EQ(found, expected) << "index " << index.spec.name;
    rows_compared_ += expected.size();
  }

  TemporaryDirectory directory_;
  std::vector<ModelIndex> indexes_ = model_indexes();
  region::Gate gate_;
  std::array<People, writer_count> rows_;
  std::atomic<std::uint64_t> writes_;
  std::atomic<std::uint64_t> rows_compared_;
  std::atomic<bool> done_ = true;
  std::optional<Store> store_;
  std::optional<Table> table_;
};

TEST_P(ModelThreads, EveryIndexAnswerEqualsTheModel) {
  for (const ModelIndex& index : indexes_) table_->create_index(index.spec).value();
  done_ = false;
  const int goal = is_on_a_cluster() ? 15 : 40;
  std::atomic<int> reshapes = 0;
  std::atomic<int> rebuilds = 0;
  on_threads(writer_count + 4, [&](int thread) {
    Dice dice(100 * GetParam() + thread);
    const std::shared_ptr<void> ends_the_run(nullptr, [&](void*) { done_ = true; });
    while (!done_ && (reshapes < goal || rebuilds < goal / 5 || rows_compared_ < 5000)) {
      if (thread < writer_count) write_batch(dice, thread);
      if (thread == writer_count) reshape(dice), ++reshapes;
      if (thread == writer_count + 1) rebuild(dice), ++rebuilds;
      if (thread == writer_count + 2) check_against_model(dice);
      if (thread == writer_count + 3) check_against_rows(dice);
      rest(thread < writer_count ? 200 : 2000);
    }
  });

  Dice dice(GetParam());
  for (int round = 0; round < 20; ++round) check_against_model(dice);
  EXPECT_GT(store_->statistics().spilled_bytes, 0);
  EXPECT_TRUE(is_sound(*store_));
}

INSTANTIATE_TEST_SUITE_P(Seeds, ModelThreads, testing::Range(0, 4));

}  // namespace
}  // namespace regiondb::test
