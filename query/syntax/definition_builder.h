#pragma once

// What the grammar's actions call for CREATE and ALTER.

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "query/syntax/definition.h"
#include "query/syntax/tokens.h"

namespace regiondb::query {

/// A definition in the making.
struct DefinitionBuilder {
  void set_key(std::vector<SortKey> key, const Span& span);
  /// Of the CREATE TABLE or ADD COLUMN under way.
  ColumnDefinition& last_column() { return table.columns.back(); }

  CreateTable table;
  CreateIndex index;
};

/// `sizes` are the numbers in brackets after the name.
Type type_named(const Span& name, const std::vector<Span>& sizes);
std::vector<std::string_view> type_names();

template <typename Kind>
std::unique_ptr<Definition> defined(Kind definition) {
  return std::make_unique<Definition>(std::move(definition));
}

}  // namespace regiondb::query
