#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "region/catalog/state.h"

namespace regiondb::region {

/// A state of a row, which lasted from its own time up to `end`.
struct RowState {
  Timestamp end = engine::never;
  std::string packed{};

  [[nodiscard]] std::string encode() const;
  static RowState decode(std::string_view stored);
};

/// The earlier states that a row has stored are numbered from `first` up to, and without, `next`.
struct HistoryHead {
  std::uint64_t first = 0;
  std::uint64_t next = 0;

  [[nodiscard]] bool empty() const { return first == next; }
  void clear() { first = next; }
  void keep_last(std::uint64_t count) { first = next - std::min(count, next - first); }
  bool operator==(const HistoryHead&) const = default;

  [[nodiscard]] std::string encode() const;
  static HistoryHead decode(std::string_view stored);
};

inline std::uint64_t most_earlier_states(const Retention& retention, bool has_row) {
  if (has_row) return retention.versions - 1;
  return retention.keep_deleted ? retention.versions : 0;
}

/// The earlier states of one row. Its arguments must outlive it.
class History {
 public:
  History(const Storage& storage, Storage::Read read, const engine::TableLayout& table,
          std::string_view row_key)
      : storage_(storage), read_(read), table_(table), row_key_(row_key) {}

  [[nodiscard]] HistoryHead head() const;
  [[nodiscard]] RowState state(std::uint64_t number) const;
  /// Those of the stored states that the table's Retention keeps. They expire with the row or, if
  /// it has been deleted, when it would have.
  [[nodiscard]] HistoryHead kept(HistoryHead stored, bool has_row, Timestamp now) const;

 private:
  const Storage& storage_;
  Storage::Read read_;
  const engine::TableLayout& table_;
  std::string_view row_key_;
};

}  // namespace regiondb::region
