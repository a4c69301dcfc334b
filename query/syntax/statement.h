#pragma once

// A statement as it was written. Nothing in it has been looked up yet.

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "query/syntax/definition.h"
#include "query/syntax/select.h"

namespace regiondb::query {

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

/// Some rows of a table.
struct Selection {
  Name table{};
  Alias alias{};
  Hints hints{};
  NodePtr where{};
};

/// UPDATE, or with no assignments DELETE.
struct Change {
  Selection rows{};
  std::vector<Assignment> assignments{};
  NodePtr limit{};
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
