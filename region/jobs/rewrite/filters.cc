#include "region/jobs/rewrite/filters.h"

#include <algorithm>

#include "engine/storage/iterator.h"
#include "index/prefixes.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/jobs/rounds.h"

namespace regiondb::region {
namespace {

using index::RegionFilter;

KeyRange entries_in(const Region& region, std::uint64_t index_id) {
  return KeyRange::of_prefix(Family::local_index, index::index_prefix(index_id, region.prefix));
}

/// The indexes of `region` that should, and can, have a new filter.
std::vector<std::uint64_t> due_filters(const Workshop& shop, const Region& region) {
  std::vector<std::uint64_t> due;
  if (shop.options.filter_bytes == 0) return due;
  for (const auto& [id, filter] : region.indexes) {
    if (filter && !filter->wants_resizing()) continue;
    const std::uint64_t values = leading_values_in(shop.storage, region, id);
    if (RegionFilter::affordable(shop.filter_memory, id, values)) due.push_back(id);
  }
  return due;
}

/// A rewrite that writes nothing. The new filters are published with the catalog, and so serve only
/// snapshots taken since they were built.
void refresh_region(const Workshop& shop, TableLocks& locks, std::string_view start,
                    const Job& job) {
  const Turns::Turn turn(locks.turns, job);
  const std::shared_ptr<const TableState> table = shop.catalog.state_of(locks);
  if (!wants_filters(table->regions.size())) return;
  const std::size_t position = region_of(table->regions, start);
  const Region& old = *table->regions[position];

  const auto fresh = std::make_shared<Region>(old);
  fresh->indexes.clear();
  Rewrite::Scope scope{.first_region = position, .targets = {fresh}};
  for (const std::uint64_t id : due_filters(shop, old)) {
    auto filter =
        RegionFilter::make(shop.filter_memory, id, leading_values_in(shop.storage, old, id));
    if (!filter) continue;
    fresh->indexes.push_back({id, std::move(filter)});
    scope.indexes.push_back(*table->find_index(id));
  }

  Rewrite rewrite(shop, locks, std::move(scope), job);
  rewrite.begin();
  for (const auto& [id, filter] : fresh->indexes) {
    const index::IndexLayout& layout = *table->find_index(id)->layout;
    const KeyRange range = entries_in(old, id);
    engine::Iterator entry(shop.storage, rewrite.view().read(false), range);
    for (std::uint64_t read = 1; entry.valid(); entry.step(), ++read) {
      filter->add_alone(layout.filter_hash(entry.key().substr(range.begin.size())));
      if (read % Job::stride == 0) rewrite.check();
    }
  }
  rewrite.finish([&](TableState& state) {
    for (Region::LocalIndex& held : state.edit_region(position).indexes) {
      if (const Region::LocalIndex* const renewed = fresh->find(held.id)) held = *renewed;
    }
  });
}

}  // namespace

std::uint64_t leading_values_in(const Storage& storage, const Region& region,
                                std::uint64_t index_id) {
  const auto& filter = region.find(index_id)->filter;
  return filter ? filter->values() : storage.estimate_keys(entries_in(region, index_id));
}

void refresh_filters(const Workshop& shop, const Job& job) {
  // A filter's first size is a guess, so one round may call for another.
  tend_tables(shop.catalog, job, [&](const TableState& table) {
    if (!wants_filters(table.regions.size())) return false;
    bool acted = false;
    for (const auto& region : table.regions) {
      if (due_filters(shop, *region).empty()) continue;
      acted = true;
      try {
        refresh_region(shop, *table.locks, region->start, job);
      } catch (const IndexGone&) {
        break;
      }
    }
    return acted;
  });
}

}  // namespace regiondb::region
