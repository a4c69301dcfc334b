// Random work on a table with every kind of index, and on its follower, checked after each step.
// The clock moves by tens of seconds and TTLs end in 5, so that the microseconds by which writes
// follow each other decide nothing.

#include "tests/retention/model.h"

#include <fmt/format.h>

#include <random>

#include "tests/retention/timed_test.h"

namespace regiondb::test {
namespace {

constexpr std::int64_t model_ids = 40;

class RetentionModels : public TimedTest, public testing::WithParamInterface<unsigned> {
 protected:
  void SetUp() override {
    model_.retention = random_retention();
    const TableSpec spec{.name = "t",
                         .columns = {{"id", Type::bigint()},
                                     {"city", Type::varchar()},
                                     {"code", Type::bigint()},
                                     {"seen", Type::timestamp()}},
                         .key = {"id"},
                         .salt_buckets = buckets_,
                         .change_feed = !is_on_a_cluster(),
                         .retention = model_.retention};
    const Table made = store().create_table(spec).value();
    made.create_index({.name = "local", .key = {"city"}}).value();
    made.create_index(
            {.name = "partial", .key = {"city"}, .include = {"code"}, .where = column("id") >= 0})
        .value();
    made.create_index({.name = "unique", .key = {"code"}, .unique = true}).value();
    made.create_index({.name = "words", .key = {"city"}, .kind = IndexKind::search}).value();
    if (spec.change_feed) make_follower();
  }

  void make_follower() {
    store().backup(path() += "-copy").value();
    follower_ = Store::open(path() += "-copy", options).value();
    const Table followed = follower_->table("t").value();
    followed.split_at(point(17)).value();
    if (GetParam() % 2 == 0) followed.create_index(global_index()).value();
  }

  void run_steps() {
    for (int step = 0; step < 160 && !HasFailure(); ++step) {
      SCOPED_TRACE(step);
      below(4) == 0 ? do_something_rare() : do_something_common();
      check(store(), model_);
      if (step % 16 != 15 || !follower_) continue;
      SCOPED_TRACE("follower");
      FeedCursor feed = store().changes(follower_->feed_position().value()).value();
      while (const ChangeBatch* const batch = feed.next().value()) follower_->apply(*batch).value();
      check(*follower_, model_);
    }
    store().compact(CompactOptions()).value();
    const auto is_current = [&](const auto& row) { return model_.current(row.first) != nullptr; };
    EXPECT_EQ(stored_rows(), std::ranges::count_if(model_.rows, is_current));
  }

 private:
  static IndexSpec global_index() {
    return {.name = "global", .key = {"city"}, .kind = IndexKind::global, .salt_buckets = 2};
  }

  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }
  std::optional<std::int64_t> mostly(std::int64_t number) {
    return below(4) > 0 ? std::optional(number) : std::nullopt;
  }
  Key point(std::int64_t id) { return buckets_ > 0 ? Key{below(buckets_), id} : Key{id}; }
  Table table() { return store().table("t").value(); }

  Retention random_retention() {
    Retention retention{.versions = static_cast<std::uint32_t>(1 + below(3)),
                        .keep_deleted = below(2) == 0};
    if (below(4) > 0) retention.ttl = seconds(15 + 10 * below(6));
    if (below(3) == 0) retention.ttl_column = "seen";
    return retention;
  }

  static Value city_of(const ModelState& state) {
    return state.city ? Value("c" + std::to_string(*state.city)) : Value();
  }
  static Value value_of(std::optional<std::int64_t> number) {
    return number ? Value(*number) : Value();
  }
  static Value time_of(std::optional<std::int64_t> second) {
    return second ? Value(at(*second)) : Value();
  }

