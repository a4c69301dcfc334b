#include "region/jobs/rewrite/rewrite.h"

#include <algorithm>
#include <chrono>

#include "index/prefixes.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::region {
namespace {

using namespace std::chrono_literals;

/// Writers wait while the switch replays this much, and behind one batch of the replay.
constexpr std::uint64_t few_changes_bytes = std::uint64_t{16} << 10;
constexpr std::size_t replay_batch_bytes = std::size_t{32} << 10;
constexpr std::chrono::microseconds longest_throttle = 1s;

}  // namespace

KeyRange entries_in(const Region& region, std::uint64_t index_id) {
  return KeyRange::of_prefix(Family::local_index, index::index_prefix(index_id, region.prefix));
}

std::vector<Index> indexes_held_by(const TableState& table, const Regions& regions) {
  std::vector<Index> held;
  for (const Index& index : table.indexes) {
    const auto lists_it = [&](const auto& region) { return region->find(index.id()) != nullptr; };
    if (std::ranges::any_of(regions, lists_it)) held.push_back(index);
  }
  return held;
}

Rewrite::Rewrite(const Workshop& shop, TableLocks& locks, Scope scope, const Job& job)
    : shop_(shop), locks_(locks), scope_(std::move(scope)), job_(job) {}

Rewrite::~Rewrite() {
  locks_.throttle = 0us;
  if (switched_) return;
  if (locks_.listener != nullptr) {
    const std::scoped_lock closed(locks_.gate);
    locks_.listener = nullptr;
  }
  if (!writes_entries()) return;
  // If this fails, the next open does it.
  std::ignore = engine::guarded([&] {
    shop_.catalog.abandon(locks_.id, scope_.filling);
    shop_.upkeep.after_erasure(scope_.filling);
  });
}

void Rewrite::begin() {
  engine::assert_that("a rewrite has its table's turn",
                      [&] { return LockOrder::holds(Rank::turn); });
  if (writes_entries()) shop_.catalog.intend(locks_, scope_.filling);
  reach(Step::intended);

  std::vector<std::uint64_t> index_ids;
  index_ids.reserve(scope_.indexes.size());
  for (const Index& index : scope_.indexes) index_ids.push_back(index.id());
  {
    const std::scoped_lock closed(locks_.gate);
    view_ = shop_.catalog.view();
    locks_.turns.confirm();
    check_indexes(table());
    std::vector<Places> places;
    for (const std::size_t position : scope_.sources) {
      captured_row_bytes_[position] = table().regions[position]->bytes();
      places.push_back(table().places_of(position));
    }
    capture_ =
        std::make_unique<Capture>(shop_.storage, shop_.options.capture_bytes, std::move(places),
                                  index_ids, scope_.new_regions ? scope_.targets : Regions());
    if (shop_.peers == nullptr) {
      locks_.listener = capture_.get();
    } else {
      journal_ = shop_.peers->start_journal(table(), scope_.sources, std::move(index_ids));
      // A cluster's snapshots last minutes. What changes from now on is replayed anyway.
      view_.snapshot.reset();
    }
  }
  reach(Step::captured);
}

std::uint64_t Rewrite::captured_row_bytes(std::size_t first, std::size_t count) const {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += captured_row_bytes_.at(first + i);
  return sum;
}

void Rewrite::reach(Step step) const {
  if (writes_entries()) shop_.steps.reach(step);
}

void Rewrite::check() const {
  job_.check();
  check_indexes(*shop_.catalog.state_of(locks_));
}

void Rewrite::check_indexes(const TableState& table) const {
  for (const Index& index : scope_.indexes) {
    const Index* const now = table.find_index(index.id());
    if (now == nullptr || now->state == IndexState::disabled) throw IndexGone(index.layout->name());
  }
}

std::size_t Rewrite::target_of(const index::IndexLayout& index, std::string_view key) {
  if (scope_.targets.size() < 2) return 0;
  std::string_view place = index.primary_key_of(key, primary_key_);
  if (index.table().spec().salt_buckets > 0) {
    index.table().make_row_key(place, row_key_);
    place = index.table().place_of(row_key_);
  }
  return region_of(scope_.targets, place);
}

const std::string& Rewrite::place(const index::IndexLayout& index, std::size_t target,
                                  std::string_view key) {
  std::string_view region_prefix;
  if (!index.is_global()) {
    const Region& region = *scope_.targets[target];
    region_prefix = region.prefix;
    const auto& filter = region.find(index.id())->filter;
    if (filter) {
      index.for_each_filter_hash(key, [&](std::uint64_t hash) {
        add_waiting_value();
        waiting_value_ = {filter.get(), hash};
        filter->prefetch(hash);
      });
    }
  }
  make_stored_key(index, region_prefix, key, stored_key_);
  return stored_key_;
}

