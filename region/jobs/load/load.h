#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/sort/sorter.h"
#include "region/jobs/workshop.h"

namespace regiondb::region {

/// Sorts a Loader's rows, and then has them ingested or written in batches.
class Load {
 public:
  Load(const Workshop& shop, TableLocks& table, const std::vector<std::string>& columns);

  void add(std::span<const Value> values);
  LoadReport finish(const Job& job);

 private:
  /// Whether rows lack an identity column outside the key, which only a write can fill.
  [[nodiscard]] bool leaves_numbering() const;
  /// The last row added of each key, in key order.
  std::optional<engine::Record> next_row(const Job& job);
  void upsert_later(engine::Record row);
  void upsert_now();

  const Workshop& shop_;

  TableLocks& table_;
  std::shared_ptr<const engine::TableLayout> layout_;
  std::vector<std::size_t> positions_;
  /// Whether each column is among those.
  std::vector<bool> given_;
  /// The checks that use no other columns, and so can refuse a row as it is added.
  std::vector<std::size_t> early_checks_;
  /// Packs just what was given: a column that is left out may be NOT NULL and have a value already.
  engine::RowCodec codec_;
  std::vector<Value> values_;
  std::string row_key_;
  std::string packed_;

  std::optional<engine::Sorter> sorter_;
  std::optional<engine::Record> ahead_;
  LoadReport report_;
  std::vector<Fields> pending_;
  std::uint64_t pending_bytes_ = 0;
};

}  // namespace regiondb::region
