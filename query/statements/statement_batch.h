#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "query/statements/statements.h"

namespace regiondb::query {

/// The `column = value` list of an UPDATE or of ON DUPLICATE KEY UPDATE.
class Assignments {
 public:
  Assignments(std::span<const Assignment> assignments, const Relation& relation,
              StatementBinder& binder);

  [[nodiscard]] bool empty() const { return assignments_.empty(); }
  /// Each value is computed from the row as it was before any of them.
  void apply(Row& row, const Context& context) const { assign(row, computed_for(row, context)); }
  [[nodiscard]] std::vector<Value> computed_for(const Row& row, const Context& context) const;
  void assign(Row& row, std::vector<Value> values) const;
  [[nodiscard]] Nodes values() const;

 private:
  std::vector<Assignment> assignments_;
};

/// A Modifier holds locks, so it must not use the store; and it is not the first to see its row.
inline bool suits_modifier(const Node& node) {
  return !engine::contains(node, Operation::callback) && !engine::contains_volatile(node);
}

/// The positions of the columns that a write names, none of them twice.
std::vector<std::size_t> bind_targets(const Nodes& columns, StatementBinder& binder);

/// The one Batch of a statement.
class StatementBatch {
 public:
  StatementBatch(const Relation& relation, Context& context)
      : relation_(relation), context_(context) {}

  /// To add one row's step to. Fails once the steps' values alone are more than a batch may write,
  /// or the steps take several times that in memory, so that a statement cannot gather rows without
  /// bound before the store refuses it.
  Batch& step(std::size_t values, std::size_t value_bytes);
  /// Counts the row, unless `change` keeps it. On a cluster
  /// a Modifier may run again, so only its last run counts.
  template <typename Change>
  Modifier modifier(Change change) {
    return [this, change = std::move(change), counted = 0U](Row& row, bool exists) mutable {
      check_row(row);
      const Edit edit = change(row, exists);
      changed -= std::exchange(counted, edit == Edit::keep ? 0U : 1U);
      changed += counted;
      return edit;
    };
  }
  void write();

  std::uint64_t changed = 0;

 private:
  /// The columns may have changed since the statement was bound.
  void check_row(const Row& row);

  const Relation& relation_;
  Context& context_;
  Batch batch_;
  std::uint64_t bytes_ = 0;
  std::uint64_t held_bytes_ = 0;
  const Column* checked_columns_ = nullptr;
  bool outdated_ = false;
};

}  // namespace regiondb::query
