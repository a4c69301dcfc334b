#include "engine/expression/sql_text.h"

#include <algorithm>
#include <array>
#include <span>

#include "engine/expression/value_set.h"
#include "engine/names.h"

namespace regiondb::engine {
namespace {

/// The keywords that the grammar does not take as names.
constexpr auto reserved_words = std::to_array<std::string_view>(
    {"ALL",    "AND",     "AS",       "BETWEEN", "CASE",  "CAST",   "COLUMN",    "CONSTRAINT",
     "CREATE", "DELETE",  "DISTINCT", "DROP",    "ELSE",  "EXCEPT", "EXISTS",    "FALSE",
     "FROM",   "GROUP",   "HAVING",   "IF",      "IN",    "INSERT", "INTERSECT", "INTO",
     "IS",     "JOIN",    "LIKE",     "LIMIT",   "NOT",   "NULL",   "ON",        "OR",
     "ORDER",  "PRIMARY", "SELECT",   "SET",     "TABLE", "THEN",   "TRUE",      "UNION",
     "UPDATE", "VALUES",  "WHEN",     "WHERE"});

bool starts_plain_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// NOT goes inside these, as in `a NOT IN (...)`.
bool has_negated_form(Operation operation) {
  return (operation >= Operation::is_null && operation <= Operation::like) ||
         operation == Operation::in_set;
}

Precedence precedence_of(const Node& node) {
  if (node.operation == Operation::negation && has_negated_form(node.operand(0).operation)) {
    return Precedence::comparison;
  }
  return signature_of(node.operation).precedence;
}

class SqlWriter {
 public:
  std::string text;

  void write(const Node& node, bool negated = false) {
    const std::span<const NodePtr> operands = node.operands;
    const Signature& signature = signature_of(node.operation);
    switch (node.operation) {
      case Operation::constant:
        text += node.value.to_sql();
        return;
      case Operation::column:
        if (!node.value.is_null()) text += sql_name(node.value.as<std::string>()) + '.';
        text += sql_name(node.name);
        return;
      case Operation::parameter:
      case Operation::callback:
        text += node.name.empty() ? "?" : node.name;
        return;
      case Operation::row:
        return write_list(operands);
      case Operation::negation:
        if (has_negated_form(operands[0]->operation)) return write(*operands[0], true);
        text += "NOT ";
        return write_tighter(*operands[0], Precedence::conjunction);
      case Operation::minus:
        text += '-';
        // Two signs in a row would start a comment.
        return write_tighter(*operands[0], operands[0]->operation == Operation::constant
                                               ? Precedence::atom
                                               : Precedence::sign);
      case Operation::searched_case:
      case Operation::simple_case:
        return write_case(node);
      case Operation::cast:
        text += "CAST(";
        write(*operands[0]);
        text += " AS " + node.type.to_sql() + ")";
        return;
      default:
        if (has_negated_form(node.operation)) return write_predicate(node, negated);
        if (signature.precedence == Precedence::function) return write_call(node);
        if (operands.size() >= 2) return write_infix(node);
        text += fmt::format("<{}>", signature.spelling);
    }
  }

 private:
  void write_tighter(const Node& node, Precedence than) {
    const bool bracketed = precedence_of(node) <= than;
    if (bracketed) text += '(';
    write(node);
    if (bracketed) text += ')';
  }

  void write_list(std::span<const NodePtr> items) {
    text += '(';
    for (const NodePtr& item : items) {
      if (&item != items.data()) text += ", ";
      write(*item);
    }
    text += ')';
  }

  void write_infix(const Node& node) {
    const Signature& signature = signature_of(node.operation);
    const std::vector<NodePtr> terms = terms_of(node);
    const bool joins_left = !is_comparison(node.operation);
    if (joins_left && precedence_of(*terms[0]) == signature.precedence) {
      write(*terms[0]);
    } else {
      write_tighter(*terms[0], signature.precedence);
    }
    for (const NodePtr& term : std::span(terms).subspan(1)) {
      text += fmt::format(" {} ", signature.spelling);
      write_tighter(*term, signature.precedence);
    }
  }

  void write_call(const Node& node) {
    text += spelling_of(node);
    if (node.operation == Operation::count && node.operands.empty()) {
      text += "(*)";
    } else if (is_ordered_aggregate(node.operation)) {
      write_list(std::span(node.operands).first(node.operands.size() - 1));
      write_group_order(node);
    } else if (node.distinct || !node.name.empty()) {
      text += node.distinct ? "(DISTINCT " : "(" + sql_name(node.name) + ", ";
      write(node.operand(0));
      text += ')';
    } else {
      write_list(node.operands);
    }
  }

  void write_group_order(const Node& node) {
    const bool descends = (node.slot & key_descending) != 0;
    text += " WITHIN GROUP (ORDER BY ";
    write(*node.operands.back());
    if (descends) text += " DESC";
    if ((node.slot & key_nulls_largest) != 0) text += descends ? " NULLS FIRST" : " NULLS LAST";
    text += ')';
  }

  void write_predicate(const Node& node, bool negated) {
    write_tighter(node.operand(0), Precedence::comparison);
    if (node.operation == Operation::is_null) {
      text += negated ? " IS NOT NULL" : " IS NULL";
      return;
    }
    text += fmt::format(" {}{} ", negated ? "NOT " : "", signature_of(node.operation).spelling);
    if (node.operation == Operation::in_set) return write_set(*node.set);
    if (node.operation == Operation::in_list)
      return write_list(std::span(node.operands).subspan(1));
    write_tighter(node.operand(1), Precedence::comparison);
    if (node.operands.size() < 3) return;
    text += node.operation == Operation::like ? " ESCAPE " : " AND ";
    write_tighter(node.operand(2), Precedence::comparison);
  }

  void write_set(const ValueSet& set) {
    text += '(';
    for (const Key& row : set.rows()) {
      if (&row != set.rows().data()) text += ", ";
      if (row.size() > 1) text += '(';
      for (const Value& value : row) text += (&value == row.data() ? "" : ", ") + value.to_sql();
      if (row.size() > 1) text += ')';
    }
    text += ')';
  }

  void write_case(const Node& node) {
    const std::size_t first_when = node.operation == Operation::simple_case ? 1 : 0;
    text += "CASE";
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      if (i < first_when) {
        text += ' ';
      } else if (i + 1 == node.operands.size()) {
        text += " ELSE ";
      } else {
        text += (i - first_when) % 2 == 0 ? " WHEN " : " THEN ";
      }
      write(node.operand(i));
    }
    text += " END";
  }
};

}  // namespace

std::string to_sql(const Node& node) {
  SqlWriter writer;
  writer.write(node);
  return std::move(writer.text);
}

std::string sql_name(std::string_view name) {
  const auto continues = [](char c) { return starts_plain_name(c) || (c >= '0' && c <= '9'); };
  const auto is_name = [&](std::string_view word) { return same_name(word, name); };
  if (!name.empty() && starts_plain_name(name[0]) && std::ranges::all_of(name, continues) &&
      std::ranges::none_of(reserved_words, is_name)) {
    return std::string(name);
  }
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace regiondb::engine
