#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "region/api/core.h"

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

/// What a Batch keeps of a step.
struct BatchStep {
  WriteKind kind = WriteKind::insert;
  std::shared_ptr<const TableHandle> table{};
  Fields fields{};
  Key key{};
  Modifier modifier{};
  std::optional<Expression> condition{};
};

/// Applies the steps, all or none.
void commit(Core& core, std::span<const Write> writes, const WriteOptions& options);

}  // namespace regiondb::region
