#include "region/jobs/background/size_policy.h"

#include <shared_mutex>

#include "region/catalog/records.h"
#include "region/catalog/stored_catalog.h"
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

/// The first region that calls for something.
std::optional<std::size_t> first_due(const TableState& table) {
  for (std::size_t position = 0; position < table.regions.size(); ++position) {
    if (seems_too_large(table, position) || seems_too_small_with_next(table, position)) {
      return position;
    }
  }
  return std::nullopt;
}

void reshape_first_due(const Workshop& shop, TableLocks& locks, const Job& job) {
  Reshaper reshaper(shop, locks, job);
  const std::shared_ptr<const TableState> table = shop.catalog.state_of(locks);
  const std::optional<std::size_t> position = first_due(*table);
  if (!position) return;

  if (!seems_too_large(*table, *position)) {
    const Survey left(shop.storage, shop.catalog, locks, *position, job);
    const Survey right(shop.storage, shop.catalog, locks, *position + 1, job);
    if (seems_too_small_with_next(*table, *position)) reshaper.merge(*position + 1, job);
    return;
  }
  const std::uint64_t most = table->layout->spec().max_region_bytes;
  std::vector<std::string> points;
  {
    const Survey survey(shop.storage, shop.catalog, locks, *position, job);
    const auto [rows, bytes] = survey.size();
    const std::uint64_t room = limits::regions - table->regions.size() + 1;
    if (bytes > most) points = survey.points(std::min({2 * bytes / most, rows, room}), job);
    if (points.empty()) table->regions[*position]->load->measured_bytes = bytes;
  }
  reshaper.split(points, /*automatic=*/true, job);
}

void save_sizes_of(const Workshop& shop, TableLocks& locks, std::uint64_t tolerance_bytes) {
  // Inside the gate no switch can retire a region whose record is being written.
  const std::shared_lock inside(locks.gate);
  const std::shared_ptr<const TableState> table = shop.catalog.state_of(locks);
  Storage::Batch batch(shop.storage);
  for (const auto& region : table->regions) {
    const std::int64_t bytes = region->load->bytes;
    if (std::cmp_less_equal(std::abs(bytes - region->load->saved_bytes), tolerance_bytes)) continue;
    region->load->saved_bytes = bytes;
    batch.put(Family::catalog, region_key(locks.id, region->id), encode_region(region->record()));
  }
  if (!batch.empty()) shop.storage.write(batch, /*sync=*/false);
}

}  // namespace

void apply_size_policy(const Workshop& shop, const Job& job) {
  tend_tables(shop.catalog, job, [&](const TableState& table) {
    const bool due = first_due(table).has_value();
    if (due) reshape_first_due(shop, *table.locks, job);
    const std::uint64_t most = table.layout->spec().max_region_bytes;
    save_sizes_of(shop, *table.locks, (most > 0 ? most : TableSpec().max_region_bytes) / 16);
    return due;
  });
}

void save_region_sizes(const Workshop& shop) {
  const std::shared_ptr<const Tables> tables = shop.catalog.tables();
  for (const auto& [id, table] : tables->by_id) save_sizes_of(shop, *table->locks, 0);
}

}  // namespace regiondb::region
