#pragma once

// The statements that read and write no rows, as they were written.

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "query/syntax/select.h"

namespace regiondb::query {

struct Option {
  /// With its family, if one was given.
  Name name{};
  NodePtr value{};
};

struct CheckDefinition {
  NodePtr condition{};
  std::string name{};
};

struct ColumnDefinition {
  Column column{};
  Place place{};
  NodePtr default_value{};
  bool is_identity = false;
};

struct CreateTable {
  Name table{};
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns{};
  std::vector<SortKey> key{};
  std::vector<Option> options{};
  Nodes split_points{};
  std::vector<CheckDefinition> checks{};
  bool has_row_timestamp = false;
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
  bool has_split_points = false;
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

struct AddColumns {
  Name table{};
  std::vector<ColumnDefinition> columns{};
  std::vector<CheckDefinition> checks{};
  bool if_not_exists = false;
  std::vector<Option> options{};
};

struct DropColumns {
  Name table{};
  Nodes columns{};
  bool if_exists = false;
};

struct Rename {
  Name table{};
  /// Null to rename the table.
  NodePtr column{};
  Name new_name{};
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

struct UpdateStatistics {
  /// Or an index.
  Name table{};
};

struct CreateView {
  Name view{};
  bool if_not_exists = false;
  Nodes columns{};
  std::shared_ptr<const Select> select{};
  /// The text of that.
  std::string sql{};
};

struct DropView {
  Name view{};
  bool if_exists = false;
};

struct CreateSequence {
  Name sequence{};
  bool if_not_exists = false;
  /// Each is null if it was left out.
  NodePtr start{};
  NodePtr increment{};
  NodePtr least{};
  NodePtr most{};
  NodePtr cache{};
  bool cycles = false;
};

struct DropSequence {
  Name sequence{};
  bool if_exists = false;
};

struct CreateSchema {
  Name schema{};
  bool if_not_exists = false;
};

struct DropSchema {
  Name schema{};
  bool if_exists = false;
};

using Definition =
    std::variant<CreateTable, CreateIndex, DropTable, DropIndex, AlterIndex, AddColumns,
                 DropColumns, Rename, SetOptions, Reshape, Truncate, UpdateStatistics, CreateView,
                 DropView, CreateSequence, DropSequence, CreateSchema, DropSchema>;

struct Show {
  enum class Kind : std::uint8_t {
    tables,
    create_table,
    indexes,
    regions,
    stats,
    views,
    create_view,
    sequences,
    schemas
  };

  Kind kind = Kind::tables;
  Name table{};
};

struct Control {
  enum class Kind : std::uint8_t { begin, commit, rollback, use };

  Kind kind = Kind::begin;
  bool read_only = false;
  /// For USE; empty for DEFAULT.
  Name schema{};
};

}  // namespace regiondb::query
