#pragma once

#include <span>
#include <string>

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// `count` regions from position `first` on become one from their start, and one from each of
/// `places`.
struct NewShape {
  std::size_t first = 0;
  std::size_t count = 1;
  std::span<const std::string> places{};
  bool automatic = false;
};

/// The rewrite of a split or a merge. It neither sorts entries nor needs their rows: it merges the
/// old regions' entries and routes each by its primary key. Hold the table's turn. Returns the
/// bytes of the files that it wrote.
std::uint64_t move_entries(const Workshop& shop, TableLocks& locks, const NewShape& shape,
                           const Job& job);

}  // namespace regiondb::region
