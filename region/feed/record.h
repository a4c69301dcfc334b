#pragma once

// A batch's record; docs/format.md lists its fields. Rows are in it as they are stored, behind
// their table's catalog record. So a writer only copies, and a reader needs no history of schemas.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "region/catalog/state.h"
#include "regiondb/feed.h"

namespace regiondb::region {

/// The tables' states must outlive it.
class FeedRecord {
 public:
  /// The rows are packed, and at least one of them exists.
  void add_row(const TableState& table, std::string_view primary_key,
               const std::optional<std::string>& before, const std::optional<std::string>& after);
  /// When the batch was written.
  void add_time(Timestamp time);

  /// Empty unless the table has a feed.
  static FeedRecord of_truncation(const TableState& table, const Places& places);
  /// Empty unless the feed cares how the two states differ. Either may be null. The gate is closed.
  static FeedRecord of_difference(const Storage& storage, const TableState* before,
                                  const TableState* after);

  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  /// Whether it has a change to a table that a reader of format 1 would not understand.
  [[nodiscard]] bool needs_format_2() const { return needs_format_2_; }
  /// Of its last change.
  [[nodiscard]] const std::string& table_name() const { return table_->name(); }

 private:
  void turn_to(const TableState& table);
  void add_change(const TableState& table, const TableChange& change);

  std::string bytes_;
  const TableState* table_ = nullptr;
  bool needs_format_2_ = false;
};

class FeedDecoder {
 public:
  /// Leaves the position unset. Fails with `corruption`.
  ChangeBatch decode(std::string_view record);

 private:
  const engine::TableLayout& layout_of(std::string_view table_record);

  std::map<std::string, std::shared_ptr<const engine::TableLayout>, std::less<>> layouts_;
};

}  // namespace regiondb::region
