#include "region/jobs/background/size_policy.h"

#include <algorithm>
#include <functional>
#include <shared_mutex>
#include <utility>

#include "region/catalog/records.h"
#include "region/catalog/stored_catalog.h"
#include "region/jobs/rewrite/group.h"
#include "region/jobs/rewrite/reshape.h"
#include "region/jobs/rewrite/survey.h"
#include "region/jobs/rounds.h"
#include "regiondb/limits.h"

namespace regiondb::region {
namespace {

bool seems_too_large(const TableState& table, std::size_t position) {
  const std::uint64_t most = table.layout->spec().max_region_bytes;
  const Region& region = *table.regions[position];
  // Without the second test, a region just below the limit, or one that is a single large row,
  // would be measured over and over.
  return most > 0 && region.bytes() > most &&
         region.bytes() > region.load->measured_bytes + most / 16 &&
         table.regions.size() < limits::regions;
}

bool seems_too_small_with_next(const TableState& table, std::size_t position) {
  if (position + 1 == table.regions.size()) return false;
  const Region& next = *table.regions[position + 1];
  return next.automatic && table.regions[position]->bytes() + next.bytes() <
                               table.layout->spec().max_region_bytes / 2;
}

/// Their positions, the most overgrown first.
std::vector<std::size_t> overgrown_regions(const TableState& table) {
  // Writers change the sizes meanwhile, so copies are sorted.
  std::vector<std::pair<std::uint64_t, std::size_t>> by_size;
  for (std::size_t position = 0; position < table.regions.size(); ++position) {
    if (seems_too_large(table, position))
      by_size.emplace_back(table.regions[position]->bytes(), position);
  }
  std::ranges::sort(by_size, std::greater());
  std::vector<std::size_t> positions;
  positions.reserve(by_size.size());
  for (const auto& [bytes, position] : by_size) positions.push_back(position);
  return positions;
}

/// The positions of both regions of each pair. No region is in two.
std::vector<std::size_t> undersized_pairs(const TableState& table) {
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < table.regions.size(); ++position) {
    if (!seems_too_small_with_next(table, position)) continue;
    positions.push_back(position);
    positions.push_back(++position);
  }
  return positions;
}

std::vector<NewShape> due_splits(const Workshop& shop, const TableState& table, const Job& job) {
  std::vector<std::size_t> positions = overgrown_regions(table);
  if (positions.empty()) return {};
  positions.resize(group_size(table, positions));
  Survey survey(shop.storage, shop.catalog, *table.locks, positions, job);

  const std::uint64_t most = table.layout->spec().max_region_bytes;
  std::uint64_t room = limits::regions - table.regions.size();
  std::vector<NewShape> splits;
  for (const std::size_t position : positions) {
    if (room == 0) break;
    const auto [rows, bytes] = survey.size(position);
    if (bytes <= most || rows < 2) {
      table.regions[position]->load->note_left_whole(bytes);
      continue;
    }
    const std::uint64_t pieces = std::min({2 * bytes / most, rows, room + 1});
    splits.push_back({position, 1, survey.points(position, pieces, job), /*automatic=*/true});
    room -= pieces - 1;
  }
  std::ranges::sort(splits, {}, &NewShape::first);
  return splits;
}

std::vector<NewShape> due_merges(const Workshop& shop, const TableState& table, const Job& job) {
  std::vector<std::size_t> positions = undersized_pairs(table);
  if (positions.empty()) return {};
  positions.resize((group_size(table, positions) + 1) / 2 * 2);
  const Survey corrects_sizes(shop.storage, shop.catalog, *table.locks, positions, job);

  std::vector<NewShape> merges;
  for (std::size_t i = 0; i < positions.size(); i += 2) {
    if (seems_too_small_with_next(table, positions[i])) merges.push_back({positions[i], 2});
  }
  return merges;
}

/// One turn, and one rewrite.
void reshape_some(const Workshop& shop, TableLocks& locks, decltype(due_splits) due,
                  const Job& job) {
  Reshaper reshaper(shop, locks, job);
  const std::vector<NewShape> shapes = due(shop, *shop.catalog.state_of(locks), job);
  reshaper.replace(shapes, job);
}

void save_sizes_of(const Workshop& shop, const TableState& seen, std::uint64_t tolerance_bytes) {
  const auto has_drifted = [&](const auto& region) {
    return std::cmp_greater(std::abs(region->load->bytes - region->load->saved_bytes),
                            tolerance_bytes);
  };
  if (std::ranges::none_of(seen.regions, has_drifted)) return;
  if (shop.peers != nullptr) return shop.catalog.share_sizes(seen);
  // Inside the gate no switch can retire a region whose record is being written.
  TableLocks& locks = *seen.locks;
  const std::shared_lock inside(locks.gate);
  const std::shared_ptr<const TableState> table = shop.catalog.state_of(locks);
  Storage::Batch batch(shop.storage);
  for (const auto& region : table->regions) {
    if (!has_drifted(region)) continue;
    region->load->saved_bytes = region->load->bytes.load();
    batch.put(Family::catalog, region_key(locks.id, region->id), encode_region(region->record()));
  }
  if (!batch.empty()) shop.storage.write(batch, /*sync=*/false);
}

}  // namespace

void apply_size_policy(const Workshop& shop, const Job& job) {
  tend_tables(shop.catalog, job, [&](const TableState& table) {
    const bool to_split = !overgrown_regions(table).empty();
    const bool to_merge = !undersized_pairs(table).empty();
    if (to_split) reshape_some(shop, *table.locks, due_splits, job);
    if (to_merge) reshape_some(shop, *table.locks, due_merges, job);
    const std::uint64_t most = table.layout->spec().max_region_bytes;
    save_sizes_of(shop, table, (most > 0 ? most : TableSpec().max_region_bytes) / 16);
    return to_split || to_merge;
  });
}

void save_region_sizes(const Workshop& shop) {
  const std::shared_ptr<const Tables> tables = shop.catalog.known_tables();
  for (const auto& [id, table] : tables->by_id()) save_sizes_of(shop, *table, 0);
}

}  // namespace regiondb::region
