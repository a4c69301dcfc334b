#pragma once

// How EXPLAIN spells things.

#include <functional>
#include <string>

#include "query/execute/operator.h"
#include "query/plan/access.h"
#include "query/statements/spelling.h"

namespace regiondb::query {

std::string shown_expression(const NodePtr& node);
std::string shown_key(const SortKey& key);
/// The heading of what a RowTable with these keys holds.
std::string shown_hash(const Nodes& keys);
/// Such as `INDEX SCAN t USING i (local)`.
std::string shown_index_scan(const Relation& relation, const IndexSpec& index, bool covers);
/// Appends the heading, and indents what `explain` appends.
void explain_under(std::string heading, Lines& lines, const std::function<void()>& explain);
void explain_path(const Access& access, const Path& path, Lines& lines);

}  // namespace regiondb::query
