#include "cluster/shared_arbiter.h"

#include <algorithm>
#include <map>
#include <optional>

#include "cluster/outer_locks.h"
#include "cluster/read_check.h"
#include "cluster/shared_peers.h"
#include "region/write/gates.h"

namespace regiondb::cluster {
namespace {

using Known = SharedCatalog::Known;
using region::Arbiter;

class SharedRound final : public Arbiter::Round {
 public:
  /// `reads` is null if there are none to compare.
  SharedRound(std::shared_ptr<const Known> known, const Arbiter::Terms& terms, ReadCheck* reads,
              bool is_behind_gates, Attempt& attempt)
      : known_(std::move(known)),
        terms_(terms),
        reads_(reads),
        is_behind_gates_(is_behind_gates),
        attempt_(attempt) {}

  [[nodiscard]] std::shared_ptr<const region::Tables> tables() const override {
    if (terms_.check) terms_.check(*known_->tables);
    return known_->tables;
  }

  Storage::Snapshot lock_rows(std::span<const region::RowEdit> rows) override {
    Guards guards;
    for (const region::RowEdit& row : rows)
      guards[row.table].push_back(guard_of_row(*row.table, row.row_key));
    for (const auto& [table, keys] : guards) check_rules(*table);
    for (const TableLocks* const locks :
         reads_ != nullptr ? terms_.tables : std::vector<TableLocks*>()) {
      const TableState& table = known_->tables->at(*locks);
      reads_->add_guards_of(table, guards[&table]);
    }
    lock(std::move(guards));
    is_current_ = true;
    if (terms_.check) terms_.check(*known_->tables);
    if (reads_ != nullptr) reads_->compare({known_->tables, attempt_.snapshot()});
    return attempt_.snapshot();
  }

  [[nodiscard]] bool follows(const TableState& table, const Region& region,
                             const region::Index& index) const override {
    const JournalScope& journal = sharing_of(table).journal;
    return std::ranges::binary_search(journal.region_ids, region.id) &&
           std::ranges::count(journal.index_ids, index.id()) > 0;
  }

  void record(const TableState& table, const Region& region, const region::EntryChange& change,
              Storage::Batch& batch) const override {
    // Behind the gate, the current epoch has ended, and may have been gathered.
    const Sharing& sharing = sharing_of(table);
    put_in_journal(region, sharing.journal.id, sharing.epoch + (is_behind_gates_ ? 1 : 0), change,
                   batch);
  }

  void lock_values(const region::UniqueClaims& claims) override {
    Guards guards;
    // Any guard will do that all who take this value agree on.
    claims.for_each_value_hash([&](const TableState& table, std::uint64_t hash) {
      const Region& region = *table.regions[hash / guards_in_a_region % table.regions.size()];
      guards[&table].push_back(guard_key(region, hash));
    });
    lock(std::move(guards));
  }

  void write(Storage::Batch& batch) override {
    if (is_behind_gates_) {
      for (const TableLocks* const table : terms_.tables)
        gate_of(*table).lease().prove(attempt_, batch);
    }
    attempt_.commit(batch);
  }

  [[nodiscard]] bool has_met_closed_gate() const { return has_met_closed_gate_; }
  /// Whether its catalog has proved to be the latest, for its tables.
  [[nodiscard]] bool is_current() const { return is_current_; }

 private:
  using Guards = std::map<const TableState*, std::vector<std::string>>;

  [[nodiscard]] const Sharing& sharing_of(const TableState& table) const {
    return known_->sharing.at(table.layout->id());
  }

  static void check_rules(const TableState& table) {
    for (const region::Index& index : table.indexes) {
      if (index.state == IndexState::disabled || index.rules == index.layout->rules()) continue;
      engine::fail(ErrorCode::refused,
                   "index {} of table {} follows the rules \"{}\", and this process \"{}\"; give "
                   "all processes the same regiondb and ICU, and rebuild it",
                   index.layout->name(), table.name(), index.rules, index.layout->rules());
    }
  }

  void lock(Guards guards) {
    if (is_behind_gates_) return;
    for (auto& [table, keys] : guards) {
      std::ranges::sort(keys);
      keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
      has_met_closed_gate_ = !attempt_.lock(keys, fixed(sharing_of(*table).epoch));
      if (has_met_closed_gate_) attempt_.give_way();
    }
  }

