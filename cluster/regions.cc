#include "cluster/regions.h"

#include <algorithm>
#include <optional>

#include "region/catalog/history_keys.h"

namespace regiondb::cluster {
namespace {

/// A region that has been replaced may have none.
using Sizes = std::vector<std::optional<std::int64_t>>;

Sizes stored_sizes(const Storage& storage, Storage::Read read, const region::Regions& regions) {
  std::vector<std::string> keys;
  for (const auto& region : regions) keys.push_back(size_key(*region));
  Sizes sizes(regions.size());
  storage.get_many(Family::local_index, std::vector<std::string_view>(keys.begin(), keys.end()),
                   read, [&](std::size_t i, std::string_view record) {
                     sizes[i] = static_cast<std::int64_t>(engine::take_fixed(record));
                   });
  return sizes;
}

}  // namespace

const Region* find_region(const TableState& table, const Region& region) {
  const Region& candidate = *table.regions[region_of(table.regions, region.start)];
  return candidate.id == region.id ? &candidate : nullptr;
}

region::Regions regions_new_in(const TableState& table, const TableState* other) {
  region::Regions regions = table.regions;
  if (other != nullptr)
    std::erase_if(regions,
                  [&](const auto& region) { return find_region(*other, *region) != nullptr; });
  return regions;
}

void store_region_records(const TableState* before, const TableState& after, std::uint64_t epoch,
                          Storage::Batch& batch) {
  std::vector<std::string> guards;
  for (const auto& region : regions_new_in(after, before)) {
    add_guards(*region, guards);
    region->load->saved_bytes = region->load->bytes.load();
    batch.put(Family::local_index, size_key(*region), fixed(region->load->saved_bytes));
  }
  for (const std::string& guard : guards) batch.put(Family::local_index, guard, fixed(epoch));
  if (before == nullptr) return;
  for (const auto& region : regions_new_in(*before, &after))
    batch.erase(KeyRange::of_prefix(Family::local_index, region->prefix));
}

void read_sizes(const Storage& storage, Storage::Read read, const region::Regions& regions) {
  const Sizes sizes = stored_sizes(storage, read, regions);
  for (std::size_t i = 0; i < regions.size(); ++i)
    regions[i]->load->bytes = regions[i]->load->saved_bytes = sizes[i].value_or(0);
}

void pool_sizes(SharedStorage& storage, const region::Regions& regions) {
  std::vector<std::int64_t> seen;
  for (const auto& region : regions) seen.push_back(region->load->bytes);
  Sizes sizes;
  storage.transact([&](Attempt& attempt) {
    sizes = stored_sizes(storage, {attempt.snapshot().get()}, regions);
    Storage::Batch batch(storage);
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const std::int64_t growth = seen[i] - regions[i]->load->saved_bytes;
      if (!sizes[i] || growth == 0) continue;
      batch.put(Family::local_index, size_key(*regions[i]), fixed(*sizes[i] += growth));
    }
    if (!batch.empty()) attempt.commit(batch);
  });
  for (std::size_t i = 0; i < regions.size(); ++i) {
    regions[i]->load->saved_bytes = sizes[i].value_or(seen[i]);
    regions[i]->load->bytes += regions[i]->load->saved_bytes - seen[i];
  }
}

void spread_regions(SharedStorage& storage, const TableState& table) noexcept {
  std::ignore = engine::guarded([&] {
    const auto entries_from = [&](std::string_view place) {
      std::string key = table.layout->prefix();
      engine::put_escaped(key, place);
      return key;
    };
    std::vector<std::vector<KeyRange>> groups;
    for (std::size_t position = 0; position < table.regions.size(); ++position) {
      const engine::Places places = table.places_of(position);
      groups.emplace_back(region::all_states_in(*table.layout, places))
          .push_back({Family::local_index, entries_from(places.begin),
                      places.end.empty() ? engine::prefix_end(table.layout->prefix())
                                         : entries_from(places.end)});
    }
    storage.spread(groups);
  });
}

}  // namespace regiondb::cluster
