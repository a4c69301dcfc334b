#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "query/context.h"
#include "query/schema/names.h"
#include "query/syntax/statement.h"

namespace regiondb::query {

/// What a statement asks of a table beyond its declared columns as they are now.
struct Extras {
  /// Those without a type are ignored.
  std::span<const TypedName> dynamic{};
  bool row_time = false;
  SystemTime time{};
};

/// A table as one statement sees it. It is *wide* if the statement uses dynamic columns or the
/// rows' times, which then follow the declared columns, in that order.
struct Relation {
  Relation(const Name& name, Context& context, const Extras& extras = {});

  /// Whether its name still means this table, with this schema at that snapshot.
  [[nodiscard]] bool is_current(const Context& context,
                                const std::optional<Snapshot>& snapshot) const;
  [[nodiscard]] const TableSpec& spec() const { return wide ? *wide : schema->table; }
  [[nodiscard]] std::size_t declared_columns() const { return schema->table.columns.size(); }
  /// Whether the first key column is hidden, as the tenant or for being the store's own.
  [[nodiscard]] bool hides_a_column() const { return tenant || spec().hides_key; }
  /// The position in the table of a column of `visible()`.
  [[nodiscard]] std::size_t position_of_visible(std::size_t visible_position) const {
    return visible_position + (hides_a_column() && visible_position >= key[0] ? 1 : 0);
  }
  /// The columns that the statement may name: all but the time and a hidden column.
  [[nodiscard]] std::span<const Column> visible() const {
    const std::span<const Column> columns = hides_a_column() ? all_but_hidden : spec().columns;
    return columns.first(columns.size() - (time_position ? 1 : 0));
  }
  [[nodiscard]] bool in_key(std::size_t position) const;
  [[nodiscard]] NodePtr column(std::size_t position) const;
  /// The condition that the tenant column equals the bound node.
  [[nodiscard]] NodePtr tenant_is(NodePtr value) const;
  /// Whether the bound node is a column that is never NULL.
  [[nodiscard]] bool never_null(const Node& node) const;
  /// Fails, suggesting another, if there is none.
  [[nodiscard]] const IndexInfo& index(const Name& name) const;

  Table table;
  std::shared_ptr<const Schema> schema;
  /// The positions of the key columns.
  std::vector<std::size_t> key;
  /// The only value of the first key column that the statement may meet.
  std::optional<Value> tenant;
  std::vector<Column> all_but_hidden;
  std::shared_ptr<const TableSpec> wide;
  std::optional<std::size_t> time_position;
  /// Whether it has FOR SYSTEM_TIME, and whether that is ALL.
  bool is_history;
  bool repeats_keys;
  /// What USE had chosen, and the name in that schema, if it was sought in vain.
  std::string schema_in_use;
  std::string passed_over;
};

[[noreturn]] void refuse_untimed(const Relation& relation, Place place, std::string_view user);

}  // namespace regiondb::query
