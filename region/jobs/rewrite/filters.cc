#include "region/jobs/rewrite/filters.h"

#include <algorithm>
#include <optional>

#include "engine/storage/iterator.h"
#include "region/jobs/rewrite/group.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/jobs/rounds.h"

namespace regiondb::region {
namespace {

using index::RegionFilter;

/// The indexes of `region` that should, and can, have a new filter.
std::vector<std::uint64_t> due_filters(const Workshop& shop, const TableState& table,
                                       const Region& region) {
  std::vector<std::uint64_t> due;
  if (shop.options.filter_bytes == 0) return due;
  for (const auto& [id, filter] : region.indexes) {
    if (filter ? !filter->wants_resizing() : table.find_index(id)->layout->is_for_expiry())
      continue;
    const std::uint64_t values = leading_values_in(shop.storage, region, id);
    if (RegionFilter::affordable(shop.filter_memory, id, values)) due.push_back(id);
  }
  return due;
}

/// The positions of the first `most` regions, from `first` on, that have such indexes.
std::vector<std::size_t> regions_due_filters(const Workshop& shop, const TableState& table,
                                             std::size_t first, std::size_t most) {
  std::vector<std::size_t> due;
  if (!wants_filters(table.regions.size())) return due;
  for (std::size_t next = first; next < table.regions.size() && due.size() < most; ++next) {
    if (!due_filters(shop, table, *table.regions[next]).empty()) due.push_back(next);
  }
  return due;
}

/// A copy that lists only the indexes that are to have new filters, with those still empty.
std::shared_ptr<Region> with_empty_filters(const Workshop& shop, const TableState& table,
                                           const Region& old) {
  auto fresh = std::make_shared<Region>(old);
  fresh->indexes.clear();
  for (const std::uint64_t id : due_filters(shop, table, old)) {
    auto filter =
        RegionFilter::make(shop.filter_memory, id, leading_values_in(shop.storage, old, id));
    if (filter) fresh->indexes.push_back({id, std::move(filter)});
  }
  return fresh;
}

void fill_filters(const Storage& storage, const Rewrite& rewrite, const Region& region) {
  for (const auto& [id, filter] : region.indexes) {
    const index::IndexLayout& layout = *rewrite.table().find_index(id)->layout;
    const KeyRange range = entries_in(region, id);
    engine::Iterator entry(storage, rewrite.view().read(false), range);
    for (std::uint64_t read = 0; entry.valid(); entry.step(), ++read) {
      layout.for_each_filter_hash(
          entry.key().substr(range.begin.size()),
          [&filter = filter](std::uint64_t hash) { filter->add_alone(hash); });
      if (read % Job::stride == 0) rewrite.check();
    }
  }
}

/// A rewrite that writes nothing. The new filters are published with the catalog, and so serve only
/// snapshots taken since they were built. Returns the position at which to go on, if any.
std::optional<std::size_t> refresh_group(const Workshop& shop, TableLocks& locks, std::size_t first,
                                         const Job& job) {
  const Turns::Turn turn(locks.turns, job);
  const std::shared_ptr<const TableState> table = shop.catalog.state_of(locks);
  std::vector<std::size_t> positions =
      regions_due_filters(shop, *table, first, most_grouped_regions);
  if (positions.empty()) return std::nullopt;
  positions.resize(group_size(*table, positions));

  Regions fresh;
  for (const std::size_t position : positions) {
    fresh.push_back(with_empty_filters(shop, *table, *table->regions[position]));
  }
  Rewrite rewrite(
      shop, locks,
      {.sources = positions, .indexes = indexes_held_by(*table, fresh), .targets = fresh}, job);
  rewrite.begin();
  for (const auto& region : fresh) fill_filters(shop.storage, rewrite, *region);
  rewrite.finish([&](TableState& state) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
      for (Region::LocalIndex& held : state.edit_region(positions[i]).indexes) {
        if (const Region::LocalIndex* const renewed = fresh[i]->find(held.id)) held = *renewed;
      }
    }
  });
  return positions.back() + 1;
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
    const std::vector<std::size_t> due = regions_due_filters(shop, table, 0, 1);
    if (due.empty()) return false;
    try {
      // Splits and merges shift the positions meanwhile. The next round finds what is missed.
      for (std::optional next = due.front(); next;) {
        next = refresh_group(shop, *table.locks, *next, job);
      }
    } catch (const IndexGone&) {
      return true;  // The next round goes without it.
    }
    return true;
  });
}

}  // namespace regiondb::region
