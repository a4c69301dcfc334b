#pragma once

#include <cstdint>
#include <map>

#include "cli/simulate/record.h"
#include "regiondb/store.h"

namespace regiondb::cli::simulate {

/// Follows how the rows written fall among the regions of all tables, window by window.
class Heat {
 public:
  explicit Heat(const Store& store) : store_(store) { look(); }

  void end_window();

  /// Means over the windows, weighted by their writes.
  [[nodiscard]] WriteShares shares() const {
    return {.hottest = ratio(hottest_writes_, writes_), .even = ratio(even_writes_, writes_)};
  }
  [[nodiscard]] std::size_t regions() const { return writes_by_region_.size(); }
  [[nodiscard]] std::size_t peak_regions() const { return peak_regions_; }

 private:
  void look();

  const Store& store_;
  std::map<std::uint64_t, std::uint64_t> writes_by_region_;
  std::uint64_t rows_written_ = 0;
  std::size_t peak_regions_ = 0;
  std::uint64_t writes_ = 0;
  double hottest_writes_ = 0;
  double even_writes_ = 0;
};

}  // namespace regiondb::cli::simulate
