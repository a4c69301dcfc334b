#pragma once

// A query whose names have been looked up and whose types agree. Nothing in it says how it is run.

#include <cstddef>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "query/bind/grouping.h"
#include "query/plan/relation.h"

namespace regiondb::query {

struct BoundQuery;
struct BoundSource;
using BoundQueryPtr = std::shared_ptr<const BoundQuery>;
using BoundSourcePtr = std::shared_ptr<const BoundSource>;

struct BoundTable {
  std::shared_ptr<const Relation> relation{};
  std::vector<std::string> hinted_indexes{};
  bool use_indexes = true;
  bool fill_cache = true;
  NodePtr as_of{};
};

/// A RIGHT join has become a LEFT one.
struct BoundJoin {
  JoinKind kind = JoinKind::inner;
  BoundSourcePtr left{};
  BoundSourcePtr right{};
  Nodes on{};
};

/// All operands give the same types.
struct BoundCompound {
  std::vector<SetOperation> operations{};
  std::vector<BoundQueryPtr> operands{};
  std::shared_ptr<const std::vector<Column>> columns{};
};

/// A query's expressions are bound to one row, which has the columns of all its sources side by
/// side.
struct BoundSource {
  std::variant<BoundTable, BoundQueryPtr, BoundJoin, BoundCompound> body{};
  /// Its positions in that row.
  std::size_t first = 0;
  std::size_t end = 0;
  /// It uses a column of an outer query.
  bool is_correlated = false;
};

/// The expressions of each step are bound to the rows of the one before.
struct BoundQuery {
  /// Null without FROM.
  BoundSourcePtr from{};
  Nodes where{};
  /// For GROUP BY or aggregates, and then for DISTINCT.
  std::vector<Grouping> groupings{};
  std::vector<SortKey> order{};
  Nodes outputs{};
  std::shared_ptr<const std::vector<Column>> columns{};
  /// The outputs are the columns of its one table, as they are.
  bool is_whole_row = false;
  NodePtr limit{};
  NodePtr offset{};
};

}  // namespace regiondb::query
