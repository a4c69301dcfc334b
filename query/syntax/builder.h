#pragma once

// What the grammar's actions call.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/syntax/calls.h"
#include "query/syntax/definition_builder.h"
#include "query/syntax/sources.h"
#include "query/syntax/statement.h"
#include "query/syntax/tokens.h"

namespace regiondb::query {

/// A statement in the making.
struct Builder : DefinitionBuilder {
  explicit Builder(std::string_view sql) : tokens(sql) {}

  NodePtr parameter(const Span& span);
  NodePtr call(const Name& function, Nodes arguments);
  /// `operands` is what IN seeks, or nothing.
  NodePtr subquery(Operation operation, const Span& span, Select select, Nodes operands = {});

  Tokens tokens;
  ParsedStatement statement;

 private:
  bool numbers_parameters_ = false;
};

/// These fail where `make_node` gives an invalid node.
NodePtr node_at(const Span& span, Operation operation, Nodes operands, Type type = {});
NodePtr negated_if(bool negated, NodePtr node);
NodePtr minus_at(const Span& span, NodePtr operand);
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

}  // namespace regiondb::query
