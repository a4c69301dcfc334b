#pragma once

// Each rewrite stops the writers twice, and copies the table's list of regions. So small regions go
// several to a rewrite, and the cost of a job follows the rows plus the regions.

#include <cstddef>
#include <cstdint>
#include <span>

#include "region/catalog/state.h"

namespace regiondb::region {

inline constexpr std::size_t most_grouped_regions = 64;
/// Few enough that whoever waits for the table's turn soon has it.
inline constexpr std::uint64_t most_grouped_bytes = std::uint64_t{4} << 20;

/// How many of the regions at `positions`, from the first on, one rewrite should take.
inline std::size_t group_size(const TableState& table, std::span<const std::size_t> positions) {
  std::size_t count = 0;
  for (std::uint64_t bytes = 0; count < positions.size() && count < most_grouped_regions; ++count) {
    bytes += table.regions[positions[count]]->bytes();
    if (count > 0 && bytes > most_grouped_bytes) break;
  }
  return count;
}

}  // namespace regiondb::region
