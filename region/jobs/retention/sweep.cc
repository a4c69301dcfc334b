#include "region/jobs/retention/sweep.h"

#include <algorithm>
#include <mutex>

#include "index/prefixes.h"
#include "region/catalog/history_keys.h"
#include "region/jobs/rounds.h"
#include "region/read/range_walk.h"

namespace regiondb::region {
namespace {

bool has_expiry_index(const TableState& table) {
  return table.expiry_index() != nullptr && table.expiry_index()->state == IndexState::active;
}

void find_among_rows(const Storage& storage, const View& view, const TableState& table,
                     KeyBatches& expired, const Job& job) {
  RangeWalk row(storage, view.read(false), table.all_rows());
  for (std::uint64_t read = 0; row.valid(); row.step(), ++read) {
    if (read % Job::stride == 0) job.check();
    const std::string_view primary_key = table.layout->primary_key_of(row.key());
    if (table.layout->deadline_of(primary_key, row.value()) <= view.time) expired.add(primary_key);
  }
}

/// Starts at the entries with the deadline `from`, and so past those that earlier sweeps deleted.
/// Returns the first deadline that is yet to come.
Timestamp find_in_region(RangeWalk& entry, const TableState& table, const Region& region,
                         Timestamp from, Timestamp now, KeyBatches& expired) {
  const index::IndexLayout& index = *table.expiry_index()->layout;
  const std::chrono::seconds ttl = table.layout->expiry().ttl();
  const std::string prefix = index_prefix(index, region.prefix);
  KeyRange range = KeyRange::of_prefix(Family::local_index, prefix);
  if (from != Timestamp::min()) put_key_part(range.begin, from - ttl, index.parts().front());

  std::string buffer;
  for (entry.seek({std::move(range)}); entry.valid(); entry.step()) {
    const std::string_view key = entry.key().substr(prefix.size());
    const Timestamp deadline = index.decode_head(key, 1).front().as<Timestamp>() + ttl;
    if (deadline > now) return deadline;
    expired.add(index.primary_key_of(key, buffer));
  }
  return engine::never;
}

/// Takes over the first deadlines of the regions that are due, by id. Writers that the next
/// snapshot misses note theirs anew.
std::map<std::uint64_t, Timestamp> claim_deadlines(const TableState& table, Timestamp now,
                                                   bool thorough) {
  std::map<std::uint64_t, Timestamp> due;
  for (const auto& region : table.regions) {
    std::atomic<Timestamp>& first = region->load->first_deadline;
    if (thorough) first = Timestamp::min();
    if (first.load() <= now) due[region->id] = first.exchange(engine::never);
  }
  return due;
}

}  // namespace

void sweep_rows(const Workshop& shop, TableLocks& table, bool thorough, const Commit& commit,
                const Job& job) {
  const std::shared_ptr<const TableState> seen = shop.catalog.state_of(table);
  if (!seen->layout->expiry().is_on() || (!thorough && !has_expiry_index(*seen))) return;
  const auto due = claim_deadlines(*seen, shop.catalog.clock().now(), thorough);
  if (due.empty()) return;
  const auto look_again = [&] {
    for (const auto& region : seen->regions) region->load->note_deadline(Timestamp::min());
  };

  try {
    const View view = shop.catalog.view();
    const TableState& state = view.tables->at(table);
    KeyBatches expired(table, WriteKind::sweep, commit, job);
    if (!has_expiry_index(state)) {
      look_again();
      find_among_rows(shop.storage, view, state, expired, job);
      return expired.flush();
    }
    RangeWalk entry(shop.storage, view.read(false));
    for (std::size_t position = 0; position < state.regions.size(); ++position) {
      job.reach(share(position, state.regions.size()));
      const Region& region = *state.regions[position];
      const auto claimed = due.find(region.id);
      // One that a split or merge has just made may also be left to the next sweep.
      if (claimed == due.end() && !thorough) continue;
      const Timestamp from = claimed != due.end() ? claimed->second : Timestamp::min();
      region.load->note_deadline(find_in_region(entry, state, region, from, view.time, expired));
    }
    expired.flush();
  } catch (...) {
    look_again();
    throw;
  }
}

void trim_history(const Workshop& shop, TableLocks& table, const Commit& commit, const Job& job) {
  const View view = shop.catalog.view();
  const engine::TableLayout& layout = *view.tables->at(table).layout;
  KeyBatches rows(table, WriteKind::trim, commit, job);
  rows.add_all(shop.storage, view.read(false), layout, heads_in(layout, {}));
  rows.flush();
}

Commit trimming_commit(const Workshop& shop, TableLocks& table) {
  std::optional<Timestamp> time;
  if (!may_sweep(shop, *shop.catalog.state_of(table))) time = table.leaders_time;
  return [&shop, time](std::span<const Write> writes) {
    shop.writer.write(writes, {.sync = false}, {}, time);
  };
}

bool may_sweep(const Workshop& shop, const TableState& table) {
  return !table.layout->spec().change_feed || shop.feed.state().role == Role::leader;
}

/// The states of deleted rows are in no index. One pass in each TTL meets each row about once.
bool Sweeper::is_due_for_trimming(const TableState& table) {
  if (!table.layout->retention().keep_deleted) return false;
  const std::chrono::seconds length =
      std::max<std::chrono::seconds>(table.layout->expiry().ttl(), std::chrono::minutes(1));
  const std::int64_t period = shop_.catalog.clock().now().time_since_epoch() / length;
  return std::exchange(trimmed_in_.try_emplace(table.layout->id(), period).first->second, period) !=
         period;
}

void Sweeper::pass(const Job& job) {
  const std::shared_ptr<const Tables> tables = shop_.catalog.known_tables();
  std::erase_if(trimmed_in_,
                [&](const auto& known) { return tables->find(known.first) == nullptr; });
  if (!tables->any_expires() || shop_.options.read_only) return;
  tend_tables(shop_.catalog, job, [&](const TableState& table) {
    if (!table.layout->expiry().is_on()) return false;
    const std::scoped_lock alone(table.locks->sweeping);
    if (may_sweep(shop_, table))
      sweep_rows(shop_, *table.locks, /*thorough=*/false, unsynced_commit(shop_.writer), job);
    if (is_due_for_trimming(table))
      trim_history(shop_, *table.locks, trimming_commit(shop_, *table.locks), job);
    return false;
  });
}

}  // namespace regiondb::region
