#pragma once

// What the grammar's actions call for FROM and for set operations. Each fails past the limit on
// nesting, so that no later step can run out of stack.

#include <cstdint>
#include <memory>
#include <vector>

#include "query/syntax/select.h"
#include "query/syntax/tokens.h"

namespace regiondb::query {

std::uint32_t depth_of(const Select& select);
/// Without the queries of its WITH.
std::uint32_t own_depth_of(const Select& select);
/// Of something that holds the query.
std::uint32_t depth_around(const Select& select, Place place);

std::shared_ptr<Source> subquery_at(const Span& span, SelectPtr select, Alias alias,
                                    std::vector<Name> columns);
/// The start of a JOIN. Fails if a word such as NATURAL has passed for an alias before it.
Join join_after(SourcePtr left, JoinKind kind);
std::shared_ptr<Source> join_at(const Span& span, Join join, SourcePtr right);
std::shared_ptr<Source> compound_of(const Span& span, SelectPtr first);
std::shared_ptr<Source> combined(const Span& span, std::shared_ptr<Source> compound,
                                 SetOperation operation, SelectPtr operand);
/// `SELECT * FROM source`.
std::unique_ptr<Select> all_of(SourcePtr source);

}  // namespace regiondb::query
