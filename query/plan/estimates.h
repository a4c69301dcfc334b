#pragma once

// How many rows the sources of a join may give.

#include "query/bind/bound_query.h"
#include "query/planning.h"

namespace regiondb::query {

/// A guess at the share of rows that pass a test other than an equality.
inline constexpr double usual_share = 0.4;

double share_passing(const Node& term);
/// For the equalities among the terms, it looks at the first rows of a large table.
double share_passing(const BoundTable& table, const Nodes& terms, double rows,
                     const Planning& planning);
/// What the narrowest index for the terms would read.
double rows_in(const BoundTable& table, Nodes terms, const Planning& planning);
double rows_in(const BoundSource& source, const Planning& planning);

}  // namespace regiondb::query
