#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "region/base/few.h"
#include "region/catalog/identities.h"
#include "region/catalog/tables.h"
#include "region/read/workspace.h"
#include "region/write/write.h"

namespace regiondb::region {

/// Fails if `bytes` are more than a batch may write.
void check_batch_bytes(std::uint64_t bytes, std::uint64_t max_batch_bytes);

/// What a batch does to one row, however many of its steps name it.
struct RowEdit {
  const TableState* table = nullptr;
  std::string row_key{};
  /// That of its first step.
  WriteKind kind = WriteKind::insert;
  /// Packed rows; empty where there is no row. `after` counts only if `written`.
  std::optional<std::string> before{};
  std::optional<std::string> after{};
  bool written = false;
  /// The old row is not read, and `before` stays empty.
  bool blind = false;
  /// Its first step looks at the old row, so the outcome depends on that.
  bool reads_before = false;
  /// Its first step looks only at the old row's dynamic columns, to keep them.
  bool reads_dynamic = false;
  Timestamp old_deadline = engine::never;
  Timestamp new_deadline = engine::never;
  bool had_expired = false;
  /// The steps take the old row for missing.
  bool hides_before = false;

  [[nodiscard]] const std::optional<std::string>& latest() const {
    static const std::optional<std::string> none;
    return written ? after : hides_before ? none : before;
  }
  /// False for a key that no row can have.
  [[nodiscard]] bool can_exist() const { return row_key != table->layout->prefix(); }
  [[nodiscard]] bool changes_anything() const { return written && (before || after || blind); }
  [[nodiscard]] std::string_view primary_key() const {
    return table->layout->primary_key_of(row_key);
  }
};

/// The dynamic columns of a packed row, as RowParts has them. A missing or damaged row has none.
std::string_view dynamic_part(const std::optional<std::string>& packed);

/// What a transaction notes, in place of a row's primary key, if it has read only that.
inline std::string key_of_dynamic_part(std::string_view primary_key) {
  return std::string(primary_key) + '\xff';
}

/// The times of a batch that has rows of timed tables.
struct BatchTimes {
  /// What its rows record.
  Timestamp written{};
  /// What has expired by then counts as gone.
  Timestamp seen{};
  /// A follower compares stored rows, expired ones too.
  bool shows_expired = false;
};

/// Turns a batch's steps into old and new rows.
class RowEdits {
 public:
  /// Finds the row of each step. All arguments must outlive it.
  RowEdits(const Tables& tables, Identities& identities, std::span<const Write> writes);

  [[nodiscard]] std::vector<std::uint64_t> row_hashes() const;
  [[nodiscard]] bool is_timed() const { return is_timed_; }
  /// That of the newest old row.
  [[nodiscard]] Timestamp last_written() const;
  /// Call these two with the rows locked.
  void read_old_rows(const Storage& storage, Storage::Read read, std::uint64_t max_batch_bytes);
  void apply(std::uint64_t max_batch_bytes, const BatchTimes& times);
  /// In place of `read_old_rows`, for a transaction's write.
  void read_old_rows(const Storage& storage, Storage::Read read, Workspace& workspace,
                     std::uint64_t max_batch_bytes);
  [[nodiscard]] std::span<const RowEdit> rows() const { return rows_; }
  std::vector<RowEdit> take_rows() && { return std::move(rows_); }

 private:
  std::string row_key_of_fields(const engine::TableLayout& table, const Write& write);
  std::string row_key_of_key(const engine::TableLayout& table, const Write& write);
  void fit_key_part(const engine::TableLayout& table, std::size_t position, Value& value);
  void join_repeated_rows();
  static void read_stored(const Storage& storage, Storage::Read read,
                          std::span<RowEdit* const> rows, std::uint64_t max_batch_bytes);

  void put_fields(const Write& write, std::span<const std::size_t> positions, RowEdit& row);
  void modify(const Write& write, RowEdit& row);
  void check_precondition(const Write& write, const RowEdit& row);
  /// The row as the steps so far left it, or a new one.
  Row& load(const RowEdit& row, bool existing);
  Row& scratch_for(const engine::TableLayout& table);

  Identities& identities_;
  /// Of the numbers in the keys of `modify` steps so far.
  std::map<const engine::TableLayout*, std::int64_t> highest_modified_;
  std::span<const Write> writes_;
  std::vector<RowEdit> rows_;
  /// For each step, its row's position.
  Few<std::size_t> row_of_write_;
  /// For each field of each step, its column's position.
  Few<std::size_t> field_positions_;
  const engine::TableLayout* scratch_table_ = nullptr;
  Row scratch_;
  Few<bool, 32> given_;
  bool is_timed_ = false;
};

}  // namespace regiondb::region