  std::shared_ptr<const Known> known_;
  const Arbiter::Terms& terms_;
  ReadCheck* reads_;
  bool is_behind_gates_;
  Attempt& attempt_;
  bool has_met_closed_gate_ = false;
  bool is_current_ = false;
};

/// All the rounds of one commit.
class Commit {
 public:
  Commit(SharedCatalog& catalog, const Arbiter::Terms& terms,
         const std::function<void(Arbiter::Round&)>& commit)
      : catalog_(catalog), storage_(catalog.storage()), terms_(terms), commit_(commit) {
    if (terms.reader != nullptr) reads_.emplace(storage_, *terms.reader);
  }

  /// False if it is time to close the gates.
  bool try_beside_writers() {
    // All the guards of a range are seldom free at once.
    int tries = !reads_ ? 10 : reads_->is_long() ? 0 : reads_->has_ranges() ? 3 : 10;
    for (Retries retries = storage_.retries(); tries > 0; --tries) {
      region::EnteredGates inside(terms_.tables);
      const std::shared_ptr<const Known> known = catalog_.known();
      std::unique_ptr<Attempt> attempt = storage_.begin();
      SharedRound round(known, terms_, reads_ ? &*reads_ : nullptr, /*is_behind_gates=*/false,
                        *attempt);
      const Result<void> outcome = engine::guarded([&] { commit_(round); });
      if (outcome.ok()) return true;
      const bool may_be_repeated = attempt->may_be_repeated();
      attempt.reset();
      inside = {};

      if (round.has_met_closed_gate()) {
        if (!wait_for_opening(*known)) return false;
      } else if (may_be_repeated) {
        retries.after(outcome.error());
        // Closing the gates helps only against other writers.
        if (outcome.error().code != ErrorCode::conflict) ++tries;
      } else if (round.is_current() || !has_changed_since(*known)) {
        outcome.value();
      }
    }
    return false;
  }

  void run_behind_gates() {
    const std::shared_ptr<const Known> known = catalog_.known();
    if (reads_) {
      terms_.check(*known->tables);
      reads_->compare({known->tables, storage_.snapshot_from_first_read()});
    }
    storage_.transact([&](Attempt& attempt) {
      SharedRound round(known, terms_, nullptr, /*is_behind_gates=*/true, attempt);
      commit_(round);
    });
  }

 private:
  [[nodiscard]] bool has_changed_since(const Known& known) const {
    const std::shared_ptr<const Known> latest = catalog_.latest();
    return std::ranges::any_of(terms_.tables, [&](const TableLocks* table) {
      const auto marks_in = [&](const Known& version) {
        const auto found = version.sharing.find(table->id);
        return found == version.sharing.end()
                   ? std::array<std::uint64_t, 2>()
                   : std::array{found->second.revision, found->second.epoch};
      };
      return marks_in(known) != marks_in(*latest);
    });
  }

  /// False if whoever closed a gate has gone without opening it.
  bool wait_for_opening(const Known& known) {
    for (const TableLocks* const table : terms_.tables)
      catalog_.leases().wait_until_free(gate_key(table->id));
    return has_changed_since(known);
  }

  SharedCatalog& catalog_;
  SharedStorage& storage_;
  const Arbiter::Terms& terms_;
  const std::function<void(Arbiter::Round&)>& commit_;
  std::optional<ReadCheck> reads_;
};

}  // namespace

void SharedArbiter::run(Terms terms, const std::function<void(Round&)>& commit) {
  std::ranges::sort(terms.tables);
  terms.tables.erase(std::unique(terms.tables.begin(), terms.tables.end()), terms.tables.end());
  Commit work(catalog_, terms, commit);
  if (terms.are_closed) return work.run_behind_gates();
  if (work.try_beside_writers()) return;
  for (;;) {
    const region::ClosedGates gates(terms.tables);
    const Result<void> outcome = engine::guarded([&] { work.run_behind_gates(); });
    const auto is_lost = [](const TableLocks* table) { return gate_of(*table).lease().is_lost(); };
    if (outcome.ok() || outcome.error().code != ErrorCode::conflict ||
        std::ranges::none_of(terms.tables, is_lost))
      return outcome.value();
  }
}

}  // namespace regiondb::cluster
