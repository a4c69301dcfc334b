#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "region/catalog/state.h"

namespace regiondb::region {

enum class WriteKind : std::uint8_t {
  insert,
  upsert,
  replace,
  erase,
  modify,
  require,
  require_absent,
  /// Of a row that a transaction has worked out already.
  put,
  // The rest are the store's own upkeep, and come in batches of one kind.
  /// Erases the row if it has expired. Observers cannot refuse that.
  sweep,
  /// Erases the row and its earlier states, unknown to observers and the feed.
  discard,
  /// Erases those of its earlier states that are no longer kept.
  trim,
};

/// One step of a batch. It borrows what it points to.
struct Write {
  WriteKind kind = WriteKind::insert;
  TableLocks* table = nullptr;
  /// The first three kinds have fields, and the next four a key.
  std::span<const Field> fields{};
  std::span<const Value> key{};
  const Modifier* modifier = nullptr;
  const Expression* condition = nullptr;
  /// For `put` and those after it.
  std::string_view primary_key{};
  /// For `put`. It is empty for a row that is erased.
  const std::optional<std::string>* packed = nullptr;

  [[nodiscard]] bool has_fields() const { return kind <= WriteKind::replace; }
};

inline void check_writable(const StoreOptions& options) {
  if (options.read_only) engine::fail(ErrorCode::refused, "the store was opened read-only");
}

/// A table may come more than once.
inline std::vector<TableLocks*> tables_of(std::span<const Write> writes) {
  std::vector<TableLocks*> tables;
  for (const Write& write : writes) {
    if (tables.empty() || tables.back() != write.table) tables.push_back(write.table);
  }
  return tables;
}

}  // namespace regiondb::region
