#include "query/syntax/builder.h"

#include <algorithm>

#include "engine/expression/bind.h"
#include "engine/names.h"
#include "engine/value/arithmetic.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"
#include "engine/value/text.h"
#include "generated/grammar.h"
#include "query/syntax/scanner.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

NodePtr checked(NodePtr node) {
  engine::check_valid(*node);
  return node;
}

/// The words and brackets of a hint, with `schema.table` as one word.
std::vector<std::string> words_of_hint(const std::string& hint) {
  std::vector<std::string> words;
  for (std::string_view rest = hint; !rest.empty();) {
    std::string_view text = rest;
    const Lexeme lexeme = take_lexeme(rest);
    text.remove_suffix(rest.size());
    if (lexeme == Lexeme::blank || text == ",") continue;
    if (words.empty() || (text != "." && !words.back().ends_with('.'))) words.emplace_back();
    words.back() += lexeme == Lexeme::quoted_name ? unquoted(text) : text;
  }
  return words;
}

}  // namespace

ParsedStatement parse(std::string_view sql) {
  Builder builder(sql);
  Grammar(builder).parse();
  return std::move(builder.statement);
}

NodePtr Builder::parameter(const Span& span) {
  const bool is_numbered = span.text != "?";
  std::uint32_t& count = statement.parameter_count;
  if (std::exchange(numbers_parameters_, is_numbered) != is_numbered && count > 0) {
    engine::fail_at(span.place, ErrorCode::syntax, "a statement cannot have both ? and $n");
  }
  const std::uint32_t number = is_numbered ? parameter_number(span.text) : count + 1;
  if (number == 0)
    engine::fail_at(span.place, ErrorCode::syntax, "parameters are numbered from $1 to $65535");
  count = std::max(count, number);
  return engine::make_node(
      {.operation = Operation::parameter, .place = span.place, .slot = number - 1});
}

NodePtr Builder::subquery(Operation operation, const Span& span, Select select, Nodes operands) {
  const std::uint32_t depth = depth_of(select) + 1;
  statement.subqueries.push_back(std::move(select));
  return checked(
      engine::make_node({.operation = operation,
                         .operands = std::move(operands),
                         .place = span.place,
                         .slot = static_cast<std::uint32_t>(statement.subqueries.size() - 1),
                         .depth = depth}));
}

NodePtr node_at(const Span& span, Operation operation, Nodes operands, Type type) {
  return checked(engine::make_node({.operation = operation,
                                    .operands = std::move(operands),
                                    .place = span.place,
                                    .type = type}));
}

NodePtr negated_if(bool negated, NodePtr node) {
  if (!negated) return node;
  const Span span{.place = node->place};
  return node_at(span, Operation::negation, {std::move(node)});
}

NodePtr minus_at(const Span& span, NodePtr operand) {
  const Value& number = operand->value;
  if (operand->operation != Operation::constant || !engine::holds_number(number)) {
    return node_at(span, Operation::minus, {std::move(operand)});
  }
  if (number == Value(Decimal{-Int128{INT64_MIN}, 0})) return constant_at(span, INT64_MIN);
  return constant_at(span, engine::at(span.place, [&] { return engine::negate(number); }));
}

NodePtr Builder::call(const Name& function, Nodes arguments) {
  if (!engine::same_name(function.text, "ROW_TIME") &&
      !engine::same_name(function.text, "PHOENIX_ROW_TIMESTAMP")) {
    return call_at(function, std::move(arguments));
  }
  statement.uses_row_time = true;
  return node_at({.place = function.place}, Operation::row_time, std::move(arguments));
}

NodePtr constant_at(const Span& span, Value value) {
  return engine::bound_constant(std::move(value), span.place);
}

NodePtr column_at(Name name, std::string qualifier, Place place) {
  const bool qualified = !qualifier.empty();
  return engine::make_node({.operation = Operation::column,
                            .place = qualified ? place : name.place,
                            .value = qualified ? Value(std::move(qualifier)) : Value(),
                            .name = std::move(name.text)});
}

