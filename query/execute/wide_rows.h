#pragma once

// Between the rows of a table and those of a wide Relation.

#include "query/execute/row_source.h"
#include "query/plan/relation.h"

namespace regiondb::query {

Row widened(const Relation& relation, const Row& row);
/// Puts the values of `wide` into `row`. Its other dynamic columns stay.
void narrow(const Relation& relation, Row wide, Row& row);

/// Those that pass `filter`, which may be null, once widened.
Rows widened_rows(const Relation& relation, Rows rows, const Node* filter, const Context& context);

/// For a Modifier: lets `edit` see and change the row as the relation has it.
template <typename EditRow>
Edit edit_as(const Relation& relation, Row& row, const EditRow& edit) {
  if (!relation.wide) return edit(row);
  Row wide = widened(relation, row);
  const Edit outcome = edit(wide);
  if (outcome == Edit::write) narrow(relation, std::move(wide), row);
  return outcome;
}

}  // namespace regiondb::query
