#pragma once

// What the grammar's actions call for CREATE and ALTER.

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/names.h"
#include "query/syntax/definition.h"
#include "query/syntax/tokens.h"

namespace regiondb::query {

/// A definition in the making.
struct DefinitionBuilder {
  void set_key(std::vector<SortKey> key, const Span& span);
  /// `type` is that type's text.
  void add_column(Column column, Place place, const Span& type);
  /// Sets a clause of `sequence`, which must not have it yet.
  static void set_once(NodePtr& clause, NodePtr value, const Span& span);
  NodePtr sequence_value(const Name& name, bool is_next, const Span& span, std::uint32_t count = 1);
  AddColumns added_columns(Name name, bool if_not_exists, std::vector<Option> options,
                           const Span& span);
  /// Of the CREATE TABLE or ADD COLUMN under way.
  ColumnDefinition& last_column() { return table.columns.back(); }

  CreateTable table;
  CreateIndex index;
  CreateSequence sequence;
  bool uses_sequences = false;
};

/// `sizes` are the numbers in brackets after the name.
Type type_named(const Span& name, const std::vector<Span>& sizes);
std::vector<std::string_view> type_names();
/// The number in NEXT n VALUES.
std::uint32_t value_count(const Span& number);
/// For `UPDATE word name`, which is UPDATE STATISTICS or else an UPDATE that lacks its SET.
UpdateStatistics statistics_of(const Name& word, Name table);
[[noreturn]] void refuse_feature(const Span& span, std::string_view features);

template <typename Kind>
std::unique_ptr<Definition> defined(Kind definition) {
  return std::make_unique<Definition>(std::move(definition));
}

}  // namespace regiondb::query
