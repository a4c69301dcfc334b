#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/expression/formula.h"
#include "region/catalog/catalog.h"
#include "region/read/bound_scan.h"
#include "region/read/layered_scan.h"
#include "region/read/state_scan.h"

namespace regiondb::region {

/// Turns a scan's keys into rows.
class Reader {
 public:
  /// With `region`, a scan of the rows keeps to the region at that position.
  Reader(const Storage& storage, std::uint64_t cache_bytes, Vantage vantage,
         const TableLocks& table, const Scan& scan, std::optional<std::size_t> region = {});

  /// Null at the end. A failure is final.
  const Row* next();
  /// Gives back what it holds of the storage. The last row stays, and `next` must not be called.
  void close();
  [[nodiscard]] std::string position() const;
  [[nodiscard]] ScanCounters counters() const;
  /// Notes it if this scan has been of the kind that a range filter serves. True if that is news.
  [[nodiscard]] bool ask_for_range_filter() const;

 private:
  /// An entry, and the row that it points to.
  struct Fetched {
    std::string key;
    std::string row_key;
    std::string packed;
    bool found = false;
  };

  bool next_row();
  bool next_key();
  bool next_from_keys();
  bool next_from_fetched();
  bool next_from_states();
  bool fetch();
  /// Unpacks a row. False if it has expired.
  bool take_row(std::string_view primary_key, std::string_view packed);
  /// Of the row or entry that has just been unpacked from `packed`.
  [[nodiscard]] bool is_live(std::string_view packed) const;

  Vantage vantage_;
  const Storage& storage_;
  std::uint64_t most_cached_bytes_;
  const TableState& table_;
  const engine::TableLayout& layout_;
  BoundScan scan_;
  std::vector<std::uint8_t> wanted_;
  bool wants_time_and_dynamic_;
  bool fetches_rows_ = false;
  bool has_position_;
  std::string position_;
  std::optional<engine::Formula> condition_;
  std::uint64_t rows_left_;
  LayeredScan keys_;
  /// Null unless it reads earlier states.
  std::unique_ptr<StateScan> states_;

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
