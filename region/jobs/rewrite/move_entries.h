#pragma once

#include <span>
#include <string>
#include <vector>

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// `count` regions from position `first` on become one from their start, and one from each of
/// `places`, which ascend.
struct NewShape {
  std::size_t first = 0;
  std::size_t count = 1;
  std::vector<std::string> places{};
  bool automatic = false;
};

/// The rewrite of splits and merges, which ascend and share no region. It needs no rows: it merges
/// the old regions' entries and routes each by its primary key. Hold the table's turn. Returns the
/// bytes that it wrote for each shape.
std::vector<std::uint64_t> move_entries(const Workshop& shop, TableLocks& locks,
                                        std::span<const NewShape> shapes, const Job& job);

}  // namespace regiondb::region
