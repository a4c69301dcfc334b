#include "region/jobs/rewrite/build.h"

#include <algorithm>
#include <numeric>

#include "engine/sort/sorter.h"
#include "index/prefixes.h"
#include "region/catalog/definitions.h"
#include "region/jobs/rewrite/filters.h"
#include "region/jobs/rewrite/group.h"
#include "region/jobs/rewrite/rewrite.h"
#include "region/read/range_walk.h"
#include "region/write/unique.h"

namespace regiondb::region {
namespace {

/// The positions of the regions that lack an index. A global one is filled for all at once.
std::vector<std::size_t> unfilled_regions(const TableState& table, const Index& index) {
  std::vector<std::size_t> unfilled;
  for (std::size_t position = 0; position < table.regions.size(); ++position) {
    if (!index.is_kept_in(*table.regions[position])) unfilled.push_back(position);
  }
  return unfilled;
}

KeyRange range_to_fill(const index::IndexLayout& index, const Region& region) {
  return KeyRange::of_prefix(family_of(index), index_prefix(index, region.prefix));
}

class Build {
 public:
  Build(const Workshop& shop, TableLocks& locks, const Index& index, const JobOptions& options)
      : shop_(shop),
        locks_(locks),
        id_(index.id()),
        is_for_expiry_(index.layout->is_for_expiry()),
        event_{Event::Kind::build, locks.name(), index.layout->name()},
        options_{options.stop, [&options, activity = index.activity](double done) {
                   activity->build_progress = done;
                   if (options.progress) options.progress(done);
                 }} {}

  /// On failure, calls `give_up` with the index, if it is still there to be built. After a close it
  /// stays BUILDING, for the next open.
  Result<void> run(const std::function<void(TableState&, Index&, const Error&)>& give_up) {
    const Clock::time_point start = Clock::now();
    Result<void> outcome = engine::guarded([&] { build(Job(options_)); });
    // On a cluster, one that pauses loses its turn, and another process may finish the build.
    while (!outcome.ok() && outcome.error().code == ErrorCode::conflict)
      outcome = engine::guarded([&] { build(Job(options_)); });
    if (!outcome.ok() && shop_.peers != nullptr && is_built()) outcome = {};
    if (!outcome.ok()) event_.error = outcome.error();
    if (!outcome.ok() && !shop_.closing.stop_requested()) {
      // If this fails too, the index stays BUILDING, and the next open tries again.
      std::ignore = engine::guarded([&] {
        shop_.alterer.define(locks_, [&](TableState& table) {
          give_up(table, *table.find_index(being_built(table).id()), outcome.error());
        });
      });
    }
    event_.duration = Clock::now() - start;
    if (!is_for_expiry_) shop_.announce(event_);
    return outcome;
  }

 private:
  [[nodiscard]] bool is_built() const {
    const std::shared_ptr<const Tables> tables = shop_.catalog.known_tables();
    const TableState* const table = tables->find(locks_.id);
    const Index* const index = table != nullptr ? table->find_index(id_) : nullptr;
    return index != nullptr && index->complete && index->state != IndexState::building;
  }

  [[nodiscard]] const Index& being_built(const TableState& table) const {
    const Index* const index = table.find_index(id_);
    if (index == nullptr || index->state != IndexState::building) throw IndexGone(event_.index);
    return *index;
  }

  void build(const Job& job) {
    while (fill_next_part(job.part(0, 0.95))) {
    }
    shop_.steps.reach(Step::filled);
    check_unique(job);
    shop_.alterer.define(
        locks_, [&](TableState& table) { finish_building(table, being_built(table).id()); });
  }

  /// False once the index is complete.
  bool fill_next_part(const Job& job) {
    const Turns::Turn turn(locks_.turns, job);
    const std::shared_ptr<const TableState> table = shop_.catalog.state_of(locks_);
    const Index& index = being_built(*table);
    if (index.complete) return false;
    std::vector<std::size_t> positions = unfilled_regions(*table, index);
    const std::size_t regions = table->regions.size();
    const std::size_t filled = regions - positions.size();
    if (!index.layout->is_global()) {
      // As many turns as a small table has regions, so that a crash loses little.
      const std::size_t most = (regions + most_grouped_regions - 1) / most_grouped_regions;
      positions.resize(std::min(most, group_size(*table, positions)));
    }
    fill(*table, positions,
         job.part(share(filled, regions), share(filled + positions.size(), regions)));
    return true;
  }

