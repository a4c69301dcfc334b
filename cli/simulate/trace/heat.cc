#include "cli/simulate/trace/heat.h"

#include <algorithm>
#include <utility>

namespace regiondb::cli::simulate {

void Heat::look() {
  writes_by_region_.clear();
  for (const Table& table : store_.tables()) {
    for (const RegionInfo& region : table.regions().value())
      writes_by_region_[region.id] = region.writes;
  }
  rows_written_ = store_.statistics().rows_written;
  peak_regions_ = std::max(peak_regions_, regions());
}

// A region that has been split or merged took its count with it. Such regions share evenly the
// writes that no other accounts for.
void Heat::end_window() {
  const auto before = std::move(writes_by_region_);
  const std::uint64_t written_before = rows_written_;
  look();
  const std::uint64_t writes = rows_written_ - written_before;

  std::uint64_t most = 0;
  std::uint64_t unaccounted = writes;
  std::size_t ended = 0;
  for (const auto& [id, earlier] : before) {
    const auto now = writes_by_region_.find(id);
    if (now == writes_by_region_.end()) {
      ++ended;
      continue;
    }
    most = std::max(most, now->second - earlier);
    unaccounted -= std::min(unaccounted, now->second - earlier);
  }
  writes_ += writes;
  hottest_writes_ += std::max(static_cast<double>(std::min(most, writes)),
                              ratio(unaccounted, std::max<std::size_t>(1, ended)));
  even_writes_ += ratio(writes, std::max<std::size_t>(1, before.size()));
}

}  // namespace regiondb::cli::simulate
