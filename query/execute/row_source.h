#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/context.h"
#include "query/syntax/statement.h"

namespace regiondb::query {

/// A step of a running query. It refers to its plan and its Context, which outlive it.
class RowSource {
 public:
  virtual ~RowSource() = default;
  /// Valid until the next call; null at the end, after which it is not called again.
  virtual const Row* next() = 0;
  /// Passes over a row; false at the end.
  virtual bool skip() { return next() != nullptr; }
};

using Columns = std::shared_ptr<const std::vector<Column>>;
using Rows = std::unique_ptr<RowSource>;

/// Rows that are all known beforehand.
Rows listed_rows(std::shared_ptr<const std::vector<Column>> columns, std::vector<Key> rows);

/// For rows whose values are known only by their positions.
inline Columns unnamed_columns(std::size_t count) {
  return std::make_shared<const std::vector<Column>>(count);
}

/// Whether `condition`, which may be null, lets the row through.
inline bool passes(const Node* condition, const Row& row, const Context& context) {
  return condition == nullptr || engine::truth_of(*condition, context.inputs(row.values())) == true;
}

// Rows as bytes, for what may spill to disk.

/// Appends bytes that sort as the row does by `keys`, and that start no other row's.
void put_sort_key(std::string& out, std::span<const SortKey> keys, const engine::Inputs& inputs);
void put_sort_value(std::string& out, const Value& value, Type type,
                    Direction direction = Direction::ascending);
/// The size of text or bytes; 0 for the other types.
std::size_t content_bytes(const Value& value);

}  // namespace regiondb::query
