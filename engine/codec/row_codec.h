#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/value.h"

namespace regiondb::engine {

/// Packs some columns of a row: a flags byte, then for each column its id and its value, in a form
/// that can be passed over without knowing its type. A NULL takes no room, unless the column has a
/// default: an absent column reads as its default, so that ADD COLUMN rewrites nothing.
class RowCodec {
 public:
  struct Slot {
    std::uint64_t column_id = 0;
    /// Where the column's value is in the rows passed to `pack` and `unpack`.
    std::size_t position = 0;
    Type type;
    Value default_value;
  };

  RowCodec() = default;
  /// `slots` ascend by id.
  explicit RowCodec(std::vector<Slot> slots) : slots_(std::move(slots)) {}

  /// Appends. The values already fit their columns (see `assign_as`).
  void pack(std::span<const Value> row, std::string& out) const;

  /// Sets each slot's value in `row`, keeping the memory of text already there. With `wanted`,
  /// which is indexed by position, only those marked. Columns without a slot, such as dropped ones,
  /// are passed over. Empty input is a row of absent columns. Fails with `corruption`.
  void unpack(std::string_view packed, std::span<Value> row,
              std::span<const std::uint8_t> wanted = {}) const;

  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }

 private:
  std::vector<Slot> slots_;
};

}  // namespace regiondb::engine
