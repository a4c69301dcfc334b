#include "region/jobs/retention/compact.h"

#include <mutex>
#include <numeric>
#include <set>

#include "region/catalog/history_keys.h"
#include "region/jobs/retention/sweep.h"

namespace regiondb::region {
namespace {

std::uint64_t sweep_table(const Workshop& shop, const TableState& table, const Job& job) {
  const std::scoped_lock alone(table.locks->sweeping);
  std::uint64_t swept = 0;
  const Commit commit = [&](std::span<const Write> writes) {
    swept += shop.writer.write(writes, {.sync = false});
  };
  if (may_sweep(shop, table)) sweep_rows(shop, *table.locks, /*thorough=*/true, commit, job);
  trim_history(shop, *table.locks, trimming_commit(shop, *table.locks), job);
  return swept;
}

std::vector<KeyRange> ranges_of(const TableState& table) {
  std::vector<KeyRange> ranges;
  // Whole prefixes, which takes in what has been truncated from them.
  std::set<std::uint64_t> ids = {table.layout->id()};
  for (const auto& [start, id] : table.layout->extents().ids()) ids.insert(id);
  for (const std::uint64_t id : ids) {
    const KeyRange rows = engine::Extents(id).rows_in({}).front();
    ranges.insert(ranges.end(), {rows, under(head_prefix, rows), under(state_prefix, rows)});
  }
  ranges.push_back(KeyRange::of_prefix(Family::local_index, table.layout->prefix()));
  for (const Index& index : table.indexes) {
    if (index.layout->is_global())
      std::ranges::move(table.entries_of(index), std::back_inserter(ranges));
  }
  return ranges;
}

void compact_ranges(Storage& storage, std::span<const KeyRange> ranges, const Job& job) {
  storage.flush();
  std::vector<std::uint64_t> bytes;
  for (const KeyRange& range : ranges) bytes.push_back(storage.estimate_bytes(range));
  const std::uint64_t total = std::reduce(bytes.begin(), bytes.end());
  std::uint64_t done = 0;
  for (std::size_t i = 0; i < ranges.size(); done += bytes[i++]) {
    job.reach(share(done, total));
    storage.compact(ranges[i]);
  }
  job.reach(1);
}

}  // namespace

std::uint64_t compact(const Workshop& shop, std::string_view table_name, const Job& job) {
  check_writable(shop.options);
  const std::shared_ptr<const Tables> tables = shop.catalog.tables();
  const Job sweeping = job.part(0, 0.3);
  std::uint64_t swept = 0;
  std::vector<KeyRange> ranges;
  if (table_name.empty()) {
    const std::size_t count = tables->by_id().size();
    for (std::size_t done = 0; const auto& [id, table] : tables->by_id()) {
      const Job part = sweeping.part(share(done, count), share(done + 1, count));
      const auto rows = engine::guarded([&] { return sweep_table(shop, *table, part); });
      if (shop.catalog.tables()->find(id) != nullptr) swept += rows.value();
      ++done;
    }
    for (std::size_t family = 0; family < engine::family_names.size(); ++family)
      ranges.push_back({static_cast<Family>(family)});
  } else {
    swept = sweep_table(shop, tables->at(table_name), sweeping);
    ranges = ranges_of(*shop.catalog.state_of(*tables->at(table_name).locks));
  }
  compact_ranges(shop.storage, ranges, job.part(0.3, 1));
  return swept;
}

}  // namespace regiondb::region
