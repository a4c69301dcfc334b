#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "region/api/hooks.h"
#include "regiondb/regiondb.h"
#include "tests/support/place.h"
#include "tests/support/temporary_directory.h"

namespace regiondb::test {

using region::Step;
using Ids = std::vector<std::int64_t>;

template <typename T>
testing::AssertionResult fails(const Result<T>& result, ErrorCode code,
                               std::string_view naming = "") {
  if (result.ok()) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  if (error.code == code && error.message.find(naming) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << to_string(error.code) << ": " << error.message.substr(0, 300);
}

inline testing::AssertionResult is_sound(const Store& store) {
  const VerifyReport report = store.verify().value();
  if (report.sound()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << report.problem_count << " problems: " << report.problems.front();
}

inline Ids ids_of(Result<Cursor> cursor) {
  Ids ids;
  for (const Row& row : cursor.value()) ids.push_back(row["id"].as<std::int64_t>());
  return ids;
}

inline TableSpec people(std::string name = "people") {
  return {.name = std::move(name),
          .columns = {{"id", Type::bigint()},
                      {"city", Type::varchar()},
                      {"age", Type::integer()},
                      {"note", Type::varchar()}},
          .key = {"id"}};
}

/// Row `id` lives in city `id % 10`, and is `id` years old.
inline Fields person(std::int64_t id) {
  return {{"id", id}, {"city", "c" + std::to_string(id % 10)}, {"age", id}};
}

inline void add_people(const Store& store, const Table& table, std::int64_t first,
                       std::int64_t end) {
  Batch batch;
  for (std::int64_t id = first; id < end; ++id) batch.upsert(table, person(id));
  store.write(batch).value();
}

/// A store that is verified when the test ends, and whose steps a test can act on.
class StoreTest : public testing::Test {
 protected:
  /// Work on another thread, held at a step.
  template <typename T>
  struct Paused {
    std::future<T> outcome;
    /// Destroyed first, so that a test that fails early lets the work go.
    std::promise<void> resumed;

    T resume() {
      resumed.set_value();
      return outcome.get();
    }
  };

  void TearDown() override {
    if (store_) {
      EXPECT_TRUE(is_sound(*store_));
    }
  }

  const Store& store() {
    if (!store_) {
      store_ = region::open_with_hooks(path(), options,
                                       {.on_step = [this](Step step) { reach(step); },
                                        .on_closing =
                                            [this] {
                                              if (closing_) std::exchange(closing_, nullptr)();
                                            }})
                   .value();
    }
    return *store_;
  }
  /// All other handles must be gone.
  void close() { store_.reset(); }
  [[nodiscard]] std::filesystem::path path() const {
    return place_for(directory_.path() / "store");
  }

  /// With `rows` people, and the local index by_city.
  Table indexed_people(std::int64_t rows, const std::vector<Key>& split_points = {}) {
    Table table = store().create_table(people(), split_points).value();
    table.create_index({.name = "by_city", .key = {"city"}}).value();
    add_people(store(), table, 0, rows);
    return table;
  }

  /// Runs `action` on the next thread that reaches `step`.
  void once_at(Step step, std::function<void()> action) {
    const std::scoped_lock lock(mutex_);
    actions_.emplace_back(step, std::move(action));
  }

  /// Call these two while no other thread works on the store.
  void at_each(Step step, std::function<void()> action) { standing_[step] = std::move(action); }
  void once_closing(std::function<void()> action) { closing_ = std::move(action); }

  template <typename Work>
  Paused<std::invoke_result_t<Work>> pause_at(Step step, Work work) {
    Paused<std::invoke_result_t<Work>> paused;
    const auto arrived = std::make_shared<std::promise<void>>();
    const std::future<void> arrival = arrived->get_future();
    once_at(step, [arrived, go = paused.resumed.get_future().share()] {
      arrived->set_value();
      go.wait();
    });
    paused.outcome = std::async(std::launch::async, std::move(work));
    arrival.wait();
    return paused;
  }

  StoreOptions options{.sync = false};

 private:
  void reach(Step step) {
    if (standing_.contains(step)) standing_.at(step)();
    std::function<void()> action;
    {
      const std::scoped_lock lock(mutex_);
      const auto found = std::ranges::find(actions_, step, &Action::first);
      if (found == actions_.end()) return;
      action = std::move(found->second);
      actions_.erase(found);
    }
    action();
  }

  using Action = std::pair<Step, std::function<void()>>;
  TemporaryDirectory directory_;
  std::mutex mutex_;
  std::vector<Action> actions_;
  std::map<Step, std::function<void()>> standing_;
  std::function<void()> closing_;
  std::optional<Store> store_;
};

/// Runs `work(0)` to `work(count - 1)`, each on its own thread, and passes on their exceptions.
inline void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.push_back(std::async(std::launch::async, work, i));
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace regiondb::test
