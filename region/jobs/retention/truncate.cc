#include "region/jobs/retention/truncate.h"

#include <algorithm>
#include <mutex>

#include "region/catalog/definitions.h"
#include "region/catalog/history_keys.h"
#include "region/jobs/batches.h"
#include "region/read/lanes.h"
#include "region/read/range_walk.h"

namespace regiondb::region {
namespace {

/// Neighbouring regions, by position.
struct RegionRun {
  std::size_t first = 0;
  std::size_t count = 0;
};

const Index* global_index_of(const TableState& table) {
  const auto found =
      std::ranges::find_if(table.indexes, &index::IndexLayout::is_global, &Index::layout);
  return found == table.indexes.end() ? nullptr : &*found;
}

/// The whole regions among the places, if they can go without a look at their rows.
RegionRun truncatable_in(const TableState& table, Places places) {
  const Regions& regions = table.regions;
  if (const std::uint32_t buckets = table.layout->spec().salt_buckets; buckets > 0) {
    if (places.begin == std::string(1, '\0')) places.begin.clear();
    if (places.end.size() == 1 && static_cast<std::uint8_t>(places.end[0]) == buckets)
      places.end.clear();
  }
  std::size_t first = region_of(regions, places.begin);
  if (regions[first]->start < places.begin) ++first;
  const std::size_t end = places.end.empty() ? regions.size() : region_of(regions, places.end);
  if (end <= first || (end - first < regions.size() && global_index_of(table) != nullptr))
    return {};
  return {first, end - first};
}

/// Takes in neighbouring extents as far as they hold nothing, so that they do not pile up.
Places widened(const Storage& storage, const engine::TableLayout& table, Places places) {
  const auto take_if_empty = [&](const Places& more, std::string& bound,
                                 const std::string& further) {
    if (!RangeWalk(storage, {.fill_cache = false}, all_states_in(table, more)).valid())
      bound = further;
  };
  if (!places.begin.empty()) {
    const Places below{table.extents().below(places.begin).begin, places.begin};
    take_if_empty(below, places.begin, below.begin);
  }
  if (!places.end.empty()) {
    const Places above{places.end, table.extents().around(places.end).end};
    take_if_empty(above, places.end, above.end);
  }
  return places;
}

/// Empties the regions, and tells the feed that the rows at `announced` are gone. Hold the turn.
void truncate(const Workshop& shop, TableLocks& table, RegionRun run, const Places& announced,
              const Mandate& mandate = {}) {
  check_writable(shop.options);
  {
    const std::scoped_lock closed(table.gate);
    const std::shared_ptr<const TableState> before = shop.catalog.state_in_turn(table);
    const auto after = std::make_shared<TableState>(*before);
    if (run.count > 0) {
      empty_regions(
          shop.catalog, *after, run.first, run.count,
          widened(shop.storage, *before->layout, before->places_of(run.first, run.count)));
    } else {
      shop.catalog.clock().prepare_write();
    }
    Storage::Batch batch(shop.storage);
    shop.steps.reach(Step::switching);
    const Result<void> published = engine::guarded([&] {
      shop.alterer.publish(before.get(), after, batch, mandate,
                           FeedRecord::of_truncation(*before, announced));
    });
    // The feed can fail after the write.
    if (shop.catalog.known_tables()->find(table.id) != before.get())
      shop.writer.conflicts().add_table(table.id);
    published.value();
  }
  shop.upkeep.after_write();
  shop.steps.reach(Step::switched);
  shop.alterer.make_durable();
}

}  // namespace

void truncate_table(const Workshop& shop, TableLocks& table, const Job& job) {
  const Turns::Turn turn(table.turns, job);
  truncate(shop, table, {0, shop.catalog.state_of(table)->regions.size()}, {});
}

void truncate_region_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job) {
  const Turns::Turn turn(table.turns, job);
  const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
  if (const Index* const global = global_index_of(*state)) {
    engine::fail(ErrorCode::refused,
                 "table {} has the global index {}, so a region of it cannot be truncated; delete "
                 "the rows, or drop the index",
                 table.name(), global->layout->name());
  }
  const std::size_t position = region_of(state->regions, state->layout->encode_point(point));
  truncate(shop, table, {position, 1}, state->places_of(position));
}

void erase_range(const Workshop& shop, TableLocks& table, const Range& range, const Job& job) {
  check_writable(shop.options);
  const std::shared_ptr<const engine::TableLayout> layout = shop.catalog.state_of(table)->layout;
  std::vector<Places> all;
  for (const index::Span& span : index::spans_of({&range, 1}, layout->key_parts())) {
    std::ranges::move(places_of(*layout, span), std::back_inserter(all));
  }
  const auto run_in = [&](const Places& places) {
    const std::shared_ptr<const TableState> state = shop.catalog.state_of(table);
    const bool needs_each_row =
        !state->observers.empty() || state->layout->retention().keep_deleted;
    return needs_each_row ? RegionRun() : truncatable_in(*state, places);
  };

  KeyBatches rows(table, WriteKind::put, unsynced_commit(shop.writer), job);
  for (std::size_t i = 0; i < all.size(); ++i) {
    job.reach(share(i, all.size()));
    // Deletes alone need not wait for the turn.
    if (run_in(all[i]).count > 0) {
      const Turns::Turn turn(table.turns, job);
      const RegionRun run = run_in(all[i]);
      if (run.count > 0)
        truncate(shop, table, run,
                 shop.catalog.state_in_turn(table)->places_of(run.first, run.count));
    }
    const View view = shop.catalog.view();
    const engine::TableLayout& now = *view.tables->at(table).layout;
    rows.add_all(shop.storage, view.read(false), now, now.rows_in(all[i]));
  }
  rows.flush();
  shop.alterer.make_durable();
}

void repeat_truncation(const Workshop& shop, TableLocks& table, const TableChange& change,
                       const Job& job, const Mandate& mandate) {
  const Turns::Turn turn(table.turns, job);
  const View view = shop.catalog.view();
  const TableState& state = view.tables->at(table);
  const engine::TableLayout& layout = *state.layout;
  const auto place_of = [&](const Key& point) {
    return point.empty() ? "" : layout.encode_point(point);
  };
  const Places places{place_of(change.start), place_of(change.end)};
  if (places.empty())
    engine::fail(ErrorCode::invalid_argument, "its truncation ends before it starts");

  const RegionRun run = truncatable_in(state, places);
  std::vector<Places> rest = {places};
  if (run.count > 0) {
    const Places whole = state.places_of(run.first, run.count);
    rest.clear();
    if (!whole.begin.empty()) rest.push_back({places.begin, whole.begin});
    if (!whole.end.empty()) rest.push_back({whole.end, places.end});
  }
  KeyBatches rows(table, WriteKind::discard, unsynced_commit(shop.writer), job);
  for (const Places& part : rest) {
    rows.add_all(shop.storage, view.read(false), layout, layout.rows_in(part));
    rows.add_all(shop.storage, view.read(false), layout, heads_in(layout, part));
  }
  rows.flush();
  truncate(shop, table, run, places, mandate);
}

}  // namespace regiondb::region
