#pragma once

// A query as it was written.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/expression/node.h"
#include "regiondb/schema.h"

namespace regiondb::query {

using engine::Node;
using engine::NodePtr;
using engine::Operation;
using engine::Place;
using Nodes = std::vector<NodePtr>;

struct Name {
  std::string text{};
  Place place{};
};

struct Alias {
  enum class Form : std::uint8_t { none, bare_word, bare_quoted, after_as };

  std::string text{};
  Place place{};
  Form form = Form::none;
};

struct Hints {
  struct Indexes {
    std::string table;
    std::vector<std::string> names;
  };

  std::vector<Indexes> indexes{};
  bool no_index = false;
  bool no_cache = false;
};

/// A column, with a type if it is a dynamic one.
struct TypedName {
  NodePtr column{};
  std::optional<Type> type{};
};

/// FOR SYSTEM_TIME.
struct SystemTime {
  bool all = false;
  NodePtr as_of{};
};

struct Select;
struct Source;
using SelectPtr = std::shared_ptr<const Select>;
using SourcePtr = std::shared_ptr<const Source>;

/// A table, a view or a query of WITH.
struct NamedSource {
  Name name{};
  std::vector<TypedName> dynamic{};
  SystemTime time{};
};

enum class JoinKind : std::uint8_t { inner, left, right, full };

struct Join {
  JoinKind kind = JoinKind::inner;
  SourcePtr left{};
  SourcePtr right{};
  NodePtr on{};
  std::vector<Name> using_columns{};
};

enum class SetOperation : std::uint8_t { union_all, union_distinct, intersect, except };

/// Its operations apply from left to right; the first is `union_all`.
struct Compound {
  std::vector<SetOperation> operations{};
  std::vector<SelectPtr> operands{};
};

/// Where a query's rows come from.
struct Source {
  std::variant<NamedSource, SelectPtr, Join, Compound> body{};
  Place place{};
  Alias alias{};
  /// Other names for a subquery's columns.
  std::vector<Name> columns{};
  /// Counted as for expressions.
  std::uint32_t depth = 1;
};

/// One query of WITH.
struct NamedQuery {
  Name name{};
  std::vector<Name> columns{};
  SelectPtr select{};
  std::size_t text_bytes = 0;
  std::uint32_t depth = 1;
};

struct SelectItem {
  /// Null for `*`.
  NodePtr expression{};
  /// Its alias, or else its text. For `t.*`, the table.
  Name name{};
  Alias::Form alias_form = Alias::Form::none;

  [[nodiscard]] bool aliased() const { return alias_form != Alias::Form::none; }
};

struct SortKey {
  NodePtr expression{};
  Direction direction = Direction::ascending;
  /// NULL counts as the largest value, and not as the smallest.
  bool nulls_largest = false;
};

/// `a UNION b` is `SELECT *` from a Compound.
struct Select {
  bool distinct = false;
  std::vector<SelectItem> items{};
  /// May be null.
  SourcePtr from{};
  Hints hints{};
  NodePtr where{};
  Nodes group_by{};
  NodePtr having{};
  std::vector<SortKey> order_by{};
  NodePtr limit{};
  NodePtr offset{};
  std::vector<NamedQuery> with{};
};

}  // namespace regiondb::query
