#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/expression.h"
#include "regiondb/value.h"

// Plain values that describe tables and indexes. Later releases may add fields at the end of each.
// Names keep the spelling they were given, and are matched without regard to case.

namespace regiondb {

enum class Direction : std::uint8_t { ascending, descending };

struct Column {
  std::string name{};
  Type type{};
  /// Key columns are never NULL, whatever this says.
  bool nullable = true;
  /// What a new row gets when a write leaves the column out.
  Value default_value{};
  /// Phoenix's column family. It is a label only: a row is stored whole.
  std::string family{};
};

/// A column of a primary key: `"id"`, or `{"day", Direction::descending}`.
struct KeyColumn {
  KeyColumn(const char* name, Direction direction = Direction::ascending)
      : name(name), direction(direction) {}
  KeyColumn(std::string name, Direction direction = Direction::ascending)
      : name(std::move(name)), direction(direction) {}
  /// A literal 0 would pass for a null name.
  KeyColumn(std::nullptr_t, Direction = Direction::ascending) = delete;

  std::string name;
  Direction direction;
};

/// How long a table keeps its rows, and their earlier states.
struct Retention {
  /// A row expires this long after its last write; by default never.
  std::optional<std::chrono::seconds> ttl{};
  /// A DATE or TIMESTAMP column from which `ttl` counts instead. NULL never expires.
  std::string ttl_column{};
  /// How many of a row's last states are kept, the current one among them.
  std::uint32_t versions = 1;
  /// Its states outlive the deletion of a row.
  bool keep_deleted = false;

  [[nodiscard]] bool keeps_history() const { return versions > 1 || keep_deleted; }
  /// Whether rows record when they were written.
  [[nodiscard]] bool is_timed() const { return ttl || keeps_history(); }
  bool operator==(const Retention&) const = default;
};

/// A condition that no row of a table may make false. NULL passes.
struct Check {
  Expression condition;
  /// May be empty.
  std::string name{};
};

/// The reverse of `Expression::to_sql`.
Result<Expression> parse_expression(std::string_view sql);

struct TableSpec {
  std::string name{};
  std::vector<Column> columns{};
  std::vector<KeyColumn> key{};
  /// Spreads rows over this many buckets by a hash of the key; 0 for none. The table starts with
  /// one region a bucket, and its split and merge points begin with the bucket's number.
  std::uint32_t salt_buckets = 0;
  /// The first key column is the tenant. It also leads every index, so that uniqueness is per
  /// tenant, and a Range on an index starts with the tenant.
  bool multi_tenant = false;
  /// A region whose rows outgrow this is split in the background; 0 for never.
  std::uint64_t max_region_bytes = std::uint64_t{1} << 30;
  /// Records the table's changes in the store's feed.
  bool change_feed = false;
  Retention retention{};
  std::vector<Check> checks{};
  /// An INTEGER or BIGINT column, never NULL. A new row that leaves it out gets a number from 1
  /// up, above all that the column has held. So does the row of a `modify` whose key has NULL
  /// there.
  std::string identity_column{};
  /// The key is the identity column alone, and SQL, `import` and `export` do not show it.
  bool hides_key = false;
  /// SQL keeps its views, sequences and schemas in such tables. `Store::tables` leaves them out.
  bool is_internal = false;

  /// For a table with no key of its own: puts a hidden one in front of its columns.
  void add_hidden_key();
  /// The position in `columns`, if there is such a column.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column_name) const;
};

/// A part of an index key: `"city"`, `{"day", Direction::descending}`, or an Expression.
struct IndexKey {
  IndexKey(const char* name, Direction direction = Direction::ascending)
      : IndexKey(std::string(name), direction) {}
  IndexKey(std::string name, Direction direction = Direction::ascending)
      : IndexKey(column(std::move(name)), direction) {}
  IndexKey(Expression expression, Direction direction = Direction::ascending)
      : expression(std::move(expression)), direction(direction) {}
  /// A literal 0 would pass for a null name.
  IndexKey(std::nullptr_t, Direction = Direction::ascending) = delete;

  Expression expression;
  Direction direction;
};

enum class IndexKind : std::uint8_t {
  local,   ///< Entries lie under their row's region, and follow it through splits and merges.
  global,  ///< Entries lie in one run for the whole table.
  search,  ///< A local index with one entry for each word in its text columns.
};

struct IndexSpec {
  /// Unique within its table.
  std::string name{};
  std::vector<IndexKey> key{};
  /// Columns copied into each entry, so that a scan that wants no others reads no row.
  std::vector<std::string> include{};
  IndexKind kind = IndexKind::local;
  /// In the whole table, local or not. Keys with a NULL are exempt.
  bool unique = false;
  /// Only rows for which this is true have entries.
  std::optional<Expression> where{};
  /// For a global index: spreads entries over buckets by a hash of the indexed values.
  std::uint32_t salt_buckets = 0;
};

enum class IndexState : std::uint8_t {
  building,  ///< Not yet readable.
  active,
  inactive,  ///< Kept exact, but not read.
  disabled,  ///< Not kept. Only a rebuild brings it back.
};

/// "BUILDING", "ACTIVE", "INACTIVE" or "DISABLED".
std::string_view to_string(IndexState state);

struct IndexInfo {
  IndexSpec spec{};
  IndexState state = IndexState::building;
  /// Why a failed build left it disabled.
  std::string failure{};
};

/// A table's definition at one moment. Any change to it makes a new Schema.
struct Schema {
  TableSpec table{};
  /// Oldest first.
  std::vector<IndexInfo> indexes{};

  /// Null if there is no such index.
  [[nodiscard]] const IndexInfo* find_index(std::string_view index_name) const;
};

}  // namespace regiondb
