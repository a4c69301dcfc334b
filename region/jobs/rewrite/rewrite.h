#pragma once

// The one online rewrite behind splits, merges, index builds and new filters.
//
// The halves of a split are interleaved by indexed value, so no range delete removes one of them,
// and moving entries one by one would stop writers and leave tombstones. Instead:
//
//  1. Intend:       record the prefixes that are about to be filled.
//  2. Capture:      with the gate closed, take a snapshot and have writers record later changes.
//  3. Build beside: write the snapshot's entries as sorted runs under those prefixes; hand them
//  over.
//  4. Catch up:     replay the recorded changes until few are left.
//  5. Switch:       with the gate closed, write in ONE batch the last changes, the new catalog
//                   records, and a range delete for each old region.
//
// Nothing refers to the new prefixes before the switch. A rewrite that fails erases them, and after
// a crash the next open does.

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/sort/sorter.h"
#include "engine/storage/handover.h"
#include "region/jobs/rewrite/capture.h"
#include "region/jobs/workshop.h"

namespace regiondb::region {

/// An index of the rewrite has been dropped, disabled or rebuilt.
class IndexGone : public Exception {
 public:
  explicit IndexGone(const std::string& name)
      : Exception({ErrorCode::cancelled, "index " + name + " was dropped, disabled or rebuilt"}) {}
};

/// A local index's entries in a region.
KeyRange entries_in(const Region& region, std::uint64_t index_id);
/// Those of the table's indexes that any of `regions` lists.
std::vector<Index> indexes_held_by(const TableState& table, const Regions& regions);

/// Hold the table's turn for as long as it lives.
class Rewrite {
 public:
  struct Scope {
    /// The positions of the regions whose rows it concerns, ascending.
    std::vector<std::size_t> sources{};
    std::vector<Index> indexes{};
    /// Where local entries go, ascending. Each takes those of the indexes that it lists, and has
    /// the filters to fill.
    Regions targets{};
    /// The targets replace the old regions, and are not copies of them.
    bool new_regions = false;
    /// One for each target, or none if only filters are filled.
    std::vector<KeyRange> filling{};
  };

  Rewrite(const Workshop& shop, TableLocks& locks, Scope scope, const Job& job);
  Rewrite(const Rewrite&) = delete;
  Rewrite& operator=(const Rewrite&) = delete;
  /// Abandons it, unless it has switched.
  ~Rewrite();

  /// Steps 1 and 2.
  void begin();

  /// The moment of capture, until `ingest`.
  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] const TableState& table() const { return view_.tables->at(locks_); }
  /// Of `count` sources from position `first` on.
  [[nodiscard]] std::uint64_t captured_row_bytes(std::size_t first, std::size_t count) const;
  [[nodiscard]] const Scope& scope() const { return scope_; }

  /// Fails if the job is cancelled, or the table or one of the indexes is gone.
  void check() const;
  /// The position in `targets` of an entry's row.
  std::size_t target_of(const index::IndexLayout& index, std::string_view key);
  /// Notes an entry in its target's filter, and returns its whole key there, until the next call.
  const std::string& place(const index::IndexLayout& index, std::size_t target,
                           std::string_view key);

  /// The end of step 3, with a run for each target. Returns the bytes that each took.
  std::vector<std::uint64_t> ingest(std::span<engine::SortedRun> runs);
  /// The same for more targets than can have a run at once. The sorter has their whole keys.
  std::vector<std::uint64_t> ingest(engine::Sorter& entries, const Job& job);
  /// Steps 4 and 5. `edit` puts the outcome into the table's state.
  void finish(const std::function<void(TableState&)>& edit);

 private:
  struct FilterValue {
    index::RegionFilter* filter = nullptr;
    std::uint64_t hash = 0;
  };

  [[nodiscard]] bool writes_entries() const { return !scope_.filling.empty(); }
  void reach(Step step) const;
  void check_indexes(const TableState& table) const;
  std::vector<std::uint64_t> hand_over(const std::function<engine::SortedRun(std::size_t)>& run_of);
  std::uint64_t backlog_bytes();
  void catch_up();
  void add_waiting_value();
  void replay_backlog();
  void replay(const EntryChange& change, Storage::Batch& batch);

  const Workshop& shop_;
  TableLocks& locks_;
  Scope scope_;
  Job job_;
  View view_;
  /// By position.
  std::map<std::size_t, std::uint64_t> captured_row_bytes_;
  std::unique_ptr<Capture> capture_;
  /// On a cluster, it feeds the capture in place of the writers.
  std::unique_ptr<Peers::Journal> journal_;
  bool switched_ = false;
  std::string primary_key_;
  std::string row_key_;
  std::string stored_key_;
  /// Each value goes into its filter one entry late, when its memory has been fetched.
  FilterValue waiting_value_;
};

}  // namespace regiondb::region
