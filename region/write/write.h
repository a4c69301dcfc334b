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
  /// These two are for `put`. The packed row is empty for one that is erased.
  std::string_view primary_key{};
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
