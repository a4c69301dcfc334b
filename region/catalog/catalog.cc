#include "region/catalog/catalog.h"

#include "region/catalog/stored_catalog.h"

namespace regiondb::region {
namespace {

void assert_invariants(const TableState& table) {
  engine::assert_that("a table's regions cover its places once", [&] {
    const auto start_of = [](const auto& region) { return std::string_view(region->start); };
    return table.regions.front()->start.empty() &&
           std::ranges::adjacent_find(table.regions, std::greater_equal(), start_of) ==
               table.regions.end();
  });
  engine::assert_that("a region lists indexes of its table, ascending", [&] {
    return std::ranges::all_of(table.regions, [&](const auto& region) {
      return std::ranges::is_sorted(region->indexes, {}, &Region::LocalIndex::id) &&
             std::ranges::all_of(region->indexes, [&](const auto& held) {
               return table.find_index(held.id) != nullptr;
             });
    });
  });
  engine::assert_that("only an index that is being built has a predecessor", [&] {
    return std::ranges::all_of(table.indexes, [&](const Index& index) {
      return index.state == IndexState::building || table.predecessor_of(index) == nullptr;
    });
  });
}

}  // namespace

std::shared_ptr<const TableState> Catalog::state_of(const TableLocks& table) const {
  std::shared_ptr<const Tables> all = tables();
  const TableState* const state = &all->at(table);
  return {std::move(all), state};
}

std::vector<KeyRange> Catalog::publish(const TableState* before,
                                       const std::shared_ptr<TableState>& after,
                                       Storage::Batch& batch) {
  engine::assert_that("a table changes behind its gate",
                      [&] { return before == nullptr || LockOrder::holds(Rank::gate); });
  if (after) after->derive(before);
  if (after) assert_invariants(*after);
  std::vector<KeyRange> dead = store_difference(before, after.get(), batch);
  for (const KeyRange& range : dead) batch.erase(range);

  const LockOrder::Place place(Rank::catalog);
  install(before, after, batch);
  if (before != nullptr && before->layout->identity() && (!after || !after->layout->identity()))
    identities_.forget(before->layout->id());
  return dead;
}

}  // namespace regiondb::region
