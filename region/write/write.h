#pragma once

#include <cstdint>
#include <span>

#include "region/catalog/state.h"

namespace regiondb::region {

enum class WriteKind : std::uint8_t {
  insert,
  upsert,
  replace,
  erase,
  modify,
  require,
  require_absent
};

/// One step of a batch. It borrows what it points to.
struct Write {
  WriteKind kind = WriteKind::insert;
  TableLocks* table = nullptr;
  /// The first three operations have fields, and the others a key.
  std::span<const Field> fields{};
  std::span<const Value> key{};
  const Modifier* modifier = nullptr;
  const Expression* condition = nullptr;

  [[nodiscard]] bool has_fields() const { return kind <= WriteKind::replace; }
};

}  // namespace regiondb::region