  /// Tries one write to the row, which `commit` is to run, and makes the model follow.
  void write_row(std::int64_t id, RetentionModel& model,
                 const std::function<Result<void>(const Batch&)>& commit) {
    const ModelState* const old = model.current(id);
    std::optional<ModelState> state = old != nullptr ? *old : ModelState();
    Batch batch;
    const std::int64_t kind = below(6);
    if (kind == 0) {
      state.reset();
      batch.erase(table(), {id});
    } else if (kind == 1) {
      state->extra = mostly(below(100));
      batch.modify(table(), {id}, [extra = value_of(state->extra)](Row& row, bool /*exists*/) {
        row.dynamic_columns() = {{"extra", Type::bigint(), extra}};
        return Edit::write;
      });
    } else if (kind == 2) {
      state->city = mostly(below(3));
      batch.upsert(table(), {{"id", id}, {"city", city_of(*state)}});
    } else {
      *state = {mostly(below(3)), mostly(below(60)), mostly(model.now + 10 * below(8) - 40),
                kind == 3 ? std::nullopt : state->extra};
      const Fields row{{"id", id},
                       {"city", city_of(*state)},
                       {"code", value_of(state->code)},
                       {"seen", time_of(state->seen)}};
      kind == 3   ? batch.replace(table(), row)
      : kind == 4 ? batch.upsert(table(), row)
                  : batch.insert(table(), row);
    }
    const Result<void> outcome = commit(batch);
    if ((kind == 5 && old != nullptr) || (state && model.clashes(id, *state))) {
      EXPECT_TRUE(fails(outcome, ErrorCode::constraint));
      return;
    }
    outcome.value();
    model.write(id, state);
  }

  void write_rows() {
    for (int i = 0; i < 6; ++i)
      write_row(below(model_ids), model_, [&](const Batch& batch) { return store().write(batch); });
  }

  void transact() {
    Transaction transaction = store().begin().value();
    RetentionModel own = model_;
    for (std::int64_t id = below(8); id < model_ids; id += 1 + below(12)) {
      write_row(id, own, [&](const Batch& batch) { return transaction.write(batch); });
    }
    check_reads(table(), transaction.snapshot().value(), own);
    if (below(4) == 0) return;
    transaction.commit().value();
    model_ = own;
  }

  void let_time_pass() {
    set_clock(model_.now += 10);
    model_.drop_hidden();
  }

  void do_something_common() {
    const std::int64_t kind = below(8);
    if (kind < 2) return let_time_pass();
    if (kind == 2) return sweep();
    kind == 3 ? transact() : write_rows();
  }

  /// Rows are written, expire and are swept in the middle of it.
  void rewrite(const std::function<void()>& work) {
    sweep();
    once_at(region::rewrite_steps.at(below(5)), [&] {
      write_rows();
      let_time_pass();
      sweep();
      check(store(), model_);
    });
    work();
  }

  void do_something_rare() {
    const bool has_global = table().schema().value()->find_index("global") != nullptr;
    const std::vector<RegionInfo> regions = table().regions().value();
    const RegionInfo& region = regions[below(std::ssize(regions))];
    const Key cut = point(below(model_ids));
    switch (below(10)) {
      case 0:
        if (std::ranges::count(regions, cut, &RegionInfo::start) == 0)
          rewrite([&] { table().split_at(cut).value(); });
        break;
      case 1:
        if (!region.start.empty() && buckets_ == 0)
          rewrite([&] { table().merge_at(region.start).value(); });
        break;
      case 2:
        has_global ? table().drop_index("global").value()
                   : rewrite([&] { table().create_index(global_index()).value(); });
        break;
      case 3:
        rewrite([&] { table().rebuild_index(below(2) == 0 ? "unique" : "local").value(); });
        break;
      case 4:
        return truncate(region, has_global);
      case 5:
        return erase_range();
      case 6:
        return below(2) == 0 ? close() : void(store().compact({.table = "t"}).value());
      default: {
        const Retention next = random_retention();
        table().set_retention(next).value();
        model_.set_retention(next);
      }
    }
  }

  void truncate(const RegionInfo& region, bool has_global) {
    const Snapshot before = store().snapshot();
    const RetentionModel old = model_;
    if (has_global || buckets_ > 0) {
      table().truncate().value();
      model_.rows.clear();
    } else {
      const std::int64_t first = region.start.empty() ? 0 : region.start[0].as<std::int64_t>();
      const std::int64_t end = region.end.empty() ? model_ids : region.end[0].as<std::int64_t>();
      table().truncate_region_at({end - 1}).value();
      model_.erase_between(first, end);
    }
    write_rows();
    check_reads(table(), before, old);
  }

  void erase_range() {
    const std::int64_t first = below(model_ids);
    const std::int64_t last = first + below(model_ids);
    table().erase_range(Range::between(first, last)).value();
    for (std::int64_t id = first; id <= last; ++id) model_.write(id, std::nullopt);
  }

