#pragma once

// A statement as it was written. Nothing in it has been looked up yet.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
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

struct Assignment {
  NodePtr column{};
  NodePtr value{};
};

/// INSERT or UPSERT.
struct Insert {
  enum class OnDuplicate : std::uint8_t { refuse, merge, ignore, update };

  Name table{};
  std::vector<TypedName> columns{};
  /// One of these two gives the rows.
  std::vector<Nodes> rows{};
  std::optional<Select> select{};
  OnDuplicate on_duplicate = OnDuplicate::refuse;
  std::vector<Assignment> assignments{};
};

/// UPDATE, or with no assignments DELETE.
struct Change {
  Selection rows{};
  std::vector<Assignment> assignments{};
  NodePtr limit{};
};

struct Option {
  Name name{};
  NodePtr value{};
};

struct ColumnDefinition {
  Column column{};
  Place place{};
  NodePtr default_value{};
};

struct CreateTable {
  Name table{};
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns{};
  std::vector<SortKey> key{};
  std::vector<Option> options{};
  Nodes split_points{};
};

struct CreateIndex {
  Name index{};
  Name table{};
  IndexKind kind = IndexKind::global;
  bool unique = false;
  bool if_not_exists = false;
  std::vector<SortKey> key{};
  Nodes include{};
  NodePtr where{};
  bool async = false;
  std::vector<Option> options{};
};

struct DropTable {
  Name table{};
  bool if_exists = false;
};

struct DropIndex {
  Name index{};
  /// May be left out.
  Name table{};
  bool if_exists = false;
};

struct AlterIndex {
  Name index{};
  Name table{};
  bool if_exists = false;
  /// `building` stands for REBUILD.
  IndexState state = IndexState::building;
  bool async = false;
};

struct AddColumn {
  Name table{};
  ColumnDefinition column{};
  bool if_not_exists = false;
};

struct DropColumn {
  Name table{};
  NodePtr column{};
  bool if_exists = false;
};

struct SetOptions {
  Name table{};
  std::vector<Option> options{};
};

struct Reshape {
  enum class Kind : std::uint8_t { split_at, split_into, merge_at };

  Name table{};
  Kind kind = Kind::split_at;
  /// The point's parts, or the number of regions.
  Nodes arguments{};
};

struct Truncate {
  Name table{};
  /// A point in the region, or none for the whole table.
  Nodes point{};
};

using Definition = std::variant<CreateTable, CreateIndex, DropTable, DropIndex, AlterIndex,
                                AddColumn, DropColumn, SetOptions, Reshape, Truncate>;

struct Show {
  enum class Kind : std::uint8_t { tables, create_table, indexes, regions, stats };

  Kind kind = Kind::tables;
  Name table{};
};

struct Control {
  enum class Kind : std::uint8_t { begin, commit, rollback };

  Kind kind = Kind::begin;
  bool read_only = false;
};

enum class Explain : std::uint8_t { no, plan, analyze };

struct ParsedStatement {
  std::variant<Select, Insert, Change, Definition, Show, Control> body{};
  Explain explain = Explain::no;
  /// A subquery's node has its position here.
  std::vector<Select> subqueries{};
  std::uint32_t parameter_count = 0;
  bool uses_row_time = false;
};

ParsedStatement parse(std::string_view sql);

}  // namespace regiondb::query
