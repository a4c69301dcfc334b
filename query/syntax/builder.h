#pragma once

// What the grammar's actions call.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/syntax/statement.h"
#include "query/syntax/tokens.h"

namespace regiondb::query {

/// A statement in the making.
struct Builder {
  explicit Builder(std::string_view sql) : tokens(sql) {}

  NodePtr parameter(const Span& span);
  NodePtr call(const Name& function, Nodes arguments);
  /// `operands` is what IN seeks, or nothing.
  NodePtr subquery(Operation operation, const Span& span, Select select, Nodes operands = {});
  void set_key(std::vector<SortKey> key, const Span& span);
  /// Of the CREATE TABLE or ADD COLUMN under way.
  ColumnDefinition& last_column() { return table.columns.back(); }

  Tokens tokens;
  ParsedStatement statement;
  CreateTable table;
  CreateIndex index;
};

/// These fail where `make_node` gives an invalid node.
NodePtr node_at(const Span& span, Operation operation, Nodes operands, Type type = {});
NodePtr negated_if(bool negated, NodePtr node);
NodePtr minus_at(const Span& span, NodePtr operand);
NodePtr call_at(const Name& function, Nodes arguments, bool distinct = false);
/// COUNT(*), if that is the function.
NodePtr call_on_star(const Name& function);
NodePtr constant_at(const Span& span, Value value);
NodePtr column_at(Name name, std::string qualifier = {}, Place place = {});

/// The contents of a word, quoted name or text literal.
std::string unquoted(std::string_view text);
Name name_at(const Span& span);
Alias bare_alias_at(const Span& span);
/// Without an alias, it is named by the start of its text.
SelectItem item_at(const Span& span, NodePtr expression, Alias alias);
/// Fails on an alias that may be a mistyped clause.
Change deletion(Selection rows, NodePtr limit);
Value number_literal(const Span& span);
Value bytes_literal(const Span& span);
Value typed_literal(const Span& text, Type type);
Hints hints_in(const Span& comment);

/// `sizes` are the numbers in brackets after the name.
Type type_named(const Span& name, const std::vector<Span>& sizes);
std::vector<std::string_view> type_names();

/// The list with one more item.
template <typename Item>
std::vector<Item> followed_by(std::vector<Item> list, Item item) {
  list.push_back(std::move(item));
  return list;
}

inline Nodes led_by(NodePtr first, Nodes others) {
  others.insert(others.begin(), std::move(first));
  return others;
}

template <typename Kind>
std::unique_ptr<Definition> defined(Kind definition) {
  return std::make_unique<Definition>(std::move(definition));
}

}  // namespace regiondb::query
