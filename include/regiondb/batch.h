#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "regiondb/expression.h"
#include "regiondb/row.h"
#include "regiondb/table.h"

namespace regiondb {

namespace region {
struct BatchStep;
}

/// Writes to any rows of any tables, which `Store::write` applies all or not at all. Steps take
/// effect in order, and each sees the ones before it. Unique indexes are checked on the outcome, so
/// rows may swap values. One thread at a time may use it.
class Batch {
 public:
  Batch();
  Batch(Batch&& other) noexcept;
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  /// As Table's functions of these names.
  Batch& insert(const Table& table, Fields row);
  Batch& upsert(const Table& table, Fields row);
  Batch& replace(const Table& table, Fields row);
  Batch& erase(const Table& table, Key key);
  Batch& modify(const Table& table, Key key, Modifier modifier);

  /// Fails the batch with `precondition_failed` unless the row exists and `condition` is true of
  /// it.
  Batch& require(const Table& table, Key key, Expression condition = true);
  Batch& require_absent(const Table& table, Key key);

  /// The number of steps.
  [[nodiscard]] std::size_t size() const;
  void clear();

 private:
  friend region::Handles;
  std::vector<region::BatchStep> steps_;
};

}  // namespace regiondb
