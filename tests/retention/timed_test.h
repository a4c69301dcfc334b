#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "tests/query/sql_test.h"

namespace regiondb::test {

using std::chrono::seconds;

/// A store whose clock moves only when the test says.
class TimedTest : public SqlTest {
 protected:
  static constexpr Timestamp start = Date(std::chrono::year(2030) / 1 / 1);

  TimedTest() {
    options.clock = [now = now_] { return now->load(); };
  }

  static Timestamp at(std::int64_t second) { return start + seconds(second); }
  void set_clock(std::int64_t second) { *now_ = at(second); }
  void sweep() { store().wait_for_background_work().value(); }
  std::uint64_t stored_rows() { return store().verify().value().rows; }

  /// In all column families.
  static std::size_t stored_keys(const Table& table) {
    std::size_t count = 0;
    table.stored_keys([&](const StoredKey& /*key*/) { return ++count > 0; }).value();
    return count;
  }

  /// People, with the local index by_city.
  Table timed_people(const Retention& retention, const std::vector<Key>& split_points = {}) {
    TableSpec spec = people();
    spec.columns.push_back({"seen", Type::timestamp()});
    spec.retention = retention;
    Table table = store().create_table(spec, split_points).value();
    table.create_index({.name = "by_city", .key = {"city"}}).value();
    return table;
  }

 private:
  std::shared_ptr<std::atomic<Timestamp>> now_ = std::make_shared<std::atomic<Timestamp>>(start);
};

}  // namespace regiondb::test
