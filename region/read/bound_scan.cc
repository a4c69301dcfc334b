#include "region/read/bound_scan.h"

#include "region/read/estimate.h"

namespace regiondb::region {
namespace {

const Index* index_to_read(const TableState& table, const Scan& scan) {
  const Index* const index = scan.index.empty() ? nullptr : &table.index_named(scan.index);
  if (index != nullptr && index->state != IndexState::active) {
    engine::fail(ErrorCode::refused, "index {} of table {} is {}, so it cannot be read", scan.index,
                 table.name(), to_string(index->state));
  }
  if (!scan.match.empty() &&
      (index == nullptr || index->layout->spec().kind != IndexKind::search)) {
    engine::fail(ErrorCode::invalid_argument, "only a search index can match words");
  }
  if (!reads_history(scan)) return index;
  if (!table.layout->retention().is_timed()) {
    engine::fail(ErrorCode::invalid_argument,
                 "table {} has no times to read by; it needs VERSIONS, KEEP_DELETED_CELLS or a TTL",
                 table.name());
  }
  if (index != nullptr || (scan.all_versions && scan.as_of)) {
    engine::fail(ErrorCode::invalid_argument,
                 "a scan takes only one of an index, all_versions and as_of");
  }
  return index;
}

std::optional<Search> search_of(const Storage& storage, Storage::Read read, const TableState& table,
                                const Index* index, const Scan& scan) {
  if (index == nullptr || index->layout->spec().kind != IndexKind::search) return std::nullopt;
  return Search(storage, read, table, *index, scan);
}

}  // namespace

std::vector<std::uint8_t> wanted_columns(const engine::TableLayout& table,
                                         const ReadOptions& options) {
  if (!options.columns) return {};
  std::vector<std::uint8_t> wanted(table.columns()->size());
  std::size_t guess = 0;
  for (const std::string& name : *options.columns) {
    guess = table.position_of(name, guess);
    wanted[guess++] = 1;
  }
  return wanted;
}

BoundScan::BoundScan(const Storage& storage, Storage::Read read, const TableState& table,
                     const Scan& scan)
    : index(index_to_read(table, scan)),
      search(search_of(storage, read, table, index, scan)),
      lanes(table, index,
            search ? search->spans()
                   : index::spans_of(scan.ranges, index != nullptr ? index->layout->parts()
                                                                   : table.layout->key_parts())) {
  if (scan.key_ranges.empty()) return;
  primary_keys = index::spans_of(scan.key_ranges, table.layout->key_parts());
  lanes.keep_regions_of(*primary_keys);
}

ScanEstimate estimate_scan(const Storage& storage, Storage::Read read, const TableState& table,
                           const Scan& scan) {
  BoundScan bound(storage, read, table, scan);
  Lanes& lanes = bound.lanes;
  if (bound.index == nullptr) lanes.keep_regions_of(lanes.spans());
  const KeyEstimate keys = estimate_keys(storage, read, lanes);
  ScanEstimate estimate{keys.keys, lanes.regions_kept(), keys.seeks};
  if (scan.limit && !scan.where && bound.index != nullptr && bound.index->range_filter) {
    const std::uint64_t rows = std::min(*scan.limit, keys.keys);
    estimate.seeks =
        std::min(keys.seeks, lanes.spans().size() + Lanes::entries_in_first_part + 2 * rows);
  }
  // For all rows, the regions' sizes tell more than RocksDB can.
  if (bound.index == nullptr && scan.ranges.empty() && !keys.exact && keys.mean_bytes > 0) {
    estimate.rows = std::max(keys.counted, table.bytes() / keys.mean_bytes);
  }
  return estimate;
}

}  // namespace regiondb::region
