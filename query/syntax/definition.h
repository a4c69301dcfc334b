#pragma once

// The statements that read and write no rows, as they were written.

#include <cstdint>
#include <variant>
#include <vector>

#include "query/syntax/select.h"

namespace regiondb::query {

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

}  // namespace regiondb::query
