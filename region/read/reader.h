#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "region/catalog/catalog.h"
#include "region/read/bound_scan.h"
#include "region/read/key_scan.h"

namespace regiondb::region {

/// Turns a scan's keys into rows.
class Reader {
 public:
  /// With `region`, a scan of the rows keeps to the region at that position.
  Reader(const Storage& storage, std::uint64_t cache_bytes, std::shared_ptr<const View> view,
         const TableLocks& table, const Scan& scan, std::optional<std::size_t> region = {});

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
  const Storage& storage_;
  std::uint64_t most_cached_bytes_;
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
