#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/schema.h"
#include "regiondb/value.h"

namespace regiondb {

/// What a write says of one column. The value is converted to the column's type as in SQL.
struct Field {
  std::string column{};
  Value value{};
};

/// A row to write, key columns included: `{{"id", 7}, {"city", "Oslo"}}`.
using Fields = std::vector<Field>;

/// A value that one row holds under a name that its table does not declare.
struct DynamicColumn {
  std::string name{};
  Type type{};
  Value value{};
};

/// A row that was read: one value for each column of its table or query. It owns its values.
class Row {
 public:
  Row() = default;
  /// A row of NULLs.
  explicit Row(std::shared_ptr<const std::vector<Column>> columns)
      : columns_(std::move(columns)), values_(this->columns().size()) {}

  /// By name, or by position from 0. These throw Exception if there is no such column.
  const Value& operator[](std::string_view name) const { return values_[position_of(name)]; }
  Value& operator[](std::string_view name) { return values_[position_of(name)]; }
  const Value& operator[](std::integral auto position) const { return values_[checked(position)]; }
  Value& operator[](std::integral auto position) { return values_[checked(position)]; }
  void operator[](std::nullptr_t) const = delete;
  void operator[](std::nullptr_t) = delete;

  [[nodiscard]] std::span<const Column> columns() const {
    return columns_ ? *columns_ : std::span<const Column>();
  }
  /// In the order of `columns()`.
  [[nodiscard]] std::span<const Value> values() const { return values_; }
  std::span<Value> values() { return values_; }

  // Modifiers, observers and the feed always get the rest; a read only with `time_and_dynamic`.

  /// When this state was written, if its table has a TTL or keeps earlier states.
  [[nodiscard]] std::optional<Timestamp> time() const { return time_; }
  /// A write takes no notice of it.
  void set_time(std::optional<Timestamp> time) { time_ = time; }
  /// A Modifier may change them. Those that it leaves NULL are not stored.
  [[nodiscard]] const std::vector<DynamicColumn>& dynamic_columns() const { return dynamic_; }
  std::vector<DynamicColumn>& dynamic_columns() { return dynamic_; }

 private:
  [[nodiscard]] std::size_t position_of(std::string_view name) const;
  [[nodiscard]] std::size_t checked(Int128 position) const;

  std::shared_ptr<const std::vector<Column>> columns_;
  std::vector<Value> values_;
  std::optional<Timestamp> time_;
  std::vector<DynamicColumn> dynamic_;
};

/// Lets a source of rows stand in a range-`for`. A failed read throws Exception, so that it cannot
/// pass for the end.
template <typename Source>
class RowIterator {
 public:
  using value_type = Row;
  using difference_type = std::ptrdiff_t;

  explicit RowIterator(Source& source) : source_(&source) { ++*this; }
  const Row& operator*() const { return *row_; }
  RowIterator& operator++() {
    row_ = source_->next().value();
    return *this;
  }
  void operator++(int) { ++*this; }
  bool operator==(std::default_sentinel_t /*end*/) const { return row_ == nullptr; }

 private:
  Source* source_;
  const Row* row_ = nullptr;
};

}  // namespace regiondb
