#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "regiondb/value.h"

namespace regiondb::engine {

/// The right side of an IN, made ready for binary search. Immutable.
class ValueSet {
 public:
  /// Each row has one value for each of `sought`, the types that it will be compared with.
  ValueSet(std::vector<Key> rows, std::span<const Type> sought);

  /// Empty for SQL's unknown.
  [[nodiscard]] std::optional<bool> contains(std::span<const Value* const> sought) const;
  /// Each once.
  [[nodiscard]] std::span<const Key> rows() const { return rows_; }

 private:
  /// Whether some row equals `sought` in all the parts where neither is NULL.
  [[nodiscard]] bool could_contain(std::span<const Value* const> sought) const;
  void order_by_parts() const;

  // Numbers of mixed types have no total order, and NULLs match in their own way. So rows are
  // grouped by the types of their values, and sorted within each group.
  std::vector<Key> rows_;
  std::vector<std::size_t> group_ends_;
  /// For each part, the rows with each group in that part's order. Made when first needed.
  mutable std::vector<std::vector<const Key*>> by_part_;
  mutable std::once_flag ordered_by_parts_;
};

}  // namespace regiondb::engine
