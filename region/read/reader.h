#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "region/api/core.h"
#include "region/read/bound_scan.h"
#include "region/read/key_scan.h"

namespace regiondb::region {

/// The view that `options` names, or a new one.
std::shared_ptr<const View> view_for(const TableHandle& table,
                                     const std::optional<Snapshot>& snapshot);

/// What a Cursor points to: it turns a scan's keys into rows.
class Reader {
 public:
  /// With `region`, a scan of the rows keeps to the region at that position.
  Reader(const TableHandle& table, std::shared_ptr<const View> view, const Scan& scan,
         std::optional<std::size_t> region = {});

  Result<const Row*> next();
  [[nodiscard]] std::string position() const;
  [[nodiscard]] ScanCounters counters() const;

 private:
  /// An entry, and the row that it points to.
  struct Fetched {
    std::string key;
    std::string row_key;
    std::string packed;
    bool found = false;
  };

  bool next_key();
  bool next_from_keys();
  bool next_from_fetched();
  bool fetch();

  std::shared_ptr<const View> view_;
  Core& core_;
  std::optional<Clock::time_point> started_ = Clock::now();
  const engine::TableLayout& layout_;
  BoundScan scan_;
  std::vector<std::uint8_t> wanted_;
  bool fetches_rows_ = false;
  bool has_position_;
  std::string position_;
  KeyScan keys_;

  Row row_;
  std::vector<Fetched> fetched_;
  std::size_t fetched_count_ = 0;
  std::size_t fetched_used_ = 0;
  std::size_t fetch_size_ = 1;
  std::string primary_key_;
  std::uint64_t cached_bytes_ = 0;
  ScanCounters counters_;
  std::optional<Error> failure_;
};

}  // namespace regiondb::region
