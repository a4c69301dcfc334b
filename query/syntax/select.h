#pragma once

// A query as it was written.

#include <cstdint>
#include <optional>
#include <string>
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

/// Some rows of a table. A SELECT without FROM has no table's name.
struct Selection {
  Name table{};
  Alias alias{};
  Hints hints{};
  NodePtr where{};
  std::vector<TypedName> dynamic{};
  SystemTime time{};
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

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items{};
  Selection from{};
  Nodes group_by{};
  NodePtr having{};
  std::vector<SortKey> order_by{};
  NodePtr limit{};
  NodePtr offset{};
};

}  // namespace regiondb::query
