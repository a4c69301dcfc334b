#pragma once

// Readers hide what has expired, so a sweep only frees space. It deletes rows as any writer does,
// and finds them in the expiry index, in just those regions whose first deadline has come.

#include <map>

#include "region/jobs/batches.h"

namespace regiondb::region {

// Hold the table's `sweeping` mutex for these two.

/// With `thorough` it looks in every region, and reads the rows if the expiry index is not ready.
void sweep_rows(const Workshop& shop, TableLocks& table, bool thorough, const Commit& commit,
                const Job& job);
/// Erases the earlier states that are no longer kept. It visits every row that has any.
void trim_history(const Workshop& shop, TableLocks& table, const Commit& commit, const Job& job);

/// For `trim_history`. A follower that lags may yet hear that a TTL was raised in time, so it goes
/// by its leader's time.
Commit trimming_commit(const Workshop& shop, TableLocks& table);

/// A follower's rows go when its leader's do, and a backup may yet become one.
bool may_sweep(const Workshop& shop, const TableState& table);

/// The background's passes over all tables. One thread may use it.
class Sweeper {
 public:
  explicit Sweeper(const Workshop& shop) : shop_(shop) {}
  void pass(const Job& job);

 private:
  bool is_due_for_trimming(const TableState& table);

  const Workshop& shop_;
  /// By table id, the period in which its history was last trimmed, or it was first seen.
  std::map<std::uint64_t, std::int64_t> trimmed_in_;
};

}  // namespace regiondb::region