  void fill(const TableState& table, const std::vector<std::size_t>& positions, const Job& job) {
    const Index& index = being_built(table);
    const bool is_global = index.layout->is_global();
    Rewrite::Scope scope{.sources = positions, .indexes = {index}};
    std::vector<std::shared_ptr<Region>> targets(is_global ? 1 : positions.size());
    for (std::size_t i = 0; i < targets.size(); ++i) {
      targets[i] = std::make_shared<Region>(*table.regions[positions[i]]);
      targets[i]->indexes = {{id_}};
      scope.targets.push_back(targets[i]);
      scope.filling.push_back(range_to_fill(*index.layout, *targets[i]));
    }
    Rewrite rewrite(shop_, locks_, std::move(scope), job);
    rewrite.begin();

    std::vector<engine::SortedRun> runs;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Job part = job.part(share(i, targets.size()), share(i + 1, targets.size()));
      engine::Sorter sorted =
          sort_entries(rewrite, positions[i], is_global ? positions.size() : 1, part.part(0, 0.6));
      if (!is_global && !index.layout->is_for_expiry() && wants_filters(table.regions.size())) {
        targets[i]->indexes.front().filter =
            index::RegionFilter::make(shop_.filter_memory, id_, sorted.size());
      }
      runs.push_back(write_run(rewrite, i, sorted, part.part(0.6, 1)));
    }
    const std::vector<std::uint64_t> bytes = rewrite.ingest(runs);
    event_.bytes_written += std::reduce(bytes.begin(), bytes.end());

    rewrite.finish([&](TableState& state) {
      if (is_global) {
        state.find_index(id_)->complete = true;
        return;
      }
      for (std::size_t i = 0; i < targets.size(); ++i) {
        auto& held = state.edit_region(positions[i]).indexes;
        held.insert(std::ranges::lower_bound(held, id_, {}, &Region::LocalIndex::id),
                    targets[i]->indexes.front());
      }
    });
    job.reach(1);
  }

  engine::SortedRun write_run(Rewrite& rewrite, std::size_t target, engine::Sorter& sorted,
                              const Job& job) {
    const Index& index = being_built(rewrite.table());
    const index::IndexLayout& layout = *index.layout;
    engine::SortedRun run(shop_.storage, family_of(layout));
    const std::size_t salt_bytes = layout.spec().salt_buckets > 0 ? 1 : 0;
    std::uint64_t bytes = 0;
    for (std::uint64_t written = 1; const auto entry = sorted.next(); ++written) {
      const std::string& key = rewrite.place(layout, target, entry->key.substr(salt_bytes));
      run.add(key, entry->value);
      bytes += key.size() + entry->value.size();
      if (written % Job::stride != 0) continue;
      rewrite.check();
      job.reach(share(written, sorted.size()));
    }
    index.activity->bytes_written += bytes;
    // So that the runs of a group do not each hold a descriptor.
    if (run.has_files()) run.cut();
    return run;
  }

  /// The entries of the captured rows of `count` regions, each behind its salt if it has one.
  engine::Sorter sort_entries(const Rewrite& rewrite, std::size_t first, std::size_t count,
                              const Job& job) {
    const TableState& table = rewrite.table();
    const index::IndexLayout& layout = *being_built(table).layout;
    engine::Sorter sorter(shop_.storage, shop_.options.sort_bytes);
    std::vector<Value> values(table.layout->columns()->size());
    index::Entries entries;
    std::uint64_t bytes = 0;
    RangeWalk row(shop_.storage, rewrite.view().read(false), table.rows_of(first, count));
    const std::uint64_t total_bytes = rewrite.captured_row_bytes(first, count);
    for (std::uint64_t read = 1; row.valid(); row.step(), ++read) {
      const std::string_view primary_key = table.layout->primary_key_of(row.key());
      table.layout->unpack(primary_key, row.value(), values);
      layout.compute(values, table.layout->time_of(row.value()), primary_key, entries);
      for (const index::Entry& entry : entries.all()) {
        if (layout.spec().salt_buckets > 0) {
          sorter.add(layout.salt(entry.key) + entry.key, entry.value);
        } else {
          sorter.add(entry.key, entry.value);
        }
      }
      bytes += row.key().size() + row.value().size();
      if (read % Job::stride != 0) continue;
      rewrite.check();
      job.reach(share(bytes, total_bytes));
    }
    return sorter;
  }

  void check_unique(const Job& job) {
    if (!being_built(*shop_.catalog.state_of(locks_)).layout->spec().unique) return;
    // A cluster's snapshot may not last. An old duplicate shows without one, if no entries move.
    std::optional<Turns::Turn> turn;
    if (shop_.peers != nullptr) turn.emplace(locks_.turns, job);
    View then = shop_.catalog.view();
    if (turn) then.snapshot.reset();
    const TableState& table = then.tables->at(locks_);
    const Index& index = being_built(table);
    for_each_duplicate(shop_.storage, then, table, index, index::Span{}, job,
                       [&](const Duplicate& old) { fail_if_still_there(old, job); });
    if (turn) locks_.turns.confirm();
  }

  /// A writer may have removed one of the two rows since.
  void fail_if_still_there(const Duplicate& old, const Job& job) {
    const View now = shop_.catalog.view();
    const TableState& table = now.tables->at(locks_);
    const Index& index = being_built(table);
    for_each_duplicate(shop_.storage, now, table, index, old.span(), job,
                       [](const Duplicate& duplicate) { throw Exception(duplicate.error()); });
  }