void Rewrite::add_waiting_value() {
  // Writers see the targets' filters only after the switch.
  const auto [filter, hash] = std::exchange(waiting_value_, {});
  if (filter != nullptr) filter->add_alone(hash);
}

std::vector<std::uint64_t> Rewrite::ingest(std::span<engine::SortedRun> runs) {
  return hand_over([&](std::size_t target) { return std::move(runs[target]); });
}

std::vector<std::uint64_t> Rewrite::ingest(engine::Sorter& entries, const Job& job) {
  std::optional<engine::Record> entry = entries.next();
  std::uint64_t taken = 0;
  return hand_over([&](std::size_t target) {
    const KeyRange& range = scope_.filling[target];
    engine::SortedRun run(shop_.storage, range.family);
    for (; entry && range.contains(entry->key); entry = entries.next()) {
      run.add(entry->key, entry->value);
      if (++taken % Job::stride == 0) job.reach(share(taken, entries.size()));
    }
    return run;
  });
}

std::vector<std::uint64_t> Rewrite::hand_over(
    const std::function<engine::SortedRun(std::size_t)>& run_of) {
  view_ = {};
  reach(Step::built);
  engine::Handover handover(
      shop_.storage, [this] { check(); },
      [this](Storage::Batch& batch) { locks_.turns.write(shop_.storage, batch); });
  std::vector<std::uint64_t> bytes(scope_.targets.size());
  for (std::size_t target = 0; target < bytes.size(); ++target) {
    check();
    bytes[target] = handover.add(run_of(target));
  }
  handover.finish();
  reach(Step::ingested);
  return bytes;
}

void Rewrite::replay(const EntryChange& change, Storage::Batch& batch) {
  const index::IndexLayout& index =
      *std::ranges::find(scope_.indexes, change.index_id, &Index::id)->layout;
  const std::size_t target = target_of(index, change.key);
  if (scope_.targets[target]->find(index.id()) == nullptr) return;
  const std::string& key = place(index, target, change.key);
  if (!writes_entries()) return;
  if (change.value) {
    batch.put(family_of(index), key, *change.value);
  } else {
    batch.erase(family_of(index), key);
  }
}

void Rewrite::replay_backlog() {
  Storage::Batch batch(shop_.storage);
  const auto write = [&] {
    check();
    locks_.turns.write(shop_.storage, batch);
    batch.clear();
  };
  for (Capture::Backlog backlog = capture_->take(); const auto change = backlog.next();) {
    replay(*change, batch);
    if (batch.bytes() >= replay_batch_bytes) write();
  }
  write();
}

std::uint64_t Rewrite::backlog_bytes() {
  if (journal_) journal_->gather(*capture_, /*is_gate_closed=*/false);
  return capture_->backlog_bytes();
}

void Rewrite::catch_up() {
  for (std::uint64_t behind = backlog_bytes(); behind > few_changes_bytes;) {
    replay_backlog();
    const std::uint64_t before = std::exchange(behind, backlog_bytes());
    const bool outrun = behind > before * 3 / 4;
    if (!outrun) continue;
    // Other processes cannot be slowed, so they wait for the rest at the switch.
    if (journal_) return replay_backlog();
    if (locks_.throttle.load() == longest_throttle) {
      // No pause between batches holds back enough writers of large enough ones.
      const std::scoped_lock closed(locks_.gate);
      return replay_backlog();
    }
    locks_.throttle = std::clamp(2 * locks_.throttle.load(), 50us, longest_throttle);
  }
}

void Rewrite::finish(const std::function<void(TableState&)>& edit) {
  view_ = {};
  catch_up();
  reach(Step::caught_up);
  job_.check();
  shop_.alterer.alter(locks_, [&](TableState& table, Storage::Batch& batch) {
    check_indexes(table);
    if (journal_) {
      journal_->gather(*capture_, /*is_gate_closed=*/true);
      replay_backlog();
      journal_->end();
    }
    for (Capture::Backlog backlog = capture_->take(); const auto change = backlog.next();) {
      replay(*change, batch);
    }
    add_waiting_value();
    if (writes_entries()) batch.erase(Family::catalog, intent_key(locks_.id));
    locks_.listener = nullptr;
    edit(table);
    reach(Step::switching);
  });
  switched_ = true;
  locks_.throttle = 0us;
  shop_.upkeep.after_write();
  reach(Step::switched);
}

}  // namespace regiondb::region