  static std::string text_of(std::int64_t id, const ModelState& state,
                             const RetentionModel& model) {
    const auto written = model.retention.is_timed()
                             ? std::optional(state.written.value_or(model.timed_since))
                             : std::nullopt;
    return fmt::format("{} | {} | {} | {} {} {}", id, city_of(state).to_string(),
                       value_of(state.code).to_string(), time_of(state.seen).to_string(),
                       value_of(state.extra).to_string(), time_of(written).to_string());
  }

  static std::string text_of(const Row& row) {
    const Value extra = row.dynamic_columns().empty() ? Value() : row.dynamic_columns()[0].value;
    const Value written =
        row.time() ? Value(Timestamp(std::chrono::floor<seconds>(*row.time()))) : Value();
    return fmt::format("{} {} {}", line_of(row), extra.to_string(), written.to_string());
  }

  static void check(const Store& store, const RetentionModel& model) {
    check_reads(store.table("t").value(), store.snapshot(), model);
    EXPECT_TRUE(is_sound(store));
  }

  static void check_reads(const Table& table, const Snapshot& snapshot,
                          const RetentionModel& model) {
    const ReadOptions whole{.snapshot = snapshot, .time_and_dynamic = true};
    const auto read = [&](Scan scan) {
      Lines lines;
      scan.read = whole;
      for (const Row& row : table.scan(scan).value()) lines.push_back(text_of(row));
      if (scan.order == Order::reverse) std::ranges::reverse(lines);
      return lines;
    };
    const auto expected = [&](const std::function<bool(std::int64_t, const ModelState&)>& wanted) {
      Lines lines;
      for (const auto& [id, states] : model.rows) {
        for (const ModelState& state : states) {
          if (wanted(id, state)) lines.push_back(text_of(id, state, model));
        }
      }
      return lines;
    };

    const Lines current = expected(
        [](std::int64_t /*id*/, const ModelState& state) { return state.end == INT64_MAX; });
    EXPECT_EQ(read({}), current);
    EXPECT_EQ(read({.order = Order::reverse}), current);
    Lines got;
    for (std::int64_t id = 0; id < model_ids; ++id) {
      if (const auto row = table.get({id}, whole).value()) got.push_back(text_of(*row));
    }
    EXPECT_EQ(got, current);
    check_indexes(table, snapshot, model);

    if (!model.retention.is_timed()) return;
    EXPECT_EQ(read({.all_versions = true}), expected([](auto&&...) { return true; }));
    EXPECT_EQ(
        read({.ranges = {Range::between(5, 25)}, .order = Order::reverse, .all_versions = true}),
        expected([](std::int64_t id, const ModelState& /*state*/) { return id >= 5 && id <= 25; }));
    for (const std::int64_t second : {model.now - 25, model.now - 5, model.now + 5}) {
      EXPECT_EQ(read({.as_of = at(second)}),
                expected([&](std::int64_t /*id*/, const ModelState& state) {
                  return state.written.value_or(model.timed_since) <= second && second < state.end;
                }));
    }
  }

  static void check_indexes(const Table& table, const Snapshot& snapshot,
                            const RetentionModel& model) {
    Ids all;
    Ids in_city;
    for (const auto& [id, states] : model.rows) {
      if (model.current(id) != nullptr) all.push_back(id);
      if (model.current(id) != nullptr && states.back().city == 1) in_city.push_back(id);
    }
    for (const auto schema = table.schema(snapshot).value();
         const IndexInfo& index : schema->indexes) {
      if (index.state != IndexState::active) continue;
      const bool is_search = index.spec.kind == IndexKind::search;
      for (const ReadOptions& read : {ReadOptions{snapshot}, ReadOptions{snapshot, {{"id"}}}}) {
        Ids found = ids_of(
            table.scan({.index = index.spec.name, .match = is_search ? "c1" : "", .read = read}));
        std::ranges::sort(found);
        EXPECT_EQ(found, is_search ? in_city : all) << index.spec.name;
      }
    }
  }

  std::mt19937 random_{GetParam()};
  std::uint32_t buckets_ = GetParam() % 3 == 0 ? 3 : 0;
  RetentionModel model_;
  std::optional<Store> follower_;
};

TEST_P(RetentionModels, AgreeAtEveryStep) { run_steps(); }
INSTANTIATE_TEST_SUITE_P(Seeds, RetentionModels, testing::Range(1U, 7U));

}  // namespace

}  // namespace regiondb::test