std::string unquoted(std::string_view text) {
  const char quote = text.front();
  if (quote != '\'' && quote != '"') return std::string(text);
  std::string contents;
  text.remove_prefix(1);
  while (!text.empty()) {
    const std::size_t end = text.find(quote);
    const bool doubled = end + 1 < text.size();
    contents += text.substr(0, doubled ? end + 1 : end);
    text.remove_prefix(doubled ? end + 2 : end + 1);
  }
  return contents;
}

Name name_at(const Span& span) {
  Name name{unquoted(span.text), span.place};
  if (name.text.empty()) engine::fail_at(span.place, ErrorCode::syntax, "a name cannot be empty");
  if (name.text.size() > limits::name_bytes) {
    engine::fail_at(span.place, ErrorCode::limit_exceeded, "a name has more than {} bytes",
                    limits::name_bytes);
  }
  return name;
}

Alias bare_alias_at(const Span& span) {
  return {name_at(span).text, span.place,
          span.text.starts_with('"') ? Alias::Form::bare_quoted : Alias::Form::bare_word};
}

SelectItem item_at(const Span& span, NodePtr expression, Alias alias) {
  // Nested subqueries would otherwise each keep a copy of all the text inside them.
  if (alias.text.empty()) {
    alias = {std::string(engine::characters(span.text, 0, limits::name_bytes))};
  }
  return {std::move(expression), {std::move(alias.text), span.place}, alias.form};
}

Change deletion(Selection rows, NodePtr limit) {
  const Alias& alias = rows.alias;
  if (!rows.where && alias.form != Alias::Form::none && alias.form != Alias::Form::after_as) {
    engine::fail_at(alias.place, ErrorCode::syntax,
                    "unexpected {}; a DELETE with no WHERE takes an alias only after AS",
                    alias.text);
  }
  return {std::move(rows), {}, std::move(limit)};
}

Value number_literal(const Span& span) {
  const std::string_view text = span.text;
  if (text.find_first_of("eE") == std::string_view::npos) {
    const std::size_t point = text.find('.');
    const std::size_t scale = point == std::string_view::npos ? 0 : text.size() - point - 1;
    const auto digits = scale <= engine::max_decimal_digits
                            ? engine::Numeral::read(text)->scaled(static_cast<int>(scale))
                            : std::nullopt;
    if (digits && point == std::string_view::npos && *digits <= INT64_MAX) {
      return static_cast<std::int64_t>(*digits);
    }
    if (digits) return Decimal{*digits, static_cast<std::uint8_t>(scale)};
  }
  return engine::at(span.place, [&] { return Value::parse(text, Type::float64()).value(); });
}

Value bytes_literal(const Span& span) {
  return engine::at(span.place,
                    [&] { return Bytes{engine::from_hex(unquoted(span.text.substr(1)))}; });
}

Value typed_literal(const Span& text, Type type) {
  return engine::at(text.place, [&] { return Value::parse(unquoted(text.text), type).value(); });
}

/// As in Phoenix, what is not understood is passed over.
Hints hints_in(const Span& comment) {
  const auto words = words_of_hint(std::string(comment.text.substr(3, comment.text.size() - 5)));
  Hints hints;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (engine::same_name(words[i], "NO_INDEX")) hints.no_index = true;
    if (engine::same_name(words[i], "NO_CACHE")) hints.no_cache = true;
    if (engine::same_name(words[i], "INDEX") && i + 2 < words.size() && words[i + 1] == "(") {
      Hints::Indexes& hint = hints.indexes.emplace_back();
      hint.table = words[i + 2];
      for (i += 3; i < words.size() && words[i] != ")"; ++i) hint.names.push_back(words[i]);
    }
  }
  return hints;
}

}  // namespace regiondb::query
