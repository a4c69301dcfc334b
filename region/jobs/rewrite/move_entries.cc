#include "region/jobs/rewrite/move_entries.h"

#include <algorithm>
#include <numeric>

#include "index/prefixes.h"
#include "region/jobs/rewrite/filters.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/jobs/rewrite/survey.h"
#include "region/read/key_scan.h"

namespace regiondb::region {
namespace {

/// RocksDB's estimates are poor for a range this small, and reading it is quick.
constexpr std::uint64_t quick_to_measure_bytes = std::uint64_t{16} << 20;

Rewrite::Scope scope_of(const Workshop& shop, const TableState& table, const NewShape& shape) {
  const auto sources = std::span(table.regions).subspan(shape.first, shape.count);
  const std::size_t pieces = shape.places.size() + 1;
  const bool filtered = wants_filters(table.regions.size() - shape.count + pieces);

  Rewrite::Scope scope{
      .first_region = shape.first, .region_count = shape.count, .new_regions = true};
  std::vector<std::uint64_t> values;
  for (const Region::LocalIndex& held : sources.front()->indexes) {
    if (sources.back()->find(held.id) == nullptr) continue;
    scope.indexes.push_back(*table.find_index(held.id));
    std::uint64_t& sum = values.emplace_back();
    for (const auto& source : sources) sum += leading_values_in(shop.storage, *source, held.id);
  }

  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const auto region =
        std::make_shared<Region>(table.layout->id(), shop.catalog.new_id(),
                                 piece == 0 ? sources.front()->start : shape.places[piece - 1],
                                 piece == 0 ? sources.front()->automatic : shape.automatic);
    for (std::size_t i = 0; i < scope.indexes.size(); ++i) {
      // Between every piece having all the values, and each having its own.
      const std::uint64_t expected = 2 * values[i] / (pieces + 1);
      const std::uint64_t id = scope.indexes[i].id();
      region->indexes.push_back(
          {id, filtered ? index::RegionFilter::make(shop.filter_memory, id, expected) : nullptr});
    }
    scope.filling.push_back(KeyRange::of_prefix(Family::local_index, region->prefix));
    scope.targets.push_back(region);
  }
  return scope;
}

/// Gives the new regions their sizes as of the capture. Writers add what has changed since.
void share_out_bytes(const Storage& storage, const Rewrite& rewrite, const Job& job) {
  const Rewrite::Scope& scope = rewrite.scope();
  const std::uint64_t total = rewrite.captured_row_bytes();
  const bool measured = scope.targets.size() > 1 && total <= quick_to_measure_bytes;

  KeyRange range = rewrite.table().rows_of(scope.first_region, scope.region_count);
  std::vector<std::uint64_t> sizes(scope.targets.size());
  for (std::size_t piece = sizes.size(); piece-- > 0; range.end = range.begin) {
    range.begin = rewrite.table().layout->prefix() + scope.targets[piece]->start;
    sizes[piece] = measured ? measure_rows(storage, rewrite.view(), range, job).bytes
                            : storage.estimate_bytes(range) + 1;
  }
  const std::uint64_t sum = std::reduce(sizes.begin(), sizes.end());
  for (std::size_t piece = 0; piece < sizes.size(); ++piece) {
    const double part = share(sizes[piece], sum) * static_cast<double>(total);
    scope.targets[piece]->load->bytes +=
        measured ? static_cast<std::int64_t>(sizes[piece]) : static_cast<std::int64_t>(part);
  }
}

void move_index(const Storage& storage, Rewrite& rewrite, const Index& index,
                std::span<engine::SortedRun> runs, const Job& job) {
  const Rewrite::Scope& scope = rewrite.scope();
  Lanes lanes(rewrite.table(), &index, {index::Span{}});
  lanes.keep_regions(scope.first_region, scope.region_count);
  std::uint64_t expected = 0;
  for (const Lane& lane : lanes.of(lanes.spans().front())) {
    expected += storage.estimate_keys(lane.range);
  }

  KeyScan entries(storage, rewrite.view().read(false), std::move(lanes), Order::forward);
  std::uint64_t bytes = 0;
  for (std::uint64_t moved = 1; entries.next(); ++moved) {
    const std::size_t target = rewrite.target_of(*index.layout, entries.key());
    const std::string& key = rewrite.place(*index.layout, target, entries.key());
    runs[target].add(key, entries.value());
    bytes += key.size() + entries.value().size();
    if (moved % Job::stride != 0) continue;
    rewrite.check();
    job.reach(share(moved, expected));
  }
  index.activity->bytes_written += bytes;
}

}  // namespace

std::uint64_t move_entries(const Workshop& shop, TableLocks& locks, const NewShape& shape,
                           const Job& job) {
  Rewrite rewrite(shop, locks, scope_of(shop, *shop.catalog.state_of(locks), shape), job);
  const Rewrite::Scope& scope = rewrite.scope();
  rewrite.begin();
  share_out_bytes(shop.storage, rewrite, job);

  std::vector<engine::SortedRun> runs;
  runs.reserve(scope.targets.size());
  while (runs.size() < scope.targets.size()) runs.emplace_back(shop.storage, Family::local_index);
  // Indexes ascend by id, so each region's keys do too.
  for (std::size_t i = 0; i < scope.indexes.size(); ++i) {
    move_index(shop.storage, rewrite, *rewrite.table().find_index(scope.indexes[i].id()), runs,
               job.part(share(i, scope.indexes.size()), share(i + 1, scope.indexes.size())));
  }
  const std::uint64_t bytes = rewrite.ingest(runs);

  rewrite.finish([&](TableState& table) {
    const auto first = table.regions.begin() + shape.first;
    table.regions.insert(table.regions.erase(first, first + shape.count), scope.targets.begin(),
                         scope.targets.end());
  });
  return bytes;
}

}  // namespace regiondb::region