  const Workshop& shop_;
  TableLocks& locks_;
  std::uint64_t id_;
  bool is_for_expiry_;
  Event event_;
  JobOptions options_;
};

void disable_with_reason(TableState& table, Index& index, const Error& error) {
  disable_index(table, index.id(), error.message);
}

/// Null if another thread or process has taken the build on.
std::shared_ptr<const void> claim(const Workshop& shop, const Index& index) {
  if (index.activity->claimed.exchange(true)) return nullptr;
  if (shop.peers == nullptr) return index.activity;
  // A build that stops here goes on wherever it is next claimed.
  auto lease = engine::guarded([&] { return shop.peers->claim_build(index.id()); });
  if (!lease.ok() || !lease.value()) {
    index.activity->claimed = false;
    return std::move(lease).value();
  }
  return {index.activity.get(), [held = lease.value(), activity = index.activity](const void*) {
            activity->claimed = false;
          }};
}

/// `add` puts a BUILDING index into the table.
void start_build(const Workshop& shop, TableLocks& table, const BuildOptions& options,
                 const std::function<Index&(TableState&)>& add,
                 const std::function<void(TableState&, Index&, const Error&)>& give_up) {
  Index added;
  std::shared_ptr<const void> claimed;
  shop.alterer.define(table, [&](TableState& state) {
    added = add(state);
    if (!options.async) claimed = claim(shop, added);
  });
  if (!options.async) Build(shop, table, added, options.job).run(give_up).value();
}

}  // namespace

void create_index(const Workshop& shop, TableLocks& table, const IndexSpec& spec,
                  const BuildOptions& options) {
  start_build(
      shop, table, options,
      [&](TableState& state) -> Index& { return add_index(state, shop.catalog.new_id(), spec); },
      [](TableState& state, Index& index, const Error& /*error*/) {
        drop_index(state, index.id());
      });
}

void rebuild_index(const Workshop& shop, TableLocks& table, std::string_view name,
                   const BuildOptions& options) {
  start_build(
      shop, table, options,
      [&](TableState& state) -> Index& {
        return renew_index(state, state.index_named(name).id(), shop.catalog.new_id(),
                           /*keep_inactive=*/false);
      },
      disable_with_reason);
}

bool refresh_index(const Workshop& shop, TableLocks& table, std::uint64_t id,
                   const JobOptions& options) {
  const auto renew = [&](TableState& state) -> Index& {
    const Index* const index = state.find_index(id);
    if (index == nullptr || index->state == IndexState::disabled || state.is_predecessor(*index)) {
      throw IndexGone(std::to_string(id));
    }
    return renew_index(state, id, shop.catalog.new_id(), /*keep_inactive=*/true);
  };
  const auto give_up = [](TableState& state, Index& index, const Error& error) {
    if (error.code != ErrorCode::cancelled) return disable_with_reason(state, index, error);
    // Nobody asked to be rid of the index, so the background takes the build on.
    index.activity->claimed = false;
  };
  const Result<void> built =
      engine::guarded([&] { start_build(shop, table, {.job = options}, renew, give_up); });
  if (built.ok()) return true;
  // Only the job's own stop, or the loss of the index or its table, cancels a build.
  const bool is_gone = built.error().code == ErrorCode::cancelled
                           ? !options.stop.stop_requested()
                           : shop.catalog.tables()->find(table.id) == nullptr;
  if (!is_gone) built.value();
  return false;
}

void purge_interrupted_builds(const Workshop& shop) {
  for (const auto tables = shop.catalog.tables(); const auto& [id, table] : tables->by_id()) {
    for (const Index& index : table->indexes) {
      if (index.state != IndexState::building || index.complete) continue;
      // Regions may have been split and merged since, so any of them may have been in the group.
      std::vector<KeyRange> ranges;
      for (const std::size_t position : unfilled_regions(*table, index)) {
        ranges.push_back(range_to_fill(*index.layout, *table->regions[position]));
        if (index.layout->is_global()) break;
      }
      shop.storage.purge(ranges);
    }
  }
}

void build_waiting_indexes(const Workshop& shop, const Job& job) {
  std::vector<std::pair<std::shared_ptr<TableLocks>, Index>> waiting;
  for (const auto tables = shop.catalog.known_tables(); const auto& [id, table] : tables->by_id()) {
    for (const Index& index : table->indexes) {
      if (index.state == IndexState::building) waiting.emplace_back(table->locks, index);
    }
  }
  const JobOptions options{job.stop()};
  for (const auto& [locks, index] : waiting) {
    job.check();
    // Its outcome is in the index's state.
    if (const auto claimed = claim(shop, index))
      std::ignore = Build(shop, *locks, index, options).run(disable_with_reason);
  }
}

}  // namespace regiondb::region
