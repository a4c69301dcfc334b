#pragma once

// A box allows each of some expressions, its parts, a set of values. A condition is described by
// boxes that together hold all rows for which it is true, and perhaps others. Where an exact
// description would grow faster than the condition, a coarser one takes its place.

#include <cstddef>
#include <map>
#include <vector>

#include "query/plan/intervals.h"
#include "regiondb/scan.h"

namespace regiondb::query {

/// By the part's number. A part that is left out may have any value.
using Box = std::map<std::size_t, Intervals>;
/// None means no row.
using Boxes = std::vector<Box>;

inline Boxes any_row() { return Boxes(1); }
Boxes any_of(std::vector<Boxes> alternatives);
Boxes all_of(std::vector<Boxes> requirements);

inline constexpr std::size_t max_ranges = 100'000;

/// At most `most` that hold the boxes, on a key made of their first `key_parts` parts.
std::vector<Range> ranges_of(Boxes boxes, std::size_t key_parts, std::size_t most = max_ranges);

}  // namespace regiondb::query
