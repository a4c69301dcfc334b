#include "region/jobs/background/range_filters.h"

#include <chrono>
#include <utility>

#include "engine/storage/iterator.h"
#include "region/jobs/rounds.h"

namespace regiondb::region {
namespace {

using index::RangeFilter;

constexpr std::chrono::minutes rest_after_refusal{1};

/// Makes one index's next range filter.
class RangeFilterBuild {
 public:
  RangeFilterBuild(const Workshop& shop, TableLocks& locks, std::uint64_t index_id, const Job& job)
      : shop_(shop), locks_(locks), index_id_(index_id), job_(job) {}

  /// False if there is no room.
  bool run() {
    RangeFilter::Sample sample;
    for_each_entry(shop_.catalog.view(),
                   [&](std::string_view key, std::size_t /*region*/) { sample.add(key); });
    const View view = begin(std::move(sample));
    if (!filter_) return false;
    const Result<void> filled = engine::guarded([&] {
      for_each_entry(view,
                     [&](std::string_view key, std::size_t region) { filter_->add(key, region); });
    });
    edit([&](Index& index) {
      // Otherwise the entries have been replaced meanwhile.
      const bool is_ours = std::exchange(index.next_range_filter, nullptr) == filter_;
      if (is_ours && filled.ok()) index.range_filter = filter_;
    });
    filled.value();
    return true;
  }

  void drop() {
    edit([](Index& index) { index.range_filter.reset(); });
  }

 private:
  /// Each entry from now on is in the view or is added by its writer. The view's regions are the
  /// filter's cells.
  View begin(RangeFilter::Sample sample) {
    const Turns::Turn turn(locks_.turns, job_);
    const std::shared_ptr<const TableState> table = shop_.catalog.state_of(locks_);
    std::vector<std::string> starts;
    starts.reserve(table->regions.size());
    for (const auto& region : table->regions) starts.push_back(region->start);
    filter_ = RangeFilter::make(shop_.filter_memory, std::move(sample), std::move(starts));
    edit([&](Index& index) {
      if (index.complete) index.next_range_filter = filter_;
    });
    return shop_.catalog.view();
  }

  void edit(const std::function<void(Index&)>& change) {
    shop_.alterer.alter(locks_, [&](TableState& table, Storage::Batch& /*batch*/) {
      if (Index* const index = table.find_index(index_id_)) change(*index);
    });
  }

  void for_each_entry(const View& view, const auto& visit) const {
    const TableState& table = view.tables->at(locks_);
    const Index* const index = table.find_index(index_id_);
    if (index == nullptr || !index->complete) return;
    const std::vector<KeyRange> ranges = table.entries_of(*index);
    for (std::size_t region = 0; region < ranges.size(); ++region) {
      engine::Iterator entry(shop_.storage, view.read(false), ranges[region]);
      for (std::uint64_t read = 0; entry.valid(); entry.step(), ++read) {
        if (read % Job::stride == 0) job_.check();
        visit(entry.key().substr(ranges[region].begin.size()), region);
      }
    }
  }

  const Workshop& shop_;
  TableLocks& locks_;
  std::uint64_t index_id_;
  const Job& job_;
  std::shared_ptr<RangeFilter> filter_;
};

bool has_room_for(const Workshop& shop, const TableState& table, const Index& index) {
  std::uint64_t entries = 0;
  for (const KeyRange& range : table.entries_of(index))
    entries += shop.storage.estimate_keys(range);
  return shop.filter_memory.can_reserve(RangeFilter::bytes_for(entries));
}

/// Returns whether the table should be looked at again.
bool refresh_range_filter(const Workshop& shop, const TableState& table, const Index& index,
                          const Job& job) {
  const auto& old = index.range_filter;
  if (old && !old->is_stale() && table.regions.size() < 2 * old->cell_starts().size()) return false;
  IndexActivity& activity = *index.activity;
  const Clock::time_point refused = activity.range_filter_refused;
  const bool rests = refused != Clock::time_point() && Clock::now() < refused + rest_after_refusal;
  const bool is_wanted = activity.wants_range_filter && !rests && index.state == IndexState::active;

  RangeFilterBuild build(shop, *table.locks, index.id(), job);
  if (is_wanted && has_room_for(shop, table, index) && build.run()) {
    activity.wants_range_filter = false;
    return false;
  }
  if (old) build.drop();
  if (!old && is_wanted) activity.range_filter_refused = Clock::now();
  // The old one's memory may do for a new one.
  return old && is_wanted;
}

}  // namespace

void refresh_range_filters(const Workshop& shop, const Job& job) {
  tend_tables(shop.catalog, job, [&](const TableState& table) {
    bool again = false;
    for (const Index& index : table.indexes) again |= refresh_range_filter(shop, table, index, job);
    return again;
  });
}

}  // namespace regiondb::region
