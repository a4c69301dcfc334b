#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "query/context.h"
#include "query/syntax/statement.h"

namespace regiondb::query {

/// A table as one statement sees it.
struct Relation {
  Relation(const Name& name, Context& context);

  [[nodiscard]] const TableSpec& spec() const { return schema->table; }
  /// The position in the table of a column of `visible()`.
  [[nodiscard]] std::size_t position_of_visible(std::size_t visible_position) const {
    return visible_position + (tenant && visible_position >= key[0] ? 1 : 0);
  }
  /// The columns that the statement may name: all but a hidden tenant column.
  [[nodiscard]] std::span<const Column> visible() const {
    return tenant ? all_but_tenant : spec().columns;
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
  std::vector<Column> all_but_tenant;
};

/// Fails, suggesting another, if there is none.
Table table_named(const Name& name, const Store& store);

}  // namespace regiondb::query
